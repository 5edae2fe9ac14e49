"""The zone that is written after a time."""

import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from declarative.extract.values.errors import BadValue


def _offsets(listed: str) -> dict[str, timedelta]:
    return {name: timedelta(hours=float(hours)) for name, hours in map(str.split, listed.split(","))}


_USUAL = _offsets(
    "z 0, ut 0, utc 0, gmt 0, wet 0, west 1, bst 1, cet 1, mez 1, cest 2, mesz 2, eet 2, sast 2, eest 3, msk 3, "
    "pkt 5, npt 5.75, ict 7, wib 7, wita 8, myt 8, pht 8, awst 8, hkt 8, sgt 8, jst 9, kst 9, acst 9.5, acdt 10.5, "
    "aest 10, aedt 11, nzst 12, nzdt 13, brt -3, edt -4, est -5, cdt -5, cst -6, mdt -6, mst -7, pdt -7, pst -8, "
    "akdt -8, akst -9, hst -10"
)
# What these mean in zones for which the tz database has only a number.
_LOCAL = _offsets("ast 3, trt 3, irst 3.5, gst 4, ist 5.5, bst 6, art -3, clst -3, clt -4, cot -5, pet -5")
# These follow the clocks. They count only after am or pm, or in capitals, since `et` is also a word.
_AMERICAN = {"et": "New_York", "ct": "Chicago", "mt": "Denver", "pt": "Los_Angeles"}
_SHARED = ("ist", "ast", "adt", "gst", "sst", "idt", "nst", "ndt")


class Clock(NamedTuple):
    """A time of day, with the folded word and the offset that follow it. `has_half` is for am and pm."""

    time: time
    word: str
    offset: str
    has_half: bool


def is_zone(word: str) -> bool:
    return word in _USUAL


def combine(day: date, clock: Clock, own: tzinfo | None, text: str) -> datetime:
    """The day at this time, in the zone that follows the time.

    `own` is the field's zone. `text` is as written, since capitals tell `IST` from a word.
    """
    moment = datetime.combine(day, clock.time)
    word = clock.word
    in_capitals = bool(word) and re.search(rf"(?<![A-Za-z]){word.upper()}\b", text) is not None
    if clock.offset and (word in ("", "utc", "gmt") or word in _SHARED):
        digits = clock.offset[1:].replace(":", "")
        hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
        offset = timedelta(hours=int(hours), minutes=int(minutes))
        return moment.replace(tzinfo=timezone(-offset if clock.offset[0] == "-" else offset))
    if word in _AMERICAN and (clock.has_half or in_capitals):
        return moment.replace(tzinfo=ZoneInfo(f"America/{_AMERICAN[word]}"))
    if not in_capitals and word not in _USUAL:
        return moment
    # London uses GMT, but in a feed that is not London's summer time.
    if own and word not in ("gmt", "utc") and (local := _in_own_zone(moment.replace(tzinfo=own), word)):
        return local
    if word in _USUAL:
        return moment.replace(tzinfo=timezone(_USUAL[word]))
    if word in _SHARED or re.search(rf"(?=[A-Z]{{2,3}}T\b){word.upper()}\W*\Z", text):
        raise BadValue("its time zone is unclear; add the timezone that uses this abbreviation")
    return moment


def _in_own_zone(moment: datetime, word: str) -> datetime | None:
    """The moment, if its zone uses this abbreviation at any time of the year: people write EST in summer too."""
    repeated = moment.replace(fold=1)  # the hour after the clocks go back
    for sample in (moment, repeated, moment.replace(month=1, day=1), moment.replace(month=7, day=1)):
        name = (sample.tzname() or "").lower()
        if name == word or (not name.isalpha() and sample.utcoffset() == _LOCAL.get(word)):
            return sample if sample is repeated else moment
    return None
