"""The `each` that gives some elements, and no others."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from declarative.authoring.infer.lists.outline import Outline, name_of
from declarative.authoring.infer.paths import all_paths, named_paths
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import GENERATED_COST, css_string, generated_steps, steps, tag_of
from declarative.definition.model import Each, Selection
from declarative.extract import text_of
from rubberneck.web.tree.elements import Element

_NOT_ITEMS = ("html", "head", "body")
_PATHS = 40
_MOST_PARTS = 3
_NARROWED = 4


class _Match(NamedTuple):
    css: str
    cost: float
    elements: set[Element]


class _Test(NamedTuple):
    trait: str
    cost: float
    is_negated: bool


def common_ancestor(region: Region, elements: Sequence[Element]) -> Element:
    lines = [set(region.ancestry(element)) for element in elements[1:]]
    return next(outer for outer in region.ancestry(elements[0]) if all(outer in line for line in lines))


def each_candidates(region: Region, item: Element) -> Iterator[tuple[Each, float]]:
    """For the element and those like it."""
    if item.tag in _NOT_ITEMS or item is region.root:
        return
    paths = named_paths(region, item)
    paths = paths[:_PATHS] + [path for path in paths[_PATHS:] if path.cost >= GENERATED_COST]
    if (parent := item.getparent()) is not None:
        # The list may be one of several that have no names.
        counted = [path for path in all_paths(region, parent) if ":" in path.css or "+" in path.css][:5]
        paths += [path._replace(css=f"{path.css} > {tag_of(item)}", cost=path.cost + 0.5) for path in counted]
    if isinstance(region, Outline) and _is_under_a_header(region, item):
        # The header has the items' own names, and its words may be in a later item too.
        own = steps(item)[0].css
        paths += [path._replace(css=f"{path.css} ~ {own}", cost=path.cost + 1.2) for path in paths[:5]]
    for path in paths:
        yield Each(selection=Selection(css=(path.css,))), path.cost


def _is_under_a_header(page: Outline, item: Element) -> bool:
    parent = item.getparent()
    if parent is None:
        return False
    first, *rows = (row for row in parent.iterchildren(str(item.tag)) if name_of(row) == name_of(item))
    return first is not item and page.heads(first, rows)


def first_sibling(region: Region, parent: Element, elements: Sequence[Element]) -> Element | None:
    """The first child of `parent` that is or holds one of the elements."""
    holders = {outer for element in elements for outer in region.ancestry(element)}
    return next((child for child in parent if child in holders), None)


def each_for(region: Region, items: Sequence[Element], *, siblings: bool = False) -> tuple[Each, float] | None:
    """The one that comes nearest to giving just these, with its cost. The first item is the most typical."""
    best = each_across({region: items}, siblings=siblings)
    # A card may have a better name than the cell of the grid that it fills.
    cards = [
        item[0] for item in items if len(item) == 1 and item.tag != "a" and region.span(item) == region.span(item[0])
    ]
    if len(cards) == len(items) and not siblings and len(cards[0]) > 1 and items[0].tag != "tr":
        return min(filter(None, [best, each_for(region, cards)]), key=lambda found: found[1], default=None)
    return best


def each_across(pages: Mapping[Region, Sequence[Element]], *, siblings: bool = False) -> tuple[Each, float] | None:
    """Find the `each` that comes nearest to giving just these items on each of several pages, and its cost."""
    owners = {item: page for page, items in pages.items() for item in items}
    left = list(owners)
    parts: list[str] = []
    total = 0.0
    # Items of several kinds, or in several places, may need a selector each.
    while left and len(parts) < _MOST_PARTS:
        best = _nearest(list(pages), owners, left)
        if best is None or (parts and best.elements - owners.keys()):
            break
        total += 0.5 if parts else best.cost
        parts.append(best.css)
        left = [item for item in left if item not in best.elements]
    if not parts:
        return None
    each = Each(selection=Selection(css=(", ".join(parts),)), siblings=siblings)
    return each, total + 1.0 * siblings + 6 * len(left) / len(owners)


def traits(element: Element) -> dict[str, float]:
    """Tests in CSS that it passes, each with its cost. One of them may set it apart from its neighbours."""
    tag = tag_of(element)
    own = [*steps(element), *generated_steps(element)]
    found = {step.css.removeprefix(tag): step.cost * 0.3 for step in own if step.css != tag}
    for inner in islice(element.iterdescendants("*"), 80):
        for step in (*steps(inner), *generated_steps(inner)):
            found.setdefault(f":has({step.css})", 0.5 + step.cost * 0.3)
        if not len(inner) and 1 < len(text := text_of(inner)) < 20 and text.replace(" ", "").isalpha():
            found.setdefault(f":contains({css_string(text)})", 2.0)
    if next(element.itersiblings("*", preceding=True), None) is None:
        found[":first-child"] = 1.5
    # Headers, titles of groups and pagers have no two cells of data, whatever tomorrow's rows say.
    if len(element.findall("td")) > 1:
        found[":has(td ~ td)"] = 0.3
    return found


def _nearest(pages: Sequence[Region], owners: Mapping[Element, Region], left: list[Element]) -> _Match | None:
    """Find a selector for as many as may be of the items that are `left`. `owners` has all items, with their pages."""
    best = None
    lowest = math.inf
    narrowed: set[frozenset[Element]] = set()
    for each, cost in sorted(each_candidates(owners[left[0]], left[0]), key=lambda candidate: candidate[1]):
        if cost >= lowest:
            break
        css = each.selection.css[0]
        matches = {element: page for page in pages for element in page.select(each.selection)}
        lost = sum(item not in matches for item in left)
        cost += 2.5 * bool(lost) + 6 * lost / len(left)
        if left[0] not in matches or cost >= lowest:
            continue
        found = matches.keys() & owners.keys()
        extra = frozenset(element for element in matches.keys() - found if _gives_an_item(matches[element], element))
        if extra and len(extra) <= 2 * len(owners) and extra not in narrowed and len(narrowed) < _NARROWED:
            narrowed.add(extra)
            if tests := _tests(found, extra):
                css += "".join(tests)
                cost += 0.6 + sum(tests.values())
                extra = frozenset()
        cost += 8.0 * bool(extra) + 6 * len(extra) / len(left)
        if cost < lowest:
            best = _Match(css, cost, found | extra)
            lowest = cost
    return best


def _gives_an_item(page: Region, element: Element) -> bool:
    return bool(page.span(element)) or next(element.iter("a", "img"), None) is not None


def _tests(items: Collection[Element], extra: Collection[Element]) -> dict[str, float]:
    """A few that all the items pass, and that together leave out the others. None, if there are no such."""
    own = [traits(item) for item in items]
    counts = Counter(trait for found in own for trait in found)
    others = [traits(element) for element in extra]
    # `:contains` also matches within a longer text.
    text = " ".join(map(text_of, items))
    counts.update(trait for found in others for trait in found if _is_contained(trait, text))
    tests: dict[str, float] = {}
    while others and len(tests) < _MOST_PARTS:
        # What all of today's items have, one of tomorrow's may lack.
        options = [_Test(trait, cost + 0.5, False) for trait, cost in own[0].items() if counts[trait] == len(own)]
        options += [_Test(trait, cost, True) for trait, cost in others[0].items() if not counts[trait]]
        useful = [test for test in options if not _passes(others[0], test)]
        if not useful:
            return {}
        best = min(useful, key=lambda test: test.cost + 3 * any(_passes(found, test) for found in others))
        tests[f":not({best.trait})" if best.is_negated else best.trait] = best.cost
        others = [found for found in others if _passes(found, best)]
    return {} if others else tests


def _is_contained(trait: str, text: str) -> bool:
    return trait.startswith(':contains("') and trait.removeprefix(':contains("').removesuffix('")') in text


def _passes(found: Collection[str], test: _Test) -> bool:
    return (test.trait in found) != test.is_negated
