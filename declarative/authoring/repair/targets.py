"""A rule whose selection may have to be found again, and the kind that is a field."""

import json
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from declarative.authoring.infer.candidates import Candidate, candidates, fragility
from declarative.authoring.infer.data import data_ways
from declarative.authoring.infer.names import classes, words
from declarative.authoring.infer.places import Place, attributes, in_attribute, part_places
from declarative.authoring.infer.scope import Scope
from declarative.definition.model import Field, Selection
from declarative.extract import describe
from declarative.extract.fields import Record

_FORMER = {"del", "s", "strike", "was", "old", "former", "previous", "original"}
_SHORT_TYPES = ("int", "float", "price", "date", "datetime", "duration", "bool")
_SHORT = 100


@dataclass
class Tally:
    """Of the `known` values, `hits` were found and `missing` gave nothing. `stray` finds were not expected at all."""

    known: int = 0
    hits: int = 0
    missing: int = 0
    stray: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def score(self) -> float:
        return self.hits - 0.5 * self.stray - 0.1 * self.missing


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
        self._indexes: dict[Scope, dict[str, list[Place]]] = {}

    @property
    def noun(self) -> str:
        return "link" if self.is_link else "value"

    @abstractmethod
    def read(self, scope: Scope, selection: Selection) -> Any:
        """What the rule gives with this selection; None for nothing."""

    @abstractmethod
    def _readings(self, scope: Scope) -> Iterator[tuple[Place, Any]]:
        """Every place from which the rule could read anything, with what it would read."""

    def pieces(self, known: Any) -> list[Any]:
        """The parts of a value that each stand at one place."""
        return [one for one in (known if isinstance(known, list) else [known]) if one is not None]

    def index(self, scope: Scope) -> dict[str, list[Place]]:
        if scope not in self._indexes:
            found: dict[str, list[Place]] = defaultdict(list)
            self._indexes[scope] = found
            for place, value in self._readings(scope) if scope.is_markup else ():
                for piece in self.pieces(value):
                    found[key_of(piece)].append(place)
        return self._indexes[scope]

    def places(self, scope: Scope, known: Any) -> list[Place]:
        found = next(filter(None, (self.index(scope).get(key_of(piece)) for piece in self.pieces(known))), [])
        # An element that only holds another with the value is not where it is.
        outer = {place.element.getparent() for place in found if not place.reading.attr}
        inner = [place for place in found if place.element not in outer or place.reading.attr or place.text is not None]
        return sorted(inner, key=lambda place: place.cost)

    def candidates(self, scope: Scope, place: Place) -> list[Candidate]:
        return candidates(scope, place, self._hints)

    def from_data(self, scope: Scope, known: Any) -> Iterator[Candidate]:
        return iter(())

    def risk(self, scope: Scope, selection: Selection) -> float:
        return 0.0

    def tally(self, scope: Scope, found: Any, known: Any) -> Tally:
        if known is None:
            return Tally(stray=found is not None)
        return Tally(known=1, hits=found is not None and key_of(found) == key_of(known), missing=found is None)


