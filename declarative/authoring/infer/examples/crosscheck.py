"""Judges a field by what it gives in other items or pages, whose right values nobody has told us."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean
from typing import Any

from declarative.authoring.infer.examples.surroundings import fit, surroundings, words_of
from declarative.authoring.infer.locations import Location, part_locations, whole_locations
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import value_similarity
from declarative.definition.model import Field
from declarative.definition.template import as_text
from rubberneck.web.tree.elements import Element

# Penalties, on the scale of a candidate's cost. A value that is plainly another field's costs more than none.
_MISSING = 8.0
_UNLIKE = 6.0
_MISPLACED = 14.0
_ALONE = 2.0
_CONSTANT, _CONSTANT_IN_A_MENU = 0.7, 3.0
_CUT_SHORT = 5.0
_MOST_WEIGHT = 5


class CrossCheck:
    """`locations` are the example's, in `region`. `values` are those of all the examples."""

    def __init__(
        self, region: Region, locations: Sequence[Location], others: Sequence[Region], values: Collection[str]
    ) -> None:
        self._region = region
        self._others = others
        around = dict.fromkeys(surroundings(region, location) for location in locations)
        # Another field's value is no label, even in a `dt` or `th`. Nor are words that only one item of a list has.
        own = {text.text for text in region.texts} if others and region.node is not None else set()
        values = {*values, *own.difference(text.text for other in others for text in other.texts)}
        self._surroundings = [one._replace(has_label=False) if one.before.text in values else one for one in around]
        self._known = {words_of(region, text) for text in region.texts}
        self._context_costs: dict[tuple[Region, str], float] = {}

    def penalty(self, field: Field, location: Location | None) -> float:
        """`location` is the one that the field was made for."""
        if not self._others:
            return 0.0
        text = replace(field, type=None) if field.type not in ("url", "date") else field
        example = first_text(self._region.read(text))
        constant = _CONSTANT_IN_A_MENU if location and _is_in_a_menu(location.element) else _CONSTANT
        penalties = []
        for other in self._others:
            value = first_text(other.read(text))
            if not value or (field.type and not first_text(other.read(field))):
                penalties.append(_MISSING)
                continue
            if value != example and self._is_the_templates(other, value):
                penalties.append(_MISPLACED)
                continue
            is_placed = field.selection.json is None and field.type not in ("url", "date")
            penalties.append(
                _UNLIKE * (1 - value_similarity(example, value))
                + (self._context_cost(other, value) if is_placed else 0.5)
                + constant * (value == example)
                + _CUT_SHORT * (value.endswith(("...", "…")) and not example.endswith(("...", "…")))
            )
        return fmean(penalties) * min(len(penalties), _MOST_WEIGHT)

    def _is_the_templates(self, other: Region, value: str) -> bool:
        """Whether the example's page has these words too, in another kind of place, such as the heading after it."""
        found = {words_of(other, text) for text in other.texts if text.text == value}
        styles = {around.path[1:4] for around in self._surroundings}
        return bool(found) and all(words in self._known and words.style not in styles for words in found)

    def _context_cost(self, other: Region, value: str) -> float:
        """How far the value is from standing where the example does: in one of its locations, and in all."""
        if (other, value) not in self._context_costs:
            locations = whole_locations(other, value)[:20] + list(islice(part_locations(other, value), 20))
            found = {surroundings(other, location) for location in locations}
            fits = [max((fit(own, one, self._known) for one in found), default=0.7) for own in self._surroundings]
            fits = fits or [1]
            self._context_costs[other, value] = _MISPLACED * max(0, 0.8 - max(fits)) + _ALONE * (1 - fmean(fits))
        return self._context_costs[other, value]


def _is_in_a_menu(element: Element) -> bool:
    """Whether it is one of a row of links or options, which another page has too whatever it is about."""
    line = [element, *islice(element.iterancestors(), 3)]
    entries = (one for one in line if one.tag in ("a", "option", "li", "dd"))
    is_one_of_several = any(
        one.tag in (getattr(other, "tag", None) for other in (one.getprevious(), one.getnext())) for one in entries
    )
    return is_one_of_several and any(one.tag in ("a", "option") for one in line)


def first_text(value: Any) -> str:
    value = next(iter(value), None) if isinstance(value, list) else value
    return "" if value is None else as_text(value)
