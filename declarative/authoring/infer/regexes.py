"""Regexes that cut a value out of a longer text."""

import re
from collections.abc import Iterator

_NUMBER = re.compile(r"\d(?:[\d.,]*\d)?")
_LOOSE = {"'": "['‘’]", '"': '["“”„]', "-": "[-–—−]", " ": r"\s+"}
_SIGNS_BEFORE = re.compile(r"\s?[^\w\s]+\s?\Z")
_WORD_BEFORE = re.compile(r"[^\W\d]+[^\w]{0,4}\Z")
_SIGNS_AFTER = re.compile(r"\s?[^\w\s]+\s?")
_WORD_AFTER = re.compile(r"[^\w]{0,4}[^\W\d]+")
_NEAR = 60


def position(text: str, value: str) -> tuple[int, int] | None:
    """Where the value stands in the text, other than inside a longer word or number."""
    body = "".join(_LOOSE.get(character) or re.escape(character) for character in value)
    before = r"(?<!\d)(?<!\d[.,])" if value[0].isdigit() else r"(?<![^\W_])" if value[0].isascii() else ""
    after = r"(?![.,]?\d)" if value[-1].isdigit() else r"(?![^\W_])" if value[-1].isascii() else ""
    found = re.search(before + body + after, text, re.IGNORECASE)
    return found.span() if found else None


def regexes_for(text: str, start: int, end: int) -> list[tuple[str, float]]:
    """The best few patterns whose group is this span, each with its cost."""
    value = text[start:end]
    found = []
    for left, left_cost in _lefts(text[:start]):
        for right, right_cost in _rights(text[end:]):
            for body, cost in _bodies(value, is_closed=bool(right), is_opened=bool(left)):
                pattern = f"{left}({body}){right}"
                if pattern.endswith("(.+?)$"):
                    pattern = pattern.removesuffix("?)$") + ")"
                if (match := re.search(pattern, text, re.DOTALL)) and match[1].strip() == value:
                    found.append((pattern, 1.5 + left_cost + right_cost + cost))
    return sorted(found, key=lambda cut: cut[1])[:6]


def literal(text: str) -> str:
    return re.sub(
        r"\s", lambda space: " " if space[0] == " " else r"\s", re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text)
    )


def _lefts(before: str) -> Iterator[tuple[str, float]]:
    if not before:
        yield "^", 0.0
        return
    yield "", 0.5
    if word := _WORD_BEFORE.search(before[-_NEAR:]):
        # A word that is all there is, or has a colon, is more likely a label than another value.
        yield literal(word[0]), 0.1 if word[0] == before or ":" in word[0] else 0.7
    if signs := _SIGNS_BEFORE.search(before[-_NEAR:]):
        yield literal(signs[0]), 0.3
        yield ".*" + literal(signs[0]), 0.6
    if before[-1] == " ":
        yield ".* ", 1.2
        yield rf"^(?:\S+ ){{{before.count(' ')}}}" if before.count(" ") > 1 else r"^\S+ ", 1.3


def _rights(after: str) -> Iterator[tuple[str, float]]:
    if not after:
        yield "$", 0.0
        return
    yield "", 0.4
    if word := _WORD_AFTER.match(after):
        yield literal(word[0]), 0.2 if word[0] == after else 0.5
    if signs := _SIGNS_AFTER.match(after):
        yield literal(signs[0]) + ("$" if signs[0] == after else ""), 0.3
    if after[0] == " ":
        yield r" \S+$", 1.2


def _bodies(value: str, *, is_closed: bool, is_opened: bool) -> Iterator[tuple[str, float]]:
    if _NUMBER.fullmatch(value):
        yield r"\d[\d.,]*\d|\d" if not is_closed else r"[\d.,]+", 0.0
    elif re.fullmatch(r"[\d\W]+", value):
        yield re.sub(r"\d+", r"\\d+", literal(value)), 0.2
    if is_opened and is_closed:
        yield ".+?", 0.1
    if is_opened:
        yield r"\S+" + r" \S+" * value.count(" "), 0.8 + min(value.count(" "), 5) * 0.3
