"""The addresses that an element holds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from declarative.extract.document import Document
from declarative.extract.select.nodes import Link, MachineText, link_in
from declarative.extract.select.text import UNSEEN, text_of
from declarative.extract.select.visibility import is_in_template
from declarative.extract.values.errors import BadValue
from rubberneck.web import urls
from rubberneck.web.tree.elements import Element, is_xml

_OTHER_SCHEME = re.compile(r"\s*+(?!https?:)[a-z][a-z0-9+.-]*+:", re.IGNORECASE)
_ADDRESS = re.compile(r"[^\s/.?]*+[/.?]\S*+|https?://.*+", re.IGNORECASE)
# Until a script swaps them, `src` is a placeholder and one of the others has the picture.
_LAZY_PICTURES = ("data-src", "data-lazy-src", "data-original", "data-lazy")
# The attributes that hold one address of a picture, the likeliest first.
PICTURE_ATTRIBUTES = (*_LAZY_PICTURES, "src")
_PICTURES_AND_SETS = (*_LAZY_PICTURES, "data-srcset", "data-lazy-srcset", "src", "srcset")
_PLACEHOLDERS = ("data:", "about:")
_LAZY_BACKGROUNDS = ("data-bg", "data-background-image")
_BACKGROUND = re.compile(
    r"""(?<![\w-])background(?:-image)?\s*+:((?>(?:[^;(]++|\((?>(?:[^)"']++|"[^"]*+"|'[^']*+'|["'])*)\)?)*))""",
    re.IGNORECASE,
)
_CSS_URL = re.compile(r"""url\(\s*+(?:"([^"]*+)|'([^']*+)|([^)]*+))""", re.IGNORECASE)
_PICTURE_FILE = re.compile(r"\.(?:avif|gif|jpe?g|png|svg|webp)(?:[?#]|\Z)", re.IGNORECASE)
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|\s*+([0-9]{1,9}(?:\.[0-9]{1,9})?)?[^,]*+)")


def followable(document: Document, matches: Iterable[Any]) -> list[str]:
    """The absolute http(s) URLs of these matches."""
    found = []
    for match in matches:
        for link in _links(document, document.own(match)):
            if link.strip() in ("#", "#!"):
                continue  # a script's button, which would pass this page off as the one behind the link
            try:
                url = absolute(document, link)
            except BadValue as error:
                document.note("skipped", f"a link can't be followed ({error})", link, id="bad-link")
            except urls.BadUrl:
                if not _OTHER_SCHEME.match(link):
                    document.note("skipped", "a link is malformed", link, id="bad-link")
            else:
                if urls.is_http(url):
                    found.append(url)
    return found


def absolute(document: Document, link: str) -> str:
    """The link as an absolute URL. Raises BadUrl.

    In XML, it counts from the `xml:base` of its element, and raises BadValue if that element is unknown.
    """
    if document.format.name != "xml" or not (known := _bases_by_text(document)):
        return document.absolute(link.strip())
    if isinstance(link, Link) and link.owner.getroottree().getroot() is document.tree():
        bases = {_base(document, link.owner)}
    else:
        bases = known.get(link.strip()) or {_base(document, document.tree())}
    found = (urls.join(base, link.strip()) for base in bases)
    url = next(found)
    if any(other != url for other in found):
        raise BadValue("it stands under more than one xml:base; select its element, not the attribute")
    return url


def address_of(element: Element) -> str:
    """`href`, else `src`, of the element or its first descendant that has one; else its picture; else its text."""
    attributes = ("href", "src", "url") if is_xml(element) else ("href", "src")
    lazy = embedded = ""
    for inner in element.iter("*"):
        if inner is element or (inner.tag not in UNSEEN and not is_in_template(inner, element)):
            for name in attributes:
                link = inner.get(name, "").strip()
                if name == "src" and not lazy and inner.tag == "img" and (real := _lazy_address(inner)):
                    return real
                if name == "src" and link.startswith(_PLACEHOLDERS):
                    lazy = lazy or picture_address(inner)
                    embedded = embedded or link
                elif link and (name == "href" or not lazy):
                    return link_in(inner, link)
    if link := lazy or _first_picture(element) or _background(element) or embedded:
        return link
    text = text_of(element)
    if not text or isinstance(text, MachineText):
        return text
    if not _ADDRESS.fullmatch(text):
        raise BadValue("the element has no href or src")
    return f"//{text}" if text.startswith("www.") else link_in(element, text)


def picture_of(element: Element) -> str:
    """The address of the `img` at or in the element; else its background; with neither, the element's own."""
    if link := _first_picture(element):
        return link
    if link := _background(element):
        # A thumbnail often links to the picture in full.
        return next(filter(_PICTURE_FILE.search, (anchor.get("href", "") for anchor in element.iter("a"))), link)
    if (picture := next(element.iter("img", "source"), None)) is None:
        return address_of(element)
    if picture.get("src", "").startswith("data:"):
        raise BadValue("the picture is embedded in the page")
    return ""


def picture_address(picture: Element) -> str:
    for name in _PICTURES_AND_SETS:
        link = picture.get(name, "").strip()
        if name.endswith("srcset"):
            link = _largest(link)
        if link and not link.startswith(_PLACEHOLDERS):
            return link_in(picture, link)
    return ""


def _lazy_address(picture: Element) -> str:
    """The address that a script will put in place of a stand-in such as `loading.gif`, if there is one."""
    source = picture.get("src", "").strip()
    address = picture_address(picture) if source and not source.startswith(_PLACEHOLDERS) else ""
    return "" if address == source else address


def _first_picture(element: Element) -> str:
    pictures = [*element.iter("img"), *element.iter("source")]
    return next(filter(None, map(picture_address, pictures or [element])), "")


def _background(element: Element) -> str:
    for inner in element.iter("*"):
        lazy = [inner.get(name, "") for name in _LAZY_BACKGROUNDS]
        styles = " ".join([*lazy, *_BACKGROUND.findall(inner.get("style", ""))])
        bare_links = [link for link in lazy if "url(" not in link and "/" in link]
        for link in (*bare_links, *map("".join, _CSS_URL.findall(styles))):
            if link.strip() and not link.startswith(_PLACEHOLDERS):
                return link.strip()
    return ""


def _bases_by_text(document: Document) -> dict[str, set[str]]:
    """The bases under which each text and attribute stands. It is empty unless the page uses `xml:base`."""
    if "xml:base" not in document.memo:
        known = defaultdict(set)
        if "xml:base" in document.response.text:
            for element in document.tree().iter("*"):
                base = _base(document, element)
                for text in (*element.values(), element.text or ""):
                    known[text.strip()].add(base)
        document.memo["xml:base"] = known
    bases: dict[str, set[str]] = document.memo["xml:base"]
    return bases


def _base(document: Document, element: Element) -> str:
    base = document.response.url
    for outer in reversed([element, *element.iterancestors()]):
        if written := outer.get(_XML_BASE) or outer.get("base"):  # the parser may have dropped the prefix
            with suppress(urls.BadUrl):
                base = urls.join(base, written)
    return base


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
        yield link_in(match, href)
    elif is_xml(match):
        for inner in match.iter("*"):
            is_text_link = inner.tag in ("link", "loc") or (inner is match and not len(inner))
            if link := inner.get("href") or (is_text_link and (inner.get("url") or (inner.text or "").strip())):
                yield link_in(inner, link)
    elif match.tag in ("iframe", "frame"):
        yield from _links(document, match.get("src"))
    else:
        for anchor in match.iter("a", "area"):
            if (href := anchor.get("href")) is not None and not is_in_template(anchor, match):
                yield href
