"""Dates and times, from text or Unix time."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import accumulate
from time import strptime
from typing import Any

from declarative.extract.select.text import collapse
from declarative.extract.values import days, eras, locales, zones
from declarative.extract.values.errors import BadValue, NoDay
from declarative.extract.values.numbers import respell

_ISO = re.compile(
    r"\d{4}-\d\d-\d\d(?! \d\d:\d\d-)(?:[T ]\d\d:[\d:.,+Z-]++)?|(?:19|20)\d{6}(?:T[\d+Z-]++)?",  # not 18:00-20:00
    re.ASCII,
)
_UNIX = re.compile(r"[1-9][0-9]{9}(?:[0-9]{3}|\.[0-9]{1,9})?")
_BUDDHIST_YEAR = re.compile(r"(?:พ\.? ?ศ\.? ?)?(?<!\d)(\d{4})(?=(?:\d{4})?(?!\d))")
_BUDDHIST_LEAD = 543
_NUMBERED = {"%a": "<%u>", "%A": "<%u>", "%b": "<%m>", "%B": "<%m>"}
_MAX_LENGTH = 500
# As seconds this is the year 5138, and as milliseconds 1973.
_MILLISECONDS_FROM = 1e11

_COUNT_WORDS = "one two three four five six seven eight nine ten"
_COUNTS = {word: count for count, word in enumerate(_COUNT_WORDS.split(), 1)}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_SPAN = re.compile(
    rf"(?<![\w.,])(\d{{1,6}}(?:\.\d{{1,3}})? ?|(?:an?|{'|'.join(_COUNTS)}) )"
    r"((?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|w(?:ee)?k|mo(?:nth)?|y(?:ea)?r)s?|[smhdwy])\b"
)
_SPANS = rf"(?:{_SPAN.pattern}\.?(?:,? (?:and )?)?){{1,6}}"
_RELATIVE = re.compile(rf"(?P<past>{_SPANS})ago\b|\bin (?P<future>{_SPANS})|(?P<ahead>{_SPANS})from now\b")
_NEAR_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tonight": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_NEAR = re.compile(rf"\b(?:{'|'.join(_NEAR_DAYS)})\b")
_NOW = re.compile(r"\A(?:right )?now\Z|\bjust now\b|\b(?:a few seconds|a moment|moments) ago\b")


@dataclass(frozen=True, slots=True)
class Calendar:
    """A field's options for dates."""

    formats: tuple[str, ...] = ()
    locale: str | None = None
    zone: tzinfo | None = None
    year: str = "nearest"
    order: str = ""  # of day and month, where the page shows it

    def read(self, value: str | float, fetched_at: datetime, *, day_only: bool = False) -> datetime:
        """The moment, in `zone` if there is one. A day alone is its midnight. `day_only` forgives an unclear time."""
        try:
            now = fetched_at.astimezone(self.zone or UTC)
            if not isinstance(value, str):
                moment = _from_unix(value)
            elif locales.is_in(self.locale, "th"):
                text = _common_era(value)
                moment = _with_short_thai_year(self._from_text(text, now, day_only), text)
            else:
                moment = self._from_text(value, now, day_only)
                if not self.formats:
                    eras.check_year(moment.year, value, self.locale)
            if self.zone is None:
                return moment
            return moment.astimezone(self.zone) if moment.tzinfo else moment.replace(tzinfo=self.zone)
        except (ValueError, OverflowError, OSError) as error:
            raise BadValue("there is no such day or time") from error

    def whole_moments(self, values: list[Any], separator: str, fetched_at: datetime) -> list[Any]:
        """The values under `join`, with each date and the time or other parts beside it as one text."""
        if not all(isinstance(value, str) for value in values):
            return values
        are_days = [self._names_day(text, fetched_at) for text in values]
        # Each group ends with its day if the times come first, and else starts with it.
        times_first = bool(values) and are_days[-1] and not are_days[0]
        groups: dict[int, list[str]] = {}
        for text, is_day, count in zip(values, are_days, accumulate(are_days), strict=True):
            days_before = count - 1 if is_day else count
            group_number = days_before if times_first else max(count, 1)
            groups.setdefault(group_number, []).append(text)
        return [text for group in groups.values() for text in self._as_one(group, separator, fetched_at)]

    def _as_one(self, parts: list[str], separator: str, fetched_at: datetime) -> list[str]:
        if len(parts) == 1:
            return parts
        if not self.formats:
            return [" ".join(parts)]
        for gap in (separator, " "):
            text = gap.join(parts)
            if self._names_day(text, fetched_at):
                return [text]
        return parts

    def _names_day(self, text: str, fetched_at: datetime) -> bool:
        try:
            self.read(text, fetched_at, day_only=True)
        except BadValue as error:
            return not isinstance(error, NoDay)
        return True

    def _from_text(self, text: str, now: datetime, day_only: bool) -> datetime:
        if len(text) > _MAX_LENGTH:
            raise BadValue("the text is too long; pick the date out with regex")
        text = collapse(text)
        for pattern in self.formats:
            if moment := self._formatted(text, pattern, now.date()):
                return moment
        # A `datetime` attribute is ISO, whatever format the visible text has.
        if _ISO.fullmatch(text):
            return datetime.fromisoformat(text)
        if self.formats:
            raise NoDay("it does not fit date_format")
        return _from_unix(float(text)) if _UNIX.fullmatch(text) else self._from_words(text, now, day_only)

    def _from_words(self, text: str, now: datetime, day_only: bool) -> datetime:
        from declarative.extract.values.times import take_time  # its patterns take 20 ms to compile

        folded = eras.in_common_era(locales.fold(respell(text).replace("—", "-")), self.locale)
        # `3h ago` is no time of day.
        span = _RELATIVE.search(folded)
        date_words = locales.months(self.locale).keys() | locales.weekdays(self.locale).keys()
        clock, rest = take_time(folded.replace(span[0], " ") if span else folded, date_words)
        is_foreign = self.locale is not None and not locales.is_in(self.locale, "en")
        if day := self._day(rest, now.date()):
            moment = datetime.combine(day, time())
        elif span:
            moment = _shifted(now, span)
        elif near := _NEAR.search(rest):
            moment = datetime.combine(now + timedelta(days=_NEAR_DAYS[near[0]]), time())
        elif _NOW.search(folded):
            return now
        elif is_foreign and clock and (found := self._relative(rest, now)):  # `morgen 20u30`
            moment = found
        elif is_foreign and (found := self._relative(text, now)):
            return found
        else:
            raise NoDay
        try:
            if isinstance(clock, BadValue):
                raise clock
            return zones.combine(moment, clock, self.zone, text) if clock else moment
        except BadValue:
            if day_only:
                return moment
            raise

    def _relative(self, text: str, now: datetime) -> datetime | None:
        return locales.relative(text, self.locale or "", now) if re.search(r"[^\W\d]{2}", text) else None

    def _day(self, text: str, today: date) -> date | None:
        if not (day := days.find_day(text, self.locale, self.order)):
            return None
        if day.year is not None:
            return date(day.year, day.month, day.day)
        return days.with_year(day.month, day.day, days.find_weekday(text, day, self.locale), today, self.year)

    def _formatted(self, text: str, pattern: str, today: date) -> datetime | None:
        directives = set(re.findall("%(.)", pattern))
        has_day_and_month = "d" in directives and directives & set("mbB")
        if not (has_day_and_month or directives & set("jcxUWV")):
            return None  # strptime would invent the day
        has_year = bool(directives & set("YyGcx"))
        for written, form in self._spellings(text, pattern):
            with suppress(ValueError, re.error):
                if has_year:
                    return datetime.strptime(written, form)
                # A leap year stands in for a missing one, so that 29 February is read.
                written += "|2000"
                form += "|%Y"
                moment = datetime.strptime(written, form)
                weekday = strptime(written, form).tm_wday if directives & set("aA") else None
                day = days.with_year(moment.month, moment.day, weekday, today, self.year)
                return datetime.combine(day, moment.timetz())
        return None

    def _spellings(self, text: str, pattern: str) -> Iterator[tuple[str, str]]:
        """The text and the pattern, then both with numbers for the locale's names: strptime knows only English."""
        yield text, pattern
        if not self.locale or not re.search("%[aAbB]", pattern):
            return
        parts = re.split(r"(%[aAbB]\.?|%.)", pattern)
        form = "".join(_NUMBERED.get(part[:2], part) if part[:1] == "%" else locales.fold(part) for part in parts)
        text = locales.fold(text)
        texts = [text]
        if "%u" in form:
            # Each is tried alone, since `mar` is both a weekday and a month.
            texts = [
                f"{text[: found.start()]}<{number + 1}>{text[found.end() :]}"
                for name, number in locales.weekdays(self.locale).items()
                for found in re.finditer(rf"(?<![a-z]){re.escape(name)}(?![a-z])", text)
            ]
        for spelled in texts:
            if "<%m>" in form:
                spelled = days.number_months(spelled, locales.months(self.locale))
            yield spelled.replace(">.", ">"), form


