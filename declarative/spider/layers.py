"""Placeholder values from several sources."""

from collections.abc import Iterator, Mapping
from typing import Any


class Layers(Mapping[str, Any]):
    """A read-only `ChainMap`: the first mapping that has a name gives its value. None stands for an empty one."""

    def __init__(self, *layers: Mapping[str, Any] | None) -> None:
        self._layers = [layer for layer in layers if layer is not None]

    def __getitem__(self, name: str) -> Any:
        for layer in self._layers:
            if name in layer:
                return layer[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(name for layer in self._layers for name in layer))

    def __len__(self) -> int:
        return sum(1 for _ in self)
