"""The addresses that an element holds."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from declarative.extract.document import Document
from declarative.extract.select.nodes import MachineText
from declarative.extract.select.text import UNSEEN, text_of
from declarative.extract.values.errors import BadValue
from rubberneck.web import urls
from rubberneck.web.elements import Element, is_xml

_OTHER_SCHEME = re.compile(r"\s*+(?!https?:)[a-z][a-z0-9+.-]*+:", re.IGNORECASE)
_ADDRESS = re.compile(r"[^\s/.?]*+[/.?]\S*+|https?://.*+", re.IGNORECASE)
# Until a script swaps them, `src` is a placeholder and one of the others has the picture.
_PICTURE_ATTRIBUTES = (
    *("data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "data-lazy-srcset"),
    *("src", "srcset"),
)
_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|\s*+([0-9]{1,9}(?:\.[0-9]{1,9})?)?[^,]*+)")


def followable(document: Document, matches: Iterable[Any]) -> list[str]:
    """The absolute http(s) URLs of these matches."""
    found = []
    for match in matches:
        for link in _links(document, document.own(match)):
            if link.strip() in ("#", "#!"):
                continue  # a script's button, which would pass this page off as the one behind the link
            try:
                url = document.absolute(link)
            except urls.BadUrl:
                if not _OTHER_SCHEME.match(link):
                    document.note("skipped", "a link is malformed", link)
            else:
                if urls.is_http(url):
                    found.append(url)
    return found


def address_of(element: Element) -> str:
    """`href`, else `src`, of the element or its first descendant that has one; else its text."""
    attributes = ("href", "src", "url") if is_xml(element) else ("href", "src")
    for one in element.iter("*"):
        if one is element or one.tag not in UNSEEN:
            for name in attributes:
                if link := one.get(name, "").strip():
                    return link
    text = text_of(element)
    if not text or isinstance(text, MachineText):
        return text
    if not _ADDRESS.fullmatch(text):
        raise BadValue("the element has no href or src")
    return f"//{text}" if text.startswith("www.") else text


def picture_of(element: Element) -> str:
    """The address of the `img` at or in the element; with no `img`, the element's own."""
    pictures = [*element.iter("img"), *element.iter("source")]
    for picture in pictures or [element]:
        for name in _PICTURE_ATTRIBUTES:
            link = picture.get(name, "").strip()
            if name.endswith("srcset"):
                link = _largest(link)
            if link and not link.startswith(("data:", "about:")):
                return link
    if pictures and pictures[0].get("src", "").startswith("data:"):
        raise BadValue("the picture is embedded in the page")
    return "" if pictures else address_of(element)


def _largest(srcset: str) -> str:
    candidates = [(float(size or 1), link.rstrip(",")) for link, size in _CANDIDATE.findall(srcset.rstrip(", \t\r\n"))]
    return max(candidates)[1] if candidates else ""


def _links(document: Document, match: Any) -> Iterator[str]:
    if isinstance(match, str):
        if match.strip():
            yield match
    elif not isinstance(match, Element):
        return
    elif (href := match.get("href")) is not None:
        yield href
    elif is_xml(match):
        for one in match.iter("*"):
            is_text_link = one.tag in ("link", "loc") or (one is match and not len(one))
            if link := one.get("href") or (is_text_link and (one.get("url") or (one.text or "").strip())):
                yield link
    elif match.tag in ("iframe", "frame"):
        yield from _links(document, match.get("src"))
    else:
        yield from (href for one in match.iter("a", "area") if (href := one.get("href")) is not None)
