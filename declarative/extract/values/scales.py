"""The thousands and millions that follow a number: `12k`, `2,5 Mio.`, `3.5万`."""

import re
from functools import lru_cache
from typing import NamedTuple

from declarative.extract.values.currencies import NAME, SIGN
from declarative.extract.values.errors import BadValue


def _powers(listed: dict[int, str]) -> dict[str, int]:
    return {word: power for power, words in listed.items() for word in words.split()}


_ENGLISH = _powers(
    {3: "thousand", 5: "lakh lakhs lac lacs", 6: "million", 7: "crore crores", 9: "billion billions bn bln"}
    | {12: "trillion"}
)
# These languages write a decimal comma.
_OTHER = _powers(
    {
        3: "tsd tausend mila duizend tusen tys tis тыс тис тысяч тысячи ribu rb tisíc tisíce tysięcy tysiące",
        6: "mio mln millionen millions millón millon millones milhão milhões milione milioni miljoen miljon miljoner "
        "millioner milyon milionów млн миллион миллиона миллионов juta jt triệu "
        "milion miliony milionu milionů milióny miliónov miljoona miljoonaa millió milioane milijuna milijonov "
        "мільйон мільйони мільйона мільйонів милиона εκατομμύριο εκατομμύρια ミリオン",
        9: "mrd mld mds milliarde milliarden milliard milliards milliarder miliardo miliardi miljard miljarder bilhão "
        "bilhões milyar miliar млрд миллиард миллиарда миллиардов tỷ "
        "miliard miliarda miliardy miliardów miliarde miljardia milliárd мільярд мільярди мільярда мільярдів "
        "δισεκατομμύρια",
        12: "billionen billón billones biljoen трлн",
    }
)
_EASTERN = _powers(
    {3: "千 천", 4: "万 萬 만", 5: "十万 十萬 십만", 6: "百万 百萬 백만", 7: "千万 千萬 천만", 8: "億 亿 억"}
    | {9: "十億 十亿 십억", 10: "百億 百亿 백억", 11: "千億 千亿 천억", 12: "兆 万亿 萬億 조"}
)
# Without a currency, these are metres, minutes, tonnes and the like.
_OF_MONEY = _powers({3: "k", 6: "m mm mn mi mill", 7: "cr", 9: "b bi md", 12: "t tn"})
_ALSO_UNITS = (" mi", " εκ.", " χιλ.")  # miles, centimetres and millimetres
_EASTERN_WORD = re.compile(rf" ?({'|'.join(sorted(_EASTERN, key=len, reverse=True))})(?![米克瓦卡焦字赫])")
_WORD = re.compile(r"( ?)([^\W\d_]++)(?![\d²³]|-[^\W\d])\.?")
_WORD_END = re.compile(rf"(?<=\.)|(?={SIGN}|{NAME})|(?!\w|-[^\W\d])")
_CURRENCY = re.compile(rf" ?(?:{SIGN}|{NAME})(?!\.? ?\d)")
_NO_COUNT = re.compile(
    r"[ /]?(?:(?:white |yellow |rose )?gold|tv|uhd|hdr|ultra|video|monitor|display|resolution)\b", re.I
)


class Scale(NamedTuple):
    """A word that multiplies a number by ten to a `power`. `decimal_mark` is that of its language."""

    power: int
    end: int
    decimal_mark: str


def scale_after(number: re.Match[str], locale: str | None, *, is_money: bool) -> Scale | None:
    """The scale that follows a number, if any. `is_money` says that a currency stands before the number."""
    text = number.string
    if eastern := _EASTERN_WORD.match(text, number.end()):
        return Scale(_EASTERN[eastern[1]], eastern.end(), ".")
    language = re.split("[-_]", locale or "")[0].lower()
    if language not in ("", "en") and (own := _in_language(text, number.end(), language, is_money)):
        return own
    if not (match := _WORD.match(text, number.end())):
        return None
    word = match[2].lower()
    currency = _CURRENCY.match(text, match.end())
    is_money = is_money or currency is not None
    if word in _ENGLISH:
        is_long = word.startswith("billion") and language in ("de", "fr", "da")
        return Scale(12 if is_long else _ENGLISH[word], match.end(), ".")
    if word in _OTHER:
        return Scale(_OTHER[word], match.end(), ",")
    if word == "mil":
        return _mil(match, language, is_money)
    if word not in _OF_MONEY or match[2] == "CR":  # a credit
        return None
    # In `45 k€`, the letter is part of the currency.
    is_part_of_currency = word in ("k", "m") and currency is not None and currency[0][0] != " "
    is_spaced_letter = match[1] and (len(word) == 1 or word == "mm")
    if is_spaced_letter and not is_part_of_currency:
        return None
    return Scale(_OF_MONEY[word], match.end(), ".") if is_money or _is_count(number, match) else None


def _in_language(text: str, start: int, language: str, is_money: bool) -> Scale | None:
    """The scale as this language spells it. That comes first, since a Polish `bln` is a thousand English ones."""
    for spelling, power, decimal_mark in _spellings(language):
        end = start + len(spelling)
        if text.startswith(spelling, start) and _WORD_END.match(text, end):
            is_unit = spelling in _ALSO_UNITS and not (is_money or _CURRENCY.match(text, end))
            return None if is_unit else Scale(power, end, decimal_mark)
    return None


@lru_cache(maxsize=256)
def _spellings(language: str) -> list[tuple[str, int, str]]:
    """What babel writes after a short number, longest first, with its power and the language's decimal mark."""
    from babel import Locale, localedata, numbers

    if not (language.isalpha() and localedata.exists(language)):
        return []
    powers = {}
    for by_plural in Locale(language).compact_decimal_formats.values():
        for by_size in by_plural.values():
            for size, pattern in by_size.items():
                spelling = pattern.suffix[0].replace("'", "").replace("\xa0", " ").rstrip("\u200f")
                if len(spelling.strip(" .")) > 1:  # a single letter may be a unit
                    powers[spelling] = len(size) - pattern.int_prec[0]
    decimal_mark = "," if numbers.get_decimal_symbol(language) == "," else "."
    return [(spelling, powers[spelling], decimal_mark) for spelling in sorted(powers, key=len, reverse=True)]


def _is_count(number: re.Match[str], letter: re.Match[str]) -> bool:
    written = number[0]
    before = number.string[number.start() - 1 : number.start()]
    if before.isascii() and before.isalpha():  # a name, such as `m68k`
        return False
    if letter[2] == "B":  # not `512B` or `221B Baker Street`
        return not written.isdecimal() or re.match(r"\+| [a-z]", letter.string[letter.end() :][:2]) is not None
    # From 1000 on, K is a lamp's kelvins.
    is_short = re.fullmatch(r"\d{1,3}(?:[.,]\d\d?)?", written) is not None
    return letter[2] in ("k", "K", "M") and is_short and not _NO_COUNT.match(letter.string, letter.end())


def _mil(word: re.Match[str], language: str, is_money: bool) -> Scale | None:
    """The scale of `mil`, which is a thousand in Spanish, a million in Czech, and a distance in Swedish."""
    if (more := _WORD.match(word.string, word.end())) and _OTHER.get(more[2].lower()) == 6:
        return Scale(9, more.end(), ",")
    if language in ("es", "pt", "ca", "gl"):
        return Scale(3, word.end(), ",")
    if is_money and language not in ("en", "cs", "sk", "ro", "hr"):
        raise BadValue("mil may be a thousand or a million; add locale")
    return Scale(6, word.end(), ".") if is_money else None
