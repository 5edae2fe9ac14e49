"""The sure way to a tree: lexbor follows the HTML standard on any markup, and its tree is copied into lxml."""

import re
from collections.abc import Iterator

from lxml.etree import _Element, strip_tags
from selectolax.lexbor import LexborHTMLParser, LexborNode

from rubberneck.web import literal

# libxml2 stops at 2,048 levels, so a deeper tree is copied in parts.
_LEVELS_AT_ONCE = 1000
_PLAIN_NAME = re.compile(r"[a-z0-9]+")


class _Page(LexborHTMLParser):
    """A whole page, read with scripting on, as in an inspector: an image in `noscript` does not end the head."""


def document(data: bytes) -> _Element:
    source = _Page(data, scripting=True).root
    assert source is not None
    root = literal.parse(f"<html{_attributes(source)}></html>".encode())
    _fill(root, source.first_child)
    if root.find("body") is None:
        root.append(root.makeelement("body"))
    return root


def fragment(data: bytes) -> _Element:
    root = literal.parse(b"<html></html>")
    root.tag = "fragment"
    _fill(root, _snippet(data))
    return root


def _snippet(data: bytes) -> LexborNode | None:
    # A template is the one context where rows and cells survive as well as everything else.
    # selectolax makes the first node stand for the whole snippet, so a spare one takes that place.
    spare = LexborHTMLParser(b"<!---->" + data, is_fragment=True, fragment_tag="template").root
    return None if spare is None else spare.next


def _fill(root: _Element, first: LexborNode | None) -> None:
    """Copy a node and its later siblings into an empty element.

    The copy goes through markup, because lxml's own calls refuse control characters and odd names. Its tags are
    ones that libxml2 has no rules for, and get their names afterwards.
    """
    waiting = [(root, first)]
    while waiting:
        parent, first = waiting.pop()
        names: list[str | None] = []
        later: dict[int, LexborNode] = {}
        markup = "".join(_markup(first, names, later))
        holder = literal.parse(f"<html><body><x>{markup}</x></body></html>".encode())[0][0]
        for place, (element, name) in enumerate(zip(list(holder.iterdescendants("*")), names, strict=True)):
            if name:
                element.tag = name
            if place in later:
                waiting.append((element, later[place]))
        _move_content(holder, parent)


def _move_content(holder: _Element, parent: _Element) -> None:
    holder.tag = "rubberneck-holder"
    parent.append(holder)
    strip_tags(parent, "rubberneck-holder")


def _markup(node: LexborNode | None, names: list[str | None], later: dict[int, LexborNode]) -> Iterator[str]:
    """Write nodes out, noting each element's name, and the content of those that lie too deep."""
    open_elements: list[tuple[LexborNode, str]] = []
    while node is not None or open_elements:
        if node is None:
            node, written = open_elements.pop()
            yield f"</{written}>"
        elif (tag := node.tag) == "-text":
            yield _escape(node.text_content or "")
        elif tag is None or tag.startswith("-"):
            yield node.html or ""
        else:
            tag = tag.lower() if tag.isascii() else tag
            written = "x" if _PLAIN_NAME.fullmatch(tag) else tag
            child = _first_child(node, tag)
            if child is not None and len(open_elements) >= _LEVELS_AT_ONCE:
                later[len(names)], child = child, None
            names.append(tag if written == "x" else None)
            yield f"<{written}{_attributes(node)}>"
            open_elements.append((node, written))
            node = child
            continue
        node = node.next


def _first_child(node: LexborNode, tag: str) -> LexborNode | None:
    """What a template or a `noscript` holds becomes its children, so that selectors can reach it."""
    child = node.first_child
    if tag == "template" and child is None:
        return next((content.first_child for content in node.template_fragments()), None)
    if tag == "noscript" and child is not None and child.next is None and isinstance(node.parser, _Page):
        return _snippet(child.text_content.encode()) if child.text_content else child
    return child


def _attributes(node: LexborNode) -> str:
    return "".join([f' {name}="{_escape(value) if value else ""}"' for name, value in node.attributes.items()])


def _escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;").replace("\r", "&#13;")
