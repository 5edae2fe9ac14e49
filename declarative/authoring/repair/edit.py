"""The ways to write a repaired selection into a definition's text, the neatest first.

Which of them means what was intended is for the loader to say.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

import yaml

from declarative.definition import node_at
from declarative.definition.model import KeyPath
from declarative.definition.yaml import editing
from declarative.definition.yaml.selections import shortest


def edits(text: str, at: KeyPath, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    """The texts that change a selection where it is written."""
    with suppress(KeyError, yaml.YAMLError):
        if isinstance(node_at(text, at), yaml.MappingNode):
            yield editing.replace_keys(text, at, old, new)
            return
        if list(new) == ["column"]:
            yield editing.put(text, at, new["column"])
        yield editing.put(text, at, shortest(new))
        yield editing.put(text, at, new)


def overrides(text: str, at: KeyPath, old: Mapping[str, Any], new: Mapping[str, Any], written: Any) -> Iterator[str]:
    """The texts that override a base's selection. `written` is the definition with its bases merged in."""
    with suppress(LookupError, TypeError, yaml.YAMLError):
        # A list is replaced whole, so the change is made in a copy of the outermost.
        cut = next((place for place, step in enumerate(at) if isinstance(step, int)), len(at))
        rule = _value_at(written, at)
        if isinstance(rule, dict) and cut == len(at):
            for key, value in (dict.fromkeys(old) | dict(new)).items():
                if old.get(key) != value:
                    text = editing.put(text, (*at, key), value)
            yield text
            return
        kept = {key: value for key, value in rule.items() if key not in old} if isinstance(rule, dict) else {}
        candidates = [{**new, **kept}] if kept else [shortest(new), new]
        for value in candidates:
            copy = deepcopy(written)
            _value_at(copy, at[:-1])[at[-1]] = value
            yield editing.put(text, at[:cut], _value_at(copy, at[:cut]))


def _value_at(value: Any, at: KeyPath) -> Any:
    for step in at:
        value = value[step]
    return value
