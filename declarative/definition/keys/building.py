"""Reads the keys that need no check beyond their schema."""

from typing import Any

from declarative.definition.model.declaration import Part, declared_keys
from declarative.definition.model.value_types import pick
from declarative.definition.template import plain
from declarative.definition.yaml.located import Located


def build(kind: type[Part], node: Located, **given: Any) -> Part:
    """Make a value of the model. Each key that is not `given` is read as it is written, or has its default."""
    for attribute, name, schema in declared_keys(kind):
        if attribute in given:
            continue
        value = plain(node[name].value)
        if value is None:
            continue
        if (pick(schema, []) or {}).get("items"):
            value = tuple(entry.value for entry in node[name].texts())
        elif (pick(schema, value) or {}).get("type") == "integer":
            value = int(value)
        given[attribute] = value
    return kind(**given)
