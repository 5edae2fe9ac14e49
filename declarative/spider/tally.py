"""What a page gave, in numbers, for the health check to compare with the baseline."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import Any, Self
from zlib import crc32

from declarative.extract import Found
from declarative.extract.select.text import text_of
from declarative.spider.visit import Visit
from rubberneck.model import Response
from rubberneck.web import urls

# Its name among a response's facts.
TALLY = "tally"
# How many elements are looked at for the layout of a page that has items, and of one that has none.
_HEAD = 40
_WHOLE = 400
_MOST_LINKS = 500
_LONGEST_TITLE = 100
_MAY_BE_A_PAGE_NUMBER = re.compile(r"[\d?]")


@dataclass(slots=True, kw_only=True)
class Tally:
    """The counts of a list page, or of any other page that gives nothing. They are part of the store's format."""

    items: int = 0  # before `where`
    links: int = 0  # by `follow`, a hook or a sitemap
    details: int = 0
    next: str | None = None  # the fingerprint of the request for the next page
    dead: int | None = None  # the status, if it is 404 or 410
    is_rightly_empty: bool = False
    is_repeat: bool = False
    lacks_list: bool = False  # its JSON has nothing where `each` looks
    title: str = ""
    layout: list[int] = field(default_factory=list)  # checksums of the tags and classes above its first item
    addresses: list[int] = field(default_factory=list)  # checksums of its links, if `next` found none of them

    @classmethod
    def of(cls, facts: Mapping[str, Any]) -> Self | None:
        return cls(**facts[TALLY]) if TALLY in facts else None

    @property
    def gave(self) -> bool:
        return bool(self.items or self.links)

    @property
    def is_blank(self) -> bool:
        return not (self.gave or self.dead or self.is_rightly_empty or self.is_repeat)

    def note_on(self, response: Response) -> None:
        response.facts[TALLY] = {name: value for name in self.__slots__ if (value := getattr(self, name))}

    def describe(self, visit: Visit, found: Found) -> None:
        """Add what tells a list that has ended from a page that has gone wrong."""
        page_type = visit.page_type
        response = visit.response
        if page_type.each and page_type.each.selection.json is not None and not self.items:
            self.lacks_list = not visit.page.has_list(page_type.each)
        if page_type.format not in (None, "html") or response.kind != "html" or "json" in response.content_type:
            return
        if not self.gave and (title := response.html.find(".//title")) is not None:
            self.title = text_of(title)[:_LONGEST_TITLE]
        if page_type.is_list:
            self.layout = _layout(response, found.nodes[0] if found.nodes else None, _HEAD if self.gave else _WHOLE)
        if page_type.next and page_type.next.rule.selection and self.gave and not self.next:
            self.addresses = list(dict.fromkeys(map(address_checksum, islice(_addresses(response), _MOST_LINKS))))


def address_checksum(url: str) -> int:
    return _checksum(urls.canonical(url))


def _layout(response: Response, first_item: Any, most: int) -> list[int]:
    body = response.html.find("body")
    if body is None:
        return []
    above = takewhile(lambda element: element != first_item, islice(body.iter(), 1, most))
    return list(dict.fromkeys(_checksum(f"{element.tag!s}.{element.get('class', '')}") for element in above))


def _addresses(response: Response) -> Iterable[str]:
    """The links that may be page numbers, from the end of the page, where the pager most often is."""
    for element in reversed(list(response.html.iter("a"))):
        link = element.get("href", "")
        if _MAY_BE_A_PAGE_NUMBER.search(link):
            try:
                yield urls.join(response.base_url, link, response.decoded.encoding)
            except urls.BadUrl:
                continue


def _checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
