"""The `each` that gives some elements, and no others."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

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


def common_ancestor(region: Region, elements: Sequence[Element]) -> Element:
    lines = [set(region.ancestry(element)) for element in elements[1:]]
    return next(one for one in region.ancestry(elements[0]) if all(one in line for line in lines))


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
    for path in paths:
        yield Each(selection=Selection(css=(path.css,))), path.cost


def first_sibling(region: Region, parent: Element, elements: Sequence[Element]) -> Element | None:
    """The first child of `parent` that is or holds one of the elements."""
    holders = {one for element in elements for one in region.ancestry(element)}
    return next((child for child in parent if child in holders), None)


def each_for(region: Region, items: Sequence[Element], *, siblings: bool = False) -> tuple[Each, float] | None:
    """The one that comes nearest to giving just these, with its cost. The first item is the most typical."""
    best = _each_for(region, items, siblings)
    # A card may have a better name than the cell of the grid that it fills.
    inner = [one[0] for one in items if len(one) == 1 and one.tag != "a" and region.span(one) == region.span(one[0])]
    if len(inner) == len(items) and not siblings and len(inner[0]) > 1 and items[0].tag != "tr":
        return min(filter(None, [best, each_for(region, inner)]), key=lambda found: found[1], default=None)
    return best


def _each_for(region: Region, items: Sequence[Element], siblings: bool) -> tuple[Each, float] | None:
    items = list(dict.fromkeys(items))
    wanted = set(items)
    parts: list[str] = []
    total = 0.0
    # Items of several kinds, or in several places, may need a selector each.
    while len(parts) < _MOST_PARTS and (left := [one for one in items if one in wanted]):
        if (best := _nearest(region, left, set(items))) is None:
            break
        css, cost, matches = best
        if parts and matches - set(items):
            break
        total += 0.5 if parts else cost
        parts.append(css)
        wanted -= matches
    each = Each(selection=Selection(css=(", ".join(parts),)), siblings=siblings)
    return (each, total + 1.0 * siblings + 6 * len(wanted) / len(items)) if parts else None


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
    return found


def _nearest(region: Region, left: list[Element], items: set[Element]) -> tuple[str, float, set[Element]] | None:
    """A selector for as many as may be of those that are `left`, with its cost and what it matches."""
    best, lowest, narrowed = None, math.inf, set[frozenset[Element]]()
    for each, cost in sorted(each_candidates(region, left[0]), key=lambda candidate: candidate[1]):
        if cost >= lowest:
            break
        css = each.selection.css[0]
        matches = set(region.select(each.selection))
        lost = sum(one not in matches for one in left)
        cost += 2.5 * bool(lost) + 6 * lost / len(left)
        if left[0] not in matches or cost >= lowest:
            continue
        # An element with nothing in it gives no item.
        extra = frozenset(
            one for one in matches - items if region.span(one) or next(one.iter("a", "img"), None) is not None
        )
        if extra and len(extra) <= 2 * len(items) and extra not in narrowed and len(narrowed) < _NARROWED:
            narrowed.add(extra)
            if tests := _tests(matches & items, extra):
                css, cost, extra = css + "".join(tests), cost + 0.6 + sum(tests.values()), frozenset()
        if (cost := cost + 8.0 * bool(extra) + 6 * len(extra) / len(left)) < lowest:
            best, lowest = (css, cost, matches & items | extra), cost
    return best


def _tests(items: Collection[Element], extra: Collection[Element]) -> dict[str, float]:
    """A few that all the items pass, and that together leave out the others. None, if there are no such."""
    own = [traits(one) for one in items]
    counts = Counter(trait for found in own for trait in found)
    others = [traits(one) for one in extra]
    tests: dict[str, float] = {}
    while others and len(tests) < _MOST_PARTS:
        # What all of today's items have, one of tomorrow's may lack.
        options = [(trait, cost + 0.5, False) for trait, cost in own[0].items() if counts[trait] == len(own)]
        options += [(trait, cost, True) for trait, cost in others[0].items() if not counts[trait]]
        useful = [one for one in options if (one[0] in others[0]) == one[2]]
        if not useful:
            return {}
        trait, cost, is_negated = min(
            useful, key=lambda one: one[1] + 3 * any((one[0] in found) != one[2] for found in others)
        )
        tests[f":not({trait})" if is_negated else trait] = cost
        others = [found for found in others if (trait in found) != is_negated]
    return {} if others else tests
