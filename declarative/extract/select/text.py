"""An element as a reader sees it, and as markup."""

import re
from collections.abc import Iterable
from copy import deepcopy
from html import escape

from lxml import etree
from lxml.etree import _Element

from declarative.extract.select.nodes import GROUP, MachineText, is_xml, settable


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


BLOCKS = names(
    "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr legend li main menu nav ol optgroup option p pre "
    "search section select summary table tbody td textarea tfoot th thead title tr ul"
)
UNSEEN = names("script style template")
# In XML each child is a value of its own, unless it is plainly markup within a sentence.
_INLINE_IN_XML = names("a b bold em emphasis i italic small span strong sub sup u")
_VALUE_ATTRIBUTES = {"meta": "content", "input": "value"}
_SPECIAL = names("meta input script style")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")
_REMOVED = "rubberneck-removed"


def text_of(element: _Element) -> str:
    """The text of an element and its descendants, with white space collapsed."""
    tag = element.tag
    if tag in _SPECIAL and not is_xml(element):
        if name := _VALUE_ATTRIBUTES.get(str(tag)):
            return MachineText(element.get(name, "").strip())
        return (element.text or "").strip()
    if not len(element):
        return collapse(element.text or "")
    return collapse("".join(_xml_pieces(element) if is_xml(element) else _html_pieces(element)))


def collapse(text: str) -> str:
    # The plain space is the only white space that is printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def name_key(text: str) -> str:
    """A label or header without what does not count: case, spacing, invisible marks and a final colon."""
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
    return collapse(text).rstrip(":： ").casefold()


def source_of(element: _Element) -> str:
    """The text with its white space kept, for reading as JSON."""
    if element.tag in _SPECIAL or not isinstance(element.tag, str):
        return text_of(element)
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def markup_of(element: _Element) -> str:
    def write(part: _Element, *, tail: bool) -> str:
        return etree.tostring(part, method="xml" if is_xml(element) else "html", encoding="unicode", with_tail=tail)

    if element.tag in (GROUP, "fragment"):
        return (escape(element.text or "", quote=False) + "".join(write(part, tail=True) for part in element)).strip()
    return write(element, tail=False)


def without(element: _Element, unwanted: Iterable[object]) -> _Element:
    """The element less these descendants: a copy, if it has any of them."""
    marked = {found for found in unwanted if isinstance(found, _Element) and found is not element}
    if not marked:
        return element
    copy = deepcopy(element)
    for original, twin in zip(element.iter(), copy.iter(), strict=True):
        if original in marked:
            if twin.tag in BLOCKS:
                twin.tail = " " + settable(twin.tail or "")
            twin.tag = _REMOVED
    etree.strip_elements(copy, _REMOVED, with_tail=False)
    return copy


def _html_pieces(root: _Element) -> list[str]:
    pieces = []
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        tag = element.tag
        if tag in BLOCKS:
            pieces.append(" ")
        if event != "start":
            if element is not root:
                pieces.append(element.tail or "")
        elif tag in UNSEEN and element is not root:
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    return pieces


def _xml_pieces(root: _Element) -> list[str]:
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
        if event in ("start", "end") and element.tag not in _INLINE_IN_XML:
            pieces.append(" ")
        if event == "start":
            pieces.append(element.text or "")
        elif element is not root:
            pieces.append(element.tail or "")
    return pieces
