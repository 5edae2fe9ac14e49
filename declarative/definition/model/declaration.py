"""A key is declared once, as an attribute of a class. Its schema and its plain reading follow from that."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field, fields, is_dataclass
from typing import Any, NamedTuple, TypeVar

from declarative.definition.model.value_types import Schema, described
from declarative.definition.template import Template

Part = TypeVar("Part")


class DeclaredKey(NamedTuple):
    attribute: str
    name: str
    schema: Schema


def key(default: Any, schema: Schema, description: str, *, name: str | None = None) -> Any:
    """Declare an attribute as a key. `name` is the key's, where it is not the attribute's."""
    metadata = {"name": name, "schema": described(schema, description)}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def declared_keys(kind: Any) -> list[DeclaredKey]:
    """The keys that a class declares."""
    return [
        DeclaredKey(attribute.name, attribute.metadata["name"] or attribute.name, attribute.metadata["schema"])
        for attribute in fields(kind)
        if attribute.metadata
    ]


def declared(*kinds: type, without: tuple[str, ...] = ()) -> dict[str, Schema]:
    """The schema of each key of these classes."""
    return {name: schema for kind in kinds for _, name, schema in declared_keys(kind) if name not in without}


def walk(part: Any, kind: type[Part]) -> Iterator[Part]:
    """Every value of this kind in a definition, or in a part of one. The outer ones come first."""
    if isinstance(part, kind):
        yield part
    for inner in _inner_parts(part):
        if not isinstance(inner, str):
            yield from walk(inner, kind)


def _inner_parts(part: Any) -> Iterable[Any]:
    if is_dataclass(part) and not isinstance(part, Template):
        return [getattr(part, attribute.name) for attribute in fields(part)]
    if isinstance(part, Mapping):
        return part.values()
    return part if isinstance(part, list | tuple) else ()
