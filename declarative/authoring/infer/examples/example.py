"""An example value, and the locations on a page that it may stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from declarative.authoring.infer.locations import (
    Location,
    attributes,
    fold,
    in_attribute,
    part_locations,
    whole_locations,
)
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.types import NUMBER
from declarative.definition.model import Field, Selection
from declarative.definition.template import as_text
from declarative.extract import text_of
from declarative.extract.values.currencies import has_currency
from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import read_float
from rubberneck.web.tree.elements import GROUP, Element

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MAX_TYPED_LENGTH = 80
_MAX_PARTS = 60
_AS = {kind: Field(name="", selection=Selection(), type=kind) for kind in ("price", "float", "int", "date", "url")}


@dataclass(frozen=True)
class Example:
    """Several values make a field with `many`. Unless `as_text`, `51.77` also stands for `£51.77`.

    One that is `pinned` stands for that element alone. `also` are values of other items that the field has to find,
    and `unwanted` are values of items to leave out; each is a text, or an element that is pinned in the same way.
    """

    name: str
    values: tuple[str, ...]
    as_text: bool = False
    pinned: Element | None = None
    also: tuple[str | Element, ...] = ()
    unwanted: tuple[str | Element, ...] = ()

    def of_another(self, value: str | Element) -> "Example":
        """The same field's example in another item."""
        if isinstance(value, str):
            return Example(self.name, (value,), self.as_text)
        return Example(self.name, (text_of(value) or value.get("href") or value.get("src", ""),), self.as_text, value)

    @property
    def many(self) -> bool:
        return len(self.values) > 1

    def is_in(self, found: Any) -> bool:
        """Whether a field that gave this has found the example."""
        several = found if isinstance(found, list) else [found]
        return all(any(_equal(value, one) for one in several) for value in self.values)

    def is_given(self, field: Field, region: Region) -> bool:
        """Whether the field gives it there, before or after converting it."""
        written = [field, replace(field, type=None)]
        written += [replace(field, type=None, selection=replace(field.selection, attr="href"))] * (field.type == "url")
        written += [replace(field, type="price")] * (
            not self.as_text and has_currency(as_text(region.read(written[1])))
        )
        return any(self.is_in(region.read(one)) for one in written)

    def locations(self, region: Region, value: str | None = None) -> list[Location]:
        """Of one value, by default the first. The likeliest come first."""
        key = (self, value or self.values[0])
        if key not in region.memo:
            region.memo[key] = self._locations(region, key[1]) if region.is_markup else []
        return list(region.memo[key])

    def _locations(self, region: Region, value: str) -> list[Location]:
        found = [*whole_locations(region, value), *(() if self.as_text else _typed_locations(region, value))]
        found += islice(part_locations(region, value), _MAX_PARTS)
        # A run of siblings is made of copies, in which the value alone has to do.
        if self.pinned is not None and region.root.tag != GROUP:
            found = [location for location in found if self.pinned in region.ancestry(location.element)]
        return sorted(found, key=lambda location: location.cost)


def _equal(value: str, found: Any) -> bool:
    if isinstance(found, int | float) and not isinstance(found, bool):
        return _number(value) == found
    return found is not None and fold(as_text(found)) == fold(value)


def _number(value: str) -> float | None:
    try:
        return read_float(value) if NUMBER.fullmatch(value) else None
    except BadValue:
        return None


def _typed_locations(region: Region, value: str) -> Iterator[Location]:
    if (number := _number(value)) is not None:
        yield from _converted(region, value, r"\d", ("float", "int"))
        if number >= 1000 and value.isdecimal():
            grouped = islice(part_locations(region, f"{int(value):,}"), _MAX_PARTS)
            yield from (replace(location, type="int") for location in grouped)
    elif _DATE.fullmatch(value):
        yield from _converted(region, value, rf"(?<!\d){value[:4]}(?!\d)", ("date",))
    elif value.startswith(("http://", "https://")):
        for element, name, written in attributes(region):
            if written != value and ("src" in name or "href" in name) and region.at(written).read(_AS["url"]) == value:
                yield (
                    Location(element, type="url")
                    if name in ("href", "src")
                    else replace(in_attribute(element, name), type="url")
                )


def _converted(region: Region, value: str, sign: str, kinds: tuple[str, ...]) -> Iterator[Location]:
    """Where a short text that has `sign` in it converts to the value."""
    readable: dict[Location, Any] = {}
    for index, text in enumerate(region.texts):
        if re.search(sign, text.text):
            if region.text(text.holder) != text.text:
                readable[Location(text.holder, index, cost=0.2)] = text.text
            # A price's digits may be spread over several elements.
            for level, one in enumerate(islice(region.ancestry(text.holder), 2)):
                readable[Location(one, cost=0.0 if not level or region.text(one) == text.text else 1.5)] = one
    readable |= {Location(one): one for one in region.root.iter("time") if one.get("datetime")}
    for element, name, written in attributes(region):
        if (name in ("content", "title") or name.startswith("data-")) and re.search(sign, written):
            readable[in_attribute(element, name)] = written
    found: dict[Location, None] = {}
    for location, node in readable.items():
        shown = node if isinstance(node, str) else region.text(node)
        if len(shown) > _MAX_TYPED_LENGTH or fold(shown) == fold(value):
            continue
        for kind in ("price",) if "float" in kinds and has_currency(shown) else kinds:
            if _equal(value, region.at(node).read(_AS[kind])):
                extra = len(re.findall(r"\d+(?:[.,]\d+)*", shown)) - 1 if kind != "date" else 0
                found[replace(location, type=kind, cost=location.cost + len(shown) / 60 + 0.8 * extra)] = None
                break
    yield from found