def _common_era(text: str) -> str:
    def converted(year: re.Match[str]) -> str:
        return str(int(year[1]) - _BUDDHIST_LEAD) if 2400 <= int(year[1]) < 3000 else year[0]

    return _BUDDHIST_YEAR.sub(converted, text)


def _with_short_thai_year(moment: datetime, text: str) -> datetime:
    """Correct a two-digit year. A Thai `69` is 2569, which is 2026, but lower ones, such as `26`, are common era."""
    short = moment.year % 100
    if short >= 43 and str(moment.year) not in text and re.search(rf"(?<!\d){short}(?!\d)", text):
        return moment.replace(year=2500 + short - _BUDDHIST_LEAD)
    return moment


def _from_unix(number: float) -> datetime:
    seconds = number / 1000 if abs(number) >= _MILLISECONDS_FROM else number
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def _months_later(moment: datetime, months: int) -> datetime:
    """The same day so many months on, or the last day of a month that is too short."""
    year, months_into_year = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    month = months_into_year + 1
    return moment.replace(year=year, month=month, day=min(moment.day, monthrange(year, month)[1]))


def _shifted(now: datetime, span: re.Match[str]) -> datetime:
    sign = -1 if span["past"] else 1
    for written, unit in _SPAN.findall(span[0]):
        count = sign * (float(written) if written[0].isdecimal() else _COUNTS.get(written.strip(), 1))
        if unit.startswith(("mo", "y")):
            now = _months_later(now, round(count * 12 if unit[0] == "y" else count))
        elif unit[0] in "dw":
            now += timedelta(seconds=count * _SECONDS[unit[0]])
        else:
            # Hours pass at the same pace when the clocks change.
            now = (now.astimezone(UTC) + timedelta(seconds=count * _SECONDS[unit[0]])).astimezone(now.tzinfo)
    return now
