"""The day that a text names.

dateparser fills in what is missing and swaps day and month to make a date fit, so only its vocabulary is used here.
"""

import re
from calendar import isleap
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import pairwise, takewhile
from operator import itemgetter
from typing import NamedTuple

from declarative.extract.values import locales, ranges
from declarative.extract.values.errors import BadValue

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?(?:([-/.])|[年년]) ?(\d\d?) ?(?(2)\2|[月월]) ?(\d\d?)(?!\d)")
_NUMERIC = re.compile(r"(?<!\d)(?<!\d[/.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d|[/.]\d)")
_NUMERIC_NO_YEAR = re.compile(r"(?<![\d/.])(\d\d?)(?:/(\d\d?)(?![\d/])|\. ?(\d\d?)\.(?!\d))")
_EASTERN_NO_YEAR = re.compile(r"(?<!\d)(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_EASTERN_YEAR = re.compile(r"(?:(?<!\w)(\d\d)|[^今本]) ?[年년][ )]*\Z")
_WORD = re.compile(r"[^\s\d!-@\[-`{-~]++")
_ORDINAL = r"(?!\d)(?:st|nd|rd|th|er|o|e)?"
_DAY = rf"(?P<day>\d\d?){_ORDINAL}"
_TO_LAST_DAY = rf"(?:{ranges.JOIN}|/)(?P<last_day>\d\d?){_ORDINAL}"
# These run on text in which each month's name has become `<number>`.
_DAY_FIRST = re.compile(
    rf"(?<!\d){_DAY}\.?(?:{_TO_LAST_DAY}\.?)?[ /-]*+(?:(?:of|de) )?<(?P<month>\d+)>"
    r"(?:[ ,./-]*+(?:(?:del?|nam) )?(?P<year>\d{4})(?!\d)|(?:[/-]|\.? ?'|\.? (?=\d\d\s*+\Z))(?P<short_year>\d\d)(?!\d)"
    # In `27 Feb-01 Mar`, 01 is no year. In `27-Feb-01`, it is.
    rf"(?!{_ORDINAL}\.? ?(?:(?:of|de) )?<))?"
)
_MONTH_FIRST = re.compile(
    r"(?:(?<!\d)(?P<year_before>\d{4})[ ,./-]*+)?<(?P<month>\d+)>"
    rf"[ ./-]*+(?:the )?{_DAY}(?:{ranges.JOIN}\d\d?{_ORDINAL}(?! ?<))?"
    # In `2025. dec. 30. - 2026. jan. 2.`, each year stands before its month.
    r"(?:[ ,./-]*+(?P<year>\d{4})(?!\d)(?(year_before)(?![ .]*+<))"
    r"|,? ?'(?P<short_year>\d\d)(?!\d)|, (?P<final_year>\d\d)\s*+\Z)?"
)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|2[01])\d\d(?!\d)")
_TOKEN = re.compile(rf"(\d+)(?:st|nd|rd|th|er|[oe月日월일])?|({_WORD.pattern})")
_RANGE_END = re.compile(r"(?<=\d)\.? ?(?:-|&|to|and) ?\d\d?(?!\d)")
_FILLERS = ("the", "of", "den", "der", "dem", "le", "el", "il", "de", "dia", "feira")


class Day(NamedTuple):
    year: int | None
    month: int
    day: int


def find_day(text: str, locale: str | None, order: str = "") -> Day | None:
    """The first day in folded text that has no time of day in it. It may be a day that does not exist.

    `order` is that of day and month, if it is known otherwise than by the locale.
    """
    text = ranges.without_naming_number(text, locales.months(locale))
    text = ranges.with_list_as_range(ranges.without_last_weekday(text, locales.weekdays(locale)))
    placed = sorted(
        [*_in_figures(text, order or _order(locale)), *_in_words(text, locales.months(locale))], key=itemgetter(0)
    )
    found = [day for _, day in placed]
    if not found and locale is None and _YEAR.search(text) and _WORD.search(text):
        found = [day for _, day in _in_words(text, locales.common_months()) if day.year is not None]
    if not found:
        return _without_year(text, locale)
    day = found[0]
    if day.year is not None:
        return day
    # In `30 Dec - 2 Jan 2026`, the year is the end's.
    for end in found:
        if end.year is not None:
            crosses_new_year = (day.month, day.day) > (end.month, end.day)
            return day._replace(year=end.year - 1 if crosses_new_year else end.year)
    if _YEAR.search(text):
        raise BadValue("its year is unclear; add date_format")
    return day


