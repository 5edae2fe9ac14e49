"""The time of day in a text."""

import re
from collections.abc import Container
from datetime import time

from declarative.extract.values.currencies import NAME, SIGN
from declarative.extract.values.errors import BadValue
from declarative.extract.values.zones import Clock, is_zone

_HALF = r"[ap]\.?\ ?m\b\.?"
_UNTIL = rf"\d\d?(?:[:.]\d\d)?\ ?(?:{_HALF}|uhr\b|uur\b)"
_TIME = re.compile(
    rf"""(?:(?P<lead>午前|午後|上午|下午|晚上|오전|오후)\ ?)?
    (?:(?<![\d:+])(?<!\d[./])(?>(?P<may_be_day>(?<=[a-z]\ )|(?<=-))?)(?P<hour>\d\d?)
      (?: :(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d++))?)?(?!\d)         # 20:30:15
        | (?:\.(?P<dotted>\d\d))?
          (?=\ ?(?:{_HALF}|uhr\b|uur\b)                                                    # 8pm, 20.30 Uhr
            | (?:-|\ (?:to|bis|tot)\ |(?(may_be_day)-|\ -\ )){_UNTIL})                     # 7-9pm, not May 7 - 9pm
        | (?:\ ?(?:h(?![a-z])|[時时点시])(?![間间])|u(?![a-z])|\ u(?![a-z.]))              # 20h30, 20u30
          (?:\ ?(?P<worded>\d\d?)(?!\d)[分분]?)?
      )
      | (?:\b12\ )?\b(?P<named>noon|midday|midnight)\b
    )
    (?:\ ?(?P<half>{_HALF}))?
    (?:\ ?(?:-\ ?(?!\d{{4}}|(?(second)\d\d:\d\d(?!\ ?[ap])|(?!)))|-\ |(?:to|bis|tot)\ )    # an end, not an offset
      (?P<end>\d\d?)(?:[:.hu]\d\d|[hu]\b)?\ ?(?P<end_half>{_HALF})?)?
    (?:\ ?(?:uhr|uur)\b)?
    (?:\ ?\(?(?P<zone>[a-z]{{1,4}}\b)?(?P<offset>\ ?[+-]\d\d?(?::?\d\d)?(?!\d))?)?""",
    re.VERBOSE,
)
_AFTERNOON = ("午後", "下午", "晚上", "오후")
_EVENING = re.compile(
    r"(?<=[\dh]) (?:uhr )?(?:in the (?:afternoon|evening)|de la (?:tarde|noche)|da (?:tarde|noite)|du soir|abends)\b"
)
# As `_TIME` knows them. A word that a time follows is that time's.
_IN_ENGLISH = (
    (re.compile(r"(?<=\d) ?(?:(?<=:\d\d )(?:午後|下午|오후)(?! ?\d)|μ\.? ?μ\b\.?)"), " pm"),
    (re.compile(r"(?<=\d) ?(?:(?<=:\d\d )(?:午前|上午|오전)(?! ?\d)|π\.? ?μ\b\.?)"), " am"),
    (re.compile("(?<!το )μεσημερι"), "noon"),
)
# After the first words, a bare number is an hour. After the others, only if no word follows: `alle 2 Wochen`.
_BARE_HOUR = re.compile(
    r"(\b(?:ore|dalle|kl|klo|kello|klokken|klockan|godz|a las?|(um|om|alle|ab|as|a|h))\.? ?(?<![a-z])\d\d?)"
    r"(?: ?(?:heures?|horas?|hs|hrs)\b(?! ?\d)|(?![\d:/]|[.,]\d| ?(?:[hu](?![a-z])|uhr|uur|[ap]\.? ?m\b))"
    r"(?(2)(?=\W*\Z)))"
)
_DOTTED = re.compile(
    r"(?<![\w:/])(?<!\d[.,])([01]?\d|2[0-3])\.([0-5]\d)"
    r"(?![\d/]|[.,]\d|\.? ?- ?\d\d?\.\d\d?\.(?!\Z)|(?<=0[1-9]|1[0-2])\.)"  # not `13.03.`, nor `13.03 - 15.03.2026`
)
_LEADS = (
    "at from kl klo um om ab von van vanaf alle dalle ore h godz o a as las la klokken klockan เวลา time start starts "
    "doors open opens begins beginn einlass aanvang today tonight tomorrow yesterday heute morgen vandaag oggi domani "
    "hoy manana r г kello"
)
_AMOUNT_BEFORE = re.compile(rf"(?:{SIGN}|{NAME}|\b(?:prices?|tickets?|entry|rating|version|v|preis))[.: ]*\Z", re.I)
_CURRENCY = rf"(?!(?:cop|mad|pen|ron|try)\b)(?:{SIGN}|{NAME})(?! ?\d)"  # folded, some codes are words
_AMOUNT_AFTER = re.compile(rf"(?:-[\d.]+)? ?(?:{_CURRENCY}|%|(?:[kcm]?m|k?g|[kmg]b|miles|stars)\b)", re.I)
_UNREAD = re.compile(
    r"\d:\d|\d[hu]\d|(?<!\d)\d{3,4} ?(?:h|hrs|[ap]m)\b|\d ?(?:o.?clock|heures|horas|hs)\b|\bat \d\d?\W*\Z"
    r"|\b(?:half|quarter) (?:past|to)\b"
)


def take_time(text: str, date_words: Container[str]) -> tuple[Clock | BadValue | None, str]:
    """The first time in folded text, or why it can't be read; and the text without it."""
    if not text.isascii():
        for word_pattern, english in _IN_ENGLISH:
            text = word_pattern.sub(english, text)
    text = _BARE_HOUR.sub(r"\1:00", _EVENING.sub(" pm", text))
    is_unclear = False

    def with_colon(dotted: re.Match[str]) -> str:
        nonlocal is_unclear
        before = text[: dotted.start()]
        if _AMOUNT_BEFORE.search(before) or _AMOUNT_AFTER.match(text, dotted.end()):
            return dotted[0]
        word = re.split(r"[\d ,.:;()|@·•/-]", before.rstrip(" ,.:;()|@·•/-"))[-1]
        if word and word not in date_words and word not in _LEADS.split():
            is_unclear = True
            return dotted[0]
        return f"{dotted[1]}:{dotted[2]}"

    text = _DOTTED.sub(with_colon, text)
    if not (match := _TIME.search(text)):
        if is_unclear or _UNREAD.search(text):
            return BadValue("its time is unclear; add date_format, or use type: date"), text
        return None, text
    # The word after it may be the date's.
    end = match.start("zone") if match["zone"] and not is_zone(match["zone"]) else match.end()
    rest = f"{text[: match.start()]} {text[end:]}"
    word = "" if match["zone"] in date_words else match["zone"] or ""
    offset = (match["offset"] or "").strip()
    has_half = bool(match["half"] or match["end_half"])
    try:
        return Clock(_time(match), word, offset, has_half), rest
    except ValueError:
        return BadValue("there is no such time"), rest


def _time(match: re.Match[str]) -> time:
    if match["named"]:
        return time(0 if match["named"] == "midnight" else 12)
    minute = int(next(filter(None, match.group("minute", "dotted", "worded")), 0))
    microsecond = int((match["fraction"] or "")[:6].ljust(6, "0"))
    return time(_hour(match), minute, int(match["second"] or 0), microsecond)


def _hour(match: re.Match[str]) -> int:
    hour = int(match["hour"])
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
    return hour % 12 + (12 if afternoon else 0)
