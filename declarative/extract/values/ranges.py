"""The start of a range of days whose end has the month or the year: `12.–14.05.2026`, `Fri 12 to Sun 14 May`."""

import re
from collections.abc import Collection

_WORDS = "through|thru|till?|until|bis(?: zum)?|und|au|et|al?|y|e|tot(?: en met)?|t/m|en|do|по|تا"
# What stands between the two ends, in folded text.
JOIN = rf"(?: ?(?:[-&~〜]|to|and) ?| (?:{_WORDS}) )"

_ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
_WEEKDAYS = re.compile(rf"([^\W\d]++)(\.?,? \d\d?{_ORDINAL}(?:\d\d?\.)?{JOIN})([^\W\d]++)\.?,? (?=\d)")
_START = re.compile(
    rf"(?<![\d:.,/#-])(?P<first>\d\d?)(?:(?P<separator>[./]) ?(?P<second>\d\d?))?(?P<dot>\.)?"
    rf"(?P<join>{JOIN}|(?<=\.)/)\Z"
)
_REACH = 24
# A number after one of these names a thing. After the second kind only if no word leads up: `Fashion Week 12 - 14 May`.
_THINGS = (
    r"version|ver\.|rev|no\.|nr|number|issue|vol|volume|part|episode|chapter|lesson|room|rated|rating|score"
    "|ausgabe|folge|teil|raum|kw|numero|partie|salle|sala|parte|versie|deel"
)
_PERIODS = "week|day|release|build|round|session|stage|season|edition|update|hall|woche|tag|semaine|jour"
_NAMING_NUMBER = re.compile(
    rf"(?:(?:\b(?:{_THINGS})\.? ?|#|\b[a-z])\d{{1,3}}(?:\.\d\d?)? ?- ?"
    rf"|(?:(?<![a-z] )\b(?:{_PERIODS}) |\b(?P<name>[a-z]++)-)\d\d? - "
    r"|(?<![\d./-])\d\d?(?:-\d\d?|(?:\.\d\d?){1,2}(?<!\.\d\d\.\d\d)) - (?=\d\d?\w{0,2} [a-z]))"
    rf"(?=\d\d?(?:[-./]\d\d?[-./]\d|{_ORDINAL} ?[^\W\d]))"
)
_LISTED_DAYS = re.compile(
    rf"(?<![\d./:-])(\d\d?){_ORDINAL}(?:, ?|(?<=\.)/)(\d\d?){_ORDINAL}(?:(?:, ?|(?<=\.)/)\d\d?{_ORDINAL}){{0,9}}"
    r"(?:,? (?:and|&|und|et|y|e|en) |, |(?<=\.)/)(?=\d\d?(?!\d))"
)


def without_naming_number(text: str, months: Collection[str]) -> str:
    """Folded text, without a number that only looks like the start of a range: `version 1.2 - 14 may`."""
    return _NAMING_NUMBER.sub(lambda found: found[0] if found["name"] in months else " ", text)


def with_list_as_range(text: str) -> str:
    """Folded text, with `12, 13 and 14 may` as `12-14 may`. In `hall 5, 13 and 14 may`, 5 is no day."""
    return _LISTED_DAYS.sub(lambda found: f"{found[1]}-" if int(found[1]) + 1 == int(found[2]) else found[0], text)


def without_last_weekday(text: str, weekdays: Collection[str]) -> str:
    """Folded text, with `fri 12 - sun 14` as `fri 12 - 14`."""

    def shortened(found: re.Match[str]) -> str:
        return found[1] + found[2] if found[1] in weekdays and found[3] in weekdays else found[0]

    return _WEEKDAYS.sub(shortened, text)


def start_before(end: re.Match[str]) -> list[int]:
    """The one or two numbers that start a range which this date in figures ends, or none."""
    if not (start := _START.search(end.string, max(0, end.start() - _REACH), end.start())):
        return []
    is_after_text = bool(end.string[: start.start()].strip())
    if start["second"]:
        # Both ends of a range are written alike, so the 1.2 of `Teapot 1.2-14.05.2026` is no day.
        is_unlike = len(start["second"]) == 1 and end[3].startswith("0") and not start["dot"]
        if is_after_text and is_unlike and end[2] == "." and "-" in start["join"]:
            return []
        is_time = start["separator"] == "." and not 1 <= int(start["second"]) <= 12
        return [] if is_time or start["separator"] != end[2] else [int(start["first"]), int(start["second"])]
    # In `Part 3 - 14.05.2026`, the dash only sets the date apart.
    is_set_apart = start["join"] == " - " and not start["dot"] and is_after_text
    return [] if is_set_apart else [int(start["first"])]
