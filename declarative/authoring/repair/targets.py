"""A rule whose selection may have to be found again, and the kind that is a field."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from declarative.authoring.infer.candidates import Candidate, ambiguity_cost, candidates
from declarative.authoring.infer.data import data_candidates
from declarative.authoring.infer.fit import fitted, value_at
from declarative.authoring.infer.lists.cells import is_for_screen_readers
from declarative.authoring.infer.lists.columns import todays_prices
from declarative.authoring.infer.lists.outline import HEADINGS
from declarative.authoring.infer.locations import Location, attributes, in_attribute, part_locations
from declarative.authoring.infer.prices import FORMER, prices_in, text_at
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import value_similarity
from declarative.authoring.infer.steps import classes, words
from declarative.definition.model import Field, Selection
from declarative.extract import describe
from declarative.extract.fields import Record
from rubberneck.web.tree.elements import Element

_SHORT_TYPES = ("int", "float", "price", "date", "datetime", "duration", "bool")
_SHORT = 100


@dataclass
class Score:
    """Of the `known` values, `hits` were found and `missing` gave nothing. `stray` finds were not expected at all.

    A `wrong` one is a price from before a sale, or is not the known value though the item still has that.
    """

    known: int = 0
    hits: int = 0
    missing: int = 0
    stray: int = 0
    wrong: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def total(self) -> float:
        return self.hits - 0.5 * self.stray - 0.1 * self.missing - 2 * self.wrong


def key_of(value: Any) -> str:
    """Equal for values that are the same, whatever the order of a list."""
    if isinstance(value, list):
        return json.dumps(sorted(map(key_of, value)))
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True)


class Target(ABC):
    is_link = False

    def __init__(self, name: str, selection: Selection) -> None:
        self.name = name
        self.selection = selection
        self._hints = f"{name} {selection.label or ''} {selection.column or ''}"
        self._indexes: dict[Region, dict[str, list[Location]]] = {}

    @property
    def noun(self) -> str:
        return "link" if self.is_link else "value"

    @abstractmethod
    def read(self, region: Region, selection: Selection) -> Any:
        """What the rule gives with this selection; None for nothing."""

    @abstractmethod
    def _readings(self, region: Region) -> Iterator[tuple[Location, Any]]:
        """Every location from which the rule could read anything, with what it would read."""

    def expected(self, value: Any) -> Any:
        """A known value, or None for what stands for no match."""
        return value

    def pieces(self, known: Any) -> list[Any]:
        """The parts of a value that each stand at one location."""
        pieces = known if isinstance(known, list) else [known]
        return [piece for piece in pieces if piece is not None]

    def index(self, region: Region) -> dict[str, list[Location]]:
        if not region.is_markup:
            return {}
        if region not in self._indexes:
            found: dict[str, list[Location]] = defaultdict(list)
            self._indexes[region] = found
            for location, value in self._readings(region):
                for piece in self.pieces(value):
                    found[key_of(piece)].append(location)
        return self._indexes[region]

    def locations(self, region: Region, known: Any) -> list[Location]:
        found = next(filter(None, (self.index(region).get(key_of(piece)) for piece in self.pieces(known))), [])
        # An element that only holds another with the value is not where it is.
        outer = {location.element.getparent() for location in found if not location.reading.attr}
        inner = [
            location
            for location in found
            if location.element not in outer or location.reading.attr or location.text is not None
        ]
        return sorted(inner, key=lambda location: location.cost)

    def candidates(self, region: Region, location: Location) -> list[Candidate]:
        extra = _prominence_cost(region, location.element)
        return [Candidate(selection, cost + extra) for selection, cost in candidates(region, location, self._hints)]

    def from_data(self, region: Region, known: Any) -> Iterator[Candidate]:
        return iter(())

    def risk(self, region: Region, selection: Selection) -> float:
        return 0.0

    def fitted(self, known: Mapping[Region, Any]) -> Selection | None:
        """One for all these values, which may need a fallback."""
        return None

    def likeness(self, found: Any, known: Sequence[Any]) -> float:
        """To the nearest of some known values, from 0 to 1."""
        pieces = [key_of(piece) for value in known[:: len(known) // 20 + 1] for piece in self.pieces(value)[:1]]
        similarities = (value_similarity(key_of(own), piece) for own in self.pieces(found)[:1] for piece in pieces)
        return max(similarities, default=1)

    def is_odd(self, region: Region, found: Any, known: Sequence[Any]) -> bool:
        """Whether what a new item gives is unlike all the `known` values, which have None where there was none."""
        return found is None and None not in known

    def score(self, region: Region, found: Any, known: Any) -> Score:
        if known is None:
            return Score(stray=found is not None)
        return Score(known=1, hits=found is not None and key_of(found) == key_of(known), missing=found is None)


class FieldTarget(Target):
    def __init__(self, field: Field) -> None:
        super().__init__(field.name, field.selection)
        self.field = replace(field, default=None, required=False)
        self._default = field.default
        self._fields: dict[Selection, Field] = {}
        self._probes: dict[Selection, Field] = {}
        self._is_about_the_past = bool(FORMER & words(f"{field.name} {describe(field.selection)}"))
        self._former: dict[Region, list[Any]] = {}

    def expected(self, value: Any) -> Any:
        is_nothing = value is False if self.field.type == "exists" else value == [] or value == self._default
        return None if is_nothing else value

    def read(self, region: Region, selection: Selection) -> Any:
        if selection not in self._fields:
            self._fields[selection] = replace(self.field, selection=selection)
        value = _value(region, self._fields[selection], region.node)
        return None if value == [] or (value is False and self.field.type == "exists") else value

    def pieces(self, known: Any) -> list[Any]:
        if self.field.join and isinstance(known, str):
            return [known, *known.split(self.field.join)]
        return super().pieces(known)

    def locations(self, region: Region, known: Any) -> list[Location]:
        if self.field.type == "exists":
            return [Location(element) for element in region.starts if classes(element) or element.get("id")]
        found = super().locations(region, known)
        if found or not region.is_markup:
            return found
        first = self.pieces(known)[0]
        if first and isinstance(first, str):
            return sorted(islice(part_locations(region, first), 50), key=lambda location: location.cost)
        return []

    def from_data(self, region: Region, known: Any) -> Iterator[Candidate]:
        if self.field.type == "exists":
            return
        wanted = key_of(self.pieces(known)[0])
        for selection, cost, value in data_candidates(region):
            if wanted in map(key_of, self._probe(region, value, Selection())):
                yield Candidate(selection, cost + 1.0)

    def risk(self, region: Region, selection: Selection) -> float:
        return ambiguity_cost(region, selection, self.field.many or self.field.join is not None)

    def fitted(self, known: Mapping[Region, Any]) -> Selection | None:
        if self.field.many or self.field.join is not None or self.field.type in ("exists", "file", "image"):
            return None
        cells = {}
        for item, value in known.items():
            if value is not None and (locations := self.locations(item, value)):
                cells[item] = locations[0]
        cells |= todays_prices([item for item in cells if known[item] in self._former_prices(item)], {})
        wanted = {item: value_at(item, cell, self.field) for item, cell in cells.items()}
        found = fitted(self.field, cells, wanted, is_new=True)
        return found.selection if found else None

    def is_odd(self, region: Region, found: Any, known: Sequence[Any]) -> bool:
        if found is None or found in self._former_prices(region):
            return found is not None or None not in known
        return self.field.type in (None, "text") and self.likeness(found, known) < 0.45

    def score(self, region: Region, found: Any, known: Any) -> Score:
        former = self._former_prices(region)
        if known is not None and known in former:
            return Score(missing=found is None, wrong=found in former)
        score = super().score(region, found, known)
        is_telling = region.node is not None and len(key_of(known)) > 3 and not isinstance(known, list | bool)
        is_passed_over = score.known > score.hits and is_telling and key_of(known) in self.index(region)
        return replace(score, wrong=is_passed_over or (found is not None and found in former))

    def _former_prices(self, region: Region) -> list[Any]:
        """What the field would give for each price that is shown as the one before a sale."""
        if self._is_about_the_past or self.field.type not in (None, "text", "price", "float", "int"):
            return []
        if region not in self._former:
            prices = prices_in(region) if region.is_markup else []
            values = {price: self._probe(region, text_at(region, price.location), Selection()) for price in prices}
            asked = (price for price in prices if not (price.is_struck or price.is_undercut))
            current = [value for price in asked for value in values[price]]
            # If the lower of two prices is another field's known value, they were side by side all along.
            others = [value for name, value in (region.values or {}).items() if name != self.name]
            is_a_pair = any(value in others for value in current)
            former = (price for price in prices if price.is_struck or (price.is_undercut and not is_a_pair))
            self._former[region] = [value for price in former for value in values[price] if value not in current]
        return self._former[region]

    def _readings(self, region: Region) -> Iterator[tuple[Location, Any]]:
        if self.field.type == "exists":
            return
        old = self.selection
        regex = old.regex if old.json is None else None
        own = Selection(remove=old.remove, attr=old.attr, regex=regex)
        # The value may have moved between text and attribute, or have lost the words that a regex cut off.
        for reading in dict.fromkeys([own, Selection(regex=regex), Selection()]):
            cost = 0.0 if reading == own else 0.8
            for element in region.starts:
                if reading.attr or reading.regex or self._may_be(region.text(element)):
                    # What the head says is written for search engines, and may be shortened on other pages.
                    location = Location(element, reading=reading, cost=cost + 2.5 * (element.tag in ("meta", "title")))
                    yield location, self._probe(region, element, reading)
            if reading.attr or reading.remove:
                continue
            for index, text in enumerate(region.texts):
                if text.text != region.text(text.holder) and (reading.regex or self._may_be(text.text)):
                    yield Location(text.holder, index, reading, cost=cost), self._probe(region, text.text, reading)
        for element, name, written in attributes(region):
            if name != old.attr and self._may_be(written):
                for reading in {Selection(attr=name, regex=regex), Selection(attr=name)}:
                    location = Location(element, reading=reading, cost=in_attribute(element, name).cost + 0.8)
                    yield location, self._probe(region, element, reading)

    def _may_be(self, text: str) -> bool:
        """Conversions are slow, and a number that happens to come first in a long text is no match."""
        return self.field.type not in _SHORT_TYPES or len(text) <= _SHORT

    def _probe(self, region: Region, node: Any, reading: Selection) -> list[Any]:
        if reading not in self._probes:
            is_several = self.field.many or self.field.join is not None
            self._probes[reading] = replace(self.field, selection=reading, many=is_several, join=None)
        return super().pieces(_value(region, self._probes[reading], node))


def _prominence_cost(region: Region, element: Element) -> float:
    """Give a cost for where a value stands. Every item has its heading, but only some a "Continue reading"."""
    around = list(islice(region.ancestry(element), 3))
    if any(map(is_for_screen_readers, around)):
        return 3.0
    return -1.2 if region.node is not None and any(outer.tag in HEADINGS for outer in around) else 0.0


def _value(region: Region, field: Field, node: Any) -> Any:
    """With each file as its URL."""
    record: Record | None = region.page.record([field], node, region.values)
    if record is None:
        return None
    if record.files:
        return [url for _, url in record.files] if field.many else record.files[0][1]
    return record.values[field.name]
