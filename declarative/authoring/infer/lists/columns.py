"""The useful fields of a list, with their names and types."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean
from typing import Any

from declarative.authoring.infer.fit import fitted, value_at
from declarative.authoring.infer.labels import OWN_LABEL, header_over, label_cost, own_text
from declarative.authoring.infer.lists.bylines import with_parts
from declarative.authoring.infer.lists.cells import (
    Cells,
    are_tags,
    columns_of,
    elements_of,
    firsts,
    place_of,
    run_of,
    text_in,
)
from declarative.authoring.infer.lists.outline import HEADINGS
from declarative.authoring.infer.lists.tables import column_field, fills_its_column, header_of, headers_of
from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.naming import plain_name, unused
from declarative.authoring.infer.prices import is_struck, prices_in
from declarative.authoring.infer.regexes import literal
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import is_header_row
from declarative.authoring.infer.steps import telling_classes, words
from declarative.authoring.infer.types import NUMBER, is_date, is_price, typed
from declarative.definition.model import Field, Selection
from declarative.extract.select.links import PICTURE_ATTRIBUTES
from declarative.extract.select.text import names

_MOST_FIELDS = 14
_LEAST_FILLED = 0.25
_TYPES = {"url": "url", "image": "url", "price": "price"}
_TITLES = names("title name headline heading subject")
_VAGUE = names(
    "item link text value content info inner wrapper container label body muted meta details js list items name url "
    "nofollow grey gray light dark primary secondary header footer small underlined"
)
_NAMING_ATTRIBUTES = ("itemprop", "data-field", "data-test", "data-testid", "data-qa", "rel")
_WORD = re.compile(r"\w")
_CUT = ("...", "…")


def fields_of(items: Sequence[Region]) -> list[Field]:
    """`items` are a sample of the list's."""
    fields: dict[str, Field] = {}
    useful = list(islice(_useful(items), 40 if items[0].root.tag == "tr" else _MOST_FIELDS))
    headers = headers_of(items)
    # Where a column's cells are built in several ways, no one part of them is its value.
    unread = [header for header in headers if not any(_reads(header, name, cells, items) for name, cells, _ in useful)]
    for name, cells, kind in useful:
        if name not in (*_TYPES, "title") and header_of(cells) in unread:
            continue
        suffix = "_number" if name in fields and name != "number" and _is_mostly(NUMBER.fullmatch, cells) else ""
        field = Field(name=unused(name + suffix, fields), selection=Selection(), type=kind)
        # An item that is built in another way may have its title or price elsewhere.
        wanted: dict[Region, Any] = {} if kind or field.name == "title" else dict.fromkeys(_in_the_usual_place(items))
        if wanted and are_tags([cell.element for cell in cells.values()]):
            field = replace(field, join=", ")
            for item, cell in cells.items():
                wanted[item] = ", ".join(filter(None, map(item.text, run_of(cell.element))))
        else:
            wanted |= {item: value_at(item, cell, field) for item, cell in cells.items()}
        if found := fitted(field, cells, wanted, is_new=True):
            fields[field.name] = found if found.join else typed(_as_time(found, cells), items)
    for header in unread:
        field = column_field(header, items)
        name = unused(field.name, fields)
        fields[name] = replace(field, name=name)
    return with_parts(list(fields.values()), items)


