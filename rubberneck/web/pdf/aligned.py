"""Finds tables that have no grid: lines whose phrases stand under each other."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from rubberneck.web.pdf.ruling import Ruling
from rubberneck.web.pdf.text import Line, Phrase

_NEIGHBOURS = 4
_MOST_LOOSE_LINES = 12
_MOST_HEADER_LINES = 8


def find(lines: Sequence[Line], ruling: Ruling) -> range | None:
    """The lines of the most regular table, or of any one line that has gaps."""
    split = [place for place, line in enumerate(lines) if len(line.phrases) > 1]
    if not split:
        return None

    def regularity(order: int) -> int:
        near = split[max(0, order - _NEIGHBOURS) : order + _NEIGHBOURS + 1]
        return sum(_count_aligned(lines[split[order]], lines[other].phrases) for other in near)

    seed = split[max(range(len(split)), key=regularity)]
    shape = _Shape(lines[seed])
    last = seed + shape.grow(lines[seed:])
    first = seed - shape.grow(lines[seed::-1])
    starts = [first, *(first + place for place in _new_headers(lines[first : last + 1])), last + 1]
    first, end = next((start, end) for start, end in pairwise(starts) if start <= seed < end)
    while len(lines[first].phrases) == 1:
        first += 1
    while len(lines[end - 1].phrases) == 1:
        end -= 1
    while end < len(lines) and shape.is_tail(lines[first:end], lines[end], ruling):
        end += 1
    if first > 1 and lines[first].amounts and shape.is_header_above_a_title(*lines[first - 2 : first + 1]):
        first -= 2
    top = first
    while first and top - first < _MOST_HEADER_LINES and shape.is_heading(lines[first - 1], lines[first], ruling):
        first -= 1
    return range(first, end)


def _count_aligned(line: Line, others: Sequence[Phrase]) -> int:
    """How many of its phrases begin, end or are centred where one of the others is."""
    near = 0.5 * line.size
    return sum(
        any(
            abs(phrase.left - other.left) < near
            or abs(phrase.right - other.right) < near
            or abs(phrase.x - other.x) < near
            for other in others
        )
        for phrase in line.phrases
    )


def _leading(table: Sequence[Line], line: Line) -> float:
    """How far apart the lines of a wrapped cell are, in the column in which this line begins."""
    own = [other for other in table if any(abs(phrase.left - line.left) < 1 for phrase in other.phrases)]
    width = max(len(other.phrases) for other in table)
    steps = [
        below.y - above.y for above, below in pairwise(own) if 2 * min(len(above.phrases), len(below.phrases)) <= width
    ]
    return min(steps, default=0)


def _new_headers(lines: Sequence[Line]) -> list[int]:
    """Where, under lines of numbers and set off from them, a line of headings begins another table."""
    if len(lines) < 4:
        return []
    step = median(below.y - above.y for above, below in pairwise(lines))
    width = median(len(line.phrases) for line in lines)
    data = [place for place, line in enumerate(lines) if line.amounts and len(line.phrases) > 1]
    found = []
    for above, below in pairwise(data):
        between = range(above + 1, below)
        headings = [place for place in between if len(lines[place].phrases) > max(1, 0.6 * width)]
        if headings and 2 * len(data) > len(lines):
            widest = max(range(above + 1, headings[0] + 1), key=lambda place: lines[place].y - lines[place - 1].y)
            if lines[widest].y - lines[widest - 1].y > 1.5 * step:
                found.append(widest)
    return found


class _Shape:
    """What the lines so far show of a table: its edges, its phrases, and the gaps that all its lines leave open."""

    def __init__(self, seed: Line) -> None:
        self._size = seed.size
        self._left = seed.left
        self._right = seed.right
        self._width = len(seed.phrases)
        self._gaps = [(before.right, after.left) for before, after in pairwise(seed.phrases)]
        self._phrases = {(round(phrase.left), round(phrase.right)): phrase for phrase in seed.phrases}

    def grow(self, lines: Sequence[Line]) -> int:
        """How many lines after the first belong to the table. Others may stand among its rows, but not many."""
        last = 0
        misfits = 0
        steps: list[float] = []
        for place, (before, line) in enumerate(pairwise(lines), 1):
            step = abs(line.y - before.y)
            usual = median(steps) if steps else 2 * self._size
            if step > max(4 * self._size, 2.2 * usual) or place - last > _MOST_LOOSE_LINES:
                break
            fits = self._count_cuts(line) <= len(self._gaps) // 3
            is_full = 2 * len(line.phrases) > self._width
            is_near = step < max(1.8 * self._size, 1.5 * usual)
            aligned = _count_aligned(line, list(self._phrases.values())[-300:])
            if fits and aligned > max(1, len(line.phrases) / 2) and (is_full or (is_near and not misfits)):
                self._add(line)
                steps.append(step)
                last = place
                misfits = 0
            elif not fits:
                misfits += 1
                if misfits > (len(self._gaps) > 1) + (len(self._gaps) > 3):
                    break
        return last

    def is_tail(self, table: Sequence[Line], line: Line, ruling: Ruling) -> bool:
        """Whether the text of a cell in the last row goes on in this line."""
        above = table[-1]
        reach = 1.45 * self._size
        if line.left > self._gaps[0][0]:
            reach = max(reach, min(_leading(table, line) + 0.5, 2.2 * self._size))
        if line.y - above.y > reach or self._count_cuts(line) or abs(line.size - self._size) > 0.5:
            return False
        is_wrapped = line.left > self._gaps[0][0] or line.text[0].islower()
        return is_wrapped and not ruling.divides(above.y, line.y, self._left, self._right)

    def is_header_above_a_title(self, line: Line, title: Line, row: Line) -> bool:
        """Whether the title of the first group of rows, which may be long, stands between the header and its row."""
        is_near = row.y - line.y < 6 * self._size
        return is_near and len(title.phrases) == 1 and not line.amounts and self._has_a_phrase_a_column(line)

    def _has_a_phrase_a_column(self, line: Line) -> bool:
        return len(line.phrases) > max(1, 0.7 * self._width) and not self._count_cuts(line)

    def is_heading(self, line: Line, below: Line, ruling: Ruling) -> bool:
        """Whether a line above the table is part of its header. A title is wide, or is above a rule."""
        is_above_data = below.amounts > 0
        reach = 3.5 if is_above_data or len(line.phrases) == self._width > 2 else 1.9
        if below.y - line.y > reach * self._size or line.size > 1.35 * self._size:
            return False
        is_spanning = len(line.phrases) > 1 and line.left > self._gaps[0][0]
        is_centred = below.y - line.y < self._size  # between two lines of other headings
        may_be_ruled_off = is_above_data or is_spanning or is_centred or self._has_a_phrase_a_column(line)
        if not may_be_ruled_off and ruling.divides(line.y, below.y, self._left, self._right):
            return False
        if len(line.phrases) > 1:
            is_form = any(phrase.text.endswith(":") or ": " in phrase.text for phrase in line.phrases)
            return not is_form and max(len(phrase.words) for phrase in line.phrases) < 10
        is_narrow = line.right - line.left < 0.45 * (self._right - self._left)
        if line.left < self._gaps[0][0]:
            # A group's title, or an earlier line of a label.
            runs_on = len(below.phrases) == 1 and below.text[0].islower() and abs(below.left - line.left) < 1
            is_label = is_above_data or is_centred or runs_on
            return is_label and not self._count_cuts(line) and below.y - line.y < 1.9 * self._size
        return is_narrow and below.y - line.y < 1.6 * self._size

    def _count_cuts(self, line: Line) -> int:
        return sum(
            any(phrase.left <= left and right <= phrase.right for phrase in line.phrases) for left, right in self._gaps
        )

    def _add(self, line: Line) -> None:
        self._left = min(self._left, line.left)
        self._right = max(self._right, line.right)
        self._phrases |= {(round(phrase.left), round(phrase.right)): phrase for phrase in line.phrases}
