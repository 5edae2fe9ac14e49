"""`expand`: an item for each element of a list."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from declarative.definition.model import Field, is_hidden_name
from declarative.extract.fields import Record
from declarative.extract.select.nodes import as_list


def expanded(record: Record, names: Sequence[str], fields: Sequence[Field]) -> Iterator[Record]:
    """A record for each element of the named lists. `fields` are the rules of its values, where they have any."""
    if not names:
        yield record
        return
    name = names[0]
    rule = next((field for field in fields if field.name == name), None)
    inner = rule.fields if rule else ()
    elements = as_list(record.values.get(name))
    if not elements:
        has_column = rule is not None and not rule.may_be_objects
        elements = [None if has_column else dict.fromkeys(field.name for field in inner if not field.hidden)]
    for index, element in enumerate(elements):
        yield from expanded(_with_element(record, name, index, element), names[1:], [*inner, *fields])


def copy_for_item(name: str, value: Any) -> Any:
    """A value that several items get. A hidden one stays shared: no item keeps it, and it may be a whole table."""
    return value if is_hidden_name(name) else deepcopy(value)


def _with_element(record: Record, name: str, index: int, element: Any) -> Record:
    """The record with one element in its list's place. An object's key that is taken gets the list's name first."""
    others = record.values.keys() - {name}
    renamed = None
    if isinstance(element, dict):
        renamed = {key: f"{name}_{key}" if key in others else key for key in element}
    values: dict[str, Any] = {}
    for key, value in record.values.items():
        if key != name:
            values[key] = copy_for_item(key, value)
        elif renamed is None:
            values[name] = element
        else:
            values |= {new: element[old] for old, new in renamed.items()}
    files = [(place, url) for place, url in record.files if place[0] != name]
    for place, url in record.files:
        if place[:2] == (name, index):
            moved = (name, *place[2:]) if renamed is None else (renamed[place[2]], *place[3:])
            files.append((moved, url))
    return Record(values, record.node, files, record.empty, record.unreadable)
