"""The values of a `for` loop."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from declarative.definition import dates
from declarative.definition.template import Template, render

MAX_SPELLED = 1_000_000
_END = r"\s*([0-9]{4}-[0-9]{2}(?:-[0-9]{2})?|-?[0-9]{1,18})\s*"
_RANGE = re.compile(rf"{_END}\.\.{_END}(?:\.\.\s*(-?[0-9]{{1,18}})\s*)?")


class BadRange(ValueError):
    """A text is not a usable range. `problem` finishes a sentence that begins with that text."""

    def __init__(self, id: str, problem: str, hint: str) -> None:
        super().__init__(id, problem, hint)
        self.id = id
        self.problem = problem
        self.hint = hint


class SpelledRange(tuple[str, ...]):
    """A range of days, of months, or of numbers with zeros in front."""

    @cached_property
    def _places(self) -> dict[str, int]:
        return {value: place for place, value in enumerate(self)}

    def __contains__(self, value: object) -> bool:
        return value in self._places

    def index(self, value: str, *bounds: object) -> int:
        """Find a value's place without a search, as a `range` does."""
        return self._places[value]


def choices(loop: Any, values: Mapping[str, Any]) -> Sequence[Any]:
    """The values that a loop goes through. `values` are the run's, for a loop that uses them."""
    if isinstance(loop, Template):
        return read_range(loop.render_text(values) or "")
    found: Sequence[Any] = render(loop, values) if isinstance(loop, list) else loop
    return found


def read_range(text: str) -> range | SpelledRange:
    if not (found := _RANGE.fullmatch(text)):
        hint = "write a list such as [a, b], or a range such as 1..50, 0..100..20 with a step, or 2026-11..2027-02"
        raise BadRange("bad-value", "is neither a list nor a range", hint)
    first, last, spell = _ends(found[1], found[2])
    direction = 1 if first <= last else -1
    step = int(found[3] or direction)
    if step == 0 or (step < 0 and first < last):
        raise BadRange("bad-value", "has a step that never reaches its end", "make the step 1 or more")
    numbers = range(first, last + direction, abs(step) * direction)
    if spell and len(numbers) > MAX_SPELLED:
        limit = f"a range of dates, or with zeros in front, has at most {MAX_SPELLED:,} values"
        raise BadRange("limit", f"is too long: {limit}", "split it into two placeholders")
    return SpelledRange(map(spell, numbers)) if spell else numbers


def _ends(first: str, last: str) -> tuple[int, int, Callable[[int], str] | None]:
    """The numbers of a range's ends, and what spells a number if it does not stand for itself."""
    if "-" not in first[1:] + last[1:]:
        width = max((len(end) for end in (first, last) if re.match("0[0-9]", end)), default=0)
        if not width:
            return int(first), int(last), None
        return int(first), int(last), lambda number: str(number).zfill(width)
    try:
        if len(first) == len(last) and "-" in first and "-" in last:
            return dates.number_of(first), dates.number_of(last), partial(dates.spelled_like, first)
    except ValueError:
        raise BadRange("bad-value", "has a date that does not exist", "write each as YEAR-MONTH-DAY") from None
    raise BadRange("bad-value", "has ends of different kinds", "make both days, or both months, as in 2026-11..2027-02")
