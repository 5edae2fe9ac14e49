"""Numbers as people write them."""

import math
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from declarative.extract.values.currencies import NAME, SIGN, currency_before
from declarative.extract.values.errors import BadValue
from declarative.extract.values.powers import factor_after, with_carets
from declarative.extract.values.scales import Scale, scale_after

NUMBER = re.compile(
    r"(?!0)\d{1,3}+(?>(?: \d{3}(?!\d))+)(?:[.,]\d++)?"  # 1 234,5
    r"|\d++(?>(?:'\d{3}(?!\d))*)(?>(?:[.,]\d++)*)"  # 1'234.5, 1,234.5
    r"|(?<![\w.,)])\.\d++(?![.,]\d)"  # .5
    rf"|(?:\A|(?<=\A-)|(?<=\W-)|(?<={SIGN})|(?<=[^\d\s] )),\d++(?![.,]\d)"  # ,89
)
_SCIENTIFIC = re.compile(r"[+-]?[0-9]++(?:\.[0-9]++)?[eE][+-]?[0-9]++")
_GROUPED = re.compile(r"(?!0)\d{1,3}+(?>(?:[.,]\d{3})+)|(?!0)\d{1,2}+(?>(?:,\d{2}(?=,))+),\d{3}")  # or as in India
_SEPARATOR = re.compile("[ '.,]")
_FRACTION = re.compile(r"[¼-¾⅐-⅞]")
_SLASHED = re.compile(r"(?:(\d{1,9})(?:[ -]| and ))?(\d\d?) ?(?:/ ?(2|3|4|8|16)|⁄ ?([1-9]\d?))(?![\d/]|[.,]\d)")
_UNITS = (
    "cup c tsp tbsp tbs t teaspoon tablespoon oz ounce fl lb pound pint pt quart qt gal gallon stick can clove pinch "
    "slice bunch package dozen inch in(?!.stock) ft foot feet yd yard mile mi acre ct carat hp ton tonne hour hr h day "
    "mg g gram kg kilo ml cl dl l liter litre mm cm m km meter metre tl el tasse zoll bund becher pck taza cucharada "
    "cucharadita litro pulgada cuillère verre sachet pouce tazza cucchiaio cucchiaino bicchiere xícara colher kop "
    "msk tsk"
)
_UNIT = re.compile(rf"""[ -]?(?:["″”']|(?:of an? |an? )?(?:{"|".join(_UNITS.split())})(?:e?s)?\b)""", re.I)
_CURRENCY = rf"(?:[A-Z]{{0,3}}{SIGN}|{NAME}\.?)"
_SPACED_MINUS = re.compile(rf"- (?:{_CURRENCY} ?)?\d[\d.,' ]*+(?:{_CURRENCY}|%)?\*?")
# A loss on a bank statement, but elsewhere a flourish or an open range.
_MINUS_BEHIND = re.compile(rf"(?:{_CURRENCY} ?)?\d[\d.,' ]*[.,]\d\d(?:-(?: ?{_CURRENCY})?| ?{_CURRENCY}-)")
# As accountants write a loss: `$(246)`, `(1.2m) €`.
_BRACKETED = r"\( ?\d[\d.,' ]*+(?:[a-zA-Z]{1,2}|[mb]illion)?\)"
_LOSS = re.compile(rf"(?<![\d.,])(?<!\d )({_CURRENCY} ?)({_BRACKETED})|\A({_BRACKETED})( ?{_CURRENCY})\Z")
_RANGE = re.compile(rf"(?:-| to | - (?={SIGN})){SIGN}?")
_SPREADSHEET_ERROR = re.compile(r"#¡?[^\W\d]{2,10}/0!?")
_SPELLINGS = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | dict.fromkeys("’‘ʼ´٬", "'")
    | dict.fromkeys("−–‒‐‑－", "-")
    | {"٫": ".", "．": ".", "，": ",", "\u200e": "", "\u200f": ""}
)
_MAX_LENGTH = 100


@lru_cache(maxsize=256)
def decimal_mark_of(locale: str) -> str:
    from babel import Locale, numbers
    from babel.localedata import locale_identifiers

    # A region that babel does not know for this language has the language's mark.
    known = Locale.negotiate([locale.replace("-", "_")], locale_identifiers(), aliases={})
    return "," if numbers.get_decimal_symbol(known or "en") == "," else "."


def respell(text: str) -> str:
    """The text with one kind of space, apostrophe and minus."""
    return text if text.isascii() else text.translate(_SPELLINGS)


def in_plain_marks(text: str) -> str:
    """Respelled text, with its powers after `^`, and a minus right before each amount that is marked as negative."""
    text = with_carets(respell(text))
    if len(text) < _MAX_LENGTH and _MINUS_BEHIND.fullmatch(text):
        raise BadValue("the dash after it may mean a minus; move it or take it off with a transform")
    if _SPACED_MINUS.fullmatch(text):
        return f"-{text[2:]}"
    return _LOSS.sub(_with_minus, text) if "(" in text else text


def _with_minus(loss: re.Match[str]) -> str:
    amount = (loss[2] or loss[3]).strip("( )")
    # Digits after the bracket, such as a footnote's, are no part of the amount.
    end = "\n" if re.match(r"[ .,]?\d", loss.string[loss.end() : loss.end() + 2]) else ""
    return f"{loss[1] or ''}-{amount}{loss[4] or ''}{end}"


