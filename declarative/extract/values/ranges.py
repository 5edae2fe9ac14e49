"""The start of a range of days whose end has the month or the year: `12.–14.05.2026`, `Fri 12 to Sun 14 May`."""

import re
from collections.abc import Collection

_WORDS = "through|thru|till?|until|bis(?: zum)?|und|au|et|al?|y|e|tot(?: en met)?|t/m|en|do|по"
# What stands between the two ends, in folded text.
JOIN = rf"(?: ?(?:[-&~〜]|to|and) ?| (?:{_WORDS}) )"

_ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
_WEEKDAYS = re.compile(rf"([^\W\d]++)(\.?,? \d\d?{_ORDINAL}(?:\d\d?\.)?{JOIN})([^\W\d]++)\.?,? (?=\d)")
_START = re.compile(
    rf"(?<![\d:.,/#-])(?P<first>\d\d?)(?:(?P<separator>[./]) ?(?P<second>\d\d?))?(?P<dot>\.)?"
    rf"(?P<join>{JOIN}|(?<=\.)/)\Z"
)
_REACH = 24


def without_last_weekday(text: str, weekdays: Collection[str]) -> str:
    """Folded text, with `fri 12 - sun 14` as `fri 12 - 14`."""

    def shortened(found: re.Match[str]) -> str:
        return found[1] + found[2] if found[1] in weekdays and found[3] in weekdays else found[0]

    return _WEEKDAYS.sub(shortened, text)


def start_before(end: re.Match[str]) -> list[int]:
    """The one or two numbers that start a range which this date in figures ends, or none."""
    if not (start := _START.search(end.string, max(0, end.start() - _REACH), end.start())):
        return []
    if start["second"]:
        is_time = start["separator"] == "." and not 1 <= int(start["second"]) <= 12
        return [] if is_time or start["separator"] != end[2] else [int(start["first"]), int(start["second"])]
    # In `Part 3 - 14.05.2026`, the dash only sets the date apart.
    is_set_apart = start["join"] == " - " and not start["dot"] and end.string[: start.start()].strip()
    return [] if is_set_apart else [int(start["first"])]
