"""Rows whose tags are never closed. Each holds all the later ones, whose values it must not take for its own."""

import re
from collections import Counter
from copy import deepcopy
from typing import Any, TypeAlias

import turbohtml
from turbohtml import TokenType
from turbohtml.etree import ElementView

from declarative.extract.select.text import names
from rubberneck.model import Response
from rubberneck.web.tree import html

# Sound pages leave these open too.
_OPTIONAL_END = names("dd dt li p tbody td th thead tr")
_FORMATTING = names("a b big code em font i nobr s small strike strong tt u")
_MARK = "rubberneck-written"
# The tokenizer would take all that it holds for text.
_NOSCRIPT = re.compile("<noscript", re.IGNORECASE)

_ByElement: TypeAlias = dict[turbohtml.Element, turbohtml.Element]


def closed(rows: list[Any], response: Response) -> dict[Any, Any]:
    """Each row's twin in a copy of the page, where it ends as the next begins. Empty unless they nest by mistake.

    The twin of a row that only the parser made is an empty element.
    """
    if len(rows) < 2 or any(type(row) is not ElementView for row in rows):
        return {}
    nodes = [row.node for row in rows]
    if not (holders := _holders(nodes)):
        return {}
    root = rows[0].getroottree().getroot().node
    if reopened := _reopened(nodes, root, response.text):
        nodes = [node for node in nodes if node not in reopened]
        holders = _holders(nodes)
    if holders and _nest_by_mistake(nodes, holders, response.text):
        twins = _unnested(root, holders)
    elif reopened:
        twins = {node: node for node in nodes}
    else:
        return {}
    return {row: ElementView(turbohtml.Element(row.tag) if row.node in reopened else twins[row.node]) for row in rows}


def _reopened(rows: list[turbohtml.Element], root: turbohtml.Element, markup: str) -> set[turbohtml.Element]:
    """The rows that have no tag of their own. The parser opens an unclosed `font` or `b` again in each later block."""
    if not (tags := _FORMATTING & {row.tag for row in rows}):
        return set()
    start_tag = re.compile(rf"<(?:{'|'.join(tags)})(?:\s[^<>]*+)?>", re.IGNORECASE)
    marked: Any = html.parse(start_tag.sub(rf"\g<0><!{_MARK}>", markup)).root
    elements = list(root.iter_elements(tags))
    twins = list(marked.node.iter_elements(tags))
    if len(elements) != len(twins):  # the rows are from some other text than the page's
        return set()
    is_filled = {}  # by start tag, whether the last element that was written with it holds anything
    found = set()
    for element, twin in zip(elements, twins, strict=True):
        tag = (element.tag, *ElementView(element).items())
        if any(type(first) is turbohtml.Comment and first.data == _MARK for first in twin.children[:1]):
            is_filled[tag] = bool(element.text.strip() or len(ElementView(element)))
        elif is_filled.get(tag):  # or else all that it should hold is here, as in `<b><p>text</b>`
            found.add(element)
    return found.intersection(rows)


def _unnested(root: turbohtml.Element, holders: _ByElement) -> _ByElement:
    """Each element's twin in a copy where the rows that are held come after their outermost holder."""
    twins = dict(zip(root.iter_elements(), deepcopy(root).iter_elements(), strict=True))
    following: dict[turbohtml.Element, list[turbohtml.Element]] = {}
    outermost: _ByElement = {}
    for node, holder in holders.items():
        outermost[node] = outermost.get(holder, holder)
        following.setdefault(outermost[node], []).append(twins[node])
    for twin in [twins[node] for node in reversed(holders)]:
        twin.extract()
    for first, others in following.items():
        twins[first].insert_after(*others)
    return twins


def _holders(rows: list[turbohtml.Element]) -> _ByElement:
    """The nearest row around each row that has one. No element is passed twice."""
    nearest: dict[turbohtml.Node, turbohtml.Element | None] = {row: row for row in rows}
    holders = {}
    for row in rows:
        passed = []
        holder = None
        for ancestor in row.ancestors:
            if ancestor in nearest:
                holder = nearest[ancestor]
                break
            passed.append(ancestor)
        nearest.update(dict.fromkeys(passed, holder))
        if holder is not None:
            holders[row] = holder
    return holders


def _nest_by_mistake(rows: list[turbohtml.Element], holders: _ByElement, markup: str) -> bool:
    """Replies nest too. But they have their end tags, and a thread does not swallow the threads after it."""
    swallowing = set(holders.values())
    last_of = {row.parent: row for row in rows}
    if any(last_of[row.parent] != row for row in swallowing):
        return False
    inner, outer = next(iter(holders.items()))
    between = set()
    for ancestor in inner.ancestors:
        between.add(getattr(ancestor, "tag", ""))
        if ancestor == outer:
            break
    left_open: Counter[str | None] = Counter()
    for token in turbohtml.tokenize(_NOSCRIPT.sub("<no-script", markup)):
        if token.type in (TokenType.START_TAG, TokenType.END_TAG):
            left_open[token.tag] += 1 if token.type is TokenType.START_TAG else -1
    return any(left_open[tag] >= len(swallowing) for tag in between - _OPTIONAL_END)
