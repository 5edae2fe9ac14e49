"""A store, open for writing."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rubberneck.errors import RequestError
from rubberneck.store import codec
from rubberneck.store.database import Database
from rubberneck.store.items import Items
from rubberneck.store.requests import Requests
from rubberneck.store.run_log import RunLog
from rubberneck.store.schema import RequestState
from rubberneck.store.state import StoredState


class Store:
    """Hold `lock` to use `requests`, `items` or `run_log`. Nothing is durable before `commit`."""

    def __init__(self, path: Path | None, *, check: bool = True) -> None:
        self.path = path
        self._db = Database(path)
        self.lock = self._db.lock
        try:
            if check:
                self._db.check()
            self.requests = Requests(self._db)
            self.items = Items(self._db)
            self.run_log = RunLog(self._db)
            self.state = StoredState(self._db)
        except BaseException:
            self._db.close()
            raise

    def fail_after_all(self, request_id: int, url: str, error: RequestError) -> None:
        """Turn a request that was done into a failed one, which the next start tries again."""
        self.run_log.fail(request_id, url, "spider", error)
        self.run_log.forget_dead_link(url)
        self.requests.set_state(request_id, RequestState.FAILED)

    def keep_collection(self, entries: Iterable[Sequence[Any]] | None) -> None:
        """Keep what the outputs get in place of the crawl's own items, as JSON of any form. None forgets it."""
        self._db.execute("DROP TABLE IF EXISTS collection")
        if entries is None:
            return
        self._db.execute("CREATE TABLE collection (entry TEXT NOT NULL)")
        for entry in entries:
            self._db.execute("INSERT INTO collection VALUES (?)", codec.dumps(entry))

    def shorten_collection(self, count: int) -> None:
        """Keep only its first so many entries, and give the space back. This commits."""
        self._db.execute("DELETE FROM collection WHERE rowid > ?", count)
        self.commit()
        if self._db.read("SELECT 1 FROM pragma_freelist_count WHERE freelist_count"):
            # Or SQLite would copy the whole store into memory.
            self._db.read("PRAGMA temp_store = FILE")
            self._db.read("VACUUM")

    def commit(self) -> None:
        with self.lock:
            self.requests.add_starts()
            self.run_log.write(self.items.count)
            self._db.commit()

    def close(self) -> None:
        self._db.close()