def read_int(text: str, decimal_mark: str | None = None, locale: str | None = None) -> int:
    if len(text) < _MAX_LENGTH and text.isdecimal():
        return int(text)
    number = _first(text, decimal_mark, locale, usual_mark=None)
    if number != int(number):
        raise BadValue("for fractions use type: float")
    return int(number)


def read_float(text: str, decimal_mark: str | None = None, locale: str | None = None) -> float:
    number = float(text if _SCIENTIFIC.fullmatch(text) else _first(text, decimal_mark, locale, usual_mark="."))
    if not math.isfinite(number):
        raise BadValue
    return number


def find_numbers(text: str) -> Iterator[re.Match[str]]:
    """The numbers in respelled text. The 0 of a spreadsheet's `#DIV/0!` is none."""
    if "#" in text:
        text = _SPREADSHEET_ERROR.sub(lambda error: "#" * len(error[0]), text)
    return NUMBER.finditer(text)


def with_exponent(number: re.Match[str]) -> Decimal | None:
    """The value of a number that has an exponent."""
    if (factor := factor_after(number)) is None:
        return None
    return Decimal(plain_digits(number[0], "," if "." not in number[0] else ".")) * factor


def scaled(number: re.Match[str], decimal_mark: str | None, locale: str | None) -> tuple[Decimal, int] | None:
    """The value and the end of a number that has a scale."""
    text = number.string
    if number.end() == len(text):
        return None
    is_money = currency_before(text, number.start()) is not None

    def value(digits: re.Match[str], scale: Scale) -> Decimal:
        return Decimal(plain_digits(digits[0], decimal_mark or scale.decimal_mark)).scaleb(scale.power)

    if not (scale := scale_after(number, locale, is_money=is_money)):
        # In `$50-60k`, the scale is that of both.
        dash = _RANGE.match(text, number.end())
        upper = NUMBER.match(text, dash.end()) if dash else None
        if upper and (scale := scale_after(upper, locale, is_money=is_money)):
            return (value(number, scale), scale.end) if value(number, scale) < value(upper, scale) else None
        return None
    total = value(number, scale)
    # Chinese, Japanese and Korean add smaller parts: `1億2800万`, `3万5000`.
    while scale.power and unicodedata.east_asian_width(text[scale.end - 1]) == "W":
        spaces = 1 if text.startswith(" ", scale.end) else 0
        if not (part := NUMBER.match(text, scale.end + spaces)):
            break
        smaller = scale_after(part, locale, is_money=False) or Scale(0, part.end(), ".")
        if smaller.power >= scale.power or (spaces and not smaller.power and not re.match(SIGN, text[part.end() :])):
            break
        if not smaller.power and len(part[0]) == 1:
            raise BadValue("the scale of its last digit is unclear")
        total += value(part, smaller)
        scale = smaller
    return total, scale.end


def plain_digits(written: str, decimal_mark: str | None) -> str:
    """A match of NUMBER as Python writes it. `decimal_mark` decides where `1.234` leaves doubt."""
    if len(written) > _MAX_LENGTH:
        raise BadValue("the number is too long")
    if written.isdecimal():
        return written
    last = max(written.rfind("."), written.rfind(","))
    if last < 0:
        return _SEPARATOR.sub("", written)
    whole = written[:last] or "0"
    separator = written[last]
    fraction = written[last + 1 :]
    if whole.isdecimal():
        is_grouped = len(fraction) == 3 and len(whole) <= 3 and int(whole[0]) != 0 and separator != decimal_mark
        return whole + fraction if is_grouped else f"{whole}.{fraction}"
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


def _first(text: str, decimal_mark: str | None, locale: str | None, *, usual_mark: str | None) -> Decimal:
    text = in_plain_marks(text)
    match = next(find_numbers(text), None)
    fraction = None
    if not text.isascii():
        fraction = _FRACTION.search(text, 0, match.end() + 2 if match else len(text))
    if fraction and (not match or fraction.start() < match.start()):
        start = fraction.start()
        number = Decimal(unicodedata.numeric(fraction[0]))
    elif match:
        start = match.start()
        if worked_out := _slashed(match) or with_exponent(match):
            number = worked_out
        elif large := scaled(match, decimal_mark, locale):
            number = large[0]
        else:
            digits = plain_digits(match[0], decimal_mark or usual_mark)
            number = Decimal(digits)
            if fraction and "." not in digits and not text[match.end() : fraction.start()].strip():
                number += Decimal(str(unicodedata.numeric(fraction[0])))
    else:
        raise BadValue
    if start and unicodedata.category(text[start - 1]) == "Sc":
        start -= 1
    return number.copy_negate() if is_negative(text, start) else number


def _slashed(number: re.Match[str]) -> Decimal | None:
    """The fraction that starts at this number. `1 1/2` and `1/2 cup` are fractions, but `3/4` alone may be a score."""
    if not (match := _SLASHED.match(number.string, number.start())):
        return None
    over = int(match[2])
    under = int(match[3] or match[4])
    if 0 < over < under and (match[1] or match[4] or _UNIT.match(match.string, match.end())):
        return int(match[1] or 0) + Decimal(over) / under
    return None
