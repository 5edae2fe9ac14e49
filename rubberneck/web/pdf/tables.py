"""A table's cells, from its lines and rules."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rubberneck.web.pdf import columns, rows
from rubberneck.web.pdf.rows import Strip
from rubberneck.web.pdf.ruling import NEAR, Ruling
from rubberneck.web.pdf.text import Line, Phrase, is_number, joined

_LIST_MARK = re.compile(r"\(?(?:[0-9]{1,2}|[a-zA-Z]|[ivx]{1,4})[.)]|[0-9]{1,2}(?:\.[0-9]{1,2})+\.|[^\w\s]|o")


@dataclass(slots=True, eq=False)
class Table:
    """`header` is None if the first row is plainly data. It `is_headed` if something shows that it is a header.

    `lines` and `ruling` are what its first page was read from, and `places` divide the columns of its last.
    """

    header: list[str] | None
    is_headed: bool
    rows: list[list[str]]
    places: list[float]
    lines: Sequence[Line]
    ruling: Ruling
    is_grid: bool

    @property
    def all_rows(self) -> list[list[str]]:
        return [self.header, *self.rows] if self.header else self.rows

    @property
    def size(self) -> int:
        return sum(bool(text) for row in self.all_rows for text in row)

    @property
    def is_evident(self) -> bool:
        """Whether it is a table on its own showing. A line or two with a gap, or a numbered list, is none."""
        width = len(self.places) + 1
        if self.is_grid:
            return len(self.all_rows) > 1
        height = sum(sum(map(bool, row)) > 1 for row in self.all_rows)
        labels = [row[0] for row in self.all_rows if row[0]]
        if width == 2 and all(map(_LIST_MARK.fullmatch, labels)):
            return False
        return width > 1 and height > 1 and width + height > 4


def read(lines: Sequence[Line], ruling: Ruling, places: list[float], *, is_grid: bool) -> Table:
    strips = _strips(lines, ruling, places, is_grid=is_grid)
    length, is_headed = rows.header_length(strips, is_grid=is_grid)
    body = rows.rows_of(strips[length:], is_grid=is_grid)
    cells = [[_text(row, column) for column in range(len(places) + 1)] for row in body]
    if is_grid:
        for column, x in enumerate(_middles(lines, places)):
            _fill_merged(cells, body, column, x, ruling)
    header = _header(lines[:length], ruling, places, is_grid=is_grid) if length else None
    return Table(header, is_headed, cells, places, lines, ruling, is_grid)


def _strips(lines: Sequence[Line], ruling: Ruling, places: list[float], *, is_grid: bool) -> list[Strip]:
    left = min(line.left for line in lines)
    right = max(line.right for line in lines)
    middles = _middles(lines, places)
    strips = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        cells: dict[int, str] = {}
        for phrase in columns.cut(line, places):
            column = _span(phrase, line, ruling, places)[0] if is_grid else columns.column_of(phrase, places)
            cells[column] = f"{cells.get(column, '')} {phrase.text}".lstrip()
        if is_grid:
            is_ruled_off = any(rule.covers(x) for rule in ruling.between(above.y, line.y) for x in middles)
        else:
            is_ruled_off = ruling.divides(above.y, line.y, left, right)
        strips.append(Strip(line, cells, is_ruled_off))
    return strips


def _middles(lines: Sequence[Line], places: list[float]) -> list[float]:
    edges = [min(line.left for line in lines), *places, max(line.right for line in lines)]
    return [(left + right) / 2 for left, right in pairwise(edges)]


def _span(phrase: Phrase, line: Line, ruling: Ruling, places: list[float]) -> range:
    """The columns of a grid's cell. One that is alone between two walls reaches from the one to the other."""
    own = columns.column_of(phrase, places)
    walls = ruling.walls_at(line.y)
    ruled = {rule.at for rule in ruling.down}
    cell = bisect(walls, phrase.words[0].x)
    first = bisect(places, walls[cell - 1] + NEAR) if cell else 0
    last = bisect(places, walls[cell] - NEAR) if cell < len(walls) else len(places)
    is_alone = sum(bisect(walls, other.words[0].x) == cell for other in line.phrases) == 1
    is_merged = any(phrase.left < place < phrase.right for place in places[first:last])
    if is_alone and first < last and (is_merged or (ruled.issuperset(places[first:last]) and not phrase.is_number)):
        return range(first, last + 1)
    return range(own, own + 1)


def _text(row: Sequence[Strip], column: int) -> str:
    return joined(strip.cells[column] for strip in row if column in strip.cells)


