"""The text that a number or a date is read from: what a person takes an element to say."""

import re
from collections.abc import Iterator

from declarative.extract.select.text import BLOCKS, UNSEEN, flagged_text, text_of
from declarative.extract.select.visibility import is_hidden, is_struck
from declarative.extract.values.currencies import NAME, SIGN, has_currency
from declarative.extract.values.prices import has_price
from rubberneck.web.tree.elements import Element, leading_text, without

# Private characters, for where a raised element starts, and where another one with cents does.
_RAISED = "\ue000"
_APART = "\ue001"
_CENTS = re.compile(rf"[0-9]{{2}} ?(?:{SIGN}|{NAME}\.?)?\*?")
_SET_APART = re.compile(
    rf"(?<![\d.,])(\d[\d.,]*+)(?<=\d)( ?{_APART}*+{_RAISED} ?|{_APART})[{_RAISED}{_APART}]*+(\d\d?)"
)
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
    texts = [text for text in map(_written_time, _views(element)) if text]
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
    hidden = list(filter(is_hidden, inside))
    struck = list(filter(is_struck, inside))
    if hidden and struck:
        yield without(element, hidden + struck, BLOCKS)
    if hidden:
        yield without(element, hidden, BLOCKS)
    if struck:
        yield without(element, struck, BLOCKS)
    yield element


def _written_time(element: Element) -> str:
    for inner in (element, *element.iterdescendants("time")):
        if written := (inner.get("datetime") or "").strip():
            return written
    return text_of(element)


def _with_cents(element: Element, *, is_money: bool) -> str:
    """The element's text, with the digits that markup sets apart read as a person would.

    `19<b>99</b>` has cents, `19<sup>1</sup>` a footnote, and `1<sup>1</sup>/2` a fraction.
    """
    text = text_of(element)
    if not re.search(r"\d ?\d", text):
        return text
    is_money = is_money or has_currency(text)

    def flag(inner: Element) -> str:
        if inner.tag == "sup":
            return _RAISED
        return _APART if _CENTS.fullmatch(leading_text(inner).strip()) else ""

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

    return _SET_APART.sub(rewrite, flagged_text(element, flag)).replace(_RAISED, "").replace(_APART, "")
