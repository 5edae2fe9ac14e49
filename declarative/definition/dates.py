"""Dates in placeholders and in ranges: `day+7d`, `day:%d.%m.%Y`, `2026-11..2027-02`."""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple, Self

_CHANGED = re.compile(r"(?P<name>.+?)(?P<shifts>(?:[+-][0-9]{1,5}(?:d|w|mo|y))*)(?::(?P<format>.*%.*))?", re.DOTALL)
_SHIFT = re.compile(r"([+-][0-9]+)([a-z]+)")
_MONTH = re.compile(r"[0-9]{4}-[0-9]{2}")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_DAYS = {"d": 1, "w": 7}
_MONTHS = {"mo": 1, "y": 12}


class DateChange(NamedTuple):
    """The shifts and the format that follow a placeholder's `name`."""

    name: str
    shifts: str
    format: str | None

    @classmethod
    def of(cls, written: str) -> Self | None:
        found = _CHANGED.fullmatch(written)
        return cls(**found.groupdict()) if found and found["name"] != written else None

    def apply(self, value: Any) -> str | None:
        """Change an ISO 8601 month, date or time, which stays of its kind. Any other value gives None."""
        if not isinstance(value, str):
            return None
        is_month = _MONTH.fullmatch(value)
        shifts = _SHIFT.findall(self.shifts)
        try:
            moment = datetime.fromisoformat(f"{value}-01" if is_month else value)
            for count, unit in shifts:
                moment = shifted(moment, int(count), unit)
            if self.format:
                return moment.strftime(self.format)
        except (ValueError, OverflowError):
            return None
        if is_month and all(unit in _MONTHS for _, unit in shifts):
            return moment.isoformat()[:7]
        return moment.date().isoformat() if is_month or _DAY.fullmatch(value) else moment.isoformat()


def shifted(moment: datetime, count: int, unit: str) -> datetime:
    """Move a moment by so many units. A day that the new month lacks becomes its last."""
    if unit in _DAYS:
        return moment + timedelta(days=count * _DAYS[unit])
    year, month = divmod(moment.year * 12 + moment.month - 1 + count * _MONTHS[unit], 12)
    return moment.replace(year=year, month=month + 1, day=min(moment.day, monthrange(year, month + 1)[1]))


def number_of(text: str) -> int:
    """A day's or a month's number, by which ranges count. Raises ValueError."""
    if _MONTH.fullmatch(text):
        first = date.fromisoformat(f"{text}-01")
        return first.year * 12 + first.month - 1
    return date.fromisoformat(text).toordinal()


def spelled_like(example: str, number: int) -> str:
    """The day or the month with this number, whichever the example is."""
    if _MONTH.fullmatch(example):
        return f"{number // 12:04}-{number % 12 + 1:02}"
    return str(date.fromordinal(number))
