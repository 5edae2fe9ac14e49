"""An element as a reader sees it, and as markup."""

import re
from collections.abc import Callable
from html import escape

from lxml import etree

from declarative.extract.select.nodes import MachineText
from rubberneck.web.tree.controls import chosen_options
from rubberneck.web.tree.elements import (
    COMMENT,
    FRAGMENT,
    GROUP,
    Element,
    as_lxml,
    content,
    is_comment,
    is_xml,
    leading_text,
)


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
_SPECIAL = names("meta input script select style")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")


def text_of(element: Element) -> str:
    """The text of an element and its descendants, with white space collapsed."""
    tag = element.tag
    if tag in _SPECIAL and not is_xml(element):
        if name := _VALUE_ATTRIBUTES.get(str(tag)):
            return MachineText(element.get(name, "").strip())
        if tag == "select":
            return ", ".join(map(text_of, chosen_options(element)))
        return (element.text or "").strip()
    return collapse("".join(_pieces(element)) if len(element) else leading_text(element))


def flagged_text(element: Element, flag: Callable[[Element], str], gap: str) -> str:
    """The text, with each descendant's flag where it starts, and `gap` at both ends of each block."""
    return collapse("".join(_pieces(element, flag, gap)))


def collapse(text: str) -> str:
    # The plain space is the only white space that is printable.
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_CONTROL.sub(" ", text).split())


def name_key(text: str) -> str:
    """A label or header without what does not count: case, spacing, invisible marks and a final colon."""
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
    return collapse(text).rstrip(":： ").casefold()


def source_of(element: Element) -> str:
    """The text with its white space kept, for reading as JSON."""
    if element.tag in _SPECIAL or is_comment(element):
        return text_of(element)
    return "".join(element.itertext())


def markup_of(element: Element) -> str:
    def write(part: Element, *, tail: bool) -> str:
        return etree.tostring(part, method="xml" if is_xml(element) else "html", encoding="unicode", with_tail=tail)

    if element.tag == COMMENT:
        return f"<!--{element.text or ''}-->"
    copy = as_lxml(element)
    if element.tag in (GROUP, FRAGMENT):
        return (escape(copy.text or "", quote=False) + "".join(write(part, tail=True) for part in copy)).strip()
    return write(copy, tail=False)


def _pieces(root: Element, flag: Callable[[Element], str] | None = None, gap: str = " ") -> list[str]:
    pieces = []
    waiting = content(root)[::-1]
    in_xml = is_xml(root)
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif in_xml or node.tag not in UNSEEN:
            if flag:
                pieces.append(flag(node))
            stands_apart = node.tag not in _INLINE_IN_XML if in_xml else node.tag in BLOCKS
            if stands_apart:
                pieces.append(gap)
                waiting.append(gap)
            if node.tag == "select" and not in_xml:
                waiting.append(text_of(node))
            else:
                waiting += reversed(content(node))
    return pieces
