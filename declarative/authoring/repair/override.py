"""Overrides a base's selection in the text of a definition that extends it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

import yaml

from declarative.authoring.infer.yaml_text import shortest
from declarative.authoring.repair.edit import with_value_at
from declarative.definition.model import KeyPath


def overrides(text: str, at: KeyPath, old: Mapping[str, Any], new: Mapping[str, Any], written: Any) -> Iterator[str]:
    """As `edits`. `written` is the definition with its bases merged in."""
    with suppress(LookupError, TypeError, yaml.YAMLError):
        # A list is replaced whole, so the change is made in a copy of the outermost.
        cut = next((place for place, step in enumerate(at) if isinstance(step, int)), len(at))
        rule = _found(written, at)
        if isinstance(rule, dict) and cut == len(at):
            for key, value in (dict.fromkeys(old) | dict(new)).items():
                text = text if old.get(key) == value else with_value_at(text, (*at, key), value)
            yield text
            return
        kept = {key: value for key, value in rule.items() if key not in old} if isinstance(rule, dict) else {}
        for value in [{**new, **kept}] if kept else [shortest(new), new]:
            copy = deepcopy(written)
            _found(copy, at[:-1])[at[-1]] = value
            yield with_value_at(text, at[:cut], _found(copy, at[:cut]))


def _found(value: Any, at: KeyPath) -> Any:
    for step in at:
        value = value[step]
    return value
