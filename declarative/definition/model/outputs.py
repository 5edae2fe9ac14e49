"""`output`: where a run's items go."""

from dataclasses import dataclass

from declarative.definition.model.declaration import declared, key
from declarative.definition.model.value_types import PLACEHOLDER, SWITCH, TEXT, TEXTS, either, keys, one_or_list
from declarative.definition.template import Template


@dataclass(frozen=True, slots=True, kw_only=True)
class Output:
    path: Template = key(None, TEXT, "A file whose extension picks the format, or a postgresql:// or s3:// URL.")
    append: bool = key(False, either(PLACEHOLDER, SWITCH), "In a database, keep the rows of earlier runs.")
    merge: tuple[str, ...] = key((), TEXTS, "In a database, update and insert rows by these fields, and remove none.")
    table: Template | None = key(
        None, TEXT, "In a database, the table's name. With merge or append, sites can share it."
    )
    body: str | None = key(None, TEXT, "In a Markdown file for each item, the field that is its text.")


OUTPUTS = one_or_list(either(TEXT, keys("an output's keys", declared(Output), "path")))
