"""A page's paragraphs and tables, in reading order."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from statistics import median
from typing import TypeAlias

from rubberneck.web.pdf import aligned, columns, tables
from rubberneck.web.pdf.file import Drawing
from rubberneck.web.pdf.ruling import NEAR, Rule, Ruling, grids, ruling_of
from rubberneck.web.pdf.tables import Table
from rubberneck.web.pdf.text import Line, Phrase, Word, lines_of, words_of

Paragraph: TypeAlias = list[Line]
Block: TypeAlias = Paragraph | Table

_LEAST_COLUMN_LINES = 5
_LEAST_PROSE_WORDS = 5
_BULLET = re.compile(r"[•◦▪■●○►‣\ue000-\uf8ff]|[-–*] |\(?(?:[0-9]{1,2}|[a-z])[.)] ")


def blocks_of(drawing: Drawing) -> list[Block]:
    """Some of the tables may not be evident. They are kept, since they may go on with a table of the page before."""
    words = words_of(drawing.glyphs)
    ruling = ruling_of(drawing)
    ruled = []
    for grid in grids(ruling):
        if table := _ruled_table(words, grid):
            ruled.append(table)
            taken = {id(word) for line in table.lines for word in line.pieces}
            words = [word for word in words if id(word) not in taken]
    return list(_blocks(lines_of(words, ruling), sorted(ruled, key=lambda table: table.lines[0].y), ruling))


def _ruled_table(words: list[Word], grid: Ruling) -> Table | None:
    """The table in a grid, without a title or notes that have the whole width. A frame or a chart has none."""
    box = grid.box
    inner = [rule for rule in grid.down if box.left + 2 * NEAR < rule.at < box.right - 2 * NEAR]
    column = [word for word in words if box.left <= word.x <= box.right]
    lines = lines_of([word for word in column if box.top <= word.y <= box.bottom], grid) if inner else []
    walled = [line for line in lines if any(rule.covers(line.y) for rule in inner)]
    if len(walled) < 2:
        return None
    rest = [line for line in lines if line not in walled and len(line.phrases) > 2]
    if len(rest) > len(walled):
        return None  # only the header has walls
    last = max([walled[-1], *rest], key=lambda line: line.y)
    lines = lines[lines.index(walled[0]) : lines.index(last) + 1]
    places = columns.dividers(lines, _walls(inner, lines))
    if not places:
        return None
    outside = lines_of([word for word in column if not box.top <= word.y <= box.bottom], grid)
    table = tables.read(lines, grid, places, is_grid=True)
    below = pairwise([lines[-1], *(line for line in outside if line.y > box.bottom)])
    onward = [line for _, line in takewhile(lambda pair: _is_row_of(pair[1], pair[0], places), below)]
    if onward and len(onward) >= len(table.rows):
        return None  # most of the table is outside the grid
    if len(onward) == 1 and onward[0].amounts:
        lines = [*lines, *onward]  # a total
        table = tables.read(lines, grid, places, is_grid=True)
    above = [line for line in outside if line.y < box.top]
    if table.header is None and above and _is_row_of(above[-1], lines[0], places):
        if above[-1].amounts:
            return None  # the table begins above the grid
        table = tables.read([above[-1], *lines], grid, places, is_grid=True)
    return table if table.size > 0.2 * len(table.all_rows) * (len(places) + 1) else None


def _walls(inner: Sequence[Rule], lines: Sequence[Line]) -> list[float]:
    """The rules that divide columns. Those that have no text between them count as one."""
    xs = sorted(phrase.words[0].x for line in lines for phrase in line.phrases)
    heights: dict[float, int] = {}
    for rule in inner:
        heights[rule.at] = heights.get(rule.at, 0) + sum(rule.covers(line.y) for line in lines)
    walls: dict[int, float] = {}
    for at in sorted(heights, key=heights.__getitem__):
        cuts = sum(phrase.left + NEAR < at < phrase.right - NEAR for line in lines for phrase in line.phrases)
        if heights[at] and (heights[at] > cuts or heights[at] > 0.3 * len(lines)) and xs[0] < at < xs[-1]:
            walls[bisect(xs, at)] = at
    return sorted(walls.values())


def _is_row_of(line: Line, neighbour: Line, places: list[float]) -> bool:
    filled = {columns.column_of(phrase, places) for phrase in line.phrases}
    return abs(line.y - neighbour.y) < 2.5 * line.size and len(filled) > max(1, 0.6 * (len(places) + 1))


def _blocks(lines: list[Line], ruled: list[Table], ruling: Ruling) -> Iterator[Block]:
    if gutter := _gutter(lines):
        x, stretch = gutter
        top = lines[stretch.start].y
        bottom = lines[stretch.stop - 1].y
        words = [word for place in stretch for word in lines[place].pieces]
        beside = [table for table in ruled if top <= table.lines[0].y <= bottom]
        on_the_left = [table for table in beside if table.lines[0].left < x]
        on_the_right = [table for table in beside if table not in on_the_left]
        yield from _blocks(lines[: stretch.start], [table for table in ruled if table.lines[0].y < top], ruling)
        yield from _blocks(lines_of([word for word in words if word.x < x], ruling), on_the_left, ruling)
        yield from _blocks(lines_of([word for word in words if word.x >= x], ruling), on_the_right, ruling)
        yield from _blocks(lines[stretch.stop :], [table for table in ruled if table.lines[0].y > bottom], ruling)
        return
    for table in ruled:
        above = [line for line in lines if line.y < table.lines[0].y]
        yield from _unruled(above, ruling)
        yield table
        lines = lines[len(above) :]
    yield from _unruled(lines, ruling)


def _gutter(lines: Sequence[Line]) -> tuple[float, range] | None:
    """The longest stretch of lines that are in two columns of running text, or one beside something else."""
    prose = [phrase for line in lines for phrase in line.phrases if len(phrase.words) >= _LEAST_PROSE_WORDS]
    starts = Counter(round(phrase.left) - 3 for phrase in prose)
    ends = Counter(round(phrase.right / 10) * 10 + 6 for phrase in prose)
    found = []
    for x in [x for x, count in (starts + ends).items() if count >= 3]:
        is_clear = [not any(phrase.left < x < phrase.right for phrase in line.phrases) for line in lines]
        for clear, group in groupby(range(len(lines)), is_clear.__getitem__):
            places = list(group)
            if clear and _is_in_columns([lines[place] for place in places], x):
                found.append((x, range(places[0], places[-1] + 1)))
    return max(found, key=lambda gutter: len(gutter[1]), default=None)


def _is_in_columns(lines: Sequence[Line], x: float) -> bool:
    left = [own for line in lines if (own := [phrase for phrase in line.phrases if phrase.x < x])]
    right = [own for line in lines if (own := [phrase for phrase in line.phrases if phrase.x >= x])]
    if min(len(left), len(right)) < _LEAST_COLUMN_LINES:
        return False
    if _is_prose(left) and _is_prose(right):
        return True
    # A table's column of descriptions is prose too, but has far more lines than the columns beside it.
    return any(_is_prose(own) and len(other) > 0.8 * len(own) for own, other in ((left, right), (right, left)))


def _is_prose(side: Sequence[Sequence[Phrase]]) -> bool:
    """Whether most lines are full ones, and many begin in the middle of a sentence."""
    long = [phrases[0] for phrases in side if len(phrases) == 1 and len(phrases[0].words) >= _LEAST_PROSE_WORDS]
    width = max((phrase.right - phrase.left for phrase in long), default=0)
    full = [phrase for phrase in long if phrase.right - phrase.left > 0.75 * width]
    running = sum(not phrase.text[0].isupper() and phrase.text[0].isalpha() for phrase in full)
    return len(full) > 0.45 * len(side) and running > 0.4 * len(full)


def _unruled(lines: list[Line], ruling: Ruling) -> list[Block]:
    blocks: list[Block] = []
    waiting: list[Block] = [lines]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Table):
            blocks.append(part)
        elif found := aligned.find(part, ruling):
            own = part[found.start : found.stop]
            table = tables.read(own, ruling, columns.dividers(own), is_grid=False)
            waiting += [part[found.stop :], table, part[: found.start]]
        else:
            blocks += paragraphs(part)
    return blocks


def paragraphs(lines: Sequence[Line]) -> list[Paragraph]:
    """A paragraph ends at a wider space, at a change of type, and before a bullet or an indented line."""
    steps = [(below.y - above.y) / below.size for above, below in pairwise(lines) if below.text[0].islower()]
    usual = min(median(steps), 2.4) if len(steps) > 2 else 1.3
    found: list[Paragraph] = []
    for line in lines:
        if found and _goes_on(found[-1][-1], line, usual):
            found[-1].append(line)
        else:
            found.append([line])
    return found


def _goes_on(above: Line, line: Line, usual_step: float) -> bool:
    if line.y - above.y > 1.25 * usual_step * line.size or abs(line.size - above.size) > 0.1 * line.size:
        return False
    if line.text[0].islower() and not _BULLET.match(line.text):
        return True
    is_indented = line.left - above.left > line.size and above.text[-1] in ".!?:"
    return line.is_bold == above.is_bold and not is_indented and not _BULLET.match(line.text)
