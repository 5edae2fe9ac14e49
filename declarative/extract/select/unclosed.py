"""Rows whose tags are never closed. Each holds all the later ones, whose values it must not take for its own."""

from collections import Counter
from copy import deepcopy
from typing import Any

import turbohtml
from turbohtml import TokenType
from turbohtml.etree import ElementView

from declarative.extract.select.text import names
from rubberneck.model import Response

# Sound pages leave these open too.
_OPTIONAL_END = names("dd dt li p tbody td th thead tr")


def closed(rows: list[Any], response: Response) -> dict[Any, Any]:
    """Each row's twin in a copy of the page, where it ends as the next begins. Empty unless they nest by mistake."""
    if len(rows) < 2 or any(type(row) is not ElementView for row in rows):
        return {}
    nodes = [row.node for row in rows]
    holders = _holders(nodes)
    if not holders or not _nest_by_mistake(nodes, holders, response.text):
        return {}
    root = rows[0].getroottree().getroot().node
    twins = dict(zip(root.iter_elements(), deepcopy(root).iter_elements(), strict=True))
    following: dict[turbohtml.Element, list[turbohtml.Element]] = {}
    outermost: dict[turbohtml.Element, turbohtml.Element] = {}
    for node, holder in holders.items():
        outermost[node] = outermost.get(holder, holder)
        following.setdefault(outermost[node], []).append(twins[node])
    for twin in [twins[node] for node in reversed(holders)]:
        twin.extract()
    for first, others in following.items():
        twins[first].insert_after(*others)
    return {row: ElementView(twins[row.node]) for row in rows}


def _holders(rows: list[turbohtml.Element]) -> dict[turbohtml.Element, turbohtml.Element]:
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


def _nest_by_mistake(
    rows: list[turbohtml.Element], holders: dict[turbohtml.Element, turbohtml.Element], markup: str
) -> bool:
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
    for token in turbohtml.tokenize(markup):
        if token.type in (TokenType.START_TAG, TokenType.END_TAG):
            left_open[token.tag] += 1 if token.type is TokenType.START_TAG else -1
    return any(left_open[tag] >= len(swallowing) for tag in between - _OPTIONAL_END)
