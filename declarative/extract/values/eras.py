"""Years that are not counted as ours are. Japan's and Taiwan's are converted, and the rest refused."""

import re

from declarative.extract.values import locales
from declarative.extract.values.errors import BadValue

# The year before each era's first.
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民國": 1911, "民国": 1911}
_INITIALS = {"r": "令和", "h": "平成", "s": "昭和"}
_NAMED = re.compile(rf"({'|'.join(_ERAS)}) ?(\d{{1,3}}|元)(?= ?年|[-/.]\d)")
_INITIALLED = re.compile(r"(?<![a-z\d])([rhs])\.?(?=(?:\d\d?|元)(?:年|[-/.]\d\d?[-/.]\d))")
_TAIWANESE = re.compile(r"(?<![\d/.-])(1\d\d|[5-9]\d)(?= ?年|[-/.]\d\d?[-/.]\d\d?(?!\d))")
_OTHER_ERA = re.compile(
    r"(?<!\d)(?:1[0-5]\d\d|\d{1,3}) ?(?:BCE?|B\.C\.|AH|A\.H\.|v\. ?Chr|av\. ?J|a\. ?C\.|до н|هـ)(?!\w| [A-Z])"
    r"|(?<!\d)\d{1,3} ?(?:AD|A\.D\.|CE)(?!\w| [A-Z])|[纪紀]元前|公元前"
)
_ARABIC_DIGIT = re.compile("[٠-٩۰-۹]")
_ADVICE = "its year may be of another calendar"


def in_common_era(text: str, locale: str | None) -> str:
    """Folded text, with our year in place of a Japanese or Taiwanese one."""
    if locales.is_in(locale, "ja") or "年" in text:
        text = _INITIALLED.sub(lambda initial: _INITIALS[initial[1]], text)
    text = _NAMED.sub(lambda year: str(_ERAS[year[1]] + (1 if year[2] == "元" else int(year[2]))), text)
    if locales.is_in(locale, "zh") and re.search("(?i)[-_]TW", locale or ""):
        text = _TAIWANESE.sub(_taiwanese, text)
    return text


def check_year(year: int, text: str, locale: str | None) -> None:
    """Raise BadValue if the year that was read from this text is likely to be of another calendar."""
    is_islamic_world = any(locales.is_in(locale, code) for code in ("fa", "ar", "ps", "ur")) or _ARABIC_DIGIT.search(
        text
    )
    if _OTHER_ERA.search(text) or (year < 1700 and is_islamic_world):
        raise BadValue(_ADVICE)
    if locales.is_in(locale, "fa") and re.search(r"(?<!\d)\d\d?[-/.]\d\d?[-/.]\d\d?(?!\d)", text):
        raise BadValue(_ADVICE)
    if 2400 <= year < 2700:
        raise BadValue(f"{_ADVICE}; if it is Buddhist, add locale: th")


def _taiwanese(year: re.Match[str]) -> str:
    if len(year[0]) < 3:  # 99 is 1999 or 2010
        raise BadValue(_ADVICE)
    return str(int(year[0]) + _ERAS["民國"])
