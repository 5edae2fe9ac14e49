"""Raised digits and exponents: `4.5×10⁹`, `1.2e3`, `2^10`, and the footnote of `87¹²`."""

import re
from decimal import Decimal

from declarative.extract.values.errors import BadValue

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISE = str.maketrans("0123456789+-−–", f"{RAISED_DIGITS}⁺⁻⁻⁻")
LOWER = str.maketrans(f"{RAISED_DIGITS}⁺⁻₀₁₂₃₄₅₆₇₈₉", "0123456789+-0123456789")

_TIMES_TEN = r" ?[×xX*·⋅∙✕] ?10"
_RAISED = re.compile(rf"(?<=\d) ?([⁺⁻]?[{RAISED_DIGITS}]++)([/⁄][₀-₉\d]++)?")
_AFTER_TIMES_TEN = re.compile(rf"(?:\d|\)){_TIMES_TEN}\Z")
_USUAL_BASE = re.compile(r"(?<![\d.,])(?<!\d )(?:10|2)\Z")
_MORE_DIGITS = re.compile(r"[ .,']?\d")
_POWER = r"[({]?([+-]?[0-9]{1,3})(?![\d.,]?\d)"
_EXPONENT = re.compile(rf"(?:[eE]|{_TIMES_TEN} ?(?:\^|\*\*) ?){_POWER}")
_OWN_POWER = re.compile(rf"\^{_POWER}")
# A power that is of this number, or of a range or a margin that starts with it.
_ANY_POWER = re.compile(rf"\^[^\s^]|(?: ?(?:[-±]|\+/-|to) ?[\d.,]++\)?)?{_TIMES_TEN}(?: ?\^|\*\*)")
# `4.5×10-3` has lost its markup, but `5 x 10-15` is five sets.
_FLATTENED = re.compile(rf"\d++[.,]\d++{_TIMES_TEN}-\d")
_MAX_POWER = 100
_REACH = 8


def with_carets(text: str) -> str:
    """The text with `^` before each raised power, and without the raised digits that mark a footnote."""

    def lowered(raised: re.Match[str]) -> str:
        digits = raised[1].translate(LOWER)
        before = text[max(0, raised.start() - _REACH) : raised.start()]
        if raised[2]:
            return f" {digits}⁄{raised[2][1:].translate(LOWER)}"
        if _AFTER_TIMES_TEN.search(before) or not digits.isdecimal():
            return f"^{digits}"
        # `10⁶` may be a million, or a 10 with a footnote.
        if _USUAL_BASE.search(before):
            return "^?"
        return "\n" if _MORE_DIGITS.match(text, raised.end()) else ""

    return text if text.isascii() else _RAISED.sub(lowered, text)


def factor_after(number: re.Match[str]) -> Decimal | None:
    """What a power after this number multiplies it by. One that is not understood raises BadValue."""
    text = number.string
    if exponent := _EXPONENT.match(text, number.end()):
        is_code = exponent[0][0] in "eE" and number[0].isdecimal()  # such as `Room 4E12` or `3e4f`
        if is_code and (number.start() > 1 or text[exponent.end() :][:1].isalpha()):
            return None
        return Decimal(1).scaleb(_bounded(exponent[1]))
    if (own := _OWN_POWER.match(text, number.end())) and number[0] in ("2", "10"):
        return Decimal(number[0]) ** (_bounded(own[1]) - 1)
    if _ANY_POWER.match(text, number.end()) or _FLATTENED.match(text, number.start()):
        raise BadValue("it may have a power; pick the number out with regex, or leave a footnote out with remove")
    return None


def _bounded(power: str) -> int:
    if int(power) > _MAX_POWER:
        raise BadValue("the number is too long")
    return int(power)
