"""The best field for one example."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from declarative.authoring.infer.candidates import ambiguity_cost, candidates
from declarative.authoring.infer.data import data_candidates
from declarative.authoring.infer.examples.crosscheck import CrossCheck
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.lists.outline import ASIDE_NAMES, HEADINGS
from declarative.authoring.infer.locations import Location, fold
from declarative.authoring.infer.prices import is_struck
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.authoring.infer.types import NUMBER
from declarative.definition.model import Field, Selection, Transform
from declarative.definition.template import as_text
from declarative.extract import describe

_LOCATIONS = 10
_JUDGED = 16
_SEPARATORS = ",;|/·•"


class _Proposal(NamedTuple):
    field: Field
    cost: float
    origin: Location | None


def choose(example: Example, region: Region, others: Sequence[Region], examples: Sequence[Example]) -> Field | None:
    """One that gives the example in `region`, and its like in `others`. `examples` are all that were given."""
    locations = _best_locations(example, region)
    if not region.is_markup:
        return min(_from_data(example, region), key=lambda proposal: proposal.cost, default=(None,))[0]
    check = CrossCheck(region, locations, others, [given.values[0] for given in examples])
    judged: Counter[object] = Counter()
    best = None
    lowest = math.inf
    for field, cost, origin in sorted(_proposals(example, region, locations), key=lambda proposal: proposal.cost):
        if cost >= lowest:
            break
        # The cheapest are variations of one another, and must not crowd out the only one of another kind.
        kind = (origin, bool(field.selection.label), bool(field.selection.xpath), ":" in "".join(field.selection.css))
        if judged[kind] < _JUDGED and (working := _verified(example, region, field)):
            judged[kind] += 1
            total = (
                cost
                + ambiguity_cost(region, working.selection, example.many)
                + 4.0 * _names_one(working.selection, examples)
            )
            if total < lowest:
                total += check.penalty(working, origin)
            if total < lowest:
                best = working
                lowest = total
    return best


def _best_locations(example: Example, region: Region) -> list[Location]:
    locations = example.locations(region)
    if any(not location.reading.attr for location in locations):
        # A class name has the value in another spelling than the text has.
        locations = [location for location in locations if location.reading.attr != "class"]
    if any(not (location.reading.regex or location.reading.attr or location.cost > 0.9) for location in locations):
        # It stands by itself somewhere, so there is no need to dig it out of a longer text.
        locations = [
            location
            for location in locations
            if not (location.reading.regex or (location.type and location.cost > 0.9))
        ]
        is_text = any(not (location.reading.attr or location.element.tag == "meta") for location in locations)
        if region.node is not None and is_text:
            # What is written for screen readers may say more than the text does in other items.
            locations = [
                replace(location, cost=location.cost + 3.0 * bool(location.reading.attr))
                for location in locations
                if location.reading.attr not in ("aria-label", "alt")
            ]
    elif example.many:
        # The values may share one text, with a separator.
        shared = [Location(location.element, location.text) for location in locations if not location.reading.attr]
        locations = list(dict.fromkeys(shared)) + [location for location in locations if not location.reading.regex]
    weighed = [
        replace(location, cost=location.cost + _position_cost(example, region, location)) for location in locations
    ]
    return sorted(weighed, key=lambda location: location.cost)[:_LOCATIONS]


def _position_cost(example: Example, region: Region, location: Location) -> float:
    """A cost for where on the page it is: a menu has the same words on every page."""
    ancestry = list(region.ancestry(location.element))
    names = words(" ".join(f"{outer.tag!s} {outer.get('class', '')} {outer.get('id', '')}" for outer in ancestry[:5]))
    cost = 0.7 if names & ASIDE_NAMES or "option" in names else 0
    if region.node is not None and not location.reading.attr:
        cost += 3.0 * is_struck(region, location.element) - 0.8 * any(outer.tag in HEADINGS for outer in ancestry)
    if location.element.tag == "title" and region.node is None:
        cost += 0.8
    if location.text is None and not (location.reading.attr or location.reading.regex or location.type):
        cost += 0.5 * (region.text(location.element) != example.values[0])  # it differs in letter case or quotes
    return cost - 0.3 * bool(names & words(example.name))


def _proposals(example: Example, region: Region, locations: Sequence[Location]) -> Iterator[_Proposal]:
    for location in locations:
        for selection, cost in candidates(region, location, example.name):
            yield _Proposal(
                Field(name=example.name, selection=selection, type=location.type, many=example.many), cost, location
            )
    if example.pinned is None:
        yield from _from_data(example, region)


def _verified(example: Example, region: Region, field: Field) -> Field | None:
    found = region.read(field)
    if example.is_in(found):
        return field
    if example.many and len(found) == 1:
        for separator in _SEPARATORS:
            splitting = replace(field, transforms=(Transform("split", separator),))
            if separator in as_text(found[0]) and example.is_in(region.read(splitting)):
                return splitting
    return None


def _names_one(selection: Selection, examples: Sequence[Example]) -> bool:
    """Whether it has an example's value in it, and so is good for that record only."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", fold(text))

    values = {letters(example.values[0]) for example in examples} - {letters(example.name) for example in examples}
    return any(len(value) > 2 and value in letters(describe(selection)) for value in values)


def _from_data(example: Example, region: Region) -> Iterator[_Proposal]:
    first = replace(example, values=example.values[:1])
    for selection, cost, value in data_candidates(region):
        if isinstance(value, list) and not example.many:
            continue
        if first.is_in(value):
            kind = "text" if example.as_text and not isinstance(value, str | list) else None
        elif not example.as_text and NUMBER.fullmatch(as_text(value)) and NUMBER.fullmatch(example.values[0]):
            kind = "float"  # "12.50" is the example 12.5
        else:
            continue
        field = Field(name=example.name, selection=selection, type=kind, many=example.many)
        if example.is_in(region.read(field)):
            yield _Proposal(field, cost - 0.6 * bool(words(example.name) & words(selection.json or "")), None)
