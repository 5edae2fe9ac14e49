"""Where on a page a value is."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from declarative.authoring.infer.regexes import position, regexes_for
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import steps
from declarative.definition.model import Selection
from declarative.extract.select.text import collapse
from rubberneck.web.tree.elements import Element

_PLAIN_MARKS = str.maketrans("‘’“”„–—−", '\'\'"""---', "\u00ad\u200b\u200e\u200f\ufeff")
_ATTRIBUTE_COSTS = {"content": 0.8, "title": 1.0, "datetime": 0.5, "alt": 1.4}
_NO_VALUES = re.compile(r"on\w+|style|id|name|rel|type|width|height|size|border|colspan|rowspan|tabindex|.*[^\w-].*")
_MAX_AROUND = 300


@dataclass(frozen=True, slots=True)
class Location:
    """An element and how to read it. `text` is the index in the region's `texts`, if the value is one of them.

    `reading` has steps 4 and 5, and `type` is the one that the value needs to be read as.
    """

    element: Element
    text: int | None = None
    reading: Selection = Selection()  # noqa: RUF009 (it is frozen)
    type: str | None = None
    cost: float = 0.0


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The text without what gets lost in typing it: letter case, and the kind of space, quote or dash."""
    return collapse(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)).casefold()


def whole_locations(region: Region, value: str) -> list[Location]:
    """Where it is all of an element's text, of a text node or of an attribute."""
    wanted = fold(value)
    found: list[Location] = []
    for element in _holders(region, wanted):
        if fold(region.text(element)) != wanted:
            found += _less_a_child(region, element, wanted)
        elif not any(fold(region.text(child)) == wanted for child in element if child in region.starts):
            found.append(Location(element))
    for index, text in enumerate(region.texts):
        if fold(text.text) == wanted and fold(region.text(text.holder)) != wanted:
            found.append(Location(text.holder, index))
    found += [in_attribute(element, name) for element, name, text in attributes(region) if fold(text) == wanted]
    return found


def part_locations(region: Region, value: str) -> Iterator[Location]:
    """Where it is some words of a longer text. There is a location for each regex that may cut it out."""
    wanted = fold(value)
    holders = list(_holders(region, wanted))
    outer = {one.getparent() for one in holders}
    # Where a text node has all of the value, the element's other texts would only be in the way.
    outer |= {
        text.holder for text in region.texts if wanted in fold(text.text) and text.text != region.text(text.holder)
    }
    for element in sorted((one for one in holders if one not in outer), key=lambda one: len(region.text(one))):
        yield from _cut(Location(element), region.text(element), value)
    for index, text in enumerate(region.texts):
        if wanted in fold(text.text) and text.text != region.text(text.holder):
            yield from _cut(Location(text.holder, index), text.text, value)
    for element, name, written in attributes(region):
        if len(written) < _MAX_AROUND and wanted in fold(written):
            yield from _cut(in_attribute(element, name), written, value)


def attributes(region: Region) -> Iterator[tuple[Element, str, str]]:
    """Those that may hold a value, each with its element, name and text."""
    for element in region.starts:
        for name, text in element.items():
            if text.strip() and not _NO_VALUES.fullmatch(name):
                yield element, name, text.strip()


def in_attribute(element: Element, name: str) -> Location:
    if (element.tag, name) in (("meta", "content"), ("input", "value")):
        return Location(element, cost=1.0)
    return Location(element, reading=Selection(attr=name), cost=_ATTRIBUTE_COSTS.get(name, 1.6))


def _holders(region: Region, wanted: str) -> Iterator[Element]:
    """The elements whose text has this in it, in page order."""
    waiting = [region.root]
    while waiting:
        element = waiting.pop()
        if element in region.starts and element.tag not in ("meta", "input") and wanted in fold(region.text(element)):
            yield element
            waiting += reversed(list(element))


def _less_a_child(region: Region, element: Element, wanted: str) -> Iterator[Location]:
    text = region.text(element)
    if len(element) > 10 or len(text) > len(wanted) + _MAX_AROUND:
        return
    children = [child for child in element if child in region.starts and region.text(child)]
    if any(wanted in fold(region.text(child)) for child in children):
        return
    for child in children:
        if fold(text.replace(region.text(child), " ", 1)) == wanted:
            yield Location(element, reading=Selection(remove=steps(child)[0].css), cost=1.0)


def _cut(location: Location, text: str, value: str) -> Iterator[Location]:
    if (span := position(text, value)) is not None and span != (0, len(text)):
        for pattern, cost in regexes_for(text, *span):
            reading = Selection(attr=location.reading.attr, regex=re.compile(pattern, re.DOTALL))
            yield Location(
                location.element, location.text, reading, cost=location.cost + cost + min(len(text) / 100, 3)
            )
