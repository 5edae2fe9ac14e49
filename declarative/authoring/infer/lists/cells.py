"""Lines up the items of a list, so that each value has its like in the others."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from declarative.authoring.infer.labels import own_text
from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.prices import is_struck
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.authoring.infer.types import is_date, is_price
from declarative.extract import text_of
from declarative.extract.select.text import BLOCKS, names
from declarative.extract.select.visibility import is_hidden
from rubberneck.web.tree.elements import Element

# Where one column's value is, in each item that has it.
Cells = dict[Region, Location]
_Elements = Mapping[Region, Element]

_NO_DATA = names("button select textarea svg noscript iframe")
_TAGS = names("tag tags category categories genre genres chip chips skills keywords topics")
_UNSEEN_CLASS = re.compile(r"\b(?:sr-only|visually-?hidden|screen-reader)", re.IGNORECASE)
_HIGHLIGHT = re.compile("highlight|search-?(?:match|term|word|hit)", re.IGNORECASE)
_MOST_ALIKE = 4
_DEEPEST = 40


class _Kind(NamedTuple):
    """Children of one tag and set of classes, in each item that has any."""

    tag: object
    classes: frozenset[str]
    members: dict[Region, list[Element]]


def columns_of(items: Sequence[Region]) -> list[Cells]:
    """Those of text, in page order."""
    return list(_texts({item: item.root for item in items}, 0))


def elements_of(items: Sequence[Region], tag: str) -> list[Cells]:
    """A column for each link, or each picture."""

    def walk(column: _Elements, depth: int) -> Iterator[Cells]:
        if next(iter(column.values())).tag == tag:
            yield _whole(column)
        if depth < _DEEPEST and any(element.find(f".//{tag}") is not None for element in column.values()):
            for inner in _children(column):
                yield from walk(inner, depth + 1)

    return list(walk({item: item.root for item in items}, 0))


def firsts(items: Sequence[Region], *tags: str) -> Cells:
    """In each item, the first element of these tags that has text."""
    return {item: Location(first) for item in items for first in islice(filter(item.span, item.root.iter(*tags)), 1)}


def text_in(item: Region, cell: Location) -> str:
    if cell.reading.attr:
        return cell.element.get(cell.reading.attr, "").strip()
    text = own_text(item, cell)
    found = cell.reading.regex.search(text) if cell.reading.regex else None
    return found[1] if found else text


def _whole(column: _Elements) -> Cells:
    return {item: Location(element) for item, element in column.items()}


def _with_text(column: _Elements) -> _Elements:
    return {item: element for item, element in column.items() if item.span(element)}


def _texts(column: _Elements, depth: int) -> Iterator[Cells]:
    column = _with_text(column)
    if not column:
        return
    own = {
        item: [number for number in item.span(element) if item.texts[number].holder is element]
        for item, element in column.items()
    }
    inner = list(filter(None, map(_with_text, _children(column))))
    if depth == _DEEPEST or _is_one_value(column, own, inner):
        yield _whole(column)
        return
    found = [cells for children in inner for cells in _texts(children, depth + 1)]
    for turn in range(min(max(map(len, own.values())), _MOST_ALIKE)):
        found.append(
            {
                item: Location(column[item], None if len(item.span(column[item])) == 1 else numbers[turn])
                for item, numbers in own.items()
                if turn < len(numbers)
            }
        )
    yield from sorted(found, key=lambda cells: fmean(place_of(*cell) for cell in cells.items()))


def place_of(item: Region, cell: Location) -> float:
    """How far into its item it begins, from 0 to 1."""
    return (item.starts[cell.element] if cell.text is None else cell.text) / max(len(item.texts), 1)


def run_of(element: Element) -> list[Element]:
    """It and the siblings after it that are just like it."""
    siblings = element.itersiblings(str(element.tag))
    return [element, *(sibling for sibling in siblings if sibling.get("class") == element.get("class"))]


def are_tags(heads: Collection[Element]) -> bool:
    """Whether each begins a run of short values that mean the same, such as tags or authors."""
    runs = [run_of(head) for head in heads]
    if not all(len(tag) < 3 and tag.tag != "td" and len(text_of(tag)) < 50 for run in runs for tag in run):
        return False
    element = runs[0][0]
    lengths = set(map(len, runs))
    near = (element, *islice(element.iterancestors(), 1))
    if words(" ".join(f"{outer.get('class', '')} {outer.get('rel', '')}" for outer in near)) & _TAGS:
        return len(lengths) > 1
    return element.tag == "a" and len(lengths) > 2


def _is_one_value(column: _Elements, own: Mapping[Region, list[int]], inner: Sequence[_Elements]) -> bool:
    """Whether its parts are only the figures of a price or a date, or the words of a sentence."""
    texts = [[item.texts[number].text for number in numbers] for item, numbers in own.items()]
    parts = [[item.text(element) for item, element in part.items()] for part in inner]
    if any(_is_a_wrapper(column, part) for part in inner):
        return False
    wholes = [item.text(element) for item, element in column.items()]
    # A price has the same few words in every item. Other words are a short title that stands beside it.
    wordings = {re.sub(r"[\W\d]", "", whole) for whole in wholes}
    if _mostly(map(is_price, wholes)) and len(wordings) <= len(wholes) / 2 + 0.5:
        return True
    has_a_date = _mostly(any(map(is_date, found)) for found in texts)
    has_a_date = has_a_date or any(_mostly(map(is_date, part)) for part in parts)
    if not has_a_date and _mostly(map(is_date, wholes)):
        return True
    if not _mostly(map(bool, texts)) or _mostly(element.find("br") is not None for element in column.values()):
        return not inner and all(len(item.span(element)) == 1 for item, element in column.items())
    if not inner:
        return _mostly(len(item.span(element)) == len(own[item]) for item, element in column.items())
    if _mostly(fmean(map(len, found or [""])) < 6 for found in texts) and any("," in found for found in texts):
        return len(inner) == 1 or len(parts[-1]) < len(column) / 2
    return all(_is_within_a_sentence(part, found, len(column)) for part, found in zip(inner, parts, strict=True))


def _is_within_a_sentence(part: _Elements, texts: Sequence[str], count: int) -> bool:
    element = next(iter(part.values()))
    if element.tag in BLOCKS:
        return False
    if _mostly(is_price(text) or is_date(text) or text.endswith((":", "：")) for text in texts):
        return False
    is_highlighted = element.tag in ("em", "mark") or bool(_HIGHLIGHT.search(element.get("class", "")))
    return is_highlighted or (len(part) < count * 0.7 and not element.get("class"))


def _is_a_wrapper(column: _Elements, inner: _Elements) -> bool:
    return _mostly(item in inner and item.span(outer) == item.span(inner[item]) for item, outer in column.items())


def _mostly(tests: Iterable[bool]) -> bool:
    return fmean(tests) > 0.6


def _children(column: _Elements) -> list[dict[Region, Element]]:
    """The columns of their children. Children are alike by tag and classes, and then by their turn among such."""
    columns = []
    for tag, _, members in _kinds(column):
        most = 40 if tag in ("td", "th") else 8
        if are_tags([found[0] for found in members.values()]):
            most = 1
        for turn in range(min(max(map(len, members.values())), most)):
            columns.append({item: found[turn] for item, found in members.items() if turn < len(found)})
    return columns


def _kinds(column: _Elements) -> list[_Kind]:
    kinds: dict[tuple[object, frozenset[str]], dict[Region, list[Element]]] = defaultdict(lambda: defaultdict(list))
    for item, parent in column.items():
        for child in parent.iterchildren("*"):
            if child in item.starts and _may_have_data(child):
                named = frozenset(() if child.tag in ("td", "th") else child.get("class", "").split())
                kinds[child.tag, named | {"struck"} if is_struck(item, child) else named][item].append(child)
    merged: list[_Kind] = []
    for (tag, named), members in sorted(kinds.items(), key=lambda kind: -len(kind[1])):
        kind = _Kind(tag, named, members)
        if rivals := [other for other in merged if _are_two_states(kind, other)]:
            max(rivals, key=lambda other: len(other.classes & named)).members.update(members)
        else:
            merged.append(kind)
    return merged


def _are_two_states(kind: _Kind, other: _Kind) -> bool:
    """Tell whether two kinds that no item has both of are one, as with `stock in` and `stock out`."""
    if kind.tag != other.tag or not kind.members.keys().isdisjoint(other.members):
        return False
    are_near = bool(kind.classes & other.classes) or len(kind.classes | other.classes) < 3
    return are_near and "struck" not in kind.classes ^ other.classes


def is_for_screen_readers(element: Element) -> bool:
    return bool(_UNSEEN_CLASS.search(element.get("class", "")))


def _may_have_data(element: Element) -> bool:
    return not (element.tag in _NO_DATA or is_hidden(element) or is_for_screen_readers(element))
