"""The amount in a text about money."""

import re

from declarative.extract.select.text import text_of
from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import NUMBER, is_negative, plain_digits, respell
from rubberneck.web.elements import Element, leading_text, tail_text

_SIGN = "[$¢-¥֏؋৳฿៛₠-⃀﷼＄￠￡￥￦円元원]"
_CODES = (
    "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW KWD KZT MAD "
    "MXN MYR NGN NOK NZD PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR Ft Fr RM Rp Rs TL"
)
_WORDS = "dollars dollar euros euro eur usd pounds kr kč lei zł zl руб грн лв р đ تومان ریال درهم"
_NAME = rf"(?<![^\W\d])(?:{_CODES.replace(' ', '|')}|(?i:{_WORDS.replace(' ', '|')}))(?![^\W\d])"
_BEFORE = re.compile(rf"(?:[A-Z]{{0,3}}{_SIGN}|{_NAME}\.?):? ?-?\Z")
# A sign that touches the next number is that number's.
_AFTER = re.compile(rf"(?:[.,]--?)? ?(?:{_SIGN}(?!\d)|{_NAME})")
# Cents that markup has set apart: `119. 95`, `35€ 99`. But `35 € 49 €` is two prices.
_CENTS = re.compile(rf"(?:[.,] | ?€ ?(?!\d\d ?€))(\d\d)(?= ?(?:\Z|\*|{_SIGN}(?!\d)|{_NAME}))")
# A currency midway between a count and an amount, as in `Pack of 2 € 9,50`.
_LEADS_NEXT = re.compile(
    rf" (?:[$£] \d[\d.,]*+|(?:{_SIGN}|{_NAME}) \d[\d.,]*[.,]\d\d(?!\d))(?! ?(?:%|{_SIGN}|{_NAME}))"
)
_PLAIN = re.compile(rf"{_SIGN}?([0-9]{{1,15}}(?:\.[0-9]{{1,2}})?)")
_PERCENT = re.compile(" ?%")
_REACH = 12  # the longest currency name, with its punctuation


def read_price(text: str, mark: str | None = None) -> float:
    """The first number beside a currency, else the first that is no percentage."""
    if plain := _PLAIN.fullmatch(text):
        return float(plain[1])
    text = respell(text)
    first = None
    for number in NUMBER.finditer(text):
        if _PERCENT.match(text, number.end()):
            continue
        cents = _CENTS.match(text, number.end())
        before = _BEFORE.search(text, max(0, number.start() - _REACH), number.start())
        if not before and number[0].isdecimal() and _LEADS_NEXT.match(text, number.end()):
            continue
        if before or _AFTER.match(text, cents.end() if cents else number.end()) or (cents and "€" in cents[0]):
            return _amount(text, number, before, mark)
        first = first or number
    if first is None:
        raise BadValue
    return _amount(text, first, None, mark)


def price_text(element: Element) -> str:
    """The text, with raised digits set apart: `19<sup>99</sup>` has cents, and `19<sup>1</sup>` a footnote."""
    text = text_of(element)
    if len(element):
        for raised in element.iterdescendants("sup"):
            if re.fullmatch("[0-9]{1,2}", digits := text_of(raised)):
                before = raised.getprevious()
                lead = leading_text(raised.getparent()) if before is None else tail_text(before) or text_of(before)
                if end := re.search(r"\d{1,3} ?\Z", lead[-4:]):
                    apart = f". {digits} *" if len(digits) == 2 else " *"
                    return text.replace(end[0] + digits, end[0].strip() + apart, 1)
    return text


def _amount(text: str, number: re.Match[str], currency: re.Match[str] | None, mark: str | None) -> float:
    digits = plain_digits(number[0], mark)
    if "." not in digits and (cents := _CENTS.match(text, number.end())):
        digits += f".{cents[1]}"
    negative = is_negative(text, number.start()) or (currency is not None and is_negative(text, currency.start()))
    return -float(digits) if negative else float(digits)
