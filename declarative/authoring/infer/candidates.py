"""Selections that may lead to a location."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from declarative.authoring.infer.labels import Way, label_candidates
from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.paths import all_paths
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import kind_of
from declarative.authoring.infer.steps import words
from declarative.definition.model import Field, Selection
from declarative.definition.template import as_text
from declarative.extract import describe
from rubberneck.web.tree.elements import Element

_WRAPPERS = 2


class Candidate(NamedTuple):
    selection: Selection
    cost: float


def candidates(region: Region, location: Location, name: str = "") -> list[Candidate]:
    """The cheapest first, and all untried. One that has a word of the field's `name` is cheaper."""
    reading, hints = location.reading, _stems(name)
    costs: dict[Selection, float] = {}
    for way, cost in (*_css_candidates(region, location), *label_candidates(region, location)):
        if not (written := describe(way)).isprintable():
            continue
        cost += location.cost - ((0.2 if way.label else 0.7) if hints & _stems(written) else 0)
        selection = replace(way, remove=reading.remove, attr=reading.attr, regex=reading.regex)
        costs[selection] = min(cost, costs.get(selection, cost))
        if way.label and selection != way and not reading.attr:
            costs.setdefault(way, cost - location.cost)  # the label may be all that was to be cut off
    return sorted((Candidate(*entry) for entry in costs.items()), key=lambda candidate: candidate.cost)


def ambiguity_cost(region: Region, selection: Selection, many: bool) -> float:
    """A cost for matching other things too: elements of several kinds, or without `many`, several values."""
    if many:
        elements = [one for one in region.select(selection)[:200] if isinstance(one, Element)]
        kinds = {tuple(map(kind_of, islice(region.ancestry(one), 3))) for one in elements}
        return 2.0 * max(len(kinds) - 1, 0)
    values = set(map(as_text, region.read(Field(name="", selection=selection, many=True))))
    cost = 0.5 + 0.4 * math.log2(len(values) - 1) if len(values) > 1 else 0.0
    return cost + 2.0 * _begins_with_a_blank(region, selection)


def _begins_with_a_blank(region: Region, selection: Selection) -> bool:
    """A field passes over an empty box or cell, and would give its value on a page where it is filled."""
    found = region.select(replace(selection, attr=None, regex=None))
    if len(found) < 2 or not isinstance(found[0], Element) or len(found[0]):
        return False
    return not region.at(found[0]).read(Field(name="", selection=Selection(attr=selection.attr)))


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(text) if len(word) > 2}


def _css_candidates(region: Region, location: Location) -> Iterator[Way]:
    element = location.element
    if location.text is not None:
        number = region.texts[location.text].number
        is_last = not any(text.holder is element for text in region.texts[location.text + 1 :])
        for path in all_paths(region, element):
            yield Selection(css=(f"{path.css}::text",)), path.cost + 0.4
            for which in [number, *(["last()"] if is_last else [])] if number > 1 else []:
                xpath = f"./text()[normalize-space()][{which}]"
                cost = path.cost + 1.2 + (0.3 if which != number else min(number, 10) * 0.12)
                yield Selection(source=Selection(css=(path.css,)), xpath=(xpath,)), cost
        return
    for level, one in enumerate(list(region.ancestry(element))[: 1 if location.reading.attr else 1 + _WRAPPERS]):
        # A wrapper with the same text may have the better name, but on another page it may hold more.
        if region.text(one) != region.text(element):
            break
        yield from (
            (Selection(css=(path.css,)), path.cost + (0.6 + 0.2 * level if level else 0))
            for path in all_paths(region, one)
        )
