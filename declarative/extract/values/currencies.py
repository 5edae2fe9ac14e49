"""How currencies are written, and their ISO codes."""

import re
from functools import cache

from declarative.extract.values.errors import BadValue

SIGN = "[$¢-¥֏؋৳฿៛₠-⃀﷼＄￠￡￥￦円元원]"
_CODES = (
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JOD JPY KES KRW KWD "
    "KZT LYD MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD VND "
    "ZAR Ft Fr RM Rp Rs TL"
)
_WORDS = "dollars dollar euros euro eur usd pounds kr kč lei zł zl руб грн лв р đ تومان ریال درهم"
NAME = rf"(?<![^\W\d])(?:{_CODES.replace(' ', '|')}|(?i:{_WORDS.replace(' ', '|')}))(?![^\W\d])"
_SIGN_OR_NAME = re.compile(f"{SIGN}|{NAME}")
_BEFORE = re.compile(rf"(?:[A-Z]{{0,3}}{SIGN}|{NAME}\.?):? ?-?\Z")
_REACH = 12  # the longest name, with its punctuation

_SPELLINGS = (
    "EUR € euro euros евро, GBP £ pounds, USD us$ u$s $us, CAD ca$ can$ cdn$ c$ $ca, AUD au$ a$ $au, NZD nz$, HKD hk$, "
    "SGD s$ sg$, TWD nt$, MXN mx$ mex$, BRL r$ reais, DOP rd$, UYU $u, JPY 円 jp¥ yen, CNY cn¥ rmb yuan, KRW ₩ 원, "
    "INR ₹, RUB ₽ руб р рублей, UAH ₴ грн, PLN zł zl, CZK kč, HUF ft, RON lei, BGN лв, TRY ₺ tl, ILS ₪, THB ฿ บาท, "
    "VND ₫ đ vnđ, PHP ₱, NGN ₦, KZT ₸, GEL ₾, AZN ₼, AMD ֏, BDT ৳, CRC ₡, PYG ₲, GHS ₵, MNT ₮, LAK ₭, KHR ៛, AFN ؋, "
    "MYR rm, IDR rp, ZAR r, PEN s/, CHF sfr, DKK dkr, NOK nkr, SEK skr, KES ksh, EGP e£, RSD дин"
)
_MEANINGS = {spelling: code for code, *spellings in map(str.split, _SPELLINGS.split(",")) for spelling in spellings}
# What else a spelling means in a region that has one of these.
_REGIONAL = {
    spelling: codes.split()
    for spellings, codes in {
        "$ dollar dollars peso pesos": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP CUP BRL BSD BBD BZD BMD "
        "BND FJD GYD JMD KYD LRD NAD SBD SRD TTD XCD",
        "kr": "SEK NOK DKK ISK",
        "¥ 元": "JPY CNY TWD HKD",
        "rs ₨": "INR PKR LKR NPR MUR SCR",
        "fr": "CHF XOF XAF XPF",
        "﷼ ریال ريال درهم": "IRR SAR QAR OMR YER AED MAD",
        "£ pounds": "EGP GIP FKP",
        "c$": "NIO",
        "lei": "MDL",
        "руб р рублей": "BYN",
    }.items()
    for spelling in spellings.split()
}
_ALSO_WORDS = ("ALL", "CUP", "TOP")
_WIDE = str.maketrans("＄￡￥￦", "$£¥₩")
_SPELLING = re.compile(
    rf"(?<![A-Za-z])[A-Za-z]{{1,3}}[$£¥]|\b(?:US|CA|AU|NZ|HK) \$|\$ ?(?:US|CA|AU|U)\b|S/|{SIGN}|(?:(?!{SIGN})[^\W\d])+"
)


def has_currency(text: str) -> bool:
    """Whether a currency's sign, code or name stands anywhere in the text."""
    return _SIGN_OR_NAME.search(text) is not None


def currency_before(text: str, start: int) -> re.Match[str] | None:
    return _BEFORE.search(text, max(0, start - _REACH), start)


def read_currency(text: str, amount: tuple[int, int] | None, locale: str | None) -> str:
    """The code of the currency beside this span of the text, else of the first one that is plainly named."""
    text = text.translate(_WIDE)
    if amount:
        beside = _spellings_beside(text, *amount)
    elif text.upper() in _CODES.split():
        beside = [text.upper()]
    else:
        beside = [text]
    beside = [spelling for spelling in beside if spelling not in _ALSO_WORDS or spelling == text]
    found = list(filter(_is_currency, beside))
    if not found:
        found = [spelling for spelling in _spellings(text) if has_currency(spelling) and _is_currency(spelling)]
    if not found:
        raise BadValue
    shared = _REGIONAL.get(found[0].lower(), [])
    usual = _meaning(found[0])
    stated = [code for code in map(_meaning, found[1:]) if code]
    if code := next((code for code in (*stated, *_local(locale)) if code in shared), usual):
        return code
    raise BadValue("several currencies are written so; add a locale whose region has it, such as en-US or sv-SE")


def _spellings_beside(text: str, start: int, end: int) -> list[str]:
    """Up to two spellings on each side of an amount, as in `USD $5` and `5 $ CAD`, but not the next amount's."""
    before = re.split(r"[\d(]", text[max(0, start - _REACH) : start])[-1]
    after = re.split(r"\S*\d", text[end : end + _REACH])[0]
    return [*reversed(_spellings(before)[-2:]), *_spellings(after)[:2]]


def _spellings(text: str) -> list[str]:
    return [spelling.replace(" ", "") for spelling in _SPELLING.findall(text)]


def _is_currency(spelling: str) -> bool:
    return spelling.lower() in _REGIONAL or _meaning(spelling) is not None


def _meaning(spelling: str) -> str | None:
    from babel.numbers import is_currency

    code = spelling.rstrip("$£¥")
    if code.upper() in ("USD", "EUR", "GBP", "CHF") or is_currency(code):
        return code.upper()
    return _MEANINGS.get(spelling.lower())


@cache
def _local(locale: str | None) -> list[str]:
    from babel.numbers import get_territory_currencies

    regions = [part for part in re.split("[-_]", locale or "")[1:] if len(part) == 2]
    return [code for region in regions for code in get_territory_currencies(region)]
