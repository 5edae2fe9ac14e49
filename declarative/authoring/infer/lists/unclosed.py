"""Lists whose rows are never closed. Rules are worked out on a copy of the page where the rows stand side by side."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from declarative.authoring.infer.steps import classes, telling_classes
from declarative.extract.select.unclosed import RowCloser, likeness
from rubberneck.model import Response
from rubberneck.web.tree.elements import Element

# A page's layout may put a few boxes of one name inside each other too.
_LEAST_ROWS = 4


def with_rows_closed(response: Response) -> Response | None:
    """The copy, if the page has such a list."""
    closer = RowCloser(response, lambda: response.html, {})
    for rows in _chains(response.html):
        heads = _heads(rows)
        twins = closer.side_by_side(heads) if heads else list(closer.closed(rows).values())
        if twins and twins != heads:
            root: Any = twins[0].getroottree().getroot()
            return response.replace(body=f"<!doctype html>{root.node.html}")
    return None


def _heads(rows: list[Element]) -> list[Element]:
    """The titles, if each stands before its row. Then every row but the last ends with the next one's title."""
    heads: list[Element] = []
    for before in zip(*(row.itersiblings("*", preceding=True) for row in rows), strict=False):
        kinds = set(map(likeness, before))
        first, last = (sum(likeness(child) in kinds for child in row) for row in (rows[0], rows[-1]))
        if len(kinds) > 1 or last >= first:
            break
        heads = list(before)
    return heads


def _chains(root: Element) -> Iterator[list[Element]]:
    """Elements of one kind, of which the first few stand inside each other."""
    kinds: defaultdict[tuple[object, ...], list[Element]] = defaultdict(list)
    for element in root.iter("*"):
        kinds[element.tag, element.get("class") or tuple(element.items())].append(element)
    for like in kinds.values():
        rows = _of_its_class(root, like) if like[0].get("class") else _from_the_first_row(like)
        if len(rows) >= _LEAST_ROWS and rows[0] in rows[_LEAST_ROWS - 1].iterancestors():
            yield rows


def _of_its_class(root: Element, like: list[Element]) -> list[Element]:
    """With those that have a further class, such as `odd`."""
    first = like[0]
    if len(like) < 2 or first not in like[1].iterancestors() or not classes(first):
        return []
    name = (telling_classes(first) or classes(first))[0]
    return [element for element in root.iter(str(first.tag)) if name in element.get("class", "").split()]


def _from_the_first_row(like: list[Element]) -> list[Element]:
    """Without a class, a row is known by its build: some children of its own, and then the next row."""
    builds = {row: tuple(child.tag for child in row) for row in like if len(row) > 1 and row[-1].tag == row.tag}
    counts = Counter(builds.values())
    first = next((row for row, build in builds.items() if counts[build] >= _LEAST_ROWS - 1), None)
    if first is None:
        return []
    rows = {first: None}
    for row in like:
        if row.getparent() in rows and len(row) and row[0].tag == first[0].tag:
            rows[row] = None
    return list(rows)
