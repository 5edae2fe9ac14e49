"""A run's shared state, for use without a store."""

from collections.abc import Mapping
from threading import Lock
from typing import Any


class MemoryState:
    """A `SharedState` that is there before an engine starts, and after it has ended."""

    def __init__(self, sections: Mapping[str, Mapping[str, Any]]) -> None:
        self.sections = dict(sections)
        self._lock = Lock()

    def read(self, section: str) -> Mapping[str, Any]:
        return self.sections.get(section, {})

    def write(self, section: str, changes: Mapping[str, Any], *, durable: bool = False) -> None:
        with self._lock:
            merged = {**self.read(section), **changes}
            self.sections[section] = {key: value for key, value in merged.items() if value is not None}
