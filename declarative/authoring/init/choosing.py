"""The best field for one example."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from declarative.authoring.infer.candidates import candidates, fragility
from declarative.authoring.infer.data import data_ways
from declarative.authoring.infer.names import words
from declarative.authoring.infer.places import Place, fold
from declarative.authoring.infer.scope import Scope
from declarative.authoring.init.evidence import Evidence
from declarative.authoring.init.examples import NUMBER, Example
from declarative.definition.model import Field, Selection, Transform
from declarative.definition.template import as_text
from declarative.extract import describe

_PLACES = 10
_JUDGED = 16
_ASIDES = {"nav", "menu", "footer", "aside", "sidebar", "option", "related", "breadcrumb", "breadcrumbs"}
_SEPARATORS = ",;|/·•"


class _Proposal(NamedTuple):
    field: Field
    cost: float
    origin: Place | None


def choose(example: Example, scope: Scope, others: Sequence[Scope], examples: Sequence[Example]) -> Field | None:
    """One that gives the example in `scope`, and its like in `others`. `examples` are all that were given."""
    places = _best_places(example, scope)
    evidence = Evidence(scope, places, others, [one.values[0] for one in examples])
    judged: Counter[object] = Counter()
    best, lowest = None, math.inf
    for field, cost, origin in sorted(_proposals(example, scope, places), key=lambda proposal: proposal.cost):
        if cost >= lowest:
            break
        # The cheapest are variations of one another, and must not crowd out the only one of another kind.
        kind = (origin, bool(field.selection.label), bool(field.selection.xpath), ":" in "".join(field.selection.css))
        if judged[kind] < _JUDGED and (working := _verified(example, scope, field)):
            judged[kind] += 1
            total = (
                cost + fragility(scope, working.selection, example.many) + 4.0 * _names_one(working.selection, examples)
            )
            if total < lowest and (total := total + evidence.penalty(working, origin)) < lowest:
                best, lowest = working, total
    return best


def _best_places(example: Example, scope: Scope) -> list[Place]:
    places = example.places(scope)
    if any(not (place.reading.regex or place.reading.attr or place.cost > 0.9) for place in places):
        # It stands by itself somewhere, so there is no need to dig it out of a longer text.
        places = [place for place in places if not (place.reading.regex or (place.type and place.cost > 0.9))]
    elif example.many:
        # The values may share one text, with a separator.
        shared = [Place(place.element, place.text) for place in places if not place.reading.attr]
        places = list(dict.fromkeys(shared)) + [place for place in places if not place.reading.regex]
    weighed = [replace(place, cost=place.cost + _standing(example, scope, place)) for place in places]
    return sorted(weighed, key=lambda place: place.cost)[:_PLACES]


def _standing(example: Example, scope: Scope, place: Place) -> float:
    """A cost for where on the page it is: a menu has the same words on every page."""
    lineage = list(scope.lineage(place.element))
    names = words(" ".join(f"{one.tag!s} {one.get('class', '')} {one.get('id', '')}" for one in lineage[:5]))
    cost = 0.7 if names & _ASIDES else 0
    if place.element.tag == "title" and scope.node is None:
        cost += 0.8
    if place.text is None and not (place.reading.attr or place.reading.regex or place.type):
        cost += 0.5 * (scope.text(place.element) != example.values[0])  # it differs in letter case or quotes
    return cost - 0.3 * bool(names & words(example.name))


def _proposals(example: Example, scope: Scope, places: Sequence[Place]) -> Iterator[_Proposal]:
    for place in places:
        for selection, cost in candidates(scope, place, example.name):
            yield _Proposal(
                Field(name=example.name, selection=selection, type=place.type, many=example.many), cost, place
            )
    yield from _from_data(example, scope)


def _verified(example: Example, scope: Scope, field: Field) -> Field | None:
    found = scope.read(field)
    if example.is_in(found):
        return field
    separators = [one for one in _SEPARATORS if one in as_text(found[0])] if example.many and len(found) == 1 else []
    splitting = (replace(field, transforms=(Transform("split", separator),)) for separator in separators)
    return next((one for one in splitting if example.is_in(scope.read(one))), None)


def _names_one(selection: Selection, examples: Sequence[Example]) -> bool:
    """Whether it has an example's value in it, and so is good for that record only."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", fold(text))

    values = {letters(one.values[0]) for one in examples} - {letters(one.name) for one in examples}
    return any(len(value) > 2 and value in letters(describe(selection)) for value in values)


def _from_data(example: Example, scope: Scope) -> Iterator[_Proposal]:
    first = replace(example, values=example.values[:1])
    for selection, cost, value in data_ways(scope):
        if isinstance(value, list) and not example.many:
            continue
        if first.is_in(value):
            kind = "text" if example.as_text and not isinstance(value, str | list) else None
        elif not example.as_text and NUMBER.fullmatch(as_text(value)) and NUMBER.fullmatch(example.values[0]):
            kind = "float"  # "12.50" is the example 12.5
        else:
            continue
        field = Field(name=example.name, selection=selection, type=kind, many=example.many)
        if example.is_in(scope.read(field)):
            yield _Proposal(field, cost - 0.6 * bool(words(example.name) & words(selection.json or "")), None)