def _fill_merged(cells: list[list[str]], body: list[list[Strip]], column: int, x: float, ruling: Ruling) -> None:
    """Give each row the text of a cell that several rows share: rules divide those rows, but not in this column."""
    runs: list[list[int]] = []
    for number, row in enumerate(body):
        rules = ruling.between(body[number - 1][-1].line.y, row[0].line.y) if number else []
        if not rules or any(rule.covers(x) for rule in rules):
            runs.append([])
        runs[-1].append(number)
    for run in runs:
        texts = [cells[number][column] for number in run if cells[number][column]]
        heights = [strip.line for number in run for strip in body[number] if column in strip.cells]
        is_one_text = all(below.y - above.y < 1.6 * below.size for above, below in pairwise(heights))
        has_own_rows = len(texts) > 1 and (all(map(is_number, texts)) or len(texts) == len(run) > 2)
        if is_one_text and not has_own_rows:
            for number in run:
                cells[number][column] = joined(texts)


def _header(lines: Sequence[Line], ruling: Ruling, places: list[float], *, is_grid: bool) -> list[str]:
    """Each column's heading, from the top. A heading above several columns is part of each one's."""
    texts: list[list[str]] = [[] for _ in range(len(places) + 1)]
    for line in lines:
        phrases = columns.cut(line, places, is_heading=True)
        homes = [bisect(places, phrase.x) for phrase in phrases]
        for phrase, home in zip(phrases, homes, strict=True):
            if is_grid:
                span = _span(phrase, line, ruling, places)
            elif line is lines[-1]:
                span = range(home, home + 1)
            else:
                span = _reach(phrase, line, ruling, places)
            for column in {home} | (set(span) - set(homes)):
                texts[column].append(phrase.text)
    return [joined(parts) for parts in texts]


def _reach(phrase: Phrase, line: Line, ruling: Ruling, places: list[float]) -> range:
    """The columns that a heading stands over, or that a rule of its own underlines."""
    left = phrase.left
    right = phrase.right
    for rule in ruling.between(line.y, line.y + 1.3 * line.size):
        is_own = [other.words[0] for other in line.phrases if rule.covers(other.x)] == [phrase.words[0]]
        if is_own and places and rule.start > places[0] - 3 * line.size:
            left = min(left, rule.start + line.size)
            right = max(right, rule.end - line.size)
    inset = min(line.size, (right - left) / 2)
    return range(bisect(places, left + inset), bisect(places, right - inset) + 1)


def extend(table: Table, part: Table, *, is_close: bool, is_announced: bool) -> bool:
    """Add the rows of a part on the next page, if it goes on with this table. Tells whether it does.

    It does if it repeats the header, or `is_announced` as continued. Or it has no header, but the same columns, and
    `is_close` after the table.
    """
    readings = [part]
    if not part.is_grid and _fits(part.lines, table.places):
        # A few rows may leave a column empty, and so show fewer columns than there are.
        readings.append(read(part.lines, part.ruling, table.places, is_grid=False))
    for reading in readings:
        if len(reading.places) != len(table.places):
            continue
        repeats = table.header and reading.header and _letters(reading.header) == _letters(table.header)
        if repeats or (is_announced and reading.is_headed):
            table.rows += reading.rows
        elif (is_close or is_announced) and not reading.is_headed and _has_same_columns(table, reading):
            table.rows += reading.all_rows
        else:
            continue
        table.is_headed |= len(table.rows) > 0 and reading.header == table.header
        table.places = reading.places
        return True
    return False


def _letters(header: list[str]) -> list[str]:
    return [re.sub(r"\W|cont(?:inued|d)?\b", "", text.casefold()) for text in header]


def _fits(lines: Sequence[Line], places: list[float]) -> bool:
    phrases = [phrase for line in lines for phrase in line.phrases]
    cut = sum(any(phrase.left + NEAR < place < phrase.right - NEAR for place in places) for phrase in phrases)
    return cut <= 0.05 * len(phrases)


def _has_same_columns(table: Table, part: Table) -> bool:
    """The same places, or on a facing page the same widths; and numbers where the table has them."""
    shifts = [new - old for old, new in zip(table.places, part.places, strict=True)]
    is_shifted = len(shifts) > 1 and max(shifts) - min(shifts) < 2 * part.lines[0].size
    pairs = [
        (is_number(old), is_number(new))
        for old, new in zip(table.all_rows[-1], part.all_rows[0], strict=True)
        if old and new
    ]
    is_alike = 2 * len(pairs) > len(shifts) and sum(old == new for old, new in pairs) > 0.7 * len(pairs)
    return is_alike and (is_shifted or _fits(part.lines, table.places))
