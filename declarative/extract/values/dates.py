"""Dates and times, from text or Unix time."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from declarative.extract.select.text import collapse
from declarative.extract.values import days, locales
from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import respell
from declarative.extract.values.times import take_time

_ISO = re.compile(
    r"\d{4}-\d\d-\d\d(?! \d\d:\d\d-)(?:[T ]\d\d:[\d:.,+Z-]++)?|(?:19|20)\d{6}(?:T[\d+Z-]++)?",  # not 18:00-20:00
    re.ASCII,
)
_MAX_LENGTH = 500
# As seconds this is the year 5138, and as milliseconds 1973.
_MILLISECONDS_FROM = 1e11

_COUNT_WORDS = "one two three four five six seven eight nine ten"
_COUNTS = {word: n for n, word in enumerate(_COUNT_WORDS.split(), 1)}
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

    def read(self, value: str | float, fetched_at: datetime) -> datetime:
        """The moment, in `zone` if there is one. A day alone is its midnight."""
        try:
            now = fetched_at.astimezone(self.zone or UTC)
            moment = self._from_text(value, now) if isinstance(value, str) else _from_unix(value)
            if self.zone is None:
                return moment
            return moment.astimezone(self.zone) if moment.tzinfo else moment.replace(tzinfo=self.zone)
        except (ValueError, OverflowError, OSError) as error:
            raise BadValue("there is no such day or time") from error

    def _from_text(self, text: str, now: datetime) -> datetime:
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
            raise BadValue("it does not fit date_format")
        folded = locales.fold(respell(text).replace("—", "-"))
        # `3h ago` is no time of day.
        span = _RELATIVE.search(folded)
        clock, rest = take_time(folded.replace(span[0], " ") if span else folded)
        if day := days.find_day(rest, self.locale):
            found = (
                date(day.year, *day[1:]) if day.year is not None else days.with_year(*day[1:], now.date(), self.year)
            )
            return datetime.combine(found, clock or time())
        if span:
            moment = _shifted(now, span)
            return datetime.combine(moment, clock) if clock else moment
        if near := _NEAR.search(rest):
            return datetime.combine(now + timedelta(days=_NEAR_DAYS[near[0]]), clock or time())
        if _NOW.search(folded):
            return now
        if self.locale and not self.locale.startswith("en") and (moment := locales.relative(text, self.locale, now)):
            return moment
        raise BadValue

    def _formatted(self, text: str, pattern: str, today: date) -> datetime | None:
        directives = set(re.findall("%(.)", pattern))
        if not (directives & set("jcx") or ("d" in directives and directives & set("mbB")) or directives & set("UWV")):
            return None  # strptime would invent the day
        spellings = [(text, pattern)]
        if self.locale and directives & set("bB"):
            # strptime knows English names only.
            numbered = days.mark_months(locales.fold(text), locales.language(self.locale).months, "{:02}")
            parts = re.split("(%.)", pattern)
            same = (
                ("%m" if part in ("%b", "%B") else part) if part[:1] == "%" else locales.fold(part) for part in parts
            )
            spellings.append((numbered, "".join(same)))
        has_year = bool(directives & set("YyGcx"))
        for written, form in spellings:
            try:
                # A leap year stands in for a missing one, so that 29 February is read.
                moment = datetime.strptime(*((written, form) if has_year else (f"{written}|2000", f"{form}|%Y")))
            except (ValueError, re.error):
                continue
            if has_year:
                return moment
            return datetime.combine(days.with_year(moment.month, moment.day, today, self.year), moment.timetz())
        return None


def _from_unix(number: float) -> datetime:
    seconds = number / 1000 if abs(number) >= _MILLISECONDS_FROM else number
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def _shifted(now: datetime, span: re.Match[str]) -> datetime:
    sign = -1 if span["past"] else 1
    for written, unit in _SPAN.findall(span[0]):
        count = sign * (float(written) if written[0].isdecimal() else _COUNTS.get(written.strip(), 1))
        if unit.startswith(("mo", "y")):
            year, month = divmod(now.year * 12 + now.month - 1 + round(count * (12 if unit[0] == "y" else 1)), 12)
            now = now.replace(year=year, month=month + 1, day=min(now.day, monthrange(year, month + 1)[1]))
        elif unit[0] in "dw":
            now += timedelta(seconds=count * _SECONDS[unit[0]])
        else:
            # Hours pass at the same pace when the clocks change.
            now = (now.astimezone(UTC) + timedelta(seconds=count * _SECONDS[unit[0]])).astimezone(now.tzinfo)
    return now
