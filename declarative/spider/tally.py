"""What a page gave, in numbers, for the health check to compare with what is known."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from declarative.definition.model import Field
from declarative.definition.template import as_text
from declarative.extract import Found
from declarative.extract.select.text import text_of
from declarative.spider import looks, shapes
from declarative.spider.content import Content, digest_of
from declarative.spider.visit import Visit
from rubberneck.model import Rereading, Response

# Its name among a response's facts.
TALLY = "tally"
# How many elements are looked at for the layout of a page that has items, and of one that has none.
_HEAD = 40
_WHOLE = 400
_LONGEST_TITLE = 100
_COUNT = re.compile(r"\d{1,3}(?:[,.'\u2019\s]\d{3}){1,5}(?!\d)|\d{1,18}")


@dataclass(slots=True, kw_only=True)
class Tally:
    """The counts of a list page, or of any other page that gives no item. They are part of the store's format."""

    items: int = 0  # before `where`
    links: int = 0  # by `follow`, a hook or a sitemap
    details: int = 0
    filtered: int = 0  # items that `where` or `process` left out
    dropped: list[dict[str, Any]] = field(default_factory=list)  # the values of those that lack what they must have
    content: str | None = None  # a digest of its items and links
    total: int | None = None  # what the site states
    rows: list[str] = field(default_factory=list)  # a digest of each item, if the page type has `total`
    next: str | None = None  # the fingerprint of the request for the next page
    is_next_unlinked: bool = False  # the next page is asked for, though this one has no link to it
    onward: str | None = None  # where the words that were followed so far lead, if `next` went elsewhere
    dead: int | None = None  # the status, if it is 404 or 410
    is_rightly_empty: bool = False
    is_repeat: bool = False  # of the page before, or of the first
    is_limited: bool = False  # the definition ends its list here
    is_known: bool = False  # `until` ends its list here, so it `is_limited` too
    is_stale: bool = False  # its list ends here, as it brought nothing new
    is_endless: bool = False  # its list ends here, after too many empty pages
    lacks_list: bool = False  # its JSON has nothing where `each` looks
    title: str = ""
    closing: looks.Closing = ""
    layout: list[int] = field(default_factory=list)
    frame: list[list[int]] = field(default_factory=list)
    addresses: list[int] = field(default_factory=list)  # of its links, if `next` found none of them
    words: list[int] = field(default_factory=list)  # all that it shows, if it is empty at a second look
    # With `${run.last}`: the `Shape` that all its items have, and that of the rest of the page.
    item_shape: dict[str, int] = field(default_factory=dict)
    outer_shape: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, facts: Mapping[str, Any]) -> Self | None:
        return cls(**facts[TALLY]) if TALLY in facts else None

    @property
    def gave(self) -> bool:
        return bool(self.items or self.links)

    @property
    def is_blank(self) -> bool:
        return not (self.gave or self.dead or self.is_rightly_empty or self.is_repeat)

    def to_json(self) -> dict[str, Any]:
        values = {name: value for name in self.__slots__ if (value := getattr(self, name))}
        if self.total == 0:
            values["total"] = 0
        return values

    def note_on(self, response: Response) -> None:
        response.facts[TALLY] = self.to_json()

    def count_towards_total(self, visit: Visit, rule: Field, found: Found, content: Content) -> None:
        """A page that lists only links counts those."""
        counts_links = content.links and not visit.page_type.each
        self.rows = list(map(digest_of, set(content.links) if counts_links else content.rows))
        stated = visit.page.value(rule, None, found.values)
        if isinstance(stated, int | float) and not isinstance(stated, bool):
            self.total = int(stated)
        elif stated is not None and (counts := _COUNT.findall(as_text(stated))):
            # As in "1 to 20 of 437".
            self.total = max(int(re.sub(r"\D", "", count)) for count in counts)
        elif content.digest:
            visit.note("unmatched", "total found no number", as_text(stated or ""), id="total-unmatched")

    def describe(self, visit: Visit, found: Found) -> None:
        """Add what tells a list that has ended from a page that has gone wrong."""
        page_type = visit.page_type
        response = visit.response
        if page_type.each and page_type.each.selection.json is not None and not self.items:
            self.lacks_list = not visit.page.has_list(page_type.each)
        if visit.page.format.name != "html" or not looks.is_html(response):
            return
        if not self.gave and (title := response.html.find(".//title")) is not None:
            self.title = text_of(title)[:_LONGEST_TITLE]
        if not page_type.is_list:
            return
        self.closing = looks.closing(response)
        self.layout = looks.layout(response, found.nodes[0] if found.nodes else None, _HEAD if self.gave else _WHOLE)
        self.frame = looks.frame(response)
        if visit.lists_news:
            self.item_shape, self.outer_shape = shapes.of_page(response, found.nodes, visit.page.as_read)
        if page_type.next and page_type.next.rule.selection and self.gave and not self.next:
            self.addresses = looks.addresses(response)
        if not self.gave and Rereading.of(response.request):
            self.words = sorted(looks.words(" ".join(map(str, response.html.itertext()))))
