"""`vars`, and the `--var` values that override them."""

import re
from collections.abc import Mapping
from typing import Any

from declarative.definition.checks.references import Constants, Scope
from declarative.definition.diagnostics import shown
from declarative.definition.model.value_types import ANYTHING
from declarative.definition.template import plain
from declarative.definition.yaml.command_line import read_typed
from declarative.definition.yaml.located import BROKEN, Located
from declarative.definition.yaml.reader import scalar
from rubberneck.errors import UsageError
from rubberneck.registry import suggest


def read_vars(
    node: Located, given: Mapping[str, str], environment: Mapping[str, str], site_name: str
) -> tuple[dict[str, Any], Constants]:
    """The vars as written or overridden, which holds no secrets, and the same with their placeholders filled in."""
    if not (node.is_unsure or node.source_map.report.unread or () in node.source_map.unsure):
        for name in given.keys() - node.names():
            hint = suggest(name, node.names()) if node.names() else "it has no vars"
            raise UsageError(f"--var {name}: {node.source_map.report.file} has no var {shown(name)}; {hint}")
    written = {}
    constants = Constants(is_unsure=node.is_unsure, given=environment, site_name=site_name)
    scope = Scope(constants).barring(node.names(), "a var can only use the vars above it")
    for name, entry in node.items():
        if not re.fullmatch(r"[^\s.{}]+", name):
            entry.error("bad-value", f"{shown(name)} cannot name a var", "leave out spaces, dots and { }", on_key=True)
        if name in given:
            value = written[name] = _like(entry.value, name, given[name])
        else:
            value = scope.fill(entry)
            written[name] = entry.value
        if is_broken_anywhere(value):
            constants.unknown.add(name)
        constants.vars[name] = None if name in constants.unknown else value
    return plain(written), constants


def is_broken_anywhere(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(is_broken_anywhere, value.values()))
    if isinstance(value, list):
        return any(map(is_broken_anywhere, value))
    return value is BROKEN


def _like(default: Any, name: str, text: str) -> Any:
    """A value from the command line has the kind of the one that it replaces, where it can."""
    if isinstance(default, str) or not text:
        return text
    if isinstance(default, dict | list) and text.lstrip().startswith(("[", "{")):
        return read_typed(f"--var {name}", text, ANYTHING)
    if isinstance(default, list):
        return [scalar(part.strip()) for part in text.split(",") if part.strip()]
    return scalar(text)
