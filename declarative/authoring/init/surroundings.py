"""What is around a value. On another page, the same field has much the same around it."""

from collections.abc import Collection
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from declarative.authoring.infer.captions import OWN_LABEL, doubt, header_over, own_text, texts_before
from declarative.authoring.infer.likeness import is_header_row, kind_of
from declarative.authoring.infer.places import Place
from declarative.authoring.infer.scope import Scope, Text


class Words(NamedTuple):
    """A text, with the kinds of element that it is in."""

    text: str
    style: tuple[str, ...]


class Surroundings(NamedTuple):
    path: tuple[str, ...]
    before: Words
    is_captioned: bool


def words_of(scope: Scope, text: Text) -> Words:
    return Words(text.text, tuple(map(kind_of, islice(scope.lineage(text.holder), 3))))


def surroundings(scope: Scope, place: Place) -> Surroundings:
    path = (place.reading.attr or "", *map(kind_of, islice(scope.lineage(place.element), 8)))
    if place.reading.regex and not place.reading.attr and (label := OWN_LABEL.match(own_text(scope, place))):
        return Surroundings(path, Words(label[0], path[1:4]), True)
    header = header_over(scope, place.element)
    if header is not None and len(row := next(header.iterancestors())) > 1 and is_header_row(row):
        return Surroundings(path, Words(scope.text(header), ()), True)
    if before := texts_before(scope, place):
        return Surroundings(path, words_of(scope, before[0]), doubt(scope, before[0]) == 0)
    return Surroundings(path, Words("", ()), False)


def fit(example: Surroundings, other: Surroundings, known: Collection[Words]) -> float:
    """From 0 to 1. `known` are all the words of the example's page."""
    paths = SequenceMatcher(None, example.path, other.path, autojunk=False).ratio()
    # `Author:` and `Authors:` are one caption.
    if example.before.text.rstrip("s:： ") == other.before.text.rstrip("s:： "):
        return 0.5 + 0.5 * paths
    is_another_field = example.before.style == other.before.style and other.before in known
    if is_another_field or (example.is_captioned and other.is_captioned):
        return 0.1 * paths
    return (0.55 if example.is_captioned else 0.8) * paths
