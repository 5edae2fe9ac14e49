"""YAML text to a checked, typed, immutable definition, or to diagnostics.

`model` declares the keys. `yaml` turns the text into plain values, `checks` holds those against the schema, and
`loader` has each part checked by meaning and built in `keys`. A value that one step reports counts as broken, so the
later steps pass over it and check the rest.
"""

from declarative.definition.diagnostics import DefinitionError, Diagnostic
from declarative.definition.keys.setting_values import read_settings
from declarative.definition.loader import check, load
from declarative.definition.model import Definition, Settings, schema
from declarative.definition.model.declaration import walk
from declarative.definition.yaml.composer import node_at
from declarative.definition.yaml.writing import as_yaml

__all__ = [
    "Definition",
    "DefinitionError",
    "Diagnostic",
    "Settings",
    "as_yaml",
    "check",
    "load",
    "node_at",
    "read_settings",
    "schema",
    "walk",
]
