"""YAML text to a checked, typed, immutable definition, or to diagnostics.

`syntax` and `reader` turn the text into plain values, `structure` checks those against the keys that `model`
declares, and `loader` has each part checked by meaning and built. A value that one step reports is marked
as broken, so the later steps pass over it and check the rest.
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
