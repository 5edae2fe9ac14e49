"""Python values as JSON."""

import dataclasses
import json
from collections.abc import Mapping, Set
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID


def _convert(value: object) -> Any:
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case Decimal():
            # A number, unless that would cost digits.
            return float(value) if Decimal(repr(float(value))) == value else str(value)
        case Enum():
            return value.value
        case PurePath() | UUID():
            return str(value)
        case Mapping():
            return dict(value)
        case Set():
            return sorted(value, key=repr)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise TypeError(f"a {type(value).__name__} cannot be stored; use text, numbers, dates, lists and dicts")


_ENCODER = json.JSONEncoder(separators=(",", ":"), default=_convert, allow_nan=False)
_DECODER = json.JSONDecoder()


def dumps(value: Any) -> str:
    """ASCII JSON, so that lone surrogates survive SQLite. Raises TypeError for what JSON cannot hold."""
    try:
        return _ENCODER.encode(value)
    except ValueError as error:
        raise TypeError(f"NaN, infinity and values that contain themselves cannot be stored ({error})") from error


def loads(text: str) -> Any:
    return _DECODER.raw_decode(text)[0]


def plain(value: Any) -> Any:
    """The value as it would come back from the store."""
    return loads(dumps(value))


def bindable(text: str) -> str:
    """Text that SQLite accepts: lone surrogates are spelled out."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()
