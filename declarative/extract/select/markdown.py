"""An element as Markdown, which turbohtml writes."""

from copy import deepcopy
from typing import Any

import turbohtml

from declarative.extract.document import Document
from declarative.extract.select.code import drop_permalinks, tidy_code
from declarative.extract.select.links import picture_address
from declarative.extract.select.text import UNSEEN, markup_of
from rubberneck.web import urls
from rubberneck.web.tree.elements import Element, is_xml


def _as_tag(element: turbohtml.Element, inner: str) -> str:
    return f"<{element.tag}>{inner}</{element.tag}>" if inner.strip() else inner


# Markdown has no mark for these, and without one `40<sup>2</sup>` would be 402.
_OPTIONS = turbohtml.Markdown(converters={"sup": _as_tag, "sub": _as_tag})


def markdown_of(element: Element, document: Document) -> str:
    """An HTML element as Markdown. Addresses are absolute, and those of scripts are left out."""
    copy: Any = deepcopy(element)
    for unseen in list(copy.iterdescendants(*UNSEEN, "noscript", "svg")):
        unseen.node.extract()
    drop_permalinks(copy)
    tidy_code(copy)
    for linking in list(copy.iter("a", "img")):
        if linking.tag == "a":
            name, link = "href", linking.get("href")
        else:
            name, link = "src", picture_address(linking) or None
        if link is not None and (url := _absolute(document, link)):
            linking.set(name, url)
        else:
            linking.tag = "span"
    return str(copy.node.to_markdown(_OPTIONS))


def html_of(element: Element) -> str:
    """The element's markup. In a feed, an element without children has HTML as its text."""
    return (element.text or "").strip() if is_xml(element) and not len(element) else markup_of(element)


def _absolute(document: Document, link: str) -> str | None:
    try:
        url = document.absolute(link)
    except urls.BadUrl:
        return None
    return None if url.startswith(("javascript:", "vbscript:", "data:")) else url
