"""Rows under a header, from an HTML table, CSV or a workbook."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from declarative.extract.select.text import BLOCKS, name_key, text_of
from rubberneck.errors import RequestError
from rubberneck.web.tree.elements import Element, without

MAX_CELLS = 5_000_000
_MAX_COLSPAN = 1000  # as in browsers
_SORT_MARKS = "▲▼△▽▴▾▵▿↑↓↕⇅⬆⬇⏶⏷\ufe0e\ufe0f "
_SPAN = re.compile(r"\s*+\+?([0-9]{1,9})")


class _Line(NamedTuple):
    """A table's `tr`, with the cell that covers each of its columns."""

    row: Element
    cells: list[Element | None]


class Header:
    """The columns' names, all different. `levels` are the texts of each header row, from the top."""

    def __init__(self, levels: list[list[str]], width: int) -> None:
        stacks = [
            list(dict.fromkeys(level[place] for level in levels if place < len(level) and level[place]))
            for place in range(width)
        ]
        lowest = Counter(stack[-1] for stack in stacks if stack)
        self.unnamed = {place for place, stack in enumerate(stacks) if not stack}
        self._places: dict[str, int] = {}
        repeats: Counter[str] = Counter()
        for place, stack in enumerate(stacks):
            if not stack:
                wanted = f"column {place + 1}"
            elif lowest[stack[-1]] == 1:
                wanted = stack[-1]
            else:
                wanted = " ".join(stack)
            name = wanted
            while name in self._places or (name != wanted and name in lowest):
                repeats[wanted] += 1
                name = f"{wanted} {repeats[wanted] + 1}"
            self._places[name] = place
        self.names = list(self._places)
        self._loosely: dict[str, int] = {}
        spellings = [(name, place) for place, stack in enumerate(stacks) for name in (" ".join(stack), *stack)]
        for name, place in (*self._places.items(), *spellings):
            self._loosely.setdefault(name_key(name), place)

    def place(self, column: str | int) -> int | None:
        # A number past the last column may be a header's text, such as a year.
        if isinstance(column, int) and 1 <= column <= len(self.names):
            return column - 1
        place = self._places.get(str(column))
        if place is None:
            place = self._loosely.get(name_key(str(column)))
        return self._loosely.get(_header_key(str(column))) if place is None else place


@dataclass(frozen=True, slots=True)
class Row:
    header: Header
    cells: Sequence[Element | str | None]
    element: Element | None = None

    def cell(self, column: str | int) -> Element | str | None:
        place = self.header.place(column)
        return self.cells[place] if place is not None and place < len(self.cells) else None


def as_fields(rows: list[Row]) -> Iterator[dict[str, str | None]]:
    """Each row by its columns' names. A column with no header and no text is layout, and is left out."""
    texts = [_texts(row.cells) for row in rows]
    used: set[tuple[Header, int]] = set()
    for row, line in zip(rows, texts, strict=True):
        used.update((row.header, place) for place, text in enumerate(line) if text)
    for row, line in zip(rows, texts, strict=True):
        yield {
            name: (line[place] or None) if place < len(line) else None
            for place, name in enumerate(row.header.names)
            if place not in row.header.unnamed or (row.header, place) in used
        }


def table_rows(table: Element, header_row: int | None = None, *, needs_header: bool = True) -> list[Row]:
    """The rows under the header. If none is marked as one, the first row is, provided that one is needed."""
    lines = _grid(table)
    if header_row is not None:
        start, end = header_row - 1, header_row
    else:
        start, end = _marked_header(lines) or (0, int(needs_header))
    headings = [cells for _, cells in lines[start:end]]
    header = Header(list(map(_column_names, headings)), max((len(cells) for _, cells in lines), default=0))
    keys = [list(map(_header_key, _texts(cells))) for cells in headings]
    return [Row(header, line.cells, line.row) for line in lines[end:] if not _repeats_header(line, keys)]


def _column_names(cells: list[Element | None]) -> list[str]:
    """The texts of a header's row, without what shows how the table is sorted just now."""
    texts = _texts([None if cell is None else _without_sort_rank(cell) for cell in cells])
    spellings = Counter(text.strip(_SORT_MARKS) for text in set(texts))
    names = []
    for text in texts:
        bare = text.strip(_SORT_MARKS)
        # Arrows are all that tells `Votes ▲` from `Votes ▼`.
        names.append(bare if bare and spellings[bare] == 1 else text)
    return names


