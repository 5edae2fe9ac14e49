"""The amount in a text about money."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from declarative.extract.values.currencies import NAME, SIGN, currency_before
from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import (
    find_numbers,
    in_plain_marks,
    is_negative,
    plain_digits,
    respell,
    scaled,
    with_exponent,
)
from declarative.extract.values.powers import LOWER, RAISED_DIGITS

# A sign that touches the next number is that number's.
_AFTER = re.compile(rf"(?:[.,]--?)? ?({SIGN}(?!\d)|{NAME})")
# Cents that markup has set apart: `119. 95`, `35€ 99`. But `35 € 49 €` is two prices.
_CENTS = re.compile(rf"(?:[.,] | [.,] ?| ?€ ?(?!\d\d ?€))(\d\d)(?= ?(?:\Z|\*|{SIGN}(?!\d)|{NAME}))")
# A currency midway between a count and an amount, as in `Pack of 2 € 9,50`.
_LEADS_NEXT = re.compile(rf" (?:[$£] \d[\d.,]*+|(?:{SIGN}|{NAME}) \d[\d.,]*[.,]\d\d(?!\d))(?! ?(?:%|{SIGN}|{NAME}))")
_PLAIN = re.compile(rf"{SIGN}?([0-9]{{1,15}}(?:\.[0-9]{{1,2}})?|[0-9]\.[0-9]++[eE][+-][0-9]{{2}})")
_PERCENT = re.compile(" ?%")
_AFTER_SCALE = re.compile(rf"{_AFTER.pattern}(?!\.? ?\d)")  # not `Cable 5m € 9`
_LIKE_A_PRICE = re.compile(r"\A\W*+\d[\d ,.']*+\W*+\Z|\d[.,]\d\d(?!\d| ?%)")
_RAISED_CENTS = re.compile(
    rf"(?<![\d.,])(\d++)[.,]?([{RAISED_DIGITS}]{{2}})(?![{RAISED_DIGITS}])(?<![×x]10..)(?<![×x] 10..)"
)
_MARKED_SIGN = rf"[A-Z]{{0,3}}{SIGN}(?: ?[A-Z]{{2,3}})?"  # `US$`, `$ US`
_IN_BRACKETS = re.compile(rf"\((?:(?:{_MARKED_SIGN}|{NAME}) ?)?\d[\d.,' ]*+(?:{_MARKED_SIGN}|{NAME})?\)")
_DOUBTFUL = re.compile(r"\d{1,3}\.\d{3}")
# These are divided into a thousand parts.
_THOUSANDTHS = re.compile(r"(?<![A-Za-z])(?:BHD|JOD|KWD|LYD|OMR|TND|KD|BD|JD)(?![A-Za-z])|د\.[كب]")
# What stands right before the amount that holds, and before one that does not.
_NOW = re.compile(
    r"(?<!buy )(?<!it )(?<!pay )(?<!due )"
    r"\b(?:now|(?:sale|our|new|special|current) price|aktueller preis ist|prix actuel est|precio actual es"
    r"|jetzt|maintenant|ahora|agora|nu|teraz)"
    r"(?: (?:is|only|just|from|nur|solo))?[ :!]*+\Z",
    re.IGNORECASE,
)
_FORMER = re.compile(
    r"\b(?:was|save|rrp|msrp|originally|(?:list|old|original) price|statt|uvp|antes|\Avan)[ :]*+\Z", re.IGNORECASE
)
_NOTHING_BETWEEN = re.compile(rf"\W*+(?:{NAME}\W*+)?(?:\d\d?%\W*+)?(?i:(?:only|nur|price|today|voor)\W*+)?")
_REDUCED = re.compile(r"\b(?:reduced|down) from \Z", re.IGNORECASE)
_REACH = 32
_MOST_AMOUNTS = 1000


class Price(NamedTuple):
    """Where an amount stands in a text. `end` is after its cents or its scale."""

    number: re.Match[str]
    end: int
    has_currency: bool


def read_price(
    text: str,
    decimal_mark: str | None = None,
    locale: str | None = None,
    has_point: Callable[[str], bool] | None = None,
) -> float:
    """The amount. `has_point` says whether the page writes a currency's prices with a decimal point."""
    if plain := _PLAIN.fullmatch(text):
        return float(plain[1])
    if not text.isascii():
        text = _RAISED_CENTS.sub(lambda cents: f"{cents[1]}.{cents[2].translate(LOWER)}", text)
    text = in_plain_marks(text)
    if _IN_BRACKETS.fullmatch(text):
        raise BadValue("brackets may mean a minus; say so with replace, or take them off with strip")
    if not (price := find_price(text, locale)):
        raise BadValue
    number = price.number
    if decimal_mark is None and _DOUBTFUL.fullmatch(number[0]):
        spelling = _currency_of(number)
        has_thousandths = _THOUSANDTHS.search(text, max(0, number.start() - 5), number.end() + 4)
        if has_thousandths or (spelling and has_point and has_point(spelling)):
            decimal_mark = "."
    if "^" in text and (power := with_exponent(number)):
        amount = float(power)
    elif large := scaled(number, decimal_mark, locale):
        amount = float(large[0])
    else:
        digits = plain_digits(number[0], decimal_mark)
        cents = _CENTS.match(text, number.end())
        amount = float(f"{digits}.{cents[1]}" if cents and "." not in digits else digits)
    currency = currency_before(text, number.start())
    negative = is_negative(text, number.start()) or (currency is not None and is_negative(text, currency.start()))
    return -amount if negative else amount


