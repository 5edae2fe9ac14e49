"""Lengths of time, in seconds."""

import re

from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import read_float

_AMOUNT = r"(\d{1,12}+(?:[.,]\d{1,9}+)?)"
_ISO = re.compile(
    # Templates leave the letters of empty parts: `PTH30MS`.
    rf"P(?=.*\d)(?:0*+Y)?(?:0*+M)?(?:{_AMOUNT}?W)?(?:{_AMOUNT}?D)?"
    rf"(?:T(?:{_AMOUNT}?H)?(?:{_AMOUNT}?M)?(?:{_AMOUNT}?S)?)?",
    re.I,
)
_CLOCK = re.compile(r"(?<![\d:.,])(?:(\d{1,6}):(?=\d\d?:))?(\d{1,6}):([0-5]\d(?:[.,]\d{1,9})?)(?![\d:])")
_PART = re.compile(r"([1-3]/[2-4]|\d++(?>(?:[.,]\d++)*)(?: ?[¼½¾]| [1-3]/[2-4])?|[¼½¾])[ -]?([^\W\d_¼½¾]*+)")
_UNITS = {
    name: seconds
    for seconds, listed in {
        604800: "w wk wks week weeks woche wochen semaine semaines semana semanas",
        86400: "d day days tag tage j jour jours día días dia dias giorno giorni 日 天",
        3600: "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore uur godz "
        "ч час часа часов 時間 小时",
        60: "m mn min mins minute minutes minuten minuto minutos minuti minut мин минут минуты 分 分钟",
        1: "s sec secs second seconds sek sekunde sekunden seconde secondes seg segundos secondi с сек секунд 秒",
        0.001: "ms millisecond milliseconds",
    }.items()
    for name in listed.split()
}
_MAX_LENGTH = 500


def read_duration(text: str) -> int | float:
    if len(text) > _MAX_LENGTH:
        raise BadValue("the text is too long")
    if iso := _ISO.fullmatch(text.strip()):
        seconds = _total(iso, (604800, 86400, 3600, 60, 1))
    elif re.match(r"\s*+P[\dT]++[YMWD]", text):
        raise BadValue("months and years have no fixed length")
    elif clock := _CLOCK.search(text):
        # `1:25` is minutes and seconds, as on a player, unless it says hours.
        in_hours = not clock[1] and _UNITS.get(text[clock.end() :].strip(" .").lower()) == 3600
        seconds = _total(clock, (0, 3600, 60) if in_hours else (3600, 60, 1))
        if any(map(str.isdecimal, text[clock.end() :])):
            raise BadValue("it holds more than one duration")
        before = text[: clock.start()]
        if any(map(str.isdecimal, before)):
            seconds += _worded(before, above=3600)
    else:
        seconds = _worded(text)
    seconds = round(seconds, 9)
    return int(seconds) if seconds == int(seconds) else seconds


def _total(match: re.Match[str], units: tuple[int, ...]) -> float:
    return sum(float(part.replace(",", ".")) * unit for part, unit in zip(match.groups(), units, strict=True) if part)


def _amount(written: str) -> float:
    """A number that may end in a fraction of single digits, as `1 1/2` does."""
    before, slash, denominator = written.partition("/")
    if not slash:
        return read_float(written)
    return read_float(before[:-2] or "0") + int(before[-1]) / int(denominator)


def _worded(text: str, above: float = 0) -> float:
    """Add up parts such as `1 h 20 min`. Each needs a smaller unit than the last, so `10-15 min` is refused."""
    seconds = 0.0
    previous = None
    parts = _PART.findall(text.lower())
    for amount, word in parts:
        # In `1h25`, the minutes go without saying.
        unit = 60 if not word and previous == 3600 and len(amount) == 2 else _UNITS.get(word)
        if unit is None or unit <= above or (previous is not None and unit >= previous):
            raise BadValue
        seconds += _amount(amount) * unit
        previous = unit
    if not parts:
        raise BadValue
    return seconds
