"""The quick way to a tree: libxml2, where it can be shown to build what a browser builds.

libxml2 reads tags as browsers do, but mends markup by rules of its own. So its tree is used only when it mended
nothing (`parse_as_written`) and a browser would have mended nothing either (`settle`).
"""

import re
import threading
from collections import defaultdict
from typing import TypeAlias

from lxml import etree
from lxml.etree import _Element

ByTag: TypeAlias = defaultdict[object, list[_Element]]


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VOID = _names("area base basefont br col frame hr img input link meta param")
_RAW_TEXT = _names("script style title textarea iframe xmp noembed noframes")
_RARE = _names(
    "svg math template frameset frame image isindex plaintext listing nobr rb rp rt rtc selectedcontent "
    "bgsound embed keygen source track wbr"
)
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_ENDS_PARAGRAPH = _HEADINGS | _names(
    "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form "
    "header hgroup hr li main menu nav ol p pre search section summary table ul xmp"
)
_SECTIONS = _names("thead tbody tfoot")
_PARENTS = {
    "li": _names("ul ol menu"),
    "tr": _SECTIONS | {"table"},
    "col": _names("colgroup"),
    "option": _names("select optgroup datalist"),
    "optgroup": _names("select"),
    **dict.fromkeys(("dd", "dt"), _names("dl")),
    **dict.fromkeys(("td", "th"), _names("tr")),
    **dict.fromkeys((*_SECTIONS, "caption", "colgroup"), _names("table")),
}
# These hold no text of their own either.
_CHILDREN = {
    "html": _names("head body"),
    "head": _names("base link meta noscript script style title"),
    "table": _SECTIONS | _names("caption colgroup tr"),
    "tr": _names("td th"),
    "colgroup": _names("col"),
    "select": _names("option optgroup"),
    "optgroup": _names("option"),
    **dict.fromkeys(_SECTIONS, _names("tr")),
}
_NEVER_INSIDE = {
    "p": _ENDS_PARAGRAPH,
    "option": _names("option optgroup hr input select textarea"),
    **dict.fromkeys(_HEADINGS, _HEADINGS),
    **{tag: frozenset([tag]) for tag in ("a", "button", "form", "noscript")},
}
_RULED = frozenset({*_PARENTS, *_CHILDREN, *_NEVER_INSIDE})
# Written without a value, these get their name as their value from libxml2, and "" from a browser.
_FLAGS = _names("checked defer disabled multiple readonly selected")
_FLAGGED = _names("button fieldset input optgroup option script select textarea")
_SPACE = " \t\n\f\r"
_PROLOGUE = re.compile(rb"(?:\s++|<\?[^<>]*+>|<!doctype[^<>]*+>|<!--(?:-?>|.*?--!?>))*+(?=<html[\s>])", re.I | re.S)
_EPILOGUE = re.compile(rb"</body>\s*+</html>(?:\s++|<!--[^<>]*+(?<=--)>)*+", re.IGNORECASE)


class _Parsers(threading.local):
    """A parser does one job at a time, and holds the errors of its last."""

    def __init__(self) -> None:
        self.html = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False, default_doctype=False)


_parsers = _Parsers()


def parse(data: bytes) -> _Element:
    """libxml2's tree of markup that has at least one element."""
    return etree.fromstring(data, _parsers.html)


def parse_as_written(data: bytes) -> tuple[_Element, ByTag] | None:
    """The tree and its nodes by tag, if each element begins and ends at tags of its own."""
    prologue = _PROLOGUE.match(data)
    end = max(data.rfind(b"</body>"), data.rfind(b"</BODY>", -200))
    if not prologue or end < 0 or not _EPILOGUE.fullmatch(data, end):
        return None
    if b"<svg" in data:  # the commonest thing that `settle` refuses, so worth knowing before the parse
        return None
    data = data[prologue.end() : end] + b"</body></html>"
    root = parse(data)
    if len(_parsers.html.error_log):
        return None
    nodes: ByTag = defaultdict(list)
    for node in root.iter():
        nodes[node.tag].append(node)

    # libxml2 reports an end tag that closes nothing. So if the tags add up, each closed exactly one element.
    starts = ends = 0
    for tag, same in nodes.items():
        starts += len(same)
        if tag in _RAW_TEXT or tag is etree.Comment:
            text = "".join([node.text or "" for node in same])
            if "<" in text and not (tag in ("title", "textarea") and b"&lt;" in data):
                starts += text.count("<") - text.count("</")
                ends += text.count("</")
        if tag not in _VOID and tag is not etree.Comment:
            ends += len(same)
    return (root, nodes) if data.count(b"</") == ends and data.count(b"<") == starts + ends else None


def settle(nodes: ByTag, data: bytes) -> bool:
    """Make the small changes that a browser makes to sound markup. False if it would make others."""
    if not _RARE.isdisjoint(nodes) or b"\0" in data or len(nodes["head"]) != 1 or len(nodes["body"]) != 1:
        return False
    if not all(_is_sound(tag, nodes[tag]) for tag in _RULED.intersection(nodes)):
        return False
    for tag in _FLAGGED.intersection(nodes):
        for element in nodes[tag]:
            for flag in _FLAGS.intersection(element.keys()):
                if element.get(flag) == flag:
                    return False
    for element in nodes["pre"] + nodes["textarea"]:
        if (element.text or "").startswith("\n"):
            return False
    for table in nodes["table"]:
        _add_tbody(table)
    return True


def _is_sound(tag: str, elements: list[_Element]) -> bool:
    if parents := _PARENTS.get(tag):
        for element in elements:
            if element.getparent().tag not in parents:  # type: ignore[union-attr, operator]
                return False
    if children := _CHILDREN.get(tag):
        for element in elements:
            if (element.text or "").strip(_SPACE):
                return False
            for child in element:
                if (child.tag not in children and type(child) is _Element) or (child.tail or "").strip(_SPACE):
                    return False
    if banned := _NEVER_INSIDE.get(tag):
        for element in elements:
            if len(element):
                for inner in element.iterdescendants():
                    if inner.tag in banned:
                        return False
    return True


def _add_tbody(table: _Element) -> None:
    body = None
    for child in list(table):
        if child.tag == "tr" and body is None:
            body = table.makeelement("tbody")
            child.addprevious(body)
        elif child.tag != "tr" and type(child) is _Element:
            body = None
        if body is not None:
            body.append(child)
