"""Turns a selection back into the keys that a definition has for it."""

from collections.abc import Mapping
from typing import Any

from declarative.definition.model import Selection


def keys_of(selection: Selection) -> dict[str, Any]:
    """The selection's keys, in the order of their steps."""
    keys = {
        "from": selection.source and shortest(keys_of(selection.source)),
        "label": selection.label,
        "column": selection.column,
        "response_header": selection.response_header,
        "structured": _text_or_list(selection.structured),
        "article": selection.article,
        "css": _text_or_list(selection.css),
        "xpath": _text_or_list(selection.xpath),
        "remove": selection.remove,
        "attr": selection.attr,
        "regex": selection.regex and selection.regex.pattern,
        "json": selection.json,
    }
    return {key: value for key, value in keys.items() if value}


def shortest(keys: Mapping[str, Any]) -> Any:
    """The bare selector, if that is all that the keys say."""
    if list(keys) not in (["css"], ["xpath"]):
        return keys
    [selector] = keys.values()
    return selector if isinstance(selector, str) else keys


def _text_or_list(texts: tuple[str, ...]) -> str | list[str]:
    return texts[0] if len(texts) == 1 else list(texts)