def _in_the_usual_place(items: Sequence[Region]) -> list[Region]:
    """Leave out a featured item that stands apart, whose values may be in other wrappers than the rest's."""
    places = {item: [outer.tag for outer in islice(item.root.iterancestors(), 2)] for item in items}
    usual = places[items[len(items) // 2]]
    return [item for item in items if places[item] == usual]


def _reads(header: str, name: str, cells: Cells, rows: Sequence[Region]) -> bool:
    return name != "url" and header_of(cells) == header and fills_its_column(cells, header, rows)


def todays_prices(items: Sequence[Region], column: Cells) -> Cells:
    """The column, but with the price that is asked today wherever it has none, or one from before a sale."""
    cells = {}
    for item in items:
        prices = prices_in(item)
        current = [price.location for price in prices if not (price.is_struck or price.is_undercut)]
        own = column.get(item)
        inside = [location for location in current if own and own.element in item.ancestry(location.element)]
        if own and not prices:
            cells[item] = own
        elif current:
            cells[item] = (inside or current)[0]
    return cells


def _useful(items: Sequence[Region]) -> Iterator[tuple[str, Cells, str | None]]:
    """The columns with their names, and any type that these imply. One that says nothing new is left out."""
    filled = [cells for cells in columns_of(items) if _is_filled(cells, items)]
    columns = [_uncut(_without_label(cells)) for cells in filled]
    # On one page, all may have the same price or the same day.
    columns = [cells for cells in columns if _variety(cells) or _is_mostly(is_price, cells) or _are_dates(cells)]
    columns = [cells for cells in columns if _is_mostly(_WORD.search, cells)]
    roles = dict(_roles(items, columns))
    yield from ((name, cells, _TYPES.get(name)) for name, cells in roles.items())
    shown = [cells for name, cells in roles.items() if name not in ("url", "image", "description")]
    for cells in columns:
        if cells is not roles.get("description") and not any(_repeats(cells, other) for other in shown):
            if len(_texts(cells)[0]) < 100:
                shown.append(cells)
            yield column_name(cells), cells, None


def _is_filled(cells: Cells, items: Sequence[Region]) -> bool:
    """Tell whether enough of some page's items have a value. In a sorted list, those of other pages may have none."""
    sizes = Counter(item.page for item in items)
    counts = Counter(item.page for item in cells)
    if len(cells) >= len(items) * _LEAST_FILLED:
        return True
    return any(count > 1 and count >= sizes[page] * _LEAST_FILLED for page, count in counts.items())


def column_name(cells: Cells) -> str:
    return _label(cells) or _name_by_markup(cells)


def _roles(items: Sequence[Region], columns: Sequence[Cells]) -> Iterator[tuple[str, Cells]]:
    prices = [cells for cells in columns if _is_mostly(is_price, cells)]
    dates = list(filter(_are_dates, columns))
    worded = [cells for cells in columns if cells not in (*prices, *dates) and not _is_mostly(NUMBER.fullmatch, cells)]
    title = max(worded, key=lambda cells: _title_score(cells, len(items)), default={})
    # In a table of plain text, the header says more than `title` would.
    if title and (_is_inside(title, "a", *HEADINGS) or not _label(title)):
        # An item that is built in another way has its title in its heading.
        yield "title", title | firsts([item for item in items if item not in title], *HEADINGS)
    if links := link_of(items, title):
        yield "url", links
    if pictures := [cells for cells in map(_pictures, elements_of(items, "img")) if _variety(cells) > 0.5]:
        yield "image", max(pictures, key=lambda cells: len(set(_texts(cells))))
    prices = [cells for cells in prices if not _is_struck(cells)]
    for name, found in (("price", prices), ("date", dates)):
        if len(found) == 1 or (found and not all(map(_label, found))):
            fullest = max(found, key=lambda cells: round(len(cells) / len(items), 1))
            yield name, todays_prices(items, fullest) if name == "price" else fullest
    if prose := [cells for cells in worded if _is_prose(cells) and not _repeats(cells, title)]:
        yield "description", max(prose, key=lambda cells: _length(cells) * len(cells))


def _is_prose(cells: Cells) -> bool:
    if _length(cells) <= 40 or _variety(cells) <= 0.5 or _label(cells):
        return False
    return fmean(len(cell.element) for cell in cells.values()) < 3


def _title_score(cells: Cells, count: int) -> float:
    item, cell = next(iter(cells.items()))
    near = [outer for outer in islice(item.ancestry(cell.element), 3) if outer is not item.root]
    markup = " ".join(f"{outer.get('class', '')} {outer.get('itemprop', '')}" for outer in near)
    named = words(f"{markup} {_label(cells)}")
    score = 4 * len(cells) / count + 3 * _variety(cells) + min(_length(cells), 30) / 15 - (_length(cells) > 120) * 2
    score += 2.0 * _is_inside(cells, *HEADINGS) + 1.0 * _is_inside(cells, "a") + 1.5 * bool(named & _TITLES)
    return score - 1.5 * _place(cells)


def link_of(items: Sequence[Region], title: Cells) -> Cells:
    """The items' own links: the title's, or else the first that differs in each."""
    own = {}
    for item, cell in title.items():
        link = next((outer for outer in item.ancestry(cell.element) if outer.tag == "a"), None)
        if link is not None:
            own[item] = Location(link)
    options = [
        {item: cell for item, cell in cells.items() if item.page.links(Selection(), cell.element)}
        for cells in (own, *elements_of(items, "a"))
    ]

    def addresses(cells: Cells) -> int:
        return len({cell.element.get("href") for cell in cells.values()})

    def score(cells: Cells) -> float:
        return min(addresses(cells) / len(items), 0.8) - 0.1 * _place(cells) + 0.3 * (cells is options[0])

    usable = (cells for cells in options if addresses(cells) > 1 and len(cells) > len(items) / 2)
    return max(usable, key=score, default={})


def _pictures(cells: Cells) -> Cells:
    """Until a script swaps them, `src` is a placeholder and another attribute has the picture."""
    found = {}
    for item, cell in cells.items():
        for name in PICTURE_ATTRIBUTES:
            if not cell.element.get(name, "data:").startswith("data:"):
                found[item] = replace(cell, reading=Selection(attr=name))
                break
    return found


def _uncut(cells: Cells) -> Cells:
    """Where a long text is cut short, its `title` may have all of it."""
    whole = {}
    for item, cell in cells.items():
        start = text_in(item, cell).rstrip(".… ")
        for outer in islice(item.ancestry(cell.element), 2):
            if outer.get("title", "").startswith(start):
                whole[item] = Location(outer, reading=Selection(attr="title"))
    return whole if len(whole) == len(cells) and any(text.endswith(_CUT) for text in _texts(cells)) else cells


def _without_label(cells: Cells) -> Cells:
    """`Replies: 12` is 12, if all the items say `Replies:`."""
    labels = {found and found[0] for found in map(OWN_LABEL.match, _texts(cells))}
    label = labels.pop()
    if labels or not label or label in _texts(cells) or label.startswith("http"):
        return cells
    reading = Selection(regex=re.compile(rf"{literal(label)}\s*(.+)", re.DOTALL))
    return {item: replace(cell, reading=reading) for item, cell in cells.items()}


def _as_time(field: Field, cells: Cells) -> Field:
    """A `time` element says exactly which day it means."""
    written = [cell.element.get("datetime", "") for cell in cells.values()]
    option = replace(field, type="date" if all(len(moment) == 10 for moment in written) else "datetime")
    is_exact = not field.type and all(written) and all(value_at(*cell, option) for cell in cells.items())
    return option if is_exact else field


def _label(cells: Cells) -> str:
    """Its column's header, or the words that every item has before it."""
    labels: Counter[str] = Counter()
    for item, cell in islice(cells.items(), 8):
        header = header_over(item, cell.element)
        start = item.starts[cell.element] if cell.text is None else cell.text
        before = item.texts[start - 1] if start else None
        if own := cell.reading.regex and OWN_LABEL.match(own_text(item, cell)):
            labels[own[1]] += 1
        elif header is not None and is_header_row(next(header.iterancestors())):
            labels[item.text(header)] += 1
        elif before and before.text.lower() == "by":
            labels["author"] += 1
        elif before and len(before.text) < 30 and label_cost(item, before) == 0:
            labels[before.text] += 1
    return next((plain_name(label) for label, count in labels.items() if count > min(len(cells), 8) * 0.7), "")


def _name_by_markup(cells: Cells) -> str:
    if _is_mostly(is_price, cells):
        return "old_price" if _is_struck(cells) else "price"
    first, first_cell = next(iter(cells.items()))
    vague = _VAGUE | words(first.root.get("class", ""))
    # A class that only some have is a state, and no name.
    shared = set.intersection(*(_classes_near(item, cell) for item, cell in cells.items()))
    for outer in islice(first.ancestry(first_cell.element), 3):
        if outer is first.root:
            break
        classes = [name for name in telling_classes(outer) if name in shared]
        marked = [outer.get(attribute, "") for attribute in _NAMING_ATTRIBUTES]
        for name in (*marked, *classes):
            own = plain_name(name.rpartition("__")[2]).split("_")
            if kept := [word for word in own if len(word) > 2 and word not in vague]:
                return "_".join(kept[-2:])
    if _is_mostly(is_date, cells):
        return "date"
    return "number" if _is_mostly(NUMBER.fullmatch, cells) else "text"


def _classes_near(item: Region, cell: Location) -> set[str]:
    return {name for outer in islice(item.ancestry(cell.element), 3) for name in outer.get("class", "").split()}


def _repeats(cells: Cells, other: Cells) -> bool:
    repeated = (item in other and text_in(item, cell) in text_in(item, other[item]) for item, cell in cells.items())
    return fmean(repeated) > 0.85


def _texts(cells: Cells) -> list[str]:
    return [text_in(*cell) for cell in cells.items()]


def _place(cells: Cells) -> float:
    return fmean(place_of(item, cell) for item, cell in cells.items())


def _variety(cells: Cells) -> float:
    """From 0, if all have the same words, to 1."""
    different = {" ".join(re.findall(r"\w+", text)) for text in _texts(cells)} - {""}
    return max(len(different) - 1, 0) / max(len(cells) - 1, 1)


def _length(cells: Cells) -> float:
    return fmean(map(len, _texts(cells)))


def _is_mostly(test: Callable[[str], object], cells: Cells) -> bool:
    return fmean(bool(test(text)) for text in _texts(cells)) > 0.7


def _are_dates(cells: Cells) -> bool:
    return _is_mostly(is_date, cells) or all(cell.element.tag == "time" for cell in cells.values())


def _is_inside(cells: Cells, *tags: str) -> bool:
    inside = (any(outer.tag in tags for outer in item.ancestry(cell.element)) for item, cell in cells.items())
    return fmean(inside) > 0.5


def _is_struck(cells: Cells) -> bool:
    return all(is_struck(item, cell.element) for item, cell in cells.items())
