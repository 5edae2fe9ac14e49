"""Selections as YAML."""

import json
import re
from collections.abc import Mapping
from typing import Any

from declarative.definition.diagnostics import quoted
from declarative.definition.model import Selection

_PLAIN = re.compile(r"(?:[^\W\d]|[./])[\w ./>+~()=:@%&?-]*(?<![ :])")
_NOT_TEXT = re.compile(r"(?i:true|false|null|yes|no|on|off|\.inf|\.nan)|\.\d.*")


def keys_of(selection: Selection) -> dict[str, Any]:
    """Its keys as a definition has them, in the order of their steps."""

    def one_or_all(texts: tuple[str, ...]) -> str | list[str]:
        return texts[0] if len(texts) == 1 else list(texts)

    keys = {
        "from": selection.source and shortest(keys_of(selection.source)),
        "label": selection.label,
        "column": selection.column,
        "response_header": selection.response_header,
        "structured": one_or_all(selection.structured),
        "css": one_or_all(selection.css),
        "xpath": one_or_all(selection.xpath),
        "remove": selection.remove,
        "attr": selection.attr,
        "regex": selection.regex and selection.regex.pattern,
        "json": selection.json,
    }
    return {key: value for key, value in keys.items() if value}


def shortest(keys: Mapping[str, Any]) -> Any:
    """The bare selector, if that is all that the keys say."""
    if list(keys) in (["css"], ["xpath"]) and isinstance(selector := next(iter(keys.values())), str):
        return selector
    return keys


def inline(value: Any, *, in_flow: bool = False) -> str:
    """A value on one line, quoted only where it has to be."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {inline(inner, in_flow=True)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(inline(inner, in_flow=True) for inner in value) + "]"
    if not isinstance(value, str):
        return json.dumps(value)
    if not value.isprintable():
        return (
            '"'
            + "".join(one if one.isprintable() and one not in '"\\' else f"\\U{ord(one):08x}" for one in value)
            + '"'
        )
    is_plain = _PLAIN.fullmatch(value) and ": " not in value and not _NOT_TEXT.fullmatch(value)
    return value if is_plain and not (in_flow and "?" in value) else quoted(value)