class FieldTarget(Target):
    def __init__(self, field: Field) -> None:
        super().__init__(field.name, field.selection)
        self.field = replace(field, default=None, required=False)
        self._default = field.default
        self._fields: dict[Selection, Field] = {}
        self._probes: dict[Selection, Field] = {}
        self._is_about_the_past = bool(_FORMER & words(f"{field.name} {describe(field.selection)}"))
        self._former: dict[Scope, list[Any]] = {}

    def expected(self, value: Any) -> Any:
        """None for what stands for no match."""
        is_nothing = value is False if self.field.type == "exists" else value == [] or value == self._default
        return None if is_nothing else value

    def read(self, scope: Scope, selection: Selection) -> Any:
        if selection not in self._fields:
            self._fields[selection] = replace(self.field, selection=selection)
        value = _value(scope, self._fields[selection], scope.node)
        return None if value == [] or (value is False and self.field.type == "exists") else value

    def pieces(self, known: Any) -> list[Any]:
        if self.field.join and isinstance(known, str):
            return [known, *known.split(self.field.join)]
        return super().pieces(known)

    def places(self, scope: Scope, known: Any) -> list[Place]:
        if self.field.type == "exists":
            return [Place(one) for one in scope.starts if classes(one) or one.get("id")]
        found = super().places(scope, known)
        if not found and scope.is_markup and isinstance(first := self.pieces(known)[0], str) and first:
            return sorted(islice(part_places(scope, first), 50), key=lambda place: place.cost)
        return found

    def from_data(self, scope: Scope, known: Any) -> Iterator[Candidate]:
        wanted = key_of(self.pieces(known)[0])
        for selection, cost, value in data_ways(scope) if self.field.type != "exists" else ():
            if wanted in map(key_of, self._probe(scope, value, Selection())):
                yield Candidate(selection, cost + 1.0)

    def risk(self, scope: Scope, selection: Selection) -> float:
        return fragility(scope, selection, self.field.many or self.field.join is not None)

    def tally(self, scope: Scope, found: Any, known: Any) -> Tally:
        if known is not None and known in self._struck_out(scope):
            return Tally(stray=found == known)  # the page shows it as what the value used to be
        return super().tally(scope, found, known)

    def _struck_out(self, scope: Scope) -> list[Any]:
        if self._is_about_the_past or self.field.type == "exists" or not scope.is_markup:
            return []
        if scope not in self._former:
            struck = (one for one in scope.starts if _FORMER & {one.tag, *words(" ".join(classes(one))) - {"s"}})
            short = (one for one in struck if re.search(r"\d", scope.text(one)) and len(scope.text(one)) < 30)
            self._former[scope] = [value for one in short for value in self._probe(scope, one, Selection())]
        return self._former[scope]

    def _readings(self, scope: Scope) -> Iterator[tuple[Place, Any]]:
        if self.field.type == "exists":
            return
        old = self.selection
        regex = old.regex if old.json is None else None
        own = Selection(remove=old.remove, attr=old.attr, regex=regex)
        # The value may have moved between text and attribute, or have lost the words that a regex cut off.
        for reading in dict.fromkeys([own, Selection(regex=regex), Selection()]):
            cost = 0.0 if reading == own else 0.8
            for element in scope.starts:
                if reading.attr or reading.regex or self._may_be(scope.text(element)):
                    # What the head says is written for search engines, and may be shortened on other pages.
                    place = Place(element, reading=reading, cost=cost + 2.5 * (element.tag in ("meta", "title")))
                    yield place, self._probe(scope, element, reading)
            for index, text in enumerate(() if reading.attr or reading.remove else scope.texts):
                if text.text != scope.text(text.holder) and (reading.regex or self._may_be(text.text)):
                    yield Place(text.holder, index, reading, cost=cost), self._probe(scope, text.text, reading)
        for element, name, written in attributes(scope):
            if name != old.attr and self._may_be(written):
                for reading in {Selection(attr=name, regex=regex), Selection(attr=name)}:
                    place = Place(element, reading=reading, cost=in_attribute(element, name).cost + 0.8)
                    yield place, self._probe(scope, element, reading)

    def _may_be(self, text: str) -> bool:
        """Conversions are slow, and a number that happens to come first in a long text is no match."""
        return self.field.type not in _SHORT_TYPES or len(text) <= _SHORT

    def _probe(self, scope: Scope, node: Any, reading: Selection) -> list[Any]:
        if reading not in self._probes:
            is_several = self.field.many or self.field.join is not None
            self._probes[reading] = replace(self.field, selection=reading, many=is_several, join=None)
        return super().pieces(_value(scope, self._probes[reading], node))


def _value(scope: Scope, field: Field, node: Any) -> Any:
    """With each file as its URL."""
    record: Record | None = scope.page.record([field], node, scope.values)
    if record is None:
        return None
    if record.files:
        return [url for _, url in record.files] if field.many else record.files[0][1]
    return record.values[field.name]
