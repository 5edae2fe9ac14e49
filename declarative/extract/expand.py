"""`expand`: an item for each element of a list."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from declarative.definition.model import Field
from declarative.extract.fields import Record


def expanded(record: Record, names: Sequence[str], fields: Sequence[Field]) -> Iterator[Record]:
    """`fields` are the rules of the record's values, as far as there are any."""
    if not names:
        yield record
        return
    name, rule = names[0], next((field for field in fields if field.name == names[0]), None)
    inner = rule.fields if rule else ()
    listed = record.values.get(name)
    elements = listed if isinstance(listed, list) else [] if listed is None else [listed]
    if not elements:
        has_column = rule is not None and not rule.may_be_objects
        elements = [None if has_column else dict.fromkeys(field.name for field in inner if not field.hidden)]
    for index, element in enumerate(elements):
        yield from expanded(_with_element(record, name, index, element), names[1:], [*inner, *fields])


def _with_element(record: Record, name: str, index: int, element: Any) -> Record:
    """An object's key that is already a column gets the field's name in front."""
    others = record.values.keys() - {name}
    renamed = {key: f"{name}_{key}" if key in others else key for key in element} if isinstance(element, dict) else None
    values: dict[str, Any] = {}
    for key, value in record.values.items():
        if key != name:
            values[key] = deepcopy(value)
        else:
            values |= {name: element} if renamed is None else {new: element[old] for old, new in renamed.items()}
    files = [file for file in record.files if file[0][0] != name]
    for place, url in record.files:
        if place[:2] == (name, index):
            files.append(((name, *place[2:]) if renamed is None else (renamed[place[2]], *place[3:]), url))
    return Record(values, record.node, files, record.empty)
