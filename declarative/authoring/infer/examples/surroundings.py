"""What is around a value. On another page, the same field has much the same around it."""

from collections.abc import Collection
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from declarative.authoring.infer.labels import OWN_LABEL, header_over, label_cost, own_text, texts_before
from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.region import Region, Text
from declarative.authoring.infer.similarity import is_header_row, kind_of


class Words(NamedTuple):
    """A text, with the kinds of element that it is in."""

    text: str
    style: tuple[str, ...]


class ValueContext(NamedTuple):
    path: tuple[str, ...]
    before: Words
    has_label: bool


def words_of(region: Region, text: Text) -> Words:
    return Words(text.text, tuple(map(kind_of, islice(region.ancestry(text.holder), 3))))


def surroundings(region: Region, location: Location) -> ValueContext:
    path = (location.reading.attr or "", *map(kind_of, islice(region.ancestry(location.element), 8)))
    if location.reading.regex and not location.reading.attr and (label := OWN_LABEL.match(own_text(region, location))):
        return ValueContext(path, Words(label[0], path[1:4]), True)
    header = header_over(region, location.element)
    if header is not None and len(row := next(header.iterancestors())) > 1 and is_header_row(row):
        return ValueContext(path, Words(region.text(header), ()), True)
    if before := texts_before(region, location):
        return ValueContext(path, words_of(region, before[0]), label_cost(region, before[0]) == 0)
    return ValueContext(path, Words("", ()), False)


def fit(example: ValueContext, other: ValueContext, known: Collection[Words]) -> float:
    """From 0 to 1. `known` are all the words of the example's page."""
    paths = SequenceMatcher(None, example.path, other.path, autojunk=False).ratio()
    # `Author:` and `Authors:` are one label.
    if example.before.text.rstrip("s:： ") == other.before.text.rstrip("s:： "):
        return 0.5 + 0.5 * paths
    is_another_field = example.before.style == other.before.style and other.before in known
    if is_another_field or (example.has_label and other.has_label):
        return 0.1 * paths
    return (0.55 if example.has_label else 0.8) * paths
