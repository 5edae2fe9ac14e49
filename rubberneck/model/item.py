"""What was scraped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rubberneck.model.request import Request


@dataclass(frozen=True, slots=True)
class Part:
    """A request whose result belongs in an item: a detail page's fields, or at `place` a file's path or a list."""

    request: Request
    place: tuple[str | int, ...] = ()


class Item(dict[str, Any]):
    """One record: a dict with a few notes on it.

    `type` names its table. Of items with the same `type` and `identity`, one is kept. An item with `parts` waits in
    the store until they have arrived. `unreadable` names the fields whose value was there, and could not be read.
    `memo` is JSON that an engine's sieve stores with it.
    """

    __slots__ = ("identity", "memo", "parts", "type", "unreadable")

    def __init__(
        self,
        data: Mapping[str, Any],
        *,
        type: str | None = None,
        identity: Mapping[str, Any] | None = None,
        parts: Sequence[Part] = (),
        unreadable: Sequence[str] = (),
    ) -> None:
        super().__init__(data)
        self.type = type
        self.identity = identity
        self.parts = parts
        self.unreadable = unreadable
        self.memo: Any = None

    @property
    def data(self) -> dict[str, Any]:
        return self

    def replace(self, data: Mapping[str, Any]) -> "Item":
        """The same item with other data. Unlike a new `Item`, it keeps its type and its detail page and files."""
        return Item(data, type=self.type, identity=self.identity, parts=self.parts, unreadable=self.unreadable)
