"""What a request knows of the way that led to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Route:
    """Kept in the request's `meta`, beside the page type's name under `page`.

    `start` is the index of the start URL, if its rules are needed later. `loops` are its `for` values or CSV cells.
    """

    start: int | None = None
    loops: Mapping[str, Any] = field(default_factory=dict)
    carried: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, meta: Mapping[str, Any]) -> Self:
        return cls(meta.get("_start"), meta.get("_for") or {}, meta.get("_carry") or {})

    @property
    def values(self) -> dict[str, Any]:
        return {**self.loops, **self.carried}

    def carrying(self, values: Mapping[str, Any]) -> "Route":
        return Route(self.start, self.loops, {**self.carried, **values})

    def meta(self, page_type: str) -> dict[str, Any]:
        meta: dict[str, Any] = {"page": page_type}
        if self.start is not None:
            meta["_start"] = self.start
        if self.loops:
            meta["_for"] = self.loops
        if self.carried:
            meta["_carry"] = self.carried
        return meta
