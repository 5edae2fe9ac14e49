"""HTTP headers."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from typing import Any, TypeAlias

HeaderSource: TypeAlias = Mapping[str, str] | Iterable[tuple[str, str]] | None


class Headers(MutableMapping[str, str]):
    """A mapping that ignores the case of names. A repeated header reads as its values joined by commas.

    A change replaces both attributes and alters neither, so copies share them.
    """

    __slots__ = ("_values", "pairs")

    pairs: tuple[tuple[str, str], ...]
    _values: dict[str, str]

    def __init__(self, source: HeaderSource = None) -> None:
        if source is None:
            self.pairs, self._values = (), {}
            return
        if type(source) is Headers:
            self.pairs, self._values = source.pairs, source._values
            return
        self.pairs = tuple(source.items() if isinstance(source, Mapping) else source)
        self._values = {name.lower(): value for name, value in self.pairs}
        if len(self._values) < len(self.pairs):
            self._values = {name: ", ".join(self.get_all(name)) for name in self._values}

    def __getitem__(self, name: str) -> str:
        return self._values[name.lower()]

    def __setitem__(self, name: str, value: str | None) -> None:
        changed = self.merged({name: value})
        self.pairs, self._values = changed.pairs, changed._values

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self[name] = None

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name.lower() in self._values

    def __iter__(self) -> Iterator[str]:
        return iter({name.lower(): name for name, _ in self.pairs}.values())

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Headers({list(self.pairs)!r})"

    def get(self, name: str, default: Any = None) -> Any:
        return self._values.get(name.lower(), default)

    def get_all(self, name: str) -> list[str]:
        """Each value of a repeated header, such as Set-Cookie."""
        name = name.lower()
        return [value for own, value in self.pairs if own.lower() == name]

    def merged(self, changes: Mapping[str, str | None]) -> "Headers":
        """A copy with these headers replaced; None removes one."""
        names = {name.lower() for name in changes}
        kept = [pair for pair in self.pairs if pair[0].lower() not in names]
        return Headers(kept + [(name, value) for name, value in changes.items() if value is not None])
