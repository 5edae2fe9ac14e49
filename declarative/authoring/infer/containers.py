"""Values of `each` that may give the item in which some elements are."""

from collections.abc import Iterator, Sequence

from lxml.etree import _Element

from declarative.authoring.infer.likeness import is_header_row
from declarative.authoring.infer.names import tag_of
from declarative.authoring.infer.paths import all_paths, named_paths
from declarative.authoring.infer.scope import Scope
from declarative.definition.model import Each, Selection

_NOT_ITEMS = ("html", "head", "body")
_PATHS = 40


def common_ancestor(scope: Scope, elements: Sequence[_Element]) -> _Element:
    lines = [set(scope.lineage(element)) for element in elements[1:]]
    return next(one for one in scope.lineage(elements[0]) if all(one in line for line in lines))


def each_ways(scope: Scope, item: _Element, *, siblings: bool = False) -> Iterator[tuple[Each, float]]:
    """For the element and those like it. With `siblings`, each of them only begins an item."""
    if item.tag in _NOT_ITEMS or item is scope.root:
        return
    paths = named_paths(scope, item)[:_PATHS]
    if (parent := item.getparent()) is not None:
        # The list may be one of several that have no names.
        counted = [path for path in all_paths(scope, parent) if ":" in path.css or "+" in path.css][:5]
        paths += [path._replace(css=f"{path.css} > {tag_of(item)}", cost=path.cost + 0.5) for path in counted]
    if parent is not None and is_header_row(next(parent.iterchildren("*"))):
        paths += [path._replace(css=f"{path.css}:not(:first-child)", cost=path.cost + 0.3) for path in paths]
    for path in paths:
        yield Each(selection=Selection(css=(path.css,)), siblings=siblings), path.cost + (1.0 if siblings else 0)


def first_sibling(scope: Scope, parent: _Element, elements: Sequence[_Element]) -> _Element | None:
    """The first child of `parent` that is or holds one of the elements."""
    holders = {one for element in elements for one in scope.lineage(element)}
    return next((child for child in parent if child in holders), None)
