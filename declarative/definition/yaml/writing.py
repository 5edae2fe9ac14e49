"""Writes values as YAML that the reader takes for the same values."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from numbers import Integral
from typing import Any

from declarative.definition.diagnostics import quoted
from declarative.definition.yaml.composer import MAX_DEPTH
from rubberneck.errors import UsageError

_PLAIN = re.compile(r"(?:[^\W\d]|[./])[\w ./>+~()=:@%&?-]*(?<![ :])")
_NOT_TEXT = re.compile(r"(?i:true|false|null|yes|no|on|off|\.inf|\.nan)|\.\d.*|\.\.\..*")
_LONGEST_KEY = 1000  # YAML looks no further for a key's colon


def as_yaml(mapping: Mapping[str, Any]) -> str:
    """The text of the definition that a Python mapping stands for. Raises `UsageError` if YAML cannot hold a value."""
    return "".join(line + "\n" for line in _block(_writable(mapping, ())))


def inline(value: Any, *, in_flow: bool = False) -> str:
    """A value on one line, quoted only where it has to be."""
    if isinstance(value, Mapping):
        pairs = (f"{inline(key, in_flow=True)}: {inline(inner, in_flow=True)}" for key, inner in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(inline(inner, in_flow=True) for inner in value) + "]"
    if isinstance(value, float | Decimal):
        return format(Decimal(str(value)), "f")  # the reader knows no exponents
    if not isinstance(value, str):
        return json.dumps(value)
    if not value.isprintable():
        return '"' + "".join(map(_escaped, value)) + '"'
    is_plain = _PLAIN.fullmatch(value) and ": " not in value and not _NOT_TEXT.fullmatch(value)
    return value if is_plain and not (in_flow and "?" in value) else quoted(value)


def _escaped(character: str) -> str:
    if character.isprintable() and character not in '"\\':
        return character
    return f"\\U{ord(character):08x}"


def _block(value: Any) -> Iterator[str]:
    """The lines of a value, one for each key and entry, so that a diagnostic quotes only what it is about."""
    if not _is_block(value):
        yield inline(value)
    elif isinstance(value, list):
        for entry in value:
            first, *rest = _block(entry)
            yield f"- {first}"
            yield from (f"  {line}" for line in rest)
    else:
        for key, inner in value.items():
            written = inline(key)
            if len(written) > _LONGEST_KEY:
                yield f"? {written}"
                written = ""
            if _is_block(inner):
                yield f"{written}:"
                yield from (f"  {line}" for line in _block(inner))
            else:
                yield f"{written}: {inline(inner)}"


def _is_block(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value)


def _writable(value: Any, at: tuple[object, ...]) -> Any:
    """A copy that holds only dicts, lists, texts, numbers, truths and None."""
    if len(at) > MAX_DEPTH:
        raise UsageError(
            f"{_place(at[:3])} is nested more than {MAX_DEPTH} levels deep; look for a dict or list that holds itself"
        )
    if isinstance(value, Mapping):
        return {_scalar(key, at, "has a key that is"): _writable(inner, (*at, key)) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_writable(entry, (*at, index)) for index, entry in enumerate(value)]
    return _scalar(value, at, "is")


def _scalar(value: Any, at: tuple[object, ...], verb: str) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)  # an enum's own `str` gives its name
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, float | Decimal):
        if not Decimal(value).is_finite():
            raise UsageError(f"{_place(at)} {verb} {value}; give a finite number, or None")
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, date | time):
        return value.isoformat()
    raise UsageError(
        f"{_place(at)} {verb} of type {type(value).__name__}, which a definition cannot hold; "
        "use text, a number, True, False, None, a date, a path, a list or a dict"
    )


def _place(at: tuple[object, ...]) -> str:
    return "definition" + "".join(f"[{step!r}]" for step in at)
