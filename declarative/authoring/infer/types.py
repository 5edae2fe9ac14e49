"""What kind of value a text is, and a field's type from the values that it finds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.definition.model import Field
from declarative.definition.template import as_text
from declarative.extract.values.currencies import SIGN, has_currency
from declarative.extract.values.numbers import respell
from declarative.extract.values.prices import find_price

NUMBER = re.compile(r"-?(?:0|[1-9][\d,]{0,14})(?:\.\d{1,9})?")
# These are written in digits, but nobody adds them up, and as numbers they would lose their zeros.
_CODES = {"id", "isbn", "ean", "upc", "gtin", "sku", "code", "zip", "postcode", "phone", "tel", "fax", "ref", "version"}
_LONG = re.compile(r"\d{10}|\d{4}\.\d{4}")
_WORDED = {"title", "name", "model", "description", "text"}
_MONEY = re.compile(r"\D{0,14}\d[\d.,’'\s]*(?:€\s?\d\d)?\D{0,10}")
# An emission class or a championship, and a Friday in German.
_ONLY_LIKE_MONEY = re.compile(r"\bEuro ?(?:[1-7]|20\d\d)(?![\d.,])|\bFr\.? ?\d\d?\.(?: |\d\d?\.)", re.IGNORECASE)
_MONTH = r"(?:jan|f[eé][bv]|m[aä]r|a[pvb]r|ma[yi]|ju[nli]|a[uo][gû]|ago|se[pt]|o[ckut]t|nov|d[eéi][cz]|ene)[^\W\d]{0,7}"
_DATE = re.compile(
    rf"\d{{4}} ?[-/.年] ?\d\d? ?[-/.月] ?\d|\d\d?([-/.]) ?\d\d?\1 ?(?:19|20)?\d\d(?!\d)|\d\d?月\d\d?日"
    rf"|(?<!\d)\d\d?(?!\d)[^\d,]{{0,6}}\b{_MONTH}\b|\b{_MONTH}\b\.? ?\d\d?(?!\d)|\d+ ?[a-z]+ ago\b",
    re.IGNORECASE,
)
_IN_FIGURES = re.compile(r"(?<![\d/.-])\d\d?[-/.] ?\d\d?[-/.]")
_DAY = re.compile(r"(?=.*(?<!\d)(?:1[6-9]|20)\d\d(?!\d))(?=.*(?<!\d)\d\d?(?!\d))[\w\s,.:/-]{6,40}")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*")
_WHOLE_DATES = tuple(map(re.compile, (r"\d{4}-\d\d-\d\d", r"\b\d\d?\.? \w+\.? \d{4}", r"\w+\.? \d\d?, \d{4}")))
_LONGEST_REST = 100
_MOST_LOST = 0.2


def is_price(text: str) -> bool:
    """Whether it is one amount of money, with at most a word or two."""
    if not (_MONEY.fullmatch(text) and has_currency(text)):
        return False
    if re.search(SIGN, text):
        return True
    # A currency's name may be another word too, as in `900 Sq Ft`, so it has to stand beside the amount.
    price = find_price(respell(text), None)
    return price is not None and price.has_currency and not _ONLY_LIKE_MONEY.search(text)


def is_date(text: str) -> bool:
    """Whether it is mostly a day, with or without its year."""
    found = _DATE.search(text) if len(text) < 60 else None
    return found is not None and sum(map(str.isalpha, text)) < len(found[0]) + 16


def typed(field: Field, regions: Sequence[Region], example: str | None = None) -> Field:
    """The first type that suits the example, by default the first value, and reads the other values too."""
    before = _values(field, regions)
    if not before:
        return field
    for candidate in _options(field, example or as_text(before[0]), regions):
        after = _values(candidate, regions)
        if field.type is not None:
            if after == before:
                return candidate
        elif (not example or _values(candidate, regions[:1])) and _loses_nothing(candidate.type, before, after):
            return candidate
    return field


def date_within(field: Field, regions: Sequence[Region]) -> Field | None:
    """Give a field for the whole date that each of this field's short texts has among other words."""
    texts = [as_text(value) for value in _values(field, regions)]
    if field.type or field.many or field.join or field.selection.regex or not texts:
        return None
    for pattern in _WHOLE_DATES:
        rests = [pattern.sub("", text) for text in texts]
        if all(len(rest) < _LONGEST_REST and len(re.findall(r"[^\W\d]{2,}", rest)) > 1 for rest in rests):
            date = replace(field, name="date", selection=replace(field.selection, regex=pattern), type="date")
            if len(_values(date, regions)) == len(texts):
                return date
    return None


def _options(field: Field, value: str, regions: Sequence[Region]) -> Iterator[Field]:
    names = words(field.name)
    selection = field.selection
    if selection.attr in ("href", "src") and not selection.regex and not value.startswith(("mailto:", "tel:")):
        yield replace(field, selection=replace(selection, attr=None), type="url")
    if field.type == "float" and "." not in value and "price" not in names:
        yield replace(field, type="int")
    if field.type is not None or names & _CODES or (names and names <= _WORDED):
        return
    if selection.attr and ("src" in selection.attr or "href" in selection.attr) and not selection.regex:
        yield replace(field, type="url")
    elif NUMBER.fullmatch(value) and not _LONG.search(value.replace(",", "")):
        kinds = ["float"] if "." in value else ["int", "float"]
        if "price" in names:
            kinds = ["price"]
        yield from (replace(field, type=kind) for kind in kinds)
    elif is_price(value):
        yield replace(field, type="price")
    elif _MOMENT.fullmatch(value):
        yield replace(field, type="datetime")
    elif _DAY.fullmatch(value) and ":" not in value:
        yield from _dates(replace(field, type="date"), value, regions)


def _dates(field: Field, value: str, regions: Sequence[Region]) -> Iterator[Field]:
    if not _IN_FIGURES.search(value):
        yield field
        return
    # Later pages will have days such as 03/04, so the order that these values show is written down.
    orders = [replace(field, locale=locale) for locale in ("en-GB", "en-US")]
    counts = [len(_values(order, regions)) for order in orders]
    if counts[0] != counts[1]:
        yield orders[counts[1] > counts[0]]
    elif len(_values(field, regions)) == counts[0]:
        yield field


def _values(field: Field, regions: Sequence[Region]) -> list[Any]:
    values = []
    for region in regions:
        found = region.read(field)
        values += found if isinstance(found, list) else [found]
    return [value for value in values if value is not None]


def _loses_nothing(kind: str | None, texts: list[Any], converted: list[Any]) -> bool:
    if kind in ("int", "float"):
        # As a number, `12B` or `007` would be another value, with nothing said.
        written = [as_text(text) for text in texts if re.search(r"\d", as_text(text))]
        if not all(map(NUMBER.fullmatch, written)) or len(converted) < len(written):
            return False
    return len(converted) >= len(texts) * (1 - _MOST_LOST)