def _without_sort_rank(cell: Element) -> Element:
    """The cell without the number that it has among several sorted columns."""
    ranks = [
        inner
        for inner in cell.iterdescendants("*")
        if "sort" in inner.get("class", "").lower() and text_of(inner).isdecimal() and text_of(inner) != text_of(cell)
    ]
    return without(cell, ranks, BLOCKS)


def _repeats_header(line: _Line, levels: list[list[str]]) -> bool:
    """Whether the line says what a row of the header does, as in a long table's middle or foot."""
    for level in levels:
        keys = (_header_key("" if cell is None else text_of(cell)) for cell in line.cells)
        if all(key == wanted for key, wanted in zip_longest(keys, level, fillvalue="")):
            # One word alone may be a value that happens to be its column's name.
            return _is_heading(line.row) or len(set(level) - {""}) > 1
    return False


def _header_key(text: str) -> str:
    return name_key(text.strip(_SORT_MARKS))


def tables_in(element: Element) -> Iterator[Element]:
    """The table itself, or the outermost ones inside a wrapper."""
    walk = [element]
    while walk:
        element = walk.pop()
        if element.tag == "table":
            yield element
        else:
            children = element.iterchildren("*", reversed=True)
            walk.extend(child for child in children if child.tag != "template" or child.get("shadowrootmode"))


def _texts(cells: Sequence[Element | str | None]) -> list[str]:
    return [str(text_of(cell)) if isinstance(cell, Element) else cell or "" for cell in cells]


def _is_heading(row: Element) -> bool:
    if (section := row.getparent()) is not None and section.tag == "thead":
        return True
    return next(row.iterchildren("th"), None) is not None and not any(map(text_of, row.iterchildren("td")))


def _marked_header(lines: list[_Line]) -> tuple[int, int] | None:
    """Where the header's rows start and end."""

    def is_banner(place: int) -> bool:
        return len(set(lines[place].cells)) <= 1 < width

    width = max((len(cells) for _, cells in lines), default=0)
    start = next((place for place in range(len(lines)) if not is_banner(place)), None)
    if start is None or not _is_heading(lines[start].row):
        return None
    end = start + 1
    while end < len(lines) and _is_heading(lines[end].row) and not is_banner(end):
        above = lines[end - 1].cells
        section = lines[end].row.getparent()
        # Outside a thead, a further row belongs to the header only if it divides merged cells.
        if len(set(above)) == len(above) and (section is None or section.tag != "thead"):
            break
        end += 1
    return start, end


def _grid(table: Element) -> list[_Line]:
    """Each row's cells, with a merged cell in every place that it covers."""
    sections = [*table.iterchildren("thead"), table, *table.iterchildren("tbody"), *table.iterchildren("tfoot")]
    lines: list[_Line] = []
    room = MAX_CELLS
    for section in sections:
        rows = list(section.iterchildren("tr"))
        hanging: dict[int, tuple[Element, int]] = {}  # by column: a cell from above, and the last row that it covers
        for number, row in enumerate(rows):
            hanging = {place: (cell, last) for place, (cell, last) in hanging.items() if last >= number}
            placed = {place: cell for place, (cell, _) in hanging.items()}
            place = 0
            for cell in row.iterchildren("td", "th"):
                while place in placed:
                    place += 1
                down = _span(cell, "rowspan") or len(rows)
                for _ in range(min(_span(cell, "colspan"), _MAX_COLSPAN) or 1):
                    placed[place] = cell
                    if down > 1:
                        hanging[place] = cell, number + down - 1
                    place += 1
                if place > room:
                    break
            width = max(placed, default=-1) + 1
            room -= width
            if room < 0:
                raise RequestError(f"a table has more than {MAX_CELLS:,} cells", id="too-complex")
            lines.append(_Line(row, [placed.get(place) for place in range(width)]))
    return lines


def _span(cell: Element, name: str) -> int:
    written = cell.get(name)
    return int(match[1]) if written and (match := _SPAN.match(written)) else 1
