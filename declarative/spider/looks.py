"""How a page looks apart from its items, by which a list that has ended is told from a page that has gone wrong."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any, Literal, TypeAlias
from zlib import crc32

from rubberneck.model import Response
from rubberneck.web import urls
from rubberneck.web.tree import elements

# Whether a page has `</body>` or `</html>`. A `fragment` has neither, and never opened them. The last is for no page.
Closing: TypeAlias = Literal["closed", "open", "fragment", ""]

# How many texts at each end of a page stand for its header and footer, so that an advert there does no harm.
_FRAME_TEXTS = 3
_DEEPEST = 100
_MOST_LINKS = 500
_UNSHOWN = frozenset(("script", "style", "noscript", "template"))
_MAY_BE_A_PAGE_NUMBER = re.compile(r"[\d?]")
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"\w+")
_OPENING = re.compile(r"<(?:!doctype\s+html|html|body)\b", re.IGNORECASE)
_CLOSING = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_QUOTING = re.compile(r"</?(?:script|textarea)\b|<!--|-->", re.IGNORECASE)
_TAIL = 2000


def is_html(response: Response) -> bool:
    return response.kind == "html" and "json" not in response.content_type


def checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def closing(response: Response) -> Closing:
    """A closing tag that stands in a script or a comment closes nothing."""
    text = response.text
    for start in (max(0, len(text) - _TAIL), 0):
        for tag in _CLOSING.finditer(text, start):
            following = _QUOTING.search(text, tag.end())
            if following is None or not following[0].startswith(("</", "-")):
                return "closed"
    if _OPENING.search(text):
        return "open"
    return "fragment" if text.strip() else ""


def layout(response: Response, first_item: Any, most: int) -> list[int]:
    """Checksums of the tags and classes above the first item, among the page's first so many elements."""
    body = response.html.find("body")
    if body is None:
        return []
    above = takewhile(lambda element: element != first_item, islice(body.iter(), 1, most))
    return list(dict.fromkeys(checksum(f"{element.tag!s}.{element.get('class', '')}") for element in above))


def frame(response: Response) -> list[list[int]]:
    """Checksums of the page's first texts and of its last, without their numbers."""
    body = response.html.find("body")
    if body is None:
        return []
    ends = (islice(_texts(body, step, _DEEPEST), _FRAME_TEXTS) for step in (1, -1))
    return [[checksum(_DIGITS.sub("", text)) for text in texts] for texts in ends]


def has_same_frame(now: Sequence[Sequence[int]], earlier: Sequence[Sequence[int]]) -> bool:
    """Whether a page still begins with a text that it began with, and ends with another that it ended with."""
    if not (now and earlier):
        return False
    header, footer = ({*end} & {*earlier_end} for end, earlier_end in zip(now, earlier, strict=True))
    return bool(header and footer) and len(header | footer) > 1


def words(text: str) -> set[int]:
    return set(map(checksum, _WORD.findall(text.casefold())))


def addresses(response: Response) -> list[int]:
    """Checksums of the links that may be page numbers, from the end of the page, where the pager most often is."""
    return list(dict.fromkeys(map(address_checksum, islice(_numbered_links(response), _MOST_LINKS))))


def address_checksum(url: str) -> int:
    return checksum(urls.canonical(url))


def _numbered_links(response: Response) -> Iterable[str]:
    for element in reversed(list(response.html.iter("a"))):
        link = element.get("href", "")
        if _MAY_BE_A_PAGE_NUMBER.search(link):
            try:
                yield urls.join(response.base_url, link, response.decoded.encoding)
            except urls.BadUrl:
                continue


def _texts(element: Any, step: int, depth: int) -> Iterator[str]:
    for part in elements.content(element)[::step]:
        if not isinstance(part, str):
            if depth and part.tag not in _UNSHOWN:
                yield from _texts(part, step, depth - 1)
        elif text := " ".join(part.split()):
            yield text
