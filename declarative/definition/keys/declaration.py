"""A key is declared once, as an attribute of a class in `model`. Its schema and its plain reading follow from that."""

from collections.abc import Iterator, Mapping
from dataclasses import field, fields, is_dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from declarative.definition.keys.value_types import Schema, described, pick
from declarative.definition.template import Template, plain

if TYPE_CHECKING:
    from declarative.definition.yaml.located import Located

Part = TypeVar("Part")


def key(default: Any, schema: Schema, description: str, *, name: str | None = None) -> Any:
    """`name` is the key's, where it is not the attribute's."""
    metadata = {"name": name, "schema": described(schema, description)}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def declared(*kinds: type, without: tuple[str, ...] = ()) -> dict[str, Schema]:
    """The keys of these classes."""
    return {name: schema for kind in kinds for _, name, schema in _keys(kind) if name not in without}


def build(kind: type[Part], node: "Located", **given: Any) -> Part:
    """Each key that is not `given` is read as it is written, or has its default."""
    for attribute, name, schema in _keys(kind):
        if attribute in given or (value := plain(node[name].value)) is None:
            continue
        if (pick(schema, []) or {}).get("items"):
            value = tuple(entry.value for entry in node[name].texts())
        elif (pick(schema, value) or {}).get("type") == "integer":
            value = int(value)
        given[attribute] = value
    return kind(**given)


def walk(part: Any, kind: type[Part]) -> Iterator[Part]:
    """Every value of this kind in a definition, or in a part of one. The outer ones come first."""
    if isinstance(part, kind):
        yield part
    if is_dataclass(part) and not isinstance(part, Template):
        part = [getattr(part, one.name) for one in fields(part)]
    for inner in part.values() if isinstance(part, Mapping) else part if isinstance(part, list | tuple) else ():
        if not isinstance(inner, str):
            yield from walk(inner, kind)


def _keys(kind: Any) -> list[tuple[str, str, Schema]]:
    return [
        (one.name, one.metadata["name"] or one.name, one.metadata["schema"]) for one in fields(kind) if one.metadata
    ]