def find_price(text: str, locale: str | None) -> Price | None:
    """The amount that holds now, in respelled text.

    Unless words say otherwise, that is the first number beside a currency, else the first that is no percentage.
    """
    amounts = list(islice(_amounts(text, locale), _MOST_AMOUNTS))
    prices = [price for price in amounts if price.has_currency] or amounts
    if len(prices) < 2:
        return next(iter(prices), None)
    first, second = prices[:2]
    current = [price for price in prices if _NOW.search(_words_before(price))]
    if _FORMER.search(_words_before(first)) and _NOTHING_BETWEEN.fullmatch(text, first.end, _start(second)):
        current.append(second)
    if _REDUCED.search(_words_before(first)) and text[first.end : _start(second)].endswith(" to "):
        current.append(second)
    # A shop's template leaves "now $0.00" where there is no offer.
    real = (price for price in current if price.number[0].strip("0.,") and not text.startswith(" off", price.end))
    return next(real, first)


def currencies_with_point(text: str) -> set[str]:
    """The spellings of the currencies whose prices in this text have a decimal point, and never a decimal comma."""
    with_point = set()
    with_comma = set()
    for number in find_numbers(respell(text)):
        if re.search(r"\.\d\d\Z", number[0]):
            with_point.add(_currency_of(number))
        elif re.search(r",\d\d?\Z|\..*\.", number[0]) or number.string.startswith(",-", number.end()):
            with_comma.add(_currency_of(number))
    return with_point - with_comma


def _currency_of(number: re.Match[str]) -> str:
    if before := currency_before(number.string, number.start()):
        return before[0].rstrip(".: -")
    after = _AFTER.match(number.string, number.end())
    return after[1] if after else ""


def _start(price: Price) -> int:
    currency = currency_before(price.number.string, price.number.start())
    return (currency or price.number).start()


def _words_before(price: Price) -> str:
    start = _start(price)
    return price.number.string[max(0, start - _REACH) : start]


def _amounts(text: str, locale: str | None) -> Iterator[Price]:
    for number in find_numbers(text):
        if _PERCENT.match(text, number.end()) or text.endswith(("^", "^-"), 0, number.start()):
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
        yield Price(number, end, has_currency=bool(before or after))


def has_price(text: str, *, surely: bool) -> bool:
    """Whether the text holds an amount. `surely` asks for a currency, cents, or a number that stands alone."""
    price = find_price(respell(text), None)
    return price is not None and (not surely or price.has_currency or _LIKE_A_PRICE.search(text) is not None)
