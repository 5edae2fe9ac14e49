"""A field's type, from its example and from what else it finds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from declarative.authoring.infer.examples.example import NUMBER, Example, has_currency
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.definition.model import Field
from declarative.definition.template import as_text

# These are written in digits, but nobody adds them up, and as numbers they would lose their zeros.
_CODES = {"id", "isbn", "ean", "upc", "gtin", "sku", "code", "zip", "postcode", "phone", "tel", "fax", "ref", "version"}
_WORDED = {"title", "name", "model", "description", "text"}
_MONEY = re.compile(r"\D{0,4}\d[\d.,’\s]*\D{0,4}")
_DAY = re.compile(r"(?=.*(?<!\d)(?:1[6-9]|20)\d\d(?!\d))(?=.*(?<!\d)\d\d?(?!\d))[\w\s,./-]{6,32}")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*")
_MOST_LOST = 0.2


def typed(field: Field, example: Example, regions: Sequence[Region]) -> Field:
    """The first type that suits the example and reads the other values too. `regions` begins with the example's."""
    before = _values(field, regions)
    for candidate in _options(field, example):
        after = _values(candidate, regions)
        if field.type is not None:
            if after == before:
                return candidate
        elif _values(candidate, regions[:1]) and _loses_nothing(candidate.type, before, after):
            return candidate
    return field


def _options(field: Field, example: Example) -> Iterator[Field]:
    value, names, selection = example.values[0], words(example.name), field.selection
    if selection.attr in ("href", "src") and not selection.regex and not value.startswith(("mailto:", "tel:")):
        yield replace(field, selection=replace(selection, attr=None), type="url")
    if field.type == "float" and "." not in value and "price" not in names:
        yield replace(field, type="int")
    if field.type is not None or names & _CODES or (names and names <= _WORDED):
        return
    if selection.attr and ("src" in selection.attr or "href" in selection.attr) and not selection.regex:
        yield replace(field, type="url")
    elif NUMBER.fullmatch(value) and len(value.partition(".")[0].replace(",", "")) < 10:
        kinds = ["price"] if "price" in names else ["float"] if "." in value else ["int", "float"]
        yield from (replace(field, type=kind) for kind in kinds)
    elif _MONEY.fullmatch(value) and has_currency(value):
        yield replace(field, type="price")
    elif _MOMENT.fullmatch(value):
        yield replace(field, type="datetime")
    elif _DAY.fullmatch(value):
        yield replace(field, type="date")


def _values(field: Field, regions: Sequence[Region]) -> list[Any]:
    found = (region.read(field) for region in regions)
    return [one for value in found for one in (value if isinstance(value, list) else [value]) if one is not None]


def _loses_nothing(kind: str | None, texts: list[Any], converted: list[Any]) -> bool:
    if kind in ("int", "float"):
        # As a number, `12B` or `007` would be another value, with nothing said.
        written = [as_text(text) for text in texts if re.search(r"\d", as_text(text))]
        if not all(map(NUMBER.fullmatch, written)) or len(converted) < len(written):
            return False
    return len(converted) >= len(texts) * (1 - _MOST_LOST)
