"""Numbers as people write them."""

import math
import re
import unicodedata
from functools import lru_cache

from declarative.extract.values.errors import BadValue

NUMBER = re.compile(
    r"(?!0)\d{1,3}+(?: \d{3}(?!\d))++(?:[.,]\d++)?"  # 1 234,5
    r"|\d++(?:'\d{3}(?!\d))*+(?:[.,]\d++)*+"  # 1'234.5, 1,234.5
    r"|(?<![\w.,)])\.\d++(?![.,]\d)"  # .5
)
_SCIENTIFIC = re.compile(r"[+-]?[0-9]++(?:\.[0-9]++)?[eE][+-]?[0-9]++")
_GROUPED = re.compile(r"(?!0)\d{1,3}+(?:[.,]\d{3})++|(?!0)\d{1,2}+(?:,\d{2}(?=,))++,\d{3}")  # or as in India
_SEPARATOR = re.compile("[ '.,]")
_FRACTION = re.compile(r"[¼-¾⅐-⅞]")
_SPELLINGS = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | dict.fromkeys("’‘ʼ´٬", "'")
    | dict.fromkeys("−–‒‐‑－", "-")
    | {"٫": ".", "．": ".", "，": ",", "\u200e": "", "\u200f": ""}
)
_MAX_LENGTH = 100


@lru_cache(maxsize=256)
def decimal_mark(locale: str) -> str:
    from babel import Locale, numbers
    from babel.localedata import locale_identifiers

    # A region that babel does not know for this language has the language's mark.
    known = Locale.negotiate([locale.replace("-", "_")], locale_identifiers(), aliases={})
    return "," if numbers.get_decimal_symbol(known or "en") == "," else "."


def respell(text: str) -> str:
    """The text with one kind of space, apostrophe and minus."""
    return text if text.isascii() else text.translate(_SPELLINGS)


def read_int(text: str, mark: str | None = None) -> int:
    if len(text) < _MAX_LENGTH and text.isdecimal():
        return int(text)
    whole, _, fraction = _first(text, mark).partition(".")
    if fraction and int(fraction):
        raise BadValue("for fractions use type: float")
    return int(whole)


def read_float(text: str, mark: str | None = None) -> float:
    number = float(text if _SCIENTIFIC.fullmatch(text) else _first(text, mark or "."))
    if not math.isfinite(number):
        raise BadValue
    return number


def plain_digits(written: str, mark: str | None) -> str:
    """A match of NUMBER as Python writes it. `mark` is the decimal mark, for where `1.234` leaves doubt."""
    if len(written) > _MAX_LENGTH:
        raise BadValue("the number is too long")
    if written.isdecimal():
        return written
    last = max(written.rfind("."), written.rfind(","))
    if last < 0:
        return _SEPARATOR.sub("", written)
    whole, separator, fraction = written[:last] or "0", written[last], written[last + 1 :]
    if whole.isdecimal():
        groups = len(fraction) == 3 and len(whole) <= 3 and int(whole[0]) != 0 and separator != mark
        return whole + fraction if groups else f"{whole}.{fraction}"
    if separator in whole:
        if ("." in whole and "," in whole) or not _GROUPED.fullmatch(written):
            raise BadValue
        return written.replace(separator, "")
    if ("." in whole or "," in whole) and not _GROUPED.fullmatch(whole):
        raise BadValue
    return f"{_SEPARATOR.sub('', whole)}.{fraction}"


def is_negative(text: str, start: int) -> bool:
    """Whether a minus stands right before this place. The hyphen of `A-4` or `10-20` is none."""
    return start > 0 and text[start - 1] == "-" and not (start > 1 and text[start - 2].isalnum())


def _first(text: str, mark: str | None) -> str:
    text = respell(text)
    match = NUMBER.search(text)
    fraction = None if text.isascii() else _FRACTION.search(text, 0, match.end() + 2 if match else len(text))
    if fraction and (not match or fraction.start() < match.start()):
        start, digits = fraction.start(), str(unicodedata.numeric(fraction[0]))
    elif match:
        start, digits = match.start(), plain_digits(match[0], mark)
        if fraction and "." not in digits and not text[match.end() : fraction.start()].strip():
            digits += str(unicodedata.numeric(fraction[0]))[1:]
    else:
        raise BadValue
    if start and unicodedata.category(text[start - 1]) == "Sc":
        start -= 1
    return f"-{digits}" if is_negative(text, start) else digits
