"""The state that middlewares share, such as cookies and robots.txt rules."""

from collections.abc import Mapping
from typing import Any

from rubberneck.store import codec
from rubberneck.store.database import Database

_CACHED_SECTIONS = 2048


class StoredState:
    """A `SharedState` in the store. Cached sections are replaced and never changed, so reading one takes no lock."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._cache: dict[str, Mapping[str, Any]] = {}

    def reopen(self) -> None:
        self._db.execute("DELETE FROM state WHERE NOT durable")

    def read(self, section: str) -> Mapping[str, Any]:
        if (found := self._cache.get(section)) is not None:
            return found
        with self._db.lock:
            rows = self._db.query("SELECT key, value FROM state WHERE section = ?", section)
            return self._remember(section, {codec.loads(key): codec.loads(value) for key, value in rows})

    def write(self, section: str, changes: Mapping[str, Any], *, durable: bool = False) -> None:
        with self._db.lock:
            merged = {**self.read(section), **changes}
            for key, value in changes.items():
                if value is None:
                    del merged[key]
                    self._db.execute("DELETE FROM state WHERE section = ? AND key = ?", section, codec.dumps(key))
                else:
                    self._db.insert(
                        "INSERT OR REPLACE INTO state", (section, codec.dumps(key), codec.dumps(value), durable)
                    )
            self._remember(section, merged)

    def _remember(self, section: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
        self._cache[section] = values
        if len(self._cache) > _CACHED_SECTIONS:
            del self._cache[next(iter(self._cache))]
        return values