def find_weekday(text: str, day: Day, locale: str | None) -> int | None:
    """The weekday right before this day, or right after it in brackets or as the last word."""
    months = locales.months(locale)
    weekdays = locales.weekdays(locale)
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
    candidates = [date(year, month, day) for year in years]
    if weekday is not None:
        candidates = [candidate for candidate in candidates if candidate.weekday() == weekday]
    # A weekday that fits within a year of today outweighs the choice, or last week's event would be years away.
    slack = 0 if weekday is None else 365
    if choice == "next":
        candidates = [candidate for candidate in candidates if (today - candidate).days <= slack]
    elif choice != "nearest":
        candidates = [candidate for candidate in candidates if (candidate - today).days <= slack]
    return min(candidates, key=lambda candidate: abs(candidate - today))


def number_months(text: str, months: Mapping[str, int]) -> str:
    """The text with `<number>` in place of each month's name."""
    for name in months:
        if " " in name:
            text = re.sub(rf"\b{re.escape(name)}\b", f"<{months[name]}>", text)
    return _WORD.sub(lambda word: f"<{months[word[0]]}>" if word[0] in months else word[0], text)


def _in_figures(text: str, order: str) -> Iterator[tuple[int, Day]]:
    """Each day, after the count of digits before it: the one measure of place that numbering months leaves alone."""
    year_first = _YEAR_FIRST.search(text)
    match = _NUMERIC.search(text)
    # In `04-03-2026 - 09-03-2026`, the year is that of the day before it.
    if year_first and not (match and match.span(4) == year_first.span(1)):
        yield _place(year_first), Day(int(year_first[1]), int(year_first[3]), int(year_first[4]))
    elif match:
        first = int(match[1])
        second = int(match[3])
        last = match[4]
        start = ranges.start_before(match)
        if start and (len(last) == 4 or order in ("DMY", "MDY")):
            yield _place(match), _first_of_range(start, [first, second], _full_year(last), order)
        elif len(last) == 4:
            yield _place(match), Day(int(last), *_month_and_day(first, second, order))
        elif order == "YMD":
            yield _place(match), Day(_full_year(match[1]), second, int(last))
        elif order:
            yield _place(match), Day(_full_year(last), *_month_and_day(first, second, order))
        else:
            raise BadValue("the order of its parts is unclear; add locale or date_format")


def _first_of_range(start: list[int], end: list[int], year: int, order: str) -> Day:
    if len(start) == 1:  # only a day that comes first can stand alone
        if start[0] > end[0]:
            raise BadValue  # `30.-02.03.2026` starts in February
        return Day(year, end[1], start[0])
    if order not in ("DMY", "MDY") and max(*start, *end) > 12:
        order = "DMY" if max(start[0], end[0]) > 12 else "MDY"
    first_day = _month_and_day(start[0], start[1], order)
    crosses_new_year = first_day > _month_and_day(end[0], end[1], order)
    return Day(year - 1 if crosses_new_year else year, *first_day)


def _in_words(text: str, months: Mapping[str, int]) -> Iterator[tuple[int, Day]]:
    numbered = number_months(text.replace("<", " "), months)
    # A month right before a day and a month is a weekday that is spelled alike: `mar. 3 février`.
    numbered = re.sub(r"<\d+>(?=[ .,]*+\d\d?+(?:er)?[ .]*+(?:de )?<)", " ", numbered)
    start = 0
    while True:
        day_first = _DAY_FIRST.search(numbered, start)
        month_first = _MONTH_FIRST.search(numbered, start)
        if day_first and month_first and _takes_month_from(month_first, day_first):
            day_first = None
        if day_first and (not month_first or day_first.start() < month_first.start()):
            match = day_first
            year = match["year"] or match["short_year"]
            if match["last_day"] and int(match["last_day"]) < int(match["day"]):
                raise BadValue  # `30-2 March` starts in February
        elif month_first:
            match = month_first
            year = match["year"] or match["short_year"] or match["final_year"] or match["year_before"]
        else:
            return
        yield _place(match), Day(_full_year(year) if year else None, int(match["month"]), int(match["day"]))
        start = match.end()


def _takes_month_from(month_first: re.Match[str], day_first: re.Match[str]) -> bool:
    """Whether both readings use one month, and only the first has a year. In `12 March 4, 2026`, 12 is no day."""
    return day_first.end() > month_first.start() and bool(month_first["year"]) and not day_first["year"]


def _place(match: re.Match[str]) -> int:
    return sum(map(str.isdecimal, re.sub(r"<\d+>", "", match.string[: match.start()])))


def _without_year(text: str, locale: str | None) -> Day | None:
    if _YEAR.search(text):
        return None
    if match := _EASTERN_NO_YEAR.search(text):
        year = _EASTERN_YEAR.search(text, 0, match.start())
        # Two digits are an era's year in Japan.
        if year and (not year[1] or locale is None or locales.is_in(locale, "ja")):
            raise BadValue("its year is unclear; add date_format")
        return Day(_full_year(year[1]) if year else None, int(match[1]), int(match[2]))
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
    """The year that these digits stand for. Two are read as strptime reads them."""
    year = int(digits)
    return year if len(digits) > 2 else year + (1900 if year >= 69 else 2000)
