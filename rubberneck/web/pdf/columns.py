"""Where a table's columns divide, and which column each phrase is in."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rubberneck.web.pdf.text import Line, Phrase, is_number


class _Gap(NamedTuple):
    left: float
    right: float
    line: int


def dividers(lines: Sequence[Line], walls: Sequence[float] = ()) -> list[float]:
    """The places between columns: the `walls` of a grid, and as few others as divide the phrases of most lines.

    Of the places that would divide more, the one that cuts the fewest phrases is taken first.
    """
    split = [line for line in lines if len(line.phrases) > 1]
    gaps = [
        _Gap(before.right, after.left, number)
        for number, line in enumerate(split)
        for before, after in pairwise(line.phrases)
        if before.right < after.left and not any(before.x < wall < after.x for wall in walls)
    ]
    edges = sorted({round(edge, 1) for gap in gaps for edge in gap[:2]})
    places = [(left + right) / 2 for left, right in pairwise(edges)]
    cuts = _counts(places, [(phrase.left, phrase.right) for line in split for phrase in line.phrases])
    lone_cuts = _counts(places, [(line.left, line.right) for line in lines if len(line.phrases) == 1])
    # Inside a grid's column, only a gap that most lines have is more than chance.
    least = max(3, 0.4 * len(split)) if walls else 2
    odds = 4 if walls else 1.5
    found = list(walls)
    while gaps:
        divided = _counts(places, [gap[:2] for gap in gaps])
        # A column that is empty but for its heading shows in that line alone.
        headed = _counts(places, [gap[:2] for gap in gaps if not gap.line and gap.right - gap.left > split[0].size])
        fitting = [
            (cuts[at], -divided[at], lone_cuts[at], -place)
            for at, place in enumerate(places)
            if (divided[at] >= least and divided[at] > odds * cuts[at]) or (headed[at] and not cuts[at] and not walls)
        ]
        if not fitting:
            break
        place = -min(fitting)[-1]
        found.append(place)
        gaps = [gap for gap in gaps if not gap.left < place < gap.right]
    return _without_idle(sorted(found), walls, split)


def _counts(places: Sequence[float], spans: Sequence[tuple[float, float]]) -> list[int]:
    """How many spans hold each place."""
    starts = sorted(start for start, _ in spans)
    ends = sorted(end for _, end in spans)
    return [bisect(starts, place) - bisect(ends, place) for place in places]


def _without_idle(found: list[float], walls: Sequence[float], lines: Sequence[Line]) -> list[float]:
    """Join neighbours that no line has text in both of, as where a heading is not right above its values."""
    for place in list(found):
        column = found.index(place)
        filled = ({bisect(found, phrase.x) for phrase in line.phrases} for line in lines)
        if place not in walls and not any({column, column + 1} <= columns for columns in filled):
            found.remove(place)
    return found


def cut(line: Line, places: Sequence[float], *, is_heading: bool = False) -> list[Phrase]:
    """The line's phrases, with those that have run together across a divider taken apart."""
    if len(line.phrases) == 1 and not line.words[-1].text[-1].isdigit():
        return line.phrases
    phrases = []
    for phrase in line.phrases:
        start = 0
        for end, (before, after) in enumerate(pairwise(phrase.words), 1):
            gap = (after.left - before.right) / line.size
            slack = 0.5 * line.size
            is_divided = bisect(places, before.x) < bisect(places, after.x)
            is_at_gap = any(before.right - slack < place < after.left + slack for place in places)
            has_number = is_number(before.text) or is_number(after.text)
            if is_divided and is_at_gap and (gap > 0.4 or (has_number and not is_heading and len(line.phrases) > 1)):
                phrases.append(Phrase(phrase.words[start:end]))
                start = end
        phrases.append(Phrase(phrase.words[start:]) if start else phrase)
    return phrases


def column_of(phrase: Phrase, places: Sequence[float]) -> int:
    """Text that is too long for its column runs on to the right, and a number may stand out on either side."""
    first = phrase.words[0]
    return bisect(places, phrase.x if phrase.is_number else min(phrase.x, first.left + 1.5 * first.size))
