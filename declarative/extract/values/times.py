"""The time of day in a text."""

import re
from datetime import time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

_HALF = r"[ap]\.?\ ?m\b\.?"
_UNTIL = rf"\d\d?(?:[:.]\d\d)?\ ?(?:{_HALF}|uhr\b)"
_TIME = re.compile(
    rf"""(?:(?P<lead>午前|午後|上午|下午|晚上|오전|오후)\ ?)?
    (?:(?<![\d:+])(?<!\d[./])(?P<may_be_day>(?<=[a-z]\ )|(?<=-))?+(?P<hour>\d\d?)
      (?: :(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d++))?)?(?!\d)         # 20:30:15
        | (?:\.(?P<dotted>\d\d))?
          (?=\ ?(?:{_HALF}|uhr\b|uur\b)                                                    # 8pm, 20.30 Uhr
            | (?:-|\ to\ |(?(may_be_day)-|\ -\ )){_UNTIL})                                 # 7-9pm, not May 7 - 9pm
        | \ ?(?:h(?![a-z])|[時时点시])(?![間间])(?:\ ?(?P<worded>\d\d?)(?!\d)[分분]?)?     # 20h30
      )
      | (?:\b(?:kl|klo|um|om|at|alle|ore)\.?\ |(?:(?<=\d{{4}}\ )|(?<=\d{{4}},\ ))(?=[0-2]?\d\.[0-5]\d\Z))
        (?P<led_hour>\d\d?)\.(?P<led_minute>\d\d)(?![\d.])
      | (?:\b12\ )?\b(?P<named>noon|midday|midnight)\b
    )
    (?:\ ?(?P<half>{_HALF}))?
    (?:\ ?(?:-\ ?(?!\d{{4}}|\d\d:\d\d(?!\ ?[ap]))|-\ |to\ )(?P<end>\d\d?)(?:[:.]\d\d)?\ ?(?P<end_half>{_HALF})?)?
    (?:\ ?(?:uhr|uur)\b)?
    (?:\ ?\(?(?P<zone>[a-z]{{1,4}}\b)?(?P<offset>\ ?[+-]\d\d?(?::?\d\d)?(?!\d))?)?""",
    re.VERBOSE,
)
_AFTERNOON = ("午後", "下午", "晚上", "오후")
_HOURS_AHEAD = (
    "z 0, ut 0, utc 0, gmt 0, wet 0, west 1, bst 1, cet 1, mez 1, cest 2, mesz 2, eet 2, sast 2, eest 3, msk 3, "
    "awst 8, hkt 8, sgt 8, jst 9, kst 9, acst 9.5, aest 10, aedt 11, nzst 12, nzdt 13, "
    "edt -4, est -5, cdt -5, cst -6, mdt -6, mst -7, pdt -7, pst -8, hst -10"
)
_ZONES = {name: timezone(timedelta(hours=float(hours))) for name, hours in map(str.split, _HOURS_AHEAD.split(","))}
# These follow the clocks. They count only after am or pm, since `et` is also a word.
_AMERICAN_ZONES = {"et": "New_York", "ct": "Chicago", "mt": "Denver", "pt": "Los_Angeles"}


def take_time(text: str) -> tuple[time | None, str]:
    """The first time in folded text, and the text without it. ValueError if no such time exists."""
    if not (match := _TIME.search(text)):
        return None, text
    if match["named"]:
        hour, minute = (0 if match["named"] == "midnight" else 12), 0
    else:
        hour = _hour(match)
        minute = int(next(filter(None, match.group("minute", "dotted", "worded", "led_minute")), 0))
    microsecond = int((match["fraction"] or "")[:6].ljust(6, "0"))
    zone = _zone(match)
    # A word that is no zone may be the date's.
    end = match.start("zone") if match["zone"] and match["zone"] not in _ZONES else match.end()
    return time(hour, minute, int(match["second"] or 0), microsecond, zone), f"{text[: match.start()]} {text[end:]}"


def _hour(match: re.Match[str]) -> int:
    hour = int(match["hour"] or match["led_hour"])
    if hour > 12:
        return hour
    if match["half"]:
        afternoon = match["half"][0] == "p"
    elif match["lead"]:
        afternoon = match["lead"] in _AFTERNOON
    elif match["end_half"]:
        # `7-9pm` starts in the evening, and `11-1pm` in the morning.
        afternoon = (match["end_half"][0] == "p") == (hour % 12 <= int(match["end"]) % 12)
    else:
        return hour
    return hour % 12 + 12 * afternoon


def _zone(match: re.Match[str]) -> tzinfo | None:
    name, offset = match["zone"], (match["offset"] or "").strip()
    if name in _AMERICAN_ZONES and (match["half"] or match["end_half"]):
        return ZoneInfo(f"America/{_AMERICAN_ZONES[name]}")
    if not offset or (name and name not in ("utc", "gmt")):
        return _ZONES.get(name)
    if not name and not match["second"] and offset[0] == "-" and ":" in offset:
        return None  # `18:00-20:00` is from six to eight
    digits = offset[1:].replace(":", "")
    hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
    return timezone(timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if offset[0] == "-" else 1))
