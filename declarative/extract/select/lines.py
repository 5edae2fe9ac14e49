"""`lines`: an element's text as a browser would break it."""

from collections.abc import Iterator
from typing import Any

from declarative.extract.select.text import BLOCKS, UNSEEN, collapse
from rubberneck.web.tree.elements import Element, content, enclosing, is_xml

_KEEP_THEIR_LINES = ("pre", "textarea")


def lines_of(node: Element | str) -> Iterator[str]:
    """The lines that are not empty. Plain text, XML's too, is broken at its line ends."""
    text = node if isinstance(node, str) else "".join(_pieces(node))
    return filter(None, map(collapse, text.splitlines()))


def _pieces(root: Element) -> Iterator[str]:
    is_kept = is_xml(root) or enclosing(root, *_KEEP_THEIR_LINES) is not None
    waiting: list[tuple[Any, bool]] = [(root, is_kept)]
    while waiting:
        node, is_kept = waiting.pop()
        if isinstance(node, str):
            yield node if is_kept else " ".join(f".{node}.".splitlines())[1:-1]
        elif node.tag not in UNSEEN:
            is_block = node.tag in BLOCKS
            is_kept = is_kept or node.tag in _KEEP_THEIR_LINES
            if is_block:
                yield "\n"
                waiting.append(("\n", True))
            waiting += [(child, is_kept) for child in reversed(content(node))]
