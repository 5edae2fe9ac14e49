"""What dateparser knows of each language: its months, its order of day and month, and its "two days ago"."""

import re
import threading
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from declarative.extract.values.errors import BadValue

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
ENGLISH_MONTHS = {name: number for number, full in enumerate(MONTHS, 1) for name in (full, full[:3])} | {"sept": 9}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
ENGLISH_WEEKDAYS = {full[:length]: number for number, full in enumerate(WEEKDAYS) for length in (3, 4, 5, None)}
ENGLISH_WEEKDAYS["weds"] = 2
# Tried when no locale is given.
_COMMON = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "cs", "hr", "ro", "hu", "tr", "ru", "uk")
_LOCK = threading.Lock()  # dateparser fills its shared caches unguarded
_ACCENTS = re.compile("[\u0300-\u036f]|(?<=[ก-๛])\\.")  # and the dots of Thai abbreviations
_AS_IN_ARABIC = str.maketrans(
    "\u06cc\u06a9", "\u064a\u0643"
)  # Persian has its own yeh and kaf, and is typed with either


@dataclass(frozen=True, slots=True)
class Language:
    code: str
    order: str  # DMY, MDY or YMD
    months: dict[str, int]
    weekdays: dict[str, int]  # Monday is 0


def fold(text: str) -> str:
    """The text in lower case, without accents."""
    if text.isascii():
        return text.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.lower()))
    return unicodedata.normalize("NFC", plain).translate(_AS_IN_ARABIC)


@lru_cache(maxsize=256)
def language(locale: str) -> Language:
    from dateparser.languages.loader import default_loader

    code, *rest = re.split("[-_]", locale)
    code = {"no": "nb"}.get(code.lower(), code.lower())
    regional = "-".join([code, *(part.title() if len(part) == 4 else part.upper() for part in rest)])
    for name in (regional, code):
        try:
            with _LOCK:
                info: dict[str, Any] = default_loader.get_locale(name).info
        except ValueError:
            continue
        return Language(code, info.get("date_order", ""), _numbered(info, MONTHS, 1), _numbered(info, WEEKDAYS, 0))
    raise BadValue(f"dates in the locale '{locale}' are not known")


def _numbered(info: dict[str, Any], english_names: tuple[str, ...], start: int) -> dict[str, int]:
    """A language's folded words for these months or weekdays, each with its number."""
    numbered = enumerate(english_names, start)
    return {fold(word).rstrip("."): number for number, name in numbered for word in info.get(name, ())}


def months(locale: str | None) -> dict[str, int]:
    return ENGLISH_MONTHS | language(locale).months if locale and not is_in(locale, "en") else ENGLISH_MONTHS


def weekdays(locale: str | None) -> dict[str, int]:
    return ENGLISH_WEEKDAYS | language(locale).weekdays if locale and not is_in(locale, "en") else ENGLISH_WEEKDAYS


def is_in(locale: str | None, code: str) -> bool:
    return re.split("[-_]", locale or "")[0].lower() == code


@cache
def common_months() -> dict[str, int]:
    """The month names of common languages, but for those that two of them use differently."""
    meanings: dict[str, set[int]] = {}
    for code in _COMMON:
        for name, number in language(code).months.items():
            meanings.setdefault(name, set()).add(number)
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1 and len(name) > 2}


def relative(text: str, locale: str, now: datetime) -> datetime | None:
    """A time such as `vor 2 Tagen`, on the same clock as `now`."""
    from dateparser.date import DateDataParser

    code = language(locale).code
    settings = {"RELATIVE_BASE": now.replace(tzinfo=None), "PARSERS": ["relative-time"], "TIMEZONE": "UTC"}
    try:
        with _LOCK:
            found = DateDataParser(languages=[code], settings=settings).get_date_data(text)
    except Exception:  # it raises errors of many kinds on odd text
        return None
    moment: datetime | None = found.date_obj
    # "Last month" names no day.
    if moment is None or (found.period in ("week", "month", "year") and not any(map(str.isdecimal, text))):
        return None
    return moment.replace(tzinfo=moment.tzinfo or now.tzinfo)
