"""Which lines of a table are its header, and which make one row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from rubberneck.web.pdf.text import Line, is_amount, is_number

_MOST_HEADER_LINES = 12
_NO_VALUE = re.compile(r"\(?(?:n[./]?a\.?|nil|[-–—.*†‡]+)\)?", re.IGNORECASE)
_UNFINISHED = re.compile(r"(?:[,&/]|\w-|\b(?:and|or|of|the|for|to|in|with))$")


@dataclass(frozen=True, slots=True, eq=False)
class Strip:
    """A line with its text by column. It `is_ruled_off` if a rule runs between it and the line above."""

    line: Line
    cells: dict[int, str]
    is_ruled_off: bool


def number_columns(strips: Sequence[Strip]) -> set[int]:
    texts: dict[int, list[str]] = {}
    for strip in strips[len(strips) // 4 :]:
        for column, text in strip.cells.items():
            texts.setdefault(column, []).append(text)
    return {column for column, own in texts.items() if 2 * sum(map(is_number, own)) >= len(own)}


def header_length(strips: Sequence[Strip], *, is_grid: bool) -> tuple[int, bool]:
    """How many lines the header has, and whether anything shows that they are one. If not, they may be a row."""
    numbers = number_columns(strips)
    head = strips[: _MOST_HEADER_LINES + 1]
    ruled = [place for place, strip in enumerate(head) if place and strip.is_ruled_off]
    first_data = next((place for place, strip in enumerate(head) if _is_data(strip, numbers, strips)), None)
    if first_data is not None and _begins_with_a_row(strips, first_data, numbers):
        return 0, False
    if first_data is None:
        bold = next((place for place, strip in enumerate(head) if not strip.line.is_bold), 0)
        if bold and not (ruled and ruled[0] > bold and is_grid):
            return bold, True
        if ruled and (is_grid or ruled[0] < len(strips) / 2):
            return ruled[0], len(ruled) == 1 and len(strips) > ruled[0] + 2
        return 1, False
    # The first rows may have no numbers. One that follows a rule and has a label of its own is no part of the header.
    for place in ruled:
        above = {column for strip in strips[:place] for column in strip.cells}
        band_end = next((later for later in ruled if later > place), len(head))
        has_label = any(0 in strip.cells for strip in strips[place:band_end])
        is_heading = any(numbers & strip.cells.keys() for strip in strips[place:first_data])
        is_row = has_label and 0 in above and numbers <= above
        if band_end > first_data:
            is_row = not is_heading or (is_row and place + 2 >= first_data and is_grid)
        if place == first_data or (place < first_data and is_row and (is_grid or has_label)):
            return place, True
    length = next((place for place in range(1, first_data) if _begins_a_cell(strips, place, first_data)), first_data)
    while length > 1 and _belongs_below(strips, length - 1):
        length -= 1
    return length, True


def _begins_with_a_row(strips: Sequence[Strip], first_data: int, numbers: set[int]) -> bool:
    """Whether all above the first numbers is text of their own row, as where cells are aligned at the bottom."""
    above = strips[:first_data]
    row = strips[first_data]
    filled = {column for strip in above for column in strip.cells}
    if filled & numbers or any(strip.line.is_bold and not row.line.is_bold for strip in above):
        return False
    if any(strip.is_ruled_off for strip in strips[: first_data + 1]):
        return False
    below = strips[first_data + 1 :]
    following = next((strip for strip in below if strip.is_ruled_off or numbers & strip.cells.keys()), row)
    return following.is_ruled_off or 2 * len(filled) <= len(filled | row.cells.keys())


def _begins_a_cell(strips: Sequence[Strip], place: int, first_data: int) -> bool:
    """Whether the lines from here to the first numbers are text of their row, set off from a header above."""
    above, strip, below = strips[place - 1 : place + 2]
    filled = {column for own in strips[place:first_data] for column in own.cells}
    if filled & number_columns(strips) or 2 * len(filled) > len(above.cells) or _starts_small(strip):
        return False
    if any(own.is_ruled_off for own in strips[place + 1 : first_data + 1]):
        return False
    is_nearer_below = below.line.y - strip.line.y < 0.8 * (strip.line.y - above.line.y)
    return is_nearer_below or (above.line.is_bold and not strip.line.is_bold)


def _is_data(strip: Strip, numbers: set[int], strips: Sequence[Strip]) -> bool:
    own = {column: text for column, text in strip.cells.items() if column in numbers}
    if strip is strips[0] and len(strips) > 2 and strip.line.is_bold and not strips[len(strips) // 2].line.is_bold:
        return False
    if _is_numbering(list(own.values())) and strip is not strips[-1]:
        return False
    if own and 0 in strip.cells and strip is not strips[0] and all(map(_NO_VALUE.fullmatch, own.values())):
        return True
    amounts = sum(map(is_amount, own.values()))
    if not amounts and 0 in own and is_number(own[0]) and strip is not strips[0]:
        return not any(is_number(text) for column, text in own.items() if column)  # a row that a year begins
    worded = sum(not is_number(text) and any(map(str.isalpha, text)) for text in own.values())
    return amounts > 0 and sum(map(is_number, own.values())) >= worded


def _is_numbering(texts: list[str]) -> bool:
    """Whether these are the numbers that some tables give their columns."""
    digits = [int(text.strip("()")) for text in texts if re.fullmatch(r"\(?[0-9]{1,2}\)?", text)]
    return len(digits) == len(texts) > 2 and all(after == before + 1 for before, after in pairwise(digits))


def _belongs_below(strips: Sequence[Strip], place: int) -> bool:
    """Whether a line with no numbers, under a header, is a group's title or part of the first row."""
    above, strip, below = strips[place - 1 : place + 2]
    if below.is_ruled_off:
        return False
    if strip.cells.keys() == {0} or (0 in strip.cells and not strip.line.is_bold and above.line.is_bold):
        return True
    return below.line.y - strip.line.y < 0.7 * (strip.line.y - above.line.y)


