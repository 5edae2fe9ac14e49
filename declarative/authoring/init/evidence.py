"""Judges a field by what it gives in other items or pages, whose right values nobody has told us."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean
from typing import Any

from declarative.authoring.infer.likeness import value_likeness
from declarative.authoring.infer.places import Place, part_places, whole_places
from declarative.authoring.infer.scope import Scope
from declarative.authoring.init.surroundings import fit, surroundings, words_of
from declarative.definition.model import Field
from declarative.definition.template import as_text

# Penalties, on the scale of a candidate's cost. A value that is plainly another field's costs more than none.
_MISSING = 8.0
_UNLIKE = 6.0
_MISPLACED = 14.0
_ALONE = 2.0
_CONSTANT = 2.0
_CUT_SHORT = 5.0
_MOST_WEIGHT = 5


class Evidence:
    """`places` are the example's, in `scope`."""

    def __init__(self, scope: Scope, places: Sequence[Place], others: Sequence[Scope]) -> None:
        self._scope = scope
        self._others = others
        self._surroundings = list(dict.fromkeys(surroundings(scope, place) for place in places))
        self._known = {words_of(scope, text) for text in scope.texts}
        self._fits: dict[tuple[Scope, str], float] = {}

    def penalty(self, field: Field) -> float:
        if not self._others:
            return 0.0
        text = replace(field, type=None) if field.type not in ("url", "date") else field
        example = first_text(self._scope.read(text))
        penalties = []
        for other in self._others:
            value = first_text(other.read(text))
            if not value or (field.type and not first_text(other.read(field))):
                penalties.append(_MISSING)
                continue
            is_placed = field.selection.json is None and field.type not in ("url", "date")
            penalties.append(
                _UNLIKE * (1 - value_likeness(example, value))
                + (self._misfit(other, value) if is_placed else 0.5)
                + _CONSTANT * (value == example)
                + _CUT_SHORT * (value.endswith(("...", "…")) and not example.endswith(("...", "…")))
            )
        return fmean(penalties) * min(len(penalties), _MOST_WEIGHT)

    def _misfit(self, other: Scope, value: str) -> float:
        """How far the value is from standing where the example does: in one of its places, and in all."""
        if (other, value) not in self._fits:
            places = whole_places(other, value)[:20] + list(islice(part_places(other, value), 20))
            found = {surroundings(other, place) for place in places}
            fits = [max((fit(own, one, self._known) for one in found), default=0.7) for own in self._surroundings] or [
                1
            ]
            self._fits[other, value] = _MISPLACED * max(0, 0.8 - max(fits)) + _ALONE * (1 - fmean(fits))
        return self._fits[other, value]


def first_text(value: Any) -> str:
    value = next(iter(value), None) if isinstance(value, list) else value
    return "" if value is None else as_text(value)
