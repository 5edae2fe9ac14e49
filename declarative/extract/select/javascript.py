"""Respells a JavaScript object or array as JSON.

Nothing is run: a value that is code, such as a function or `new Date(2026, 1)`, becomes the text of that code.
"""

import json
import re
from collections.abc import Iterator

STRING = r""""(?>(?:[^"\\]++|\\.)*)"?|'(?>(?:[^'\\]++|\\.)*)'?|`(?>(?:[^`\\]++|\\.)*)`?"""
_GAP = r"(?>\s*+(?:(?://[^\n]*+|/\*.*?(?:\*/|\Z))\s*+)*)"
_TOKEN = re.compile(rf"{_GAP}({STRING}|[\w$.]++|.)", re.S)
_REGEX = re.compile(r"/(?>(?:[^/\\\[\n]++|\\.|\[(?>(?:[^\]\\\n]++|\\.)*)\])+)/[a-z]*+")
# After these a slash starts a regex. After anything else, it divides.
_BEFORE_REGEX = {*"([{,:;=!&|?>", "return"}
_CLOSING = {"{": "}", "[": "]", "(": ")"}
_QUOTES = "\"'`"
_WORDS = {
    **dict.fromkeys(("null", "undefined", "void 0", "NaN", "Infinity", "-Infinity"), "null"),
    **dict.fromkeys(("true", "!0"), "true"),
    **dict.fromkeys(("false", "!1"), "false"),
}
_NUMBER = re.compile(
    r"(?:(?P<minus>-)|\+)?\s*+(?:(?P<octal>0[0-7]++)|(?P<based>0[xob][\da-f_]++)n?|(?P<whole>\d[\d_]*+)n?"
    r"|(?P<fraction>(?:\d[\d_]*+\.?|\.\d)[\d_]*+(?:e[+-]?\d++)?))",
    re.ASCII | re.IGNORECASE,
)
_ESCAPE = re.compile(r'\\(?:x([0-9a-fA-F]{2})|u\{([0-9a-fA-F]{1,5})\}|(\r\n|.))|"', re.S)
_OTHER_ESCAPES = {"\n": "", "\r\n": "", "v": r"\u000b", "0": r"\u0000"}


def literal_as_json(text: str) -> str:
    """The object or array that the text starts with. Raises ValueError if it is cut short or broken."""
    return _Literal(text).value()


def string_as_json(string: str) -> str:
    """A string that is cut short gives a lone quote, which no JSON reader accepts."""
    closed = len(string) > 1 and string[-1] == string[0]
    return f'"{_ESCAPE.sub(_json_escape, string[1:-1])}"' if closed else '"'


class _Literal:
    """Each method starts at the first token of what it reads, and stops at the token after it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.token = ""
        self.start = self.end = self.previous_end = 0
        self.advance()

    def advance(self) -> None:
        self.previous_end = self.end
        found = _TOKEN.match(self.text, self.end)
        if found is None:
            if not self.token:
                raise ValueError("the text ends too soon")
            self.token = ""
            return
        self.start, self.end = found.span(1)
        if found[1] == "/" and self.token in _BEFORE_REGEX:
            if not (regex := _REGEX.match(self.text, self.start)):
                raise ValueError("a regex is not closed")
            self.end = regex.end()
        self.token = self.text[self.start : self.end]

    def value(self) -> str:
        if self.token == "{":
            return "{" + ",".join(self.member() for _ in self.entries("}")) + "}"
        if self.token == "[":
            return "[" + ",".join(self.value() for _ in self.entries("]")) + "]"
        first = self.token
        code = self.code()
        if code == first and first[0] in _QUOTES:
            return string_as_json(code)
        if number := _NUMBER.fullmatch(code):
            return _number_as_json(number)
        if first[0] in _QUOTES or _NUMBER.match(code):
            # As text, `12 * 100` would be read as the price 12.
            raise ValueError("a value is computed, or a comma or quote is missing")
        return _WORDS.get(code) or json.dumps(code)

    def entries(self, closing: str) -> Iterator[None]:
        """Stops at the start of each entry, for the caller to read it."""
        self.advance()
        while self.token != closing:
            yield
            if self.token == ",":
                self.advance()
            elif self.token != closing:
                raise ValueError("a comma is missing")
        self.advance()

    def member(self) -> str:
        start, first = self.start, self.token
        while self.token != ":":
            if self.token in ("", ",", *_CLOSING, *_CLOSING.values()):
                raise ValueError("a key has no value")
            self.advance()
        name = self.text[start : self.previous_end]
        if not name or (first[0] in _QUOTES and name != first):
            raise ValueError("a key is broken")
        self.advance()
        key = string_as_json(name if first[0] in _QUOTES else f"'{name}'")
        return f"{key}:{self.value()}"

    def code(self) -> str:
        """The text up to the end of the entry."""
        start = self.start
        closings: list[str] = []
        while closings or self.token not in (",", "]", "}"):
            if self.token in _CLOSING:
                closings.append(_CLOSING[self.token])
            elif self.token in _CLOSING.values():
                if not closings or closings.pop() != self.token:
                    raise ValueError("the brackets do not match")
            elif not closings and self.token in (":", ";"):
                raise ValueError("a comma is missing")
            self.advance()
        if self.start == start:
            raise ValueError("a value is missing")
        return self.text[start : self.previous_end]


def _number_as_json(number: re.Match[str]) -> str:
    sign = number["minus"] or ""
    if number["octal"]:
        return f"{sign}{int(number['octal'], 8)}"
    if number["based"]:
        return f"{sign}{int(number['based'], 0)}"
    if number["whole"]:
        return f"{sign}{int(number['whole'])}"
    return sign + json.dumps(float(number["fraction"]))


def _json_escape(match: re.Match[str]) -> str:
    if code := match[1] or match[2]:
        return json.dumps(chr(int(code, 16)))[1:-1]
    if match[3] is None:
        return r"\""
    return match[0] if match[3] in '"\\/bfnrtu' else _OTHER_ESCAPES.get(match[3], match[3])
