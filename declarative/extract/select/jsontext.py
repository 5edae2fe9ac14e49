"""JSON as pages hold it: bare, wrapped in a script, or written as a JavaScript literal."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from typing import Any

from declarative.extract.select import javascript

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda name: None)
_SPACE = re.compile(r"[\s\ufeff]*+")
_BETWEEN = re.compile(r"(?>(?:[\s,;]++|<!--.*?(?:-->|\Z))*)", re.S)
_OPENING = re.compile(r"[\s\ufeff]*+[\[{]")
# What servers put before a body: a guard against its use as a script, a JSONP call or an assignment.
_BODY_PREFIX = re.compile(
    r"[\s\ufeff]*+(?:\)\]\}',?|while ?\(1\);|for ?\(;;\);|"
    r"(?:/\*\*/\s*+)?(?:(?:var|let|const)\s++)?[\w$.]++\s*+[(=])?\s*+"
)
# A comment is passed over if more follows it. Otherwise the value is inside it.
_COMMENT = r"<!--(?>(?:(?!<!--).)*?-->)(?=\s*+(?:[\[{]|<!--|//\s*+<!\[))"
_SCRIPT_PREFIX = re.compile(
    rf"(?>(?:[\s\ufeff]++|{_COMMENT}|<!--|<!\[CDATA\[|//[^\n\[]*+(?:\[CDATA\[)?|/\*.*?(?:\*/|\Z))*)", re.S
)
_LITERAL_START = re.compile(rf"JSON\.parse\(\s*+({javascript.STRING})|[=(:,]\s*+(?=[\[{{])", re.S)


class BadJson(ValueError):
    """The text holds no JSON, or not all of it."""


def starts_as_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def parse_body(text: str) -> Any:
    """A whole response. JSON Lines give an array."""
    start = _end_of(_BODY_PREFIX, text)
    try:
        value, end = _decode(text, start)
    except BadJson:
        if not text.startswith(("{", "["), start):
            raise
        return _parse_literal(text[start:])
    values = [value]
    while (end := _end_of(_SPACE, text, end)) < len(text) and text[end] not in ");":
        value, end = _decode(text, end)
        values.append(value)
    return values if len(values) > 1 else value


def parse_text(text: str) -> Any:
    """The first object or array in a script or other text, or the one value that is all of the text."""
    start = _end_of(_SCRIPT_PREFIX, text)
    if not text.startswith(("{", "["), start):
        try:
            value, end = _decode(text, start)
            if not text[end:].strip("; \t\r\n"):
                return value
        except BadJson:
            pass
        if not (found := _LITERAL_START.search(text, start)):
            raise BadJson("there is no object or array")
        if found[1]:
            return _decode(_decode(javascript.string_as_json(found[1]), 0)[0].strip(), 0)[0]
        start = found.end()
    try:
        return _decode(text, start)[0]
    except BadJson:
        return _parse_literal(text[start:])


def parse_blocks(text: str) -> list[Any]:
    """Every value in a script that is meant to hold one, but may hold several in a row."""
    values: list[Any] = []
    start = _end_of(_SCRIPT_PREFIX, text)
    while text.startswith(("{", "["), start):
        try:
            value, end = _decode(text, start)
        except BadJson:
            return [*values, _parse_literal(text[start:])]
        values.append(value)
        start = _end_of(_BETWEEN, text, end)
    if not values:
        raise BadJson("there is no object or array")
    return values


def unpack(string: str) -> Any:
    """The object or array that a JSON string holds. Any other string, such as "[1] Ibid.", stays as it is."""
    if starts_as_json(string):
        with suppress(ValueError, RecursionError):
            return _DECODER.decode(string)
    return string


def json_safe(value: Any) -> Any:
    """A copy made of plain JSON values, which any output can write."""
    if isinstance(value, str):
        return str(value) if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {json_safe(str(key)): json_safe(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [json_safe(inner) for inner in value]
    return value.isoformat() if isinstance(value, date | time) else json_safe(str(value))


def _end_of(optional: re.Pattern[str], text: str, start: int = 0) -> int:
    match = optional.match(text, start)
    return match.end() if match else start


def _decode(text: str, start: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except ValueError as error:
        raise BadJson(str(error)) from error
    except RecursionError:
        raise BadJson("it is nested too deeply") from None


def _parse_literal(text: str) -> Any:
    try:
        return _DECODER.decode(javascript.literal_as_json(text))
    except ValueError as error:
        raise BadJson("it is cut short or broken") from error
    except RecursionError:
        raise BadJson("it is nested too deeply") from None
