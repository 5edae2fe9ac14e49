"""The text that a number or a date is read from: what a person takes an element to say."""

import re
from collections.abc import Iterator

from declarative.extract.select.text import BLOCKS, UNSEEN, collapse, flagged_text, text_of
from declarative.extract.select.visibility import is_hidden, is_struck
from declarative.extract.values.currencies import NAME, SIGN, has_currency
from declarative.extract.values.powers import RAISE, RAISED_DIGITS
from declarative.extract.values.prices import has_price
from rubberneck.web.tree.elements import Element, leading_text, without

# Private characters, for where these start: a raised element, another one with cents, and a raised link.
_RAISED = "\ue000"
_APART = "\ue001"
_LINKED = "\ue002"
# For the edge of a block, and for such an edge between two numbers.
_GAP = "\ue003"
_NEW_NUMBER = "\ue004"
_LINKED_FOOTNOTE = re.compile(rf"(?<=\d) ?{_APART}*+{_LINKED}{_APART}*+\d++")
_POWER_OF_TEN = re.compile(rf"([\d)] ?[×xX*·⋅∙✕] ?{_APART}?10) ?{_RAISED}{_APART}*+([-+−–]?\d++)")
_BESIDE_A_NUMBER = re.compile(rf"(\d|\A(?={_RAISED}\d++ \d)) ?{_RAISED}([-+−–]?\d++)")
_BETWEEN_NUMBERS = re.compile(rf"(?<=\d)[ {_APART}]*+{_GAP}[ {_APART}{_GAP}]*+(?=\d{{3}}|\d\d?[/⁄])")
_FOOTNOTE_OF_A_DATE = re.compile(rf"(?<=\d{{4}}){_RAISED}\d++|{_RAISED}\d(?!\d)")
# A day with its year first or its month in words, Unix time, or a duration.
_CLEAR_TIME = re.compile(r"\A(?:\d{4}[-/.](?:0?[1-9]|1[0-2])[-/.]\d|\d{8}|P)|[A-Za-z]{3}.{0,20}\d{4}")
_CENTS = re.compile(rf"[0-9]{{2}} ?(?:{SIGN}|{NAME}\.?)?\*?")
_SET_APART = re.compile(
    rf"(?<![\d.,])(\d[\d.,]*+)(?<=\d)( ?{_APART}*+{_RAISED} ?|{_APART})[{_RAISED}{_APART}]*+(\d\d?)"
)
_STYLED_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_STYLED_BLOCK = re.compile(r"display\s*:\s*block", re.IGNORECASE)
_WHOLE = re.compile(r"\d+|\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}")
_GOES_ON = re.compile(rf"[{_APART}.,]*+\d")


class _Readings(str):
    """An element's text, with what to try next if that names no day."""

    others: list[str]


def number_text(element: Element) -> str:
    if not len(element):
        return text_of(element)
    texts = (_with_cents(view, is_money=False) for view in _views(element))
    return next((text for text in texts if any(map(str.isnumeric, text))), None) or text_of(element)


def price_text(element: Element) -> str:
    if not len(element):
        return text_of(element)
    texts = [_with_cents(view, is_money=True) for view in _views(element)]
    if len(texts) == 1:
        return texts[0]
    # Beside a struck `$20`, `3 left` is no other price.
    priced = (text for surely in (True, False) for text in texts if has_price(text, surely=surely))
    return next(priced, texts[-1])


def time_text(element: Element) -> str:
    """The `datetime` attribute of the element or of a `time` inside it, else its text."""
    texts = [text for view in _views(element) for text in _written_times(view) if text]
    first, *others = texts or [""]
    if not others:
        return first
    text = _Readings(first)
    text.others = others
    return text


def readings(text: str) -> list[str]:
    """What `time_text` found, with the text that a person sees first."""
    return [text, *text.others] if isinstance(text, _Readings) else [text]


def _views(element: Element) -> Iterator[Element]:
    """The element without what is hidden or struck out, then with more and more of that, and at last whole."""
    inside = [inner for inner in element.iterdescendants("*") if inner.tag not in UNSEEN]
    hidden = [inner for inner in inside if is_hidden(inner) or inner.tag == "noscript"]
    struck = list(filter(is_struck, inside))
    if hidden and struck:
        yield without(element, hidden + struck, BLOCKS)
    if hidden:
        yield without(element, hidden, BLOCKS)
    if struck:
        yield without(element, struck, BLOCKS)
    yield element


def _written_times(element: Element) -> list[str]:
    """The `datetime` attribute and the text, the surer first."""
    for inner in (element, *element.iterdescendants("time")):
        if written := (inner.get("datetime") or "").strip():
            shown = _without_footnotes(inner)
            if _CLEAR_TIME.search(written):
                return [written]
            # Where the text has no year, an unclear attribute is still better than a guess.
            return [shown, written] if re.search(r"\d{4}", shown) else [written, shown]
    return [_without_footnotes(element)]


def _without_footnotes(element: Element) -> str:
    text = text_of(element)
    if next(element.iter("sup"), None) is not None:
        flagged = flagged_text(element, lambda inner: _RAISED if inner.tag == "sup" else "", " ")
        text = _FOOTNOTE_OF_A_DATE.sub("", flagged).replace(_RAISED, "")
    return text if text.isascii() else re.sub(rf"(?<=\d{{4}})[{RAISED_DIGITS}]+", "", text)


def _with_cents(element: Element, *, is_money: bool) -> str:
    """The element's text, with the digits that markup sets apart read as a person would.

    `19<b>99</b>` has cents, `19<sup>1</sup>` a footnote, `1<sup>1</sup>/2` a fraction, and `1<br>200` two numbers.
    """
    text = text_of(element)
    if element.tag == "select" or not re.search(r"\d ?[-+−–]?\d", text):
        return text
    is_money = is_money or has_currency(text)

    def flag(inner: Element) -> str:
        style = inner.get("style", "")
        if inner.tag == "sup" or _STYLED_RAISED.search(style):
            return _LINKED if _is_link(inner) else _RAISED
        if _CENTS.fullmatch(leading_text(inner).strip()):
            return _APART
        return _GAP if _STYLED_BLOCK.search(style) else ""

    def rewrite(match: re.Match[str]) -> str:
        whole = match[1]
        digits = match[3]
        is_raised = _RAISED in match[0]
        if is_raised and match.string.startswith(("/", "⁄"), match.end()):
            return f"{whole} {digits}"
        if not is_money or _GOES_ON.match(match.string, match.end()):
            return match[0]
        if len(digits) == 2 and _WHOLE.fullmatch(whole):
            return f"{whole}{',' if '.' in whole else '.'}{digits}"
        return whole if is_raised else match[0]

    text = _LINKED_FOOTNOTE.sub("", flagged_text(element, flag, _GAP)).replace(_LINKED, "")
    text = _POWER_OF_TEN.sub(_in_raised_digits, text)
    text = collapse(_BETWEEN_NUMBERS.sub(_NEW_NUMBER, text).replace(_GAP, " "))
    text = _SET_APART.sub(rewrite, text).replace(_APART, "")
    if not is_money:
        text = _BESIDE_A_NUMBER.sub(_in_raised_digits, text)
    return text.replace(_RAISED, "").replace(_NEW_NUMBER, "\n")


def _is_link(raised: Element) -> bool:
    parent = raised.getparent()
    is_all_of_a_link = parent is not None and parent.tag == "a" and text_of(parent) == text_of(raised)
    return is_all_of_a_link or next(raised.iter("a"), None) is not None


def _in_raised_digits(match: re.Match[str]) -> str:
    return match[1] + match[2].translate(RAISE)