def rows_of(strips: Sequence[Strip], *, is_grid: bool) -> list[list[Strip]]:
    """Group the lines under the header. Those between two rules are one row, unless they are plainly several."""
    bands: list[list[Strip]] = []
    for strip in strips:
        if strip.is_ruled_off or not bands:
            bands.append([])
        bands[-1].append(strip)
    grouper = _Grouper(strips)
    stacked = [band for band in bands if grouper.is_stack(band, has_rules=len(bands) > (1 if is_grid else 2))]
    # Where nearly every row has its own rules, two numbers in one cell do not make two rows.
    is_wrapped = is_grid and 4 * sum(map(_runs_on, stacked)) > len(stacked)
    if len(bands) > 3 and (4 * len(stacked) < len(bands) or is_wrapped):
        stacked = [band for band in stacked if grouper.count_records(band) > 2 or not is_grid]
    return [row for band in bands for row in (grouper.rows(band) if band in stacked else [band])]


def _runs_on(band: Sequence[Strip]) -> bool:
    """Whether a text that begins with a capital goes on in small letters further down its cell."""
    for column in band[0].cells:
        first, *rest = (strip.cells[column] for strip in band if column in strip.cells)
        if first[0].isupper() and rest and rest[0][0].islower():
            return True
    return False


class _Grouper:
    """Tells a line that begins a row from one on which a cell's text goes on."""

    def __init__(self, strips: Sequence[Strip]) -> None:
        self._numbers = number_columns(strips)
        self._total = len(strips)
        self._width = max((len(strip.cells) for strip in strips), default=0)
        steps = sorted(
            below.line.y - above.line.y
            for above, below in pairwise(strips)
            if self._is_full(below) or self._is_full(above)
        )
        clean = [
            below.line.y - above.line.y
            for above, below in pairwise(strips)
            if self._amounts(above) & self._amounts(below)
        ]
        # The usual distance from one row's last line to the next row's first.
        self._step = median(clean) if len(clean) > 1 else steps[len(steps) * 3 // 4] if steps else 0
        self._spacing = _row_spacing(strips)

    def count_records(self, band: Sequence[Strip]) -> int:
        """How many of its lines have numbers in one column, which they would not if they were one row."""
        filled = [column for column in self._numbers if any(column in strip.cells for strip in band)]
        # A line of numbers in brackets, such as margins of error, belongs to the one above.
        own = [strip for strip in band if not all(text.startswith("(") for text in strip.cells.values())]
        counts = sorted(sum(column in self._amounts(strip) for strip in own) for column in filled)
        return counts[len(counts) // 2] if counts else 0

    def is_stack(self, band: Sequence[Strip], *, has_rules: bool) -> bool:
        if not has_rules or self.count_records(band) > 1:
            return True
        full = sum(self._is_full(strip) and not _starts_small(strip) for strip in band)
        return full > 3 and full > 0.8 * len(band) and 4 * len(band) > self._total

    def rows(self, band: Sequence[Strip]) -> list[list[Strip]]:
        if centred := self._centred_rows(band):
            return centred
        rows = [[band[0]]]
        for place, strip in enumerate(band[1:], 1):
            if self._goes_on(rows[-1], strip, band[place + 1] if place + 1 < len(band) else None):
                rows[-1].append(strip)
            else:
                rows.append([strip])
        return rows

    def _centred_rows(self, band: Sequence[Strip]) -> list[list[Strip]] | None:
        """The rows, if each reaches as far below its numbers as above them. Then no space need be between rows."""
        rows = []
        is_shown = False
        start = 0
        for place, middle in enumerate(band):
            if not self._amounts(middle):
                continue
            row = list(band[start : 2 * place - start + 1])
            if place < start or len(row) != 2 * (place - start) + 1:
                return None
            if abs(row[0].line.y + row[-1].line.y - 2 * middle.line.y) > 0.2 * middle.line.size:
                return None
            if len(row) > 1:
                above = band[place - 1]
                is_running_on = any(middle.cells.get(column, "")[:1].islower() for column in above.cells)
                is_between_lines = middle.line.y - above.line.y < 0.6 * self._step
                is_shown |= is_between_lines or (is_running_on and not _starts_small(row[0]))
            rows.append(row)
            start += len(row)
        return rows if is_shown and start == len(band) else None

    def _goes_on(self, row: list[Strip], strip: Strip, following: Strip | None) -> bool:
        taken = {column for above in row for column in self._amounts(above)}
        if taken & self._amounts(strip):
            return False
        step = strip.line.y - row[-1].line.y
        size = strip.line.size
        if step < 0.85 * size:
            return True  # the cells of one row are centred on each other
        if self._spacing:
            return step < self._spacing
        if step > 1.7 * size or (following and following.line.y - strip.line.y < 0.8 * step and taken):
            return False
        if step < 0.85 * self._step:
            return True
        is_unfinished = any(_UNFINISHED.search(row[-1].cells.get(column, "")) for column in strip.cells)
        if self._amounts(strip):
            is_label = not taken and len(row[-1].cells) < len(strip.cells) + (0 not in strip.cells)
            return is_label and (
                0 not in strip.cells or is_unfinished or (_starts_small(strip) and not _starts_small(row[0]))
            )
        if 0 in strip.cells:
            return (_starts_small(strip) and not _starts_small(row[0])) or (is_unfinished and not self._is_full(strip))
        return bool(taken) or is_unfinished or _starts_small(strip) or len(strip.cells) <= self._width / 2

    def _amounts(self, strip: Strip) -> set[int]:
        return {column for column in self._numbers & strip.cells.keys() if is_number(strip.cells[column])}

    def _is_full(self, strip: Strip) -> bool:
        return len(strip.cells) > max(1, 0.6 * self._width)


def _row_spacing(strips: Sequence[Strip]) -> float | None:
    """The least distance between two rows, if they stand further apart than the lines of a cell do."""
    wraps = []
    for column in {column for strip in strips for column in strip.cells}:
        own = [strip for strip in strips if column in strip.cells]
        wraps += [below.line.y - above.line.y for above, below in pairwise(own) if below.cells[column][0].islower()]
    if len(wraps) < 3 or median(wraps) > 1.5 * strips[0].line.size:
        return None
    spacing = 1.08 * median(wraps)
    wider = sum(below.line.y - above.line.y > spacing for above, below in pairwise(strips))
    labels = sum(0 in strip.cells and not _starts_small(strip) for strip in strips)
    return spacing if wider > 0.7 * (labels - 1) > 0 else None


def _starts_small(strip: Strip) -> bool:
    text = strip.cells[min(strip.cells)]
    return text[0].islower() or text[0] == "("
