"""Lines up the items of a list, so that each value has its like in the others."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from statistics import fmean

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
_MOST_ALIKE = 4
_DEEPEST = 40


def columns_of(items: Sequence[Region]) -> list[Cells]:
    """Those of text, in page order."""
    return list(_texts({item: item.root for item in items}, 0))


def elements_of(items: Sequence[Region], tag: str) -> list[Cells]:
    """A column for each link, or each picture."""

    def walk(column: _Elements, depth: int) -> Iterator[Cells]:
        if next(iter(column.values())).tag == tag:
            yield _whole(column)
        has_more = depth < _DEEPEST and any(one.find(f".//{tag}") is not None for one in column.values())
        for inner in _children(column) if has_more else ():
            yield from walk(inner, depth + 1)

    return list(walk({item: item.root for item in items}, 0))


def firsts(items: Sequence[Region], *tags: str) -> Cells:
    """In each item, the first element of these tags that has text."""
    return {item: Location(one) for item in items for one in islice(filter(item.span, item.root.iter(*tags)), 1)}


def text_in(item: Region, cell: Location) -> str:
    if cell.reading.attr:
        return cell.element.get(cell.reading.attr, "").strip()
    text = own_text(item, cell)
    return found[1] if cell.reading.regex and (found := cell.reading.regex.search(text)) else text


def _whole(column: _Elements) -> Cells:
    return {item: Location(element) for item, element in column.items()}


def _texts(column: _Elements, depth: int) -> Iterator[Cells]:
    if not (column := {item: one for item, one in column.items() if item.span(one)}):
        return
    own = {item: [n for n in item.span(one) if item.texts[n].holder is one] for item, one in column.items()}
    inner = [{item: one for item, one in found.items() if item.span(one)} for found in _children(column)]
    inner = list(filter(None, inner))
    if depth == _DEEPEST or _is_one_value(column, own, inner):
        yield _whole(column)
        return
    found = [cells for one in inner for cells in _texts(one, depth + 1)]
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
    return [
        element,
        *(one for one in element.itersiblings(str(element.tag)) if one.get("class") == element.get("class")),
    ]


def are_tags(heads: Collection[Element]) -> bool:
    """Whether each begins a run of short values that mean the same, such as tags or authors."""
    runs = [run_of(one) for one in heads]
    element, counts = runs[0][0], set(map(len, runs))
    near = (element, *islice(element.iterancestors(), 1))
    named = words(" ".join(f"{one.get('class', '')} {one.get('rel', '')}" for one in near))
    is_short = all(len(one) < 3 and one.tag != "td" and len(text_of(one)) < 50 for run in runs for one in run)
    return is_short and len(counts) > (1 if named & _TAGS else 2 if element.tag == "a" else len(runs))


def _is_one_value(column: _Elements, own: Mapping[Region, list[int]], inner: Sequence[_Elements]) -> bool:
    """Whether its parts are only the figures of a price or a date, or the words of a sentence."""
    texts = [[item.texts[n].text for n in numbers] for item, numbers in own.items()]
    parts = [[item.text(one) for item, one in part.items()] for part in inner]
    if any(_is_a_wrapper(column, one) for one in inner):
        return False
    wholes = [item.text(one) for item, one in column.items()]
    # A price has the same few words in every item. Other words are a short title that stands beside it.
    if _mostly(map(is_price, wholes)) and len({re.sub(r"[\W\d]", "", one) for one in wholes}) <= len(wholes) / 2 + 0.5:
        return True
    has_a_date = _mostly(any(map(is_date, one)) for one in texts) or any(_mostly(map(is_date, one)) for one in parts)
    if not has_a_date and _mostly(map(is_date, wholes)):
        return True
    if not _mostly(map(bool, texts)) or _mostly(one.find("br") is not None for one in column.values()):
        return not inner and all(len(item.span(one)) == 1 for item, one in column.items())
    if not inner:
        return _mostly(len(item.span(one)) == len(own[item]) for item, one in column.items())
    if _mostly(fmean(map(len, found or [""])) < 6 for found in texts) and any("," in found for found in texts):
        return len(inner) == 1 or len(parts[-1]) < len(column) / 2
    return all(_is_within_a_sentence(part, found, len(column)) for part, found in zip(inner, parts, strict=True))


def _is_within_a_sentence(part: _Elements, texts: Sequence[str], count: int) -> bool:
    element = next(iter(part.values()))
    if element.tag in BLOCKS or _mostly(is_price(one) or is_date(one) or one.endswith((":", "：")) for one in texts):
        return False
    is_highlighted = element.tag in ("em", "mark") or "highlight" in element.get("class", "")
    return is_highlighted or (len(part) < count * 0.7 and not element.get("class"))


def _is_a_wrapper(column: _Elements, inner: _Elements) -> bool:
    return _mostly(item in inner and item.span(one) == item.span(inner[item]) for item, one in column.items())


def _mostly(tests: Iterable[bool]) -> bool:
    return fmean(tests) > 0.6


def _children(column: _Elements) -> list[dict[Region, Element]]:
    """The columns of their children. Children are alike by tag and classes, and then by their turn among such."""
    kinds: dict[tuple[object, frozenset[str]], dict[Region, list[Element]]] = defaultdict(lambda: defaultdict(list))
    for item, parent in column.items():
        for child in parent.iterchildren("*"):
            if child in item.starts and _may_have_data(child):
                named = frozenset(() if child.tag in ("td", "th") else child.get("class", "").split())
                kinds[child.tag, named | {"struck"} if is_struck(item, child) else named][item].append(child)
    merged: list[tuple[object, frozenset[str], dict[Region, list[Element]]]] = []
    for (tag, named), members in sorted(kinds.items(), key=lambda kind: -len(kind[1])):
        # Two kinds that no item has both of are one in two states, as with `stock in` and `stock out`.
        rivals = [one for one in merged if one[0] == tag and members.keys().isdisjoint(one[2])]
        rivals = [
            one for one in rivals if (one[1] & named or len(one[1] | named) < 3) and "struck" not in one[1] ^ named
        ]
        if rivals:
            max(rivals, key=lambda one: len(one[1] & named))[2].update(members)
        else:
            merged.append((tag, named, members))
    columns = []
    for tag, _, members in merged:
        most = 1 if are_tags([found[0] for found in members.values()]) else 40 if tag in ("td", "th") else 8
        for turn in range(min(max(map(len, members.values())), most)):
            columns.append({item: found[turn] for item, found in members.items() if turn < len(found)})
    return columns


def _may_have_data(element: Element) -> bool:
    return not (element.tag in _NO_DATA or is_hidden(element) or _UNSEEN_CLASS.search(element.get("class", "")))
