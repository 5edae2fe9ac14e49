"""Where on a page a value is."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from lxml.etree import _Element

from declarative.authoring.infer.names import steps
from declarative.authoring.infer.patterns import cuts, position
from declarative.authoring.infer.scope import Scope
from declarative.definition.model import Selection
from declarative.extract.select.text import collapse

_PLAIN_MARKS = str.maketrans("‘’“”„–—−", '\'\'"""---', "\u00ad\u200b\u200e\u200f\ufeff")
_ATTRIBUTE_COSTS = {"content": 0.8, "title": 1.0, "datetime": 0.5, "alt": 1.4}
_NO_VALUES = re.compile(r"on\w+|style|id|name|rel|type|width|height|size|border|colspan|rowspan|tabindex|.*[^\w-].*")
_MAX_AROUND = 300


@dataclass(frozen=True, slots=True)
class Place:
    """An element and how to read it. `text` is the index in the scope's `texts`, if the value is one of them.

    `reading` has steps 4 and 5, and `type` is the one that the value needs to be read as.
    """

    element: _Element
    text: int | None = None
    reading: Selection = Selection()  # noqa: RUF009 (it is frozen)
    type: str | None = None
    cost: float = 0.0


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The text without what gets lost in typing it: letter case, and the kind of space, quote or dash."""
    return collapse(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)).casefold()


def whole_places(scope: Scope, value: str) -> list[Place]:
    """Where it is all of an element's text, of a text node or of an attribute."""
    wanted = fold(value)
    found: list[Place] = []
    for element in _holders(scope, wanted):
        if fold(scope.text(element)) != wanted:
            found += _less_a_child(scope, element, wanted)
        elif not any(fold(scope.text(child)) == wanted for child in element if child in scope.starts):
            found.append(Place(element))
    for index, text in enumerate(scope.texts):
        if fold(text.text) == wanted and fold(scope.text(text.holder)) != wanted:
            found.append(Place(text.holder, index))
    found += [in_attribute(element, name) for element, name, text in attributes(scope) if fold(text) == wanted]
    return found


def part_places(scope: Scope, value: str) -> Iterator[Place]:
    """Where it is some words of a longer text. There is a place for each regex that may cut it out."""
    wanted = fold(value)
    holders = list(_holders(scope, wanted))
    outer = {one.getparent() for one in holders}
    # Where a text node has all of the value, the element's other texts would only be in the way.
    outer |= {text.holder for text in scope.texts if wanted in fold(text.text) and text.text != scope.text(text.holder)}
    for element in sorted((one for one in holders if one not in outer), key=lambda one: len(scope.text(one))):
        yield from _cut(Place(element), scope.text(element), value)
    for index, text in enumerate(scope.texts):
        if wanted in fold(text.text) and text.text != scope.text(text.holder):
            yield from _cut(Place(text.holder, index), text.text, value)
    for element, name, written in attributes(scope):
        if len(written) < _MAX_AROUND and wanted in fold(written):
            yield from _cut(in_attribute(element, name), written, value)


def attributes(scope: Scope) -> Iterator[tuple[_Element, str, str]]:
    """Those that may hold a value, each with its element, name and text."""
    for element in scope.starts:
        for name, text in element.items():
            if text.strip() and not _NO_VALUES.fullmatch(name):
                yield element, name, text.strip()


def in_attribute(element: _Element, name: str) -> Place:
    if (element.tag, name) in (("meta", "content"), ("input", "value")):
        return Place(element, cost=1.0)
    return Place(element, reading=Selection(attr=name), cost=_ATTRIBUTE_COSTS.get(name, 1.6))


def _holders(scope: Scope, wanted: str) -> Iterator[_Element]:
    """The elements whose text has this in it, in page order."""
    waiting = [scope.root]
    while waiting:
        element = waiting.pop()
        if element in scope.starts and element.tag not in ("meta", "input") and wanted in fold(scope.text(element)):
            yield element
            waiting += reversed(element)


def _less_a_child(scope: Scope, element: _Element, wanted: str) -> Iterator[Place]:
    text = scope.text(element)
    if len(element) > 10 or len(text) > len(wanted) + _MAX_AROUND:
        return
    children = [child for child in element if child in scope.starts and scope.text(child)]
    if any(wanted in fold(scope.text(child)) for child in children):
        return
    for child in children:
        if fold(text.replace(scope.text(child), " ", 1)) == wanted:
            yield Place(element, reading=Selection(remove=steps(child)[0].css), cost=1.0)


def _cut(place: Place, text: str, value: str) -> Iterator[Place]:
    if (span := position(text, value)) is not None and span != (0, len(text)):
        for pattern, cost in cuts(text, *span):
            reading = Selection(attr=place.reading.attr, regex=re.compile(pattern, re.DOTALL))
            yield Place(place.element, place.text, reading, cost=place.cost + cost + min(len(text) / 100, 3))
