"""The day that a text names.

dateparser fills in what is missing and swaps day and month to make a date fit, so only its vocabulary is used here.
"""

import re
from calendar import isleap
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import pairwise, takewhile
from typing import NamedTuple

from declarative.extract.values import locales
from declarative.extract.values.errors import BadValue

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?(?:([-/.])|[年년]) ?(\d\d?) ?(?(2)\2|[月월]) ?(\d\d?)(?!\d)")
_NUMERIC = re.compile(r"(?<!\d)(?<!\d[/.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d|[/.]\d)")
_NUMERIC_NO_YEAR = re.compile(r"(?<![\d/.])(\d\d?)(?:/(\d\d?)(?![\d/])|\. ?(\d\d?)\.(?!\d))")
_EASTERN_NO_YEAR = re.compile(r"(?<!\d)(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_WORD = re.compile(r"[^\s\d!-@\[-`{-~]++")
_DAY = r"(\d\d?)(?!\d)(?:st|nd|rd|th|er|o|e)?"
# These run on text in which each month's name has become `<number>`.
_DAY_FIRST = re.compile(
    rf"(?<!\d){_DAY}\.?(?: ?(?:-|&|to|and) ?{_DAY}\.?)?[ /-]*+(?:(?:of|de) )?<(\d+)>"
    r"(?:[ ,./-]*+(?:del? )?(\d{4})(?!\d)|(?:[/-]|\.? ?'|\.? (?=\d\d\s*+\Z))(\d\d)(?!\d))?"
)
_MONTH_FIRST = re.compile(
    rf"(?:(?<!\d)(\d{{4}})[ ,./-]*+)?<(\d+)>[ ./-]*+(?:the )?{_DAY}(?: ?(?:-|&|to|and) ?{_DAY}(?! ?<))?"
    r"(?:[ ,./-]*+(\d{4})(?!\d)|,? ?'(\d\d)(?!\d)|, (\d\d)\s*+\Z)?"
)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|2[01])\d\d(?!\d)")
_TOKEN = re.compile(rf"(\d+)(?:st|nd|rd|th|er|[oe月日월일])?|({_WORD.pattern})")
_RANGE_END = re.compile(r"(?<=\d)\.? ?(?:-|&|to|and) ?\d\d?(?!\d)")
_FILLERS = ("the", "of", "den", "der", "dem", "le", "el", "il", "de", "dia", "feira")


class Day(NamedTuple):
    year: int | None
    month: int
    day: int


def find_day(text: str, locale: str | None) -> Day | None:
    """The first day in folded text that has no time of day in it. It may be a day that does not exist."""
    found = sorted([*_in_figures(text, locale), *_in_words(text, locales.months(locale))], key=lambda one: one[0])
    if not found and locale is None and _YEAR.search(text) and _WORD.search(text):
        found = [one for one in _in_words(text, locales.common_months()) if one[1].year is not None]
    if not found:
        return _without_year(text, locale)
    day = found[0][1]
    if day.year is not None:
        return day
    # In `30 Dec - 2 Jan 2026`, the year is the end's.
    if end := next((other for _, other in found if other.year is not None), None):
        return day._replace(year=(end.year or 0) - (day[1:] > end[1:]))
    if _YEAR.search(text):
        raise BadValue("its year is unclear; add date_format")
    return day


def find_weekday(text: str, day: Day, locale: str | None) -> int | None:
    """The weekday right before this day, or right after it in brackets or as the last word."""
    months, weekdays = locales.months(locale), locales.weekdays(locale)
    words = [digits or word for digits, word in _TOKEN.findall(_RANGE_END.sub("", text)) if word not in _FILLERS]
    words = [word for word in words if word[0].isalnum()]
    numbers = [int(word) if word.isdecimal() else months.get(word) for word in words]
    for place, pair in enumerate(pairwise(numbers)):
        if pair in ((day.day, day.month), (day.month, day.day)):
            before = list(takewhile(weekdays.__contains__, reversed(words[:place])))
            after = words[place + 2 :]
            if before:
                return weekdays[before[-1]]  # the first of `Fri-Sun`
            return weekdays.get(after[0]) if len(after) == 1 or (after and f"({after[0]})" in text) else None
    return None


def with_year(month: int, day: int, weekday: int | None, today: date, choice: str) -> date:
    """The `nearest`, `next` or `previous` such day. Today is all three."""
    years = [year for year in range(today.year - 28, today.year + 29) if (month, day) != (2, 29) or isleap(year)]
    days = [one for year in years if weekday in (None, (one := date(year, month, day)).weekday())]
    if choice != "nearest":
        # A weekday that fits within a year of today outweighs the choice, or last week's event would be years away.
        slack = 0 if weekday is None else 365
        days = [one for one in days if (one - today).days * (1 if choice == "next" else -1) >= -slack]
    return min(days, key=lambda one: abs(one - today))


def mark_months(text: str, months: Mapping[str, int]) -> str:
    for name in (name for name in months if " " in name):
        text = re.sub(rf"\b{re.escape(name)}\b", f"<{months[name]}>", text)
    return _WORD.sub(lambda word: f"<{months[word[0]]}>" if word[0] in months else word[0], text)


def _in_figures(text: str, locale: str | None) -> Iterator[tuple[int, Day]]:
    """Each day, after the count of digits before it: the one measure of place that marking months leaves alone."""
    if match := _YEAR_FIRST.search(text):
        yield _place(match), Day(int(match[1]), int(match[3]), int(match[4]))
    elif match := _NUMERIC.search(text):
        first, second, last = int(match[1]), int(match[3]), match[4]
        order = _order(locale)
        if len(last) == 4:
            yield _place(match), Day(int(last), *_month_and_day(first, second, order))
        elif order == "YMD":
            yield _place(match), Day(_full_year(match[1]), second, int(last))
        elif order:
            yield _place(match), Day(_full_year(last), *_month_and_day(first, second, order))
        else:
            raise BadValue("the order of its parts is unclear; add locale or date_format")


def _in_words(text: str, months: Mapping[str, int]) -> Iterator[tuple[int, Day]]:
    marked = mark_months(text.replace("<", " "), months)
    # A month right before a day and a month is a weekday that is spelled alike: `mar. 3 février`.
    marked = re.sub(r"<\d+>(?=[ .,]*+\d\d?+(?:er)?[ .]*+(?:de )?<)", " ", marked)
    start = 0
    while True:
        day_first, month_first = _DAY_FIRST.search(marked, start), _MONTH_FIRST.search(marked, start)
        # In `12 March 4, 2026`, 12 is something else.
        if day_first and month_first and not day_first[4] and month_first[5] and day_first.end() > month_first.start():
            day_first = None
        if day_first and (not month_first or day_first.start() < month_first.start()):
            match, year = day_first, day_first[4] or day_first[5]
            month, day = int(match[3]), int(match[1])
            if match[2] and int(match[2]) < day:
                raise BadValue  # `30-2 March` starts in February
        elif month_first:
            match, year = month_first, next(filter(None, month_first.group(5, 6, 7, 1)), "")
            month, day = int(match[2]), int(match[3])
        else:
            return
        yield _place(match), Day(_full_year(year) if year else None, month, day)
        start = match.end()


def _place(match: re.Match[str]) -> int:
    return sum(map(str.isdecimal, re.sub(r"<\d+>", "", match.string[: match.start()])))


def _without_year(text: str, locale: str | None) -> Day | None:
    if _YEAR.search(text):
        return None
    if match := _EASTERN_NO_YEAR.search(text):
        return Day(None, int(match[1]), int(match[2]))
    if match := _NUMERIC_NO_YEAR.search(text):
        if not (order := _order(locale)):
            raise BadValue("the order of day and month is unclear; add locale or date_format")
        return Day(None, *_month_and_day(int(match[1]), int(match[2] or match[3]), order.replace("YMD", "MDY")))
    return None


def _order(locale: str | None) -> str:
    return locales.language(locale).order if locale else ""


def _month_and_day(first: int, second: int, order: str) -> tuple[int, int]:
    if order in ("DMY", "MDY"):
        return (second, first) if order == "DMY" else (first, second)
    if first == second or max(first, second) > 12:
        return min(first, second), max(first, second)
    raise BadValue("the order of day and month is unclear; add locale or date_format")


def _full_year(digits: str) -> int:
    """Two digits are read as strptime reads them."""
    year = int(digits)
    return year if len(digits) > 2 else year + (1900 if year >= 69 else 2000)
