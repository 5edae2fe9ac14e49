"""`output`: where a run's items go."""

from dataclasses import dataclass

from declarative.definition.model.declaration import declared, key
from declarative.definition.model.value_types import PLACEHOLDER, SWITCH, TEXT, either, keys, one_or_list
from declarative.definition.template import Template


@dataclass(frozen=True, slots=True, kw_only=True)
class Output:
    path: Template = key(None, TEXT, "A file whose extension picks the format, or a postgresql:// URL.")
    append: bool = key(False, either(PLACEHOLDER, SWITCH), "In a database, keep the rows of earlier runs.")


OUTPUTS = one_or_list(either(TEXT, keys("an output's keys", declared(Output), "path")))
