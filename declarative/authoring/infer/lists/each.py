"""Values of `each` that may give the item in which some elements are."""

from collections.abc import Iterator, Sequence

from declarative.authoring.infer.paths import all_paths, named_paths
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import is_header_row
from declarative.authoring.infer.steps import tag_of
from declarative.definition.model import Each, Selection
from rubberneck.web.elements import Element

_NOT_ITEMS = ("html", "head", "body")
_PATHS = 40


def common_ancestor(region: Region, elements: Sequence[Element]) -> Element:
    lines = [set(region.ancestry(element)) for element in elements[1:]]
    return next(one for one in region.ancestry(elements[0]) if all(one in line for line in lines))


def each_candidates(region: Region, item: Element, *, siblings: bool = False) -> Iterator[tuple[Each, float]]:
    """For the element and those like it. With `siblings`, each of them only begins an item."""
    if item.tag in _NOT_ITEMS or item is region.root:
        return
    paths = named_paths(region, item)[:_PATHS]
    if (parent := item.getparent()) is not None:
        # The list may be one of several that have no names.
        counted = [path for path in all_paths(region, parent) if ":" in path.css or "+" in path.css][:5]
        paths += [path._replace(css=f"{path.css} > {tag_of(item)}", cost=path.cost + 0.5) for path in counted]
    if parent is not None and is_header_row(next(parent.iterchildren("*"))):
        paths += [path._replace(css=f"{path.css}:not(:first-child)", cost=path.cost + 0.3) for path in paths]
    for path in paths:
        yield Each(selection=Selection(css=(path.css,)), siblings=siblings), path.cost + (1.0 if siblings else 0)


def first_sibling(region: Region, parent: Element, elements: Sequence[Element]) -> Element | None:
    """The first child of `parent` that is or holds one of the elements."""
    holders = {one for element in elements for one in region.ancestry(element)}
    return next((child for child in parent if child in holders), None)
