"""What a request knows of the way that led to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

# The place in an item at which a saved file's path goes, and its URL.
File: TypeAlias = tuple[Sequence[str | int], str]


@dataclass(frozen=True, slots=True)
class Route:
    """A route is kept in the request's `meta`, beside the page type's name under `page`.

    `start` is the index of the start URL, if its rules are needed later. `loops` are its `for` values or CSV cells.
    `files` are those of the carried fields.
    """

    start: int | None = None
    loops: Mapping[str, Any] = field(default_factory=dict)
    carried: Mapping[str, Any] = field(default_factory=dict)
    files: Sequence[File] = ()

    @classmethod
    def of(cls, meta: Mapping[str, Any]) -> Self:
        return cls(meta.get("_start"), meta.get("_for") or {}, meta.get("_carry") or {}, meta.get("_files") or ())

    @property
    def values(self) -> dict[str, Any]:
        return {**self.loops, **self.carried}

    def carrying(self, values: Mapping[str, Any], files: Sequence[File] = ()) -> "Route":
        earlier = [(place, url) for place, url in self.files if place[0] not in values]
        return Route(self.start, self.loops, {**self.carried, **values}, [*earlier, *files])

    def lending(self, values: Mapping[str, Any]) -> "Route":
        """Add placeholders for a detail page. They are kept with the `loops`, which never become an item's fields."""
        carried = {name: values.get(name, value) for name, value in self.carried.items()}
        return Route(self.start, {**self.loops, **values}, carried, self.files)

    def meta(self, page_type: str) -> dict[str, Any]:
        meta: dict[str, Any] = {"page": page_type}
        if self.start is not None:
            meta["_start"] = self.start
        if self.loops:
            meta["_for"] = self.loops
        if self.carried:
            meta["_carry"] = self.carried
        if self.files:
            meta["_files"] = self.files
        return meta
