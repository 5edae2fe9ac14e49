"""The amount in a text about money."""

import re
from contextlib import suppress
from typing import NamedTuple

from declarative.extract.values.currencies import NAME, SIGN, currency_before
from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import find_numbers, is_negative, plain_digits, respell, scaled

# A sign that touches the next number is that number's.
_AFTER = re.compile(rf"(?:[.,]--?)? ?(?:{SIGN}(?!\d)|{NAME})")
# Cents that markup has set apart: `119. 95`, `35€ 99`. But `35 € 49 €` is two prices.
_CENTS = re.compile(rf"(?:[.,] | ?€ ?(?!\d\d ?€))(\d\d)(?= ?(?:\Z|\*|{SIGN}(?!\d)|{NAME}))")
# A currency midway between a count and an amount, as in `Pack of 2 € 9,50`.
_LEADS_NEXT = re.compile(rf" (?:[$£] \d[\d.,]*+|(?:{SIGN}|{NAME}) \d[\d.,]*[.,]\d\d(?!\d))(?! ?(?:%|{SIGN}|{NAME}))")
_PLAIN = re.compile(rf"{SIGN}?([0-9]{{1,15}}(?:\.[0-9]{{1,2}})?|[0-9]\.[0-9]++[eE][+-][0-9]{{2}})")
_PERCENT = re.compile(" ?%")
_AFTER_SCALE = re.compile(rf"{_AFTER.pattern}(?!\.? ?\d)")  # not `Cable 5m € 9`
_LIKE_A_PRICE = re.compile(r"\A\W*+\d[\d ,.']*+\W*+\Z|\d[.,]\d\d(?!\d| ?%)")


class Price(NamedTuple):
    """Where an amount stands in a text. `end` is after its cents or its scale."""

    number: re.Match[str]
    end: int
    has_currency: bool


def read_price(text: str, decimal_mark: str | None = None, locale: str | None = None) -> float:
    if plain := _PLAIN.fullmatch(text):
        return float(plain[1])
    text = respell(text)
    if not (price := find_price(text, locale)):
        raise BadValue
    number = price.number
    if large := scaled(number, decimal_mark, locale):
        amount = float(large[0])
    else:
        digits = plain_digits(number[0], decimal_mark)
        cents = _CENTS.match(text, number.end())
        amount = float(f"{digits}.{cents[1]}" if cents and "." not in digits else digits)
    currency = currency_before(text, number.start())
    negative = is_negative(text, number.start()) or (currency is not None and is_negative(text, currency.start()))
    return -amount if negative else amount


def find_price(text: str, locale: str | None) -> Price | None:
    """The first number in respelled text that is beside a currency, else the first that is no percentage."""
    first = None
    for number in find_numbers(text):
        if _PERCENT.match(text, number.end()):
            continue
        before = currency_before(text, number.start())
        if not before and number[0].isdecimal() and _LEADS_NEXT.match(text, number.end()):
            continue
        cents = _CENTS.match(text, number.end())
        end = cents.end() if cents else number.end()
        after = _AFTER.match(text, end) or (cents and "€" in cents[0])
        with suppress(BadValue):  # it is raised again if this number is the price
            if not after and (large := scaled(number, None, locale)):
                end = large[1]
                after = _AFTER_SCALE.match(text, end)
        if before or after:
            return Price(number, end, has_currency=True)
        first = first or Price(number, end, has_currency=False)
    return first


def has_price(text: str, *, surely: bool) -> bool:
    """Whether the text holds an amount. `surely` asks for a currency, cents, or a number that stands alone."""
    price = find_price(respell(text), None)
    return price is not None and (not surely or price.has_currency or _LIKE_A_PRICE.search(text) is not None)
