"""The connection to a store, with writes held back and sent in bulk."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from rubberneck.errors import StoreError
from rubberneck.store import codec, upgrade
from rubberneck.store.schema import APPLICATION_ID, TABLES, VERSION
from rubberneck.store.sqlite_file import SqliteFormat, damaged, is_damage

# Each step of a statement gives up the GIL, which costs more than the step. So rows go in many to a statement,
# in a few fixed sizes that SQLite keeps prepared.
_BATCHES = (64, 16, 4, 1)
_MEND = "Free some disk space or check the folder's permissions"
_FORMAT = SqliteFormat("store", APPLICATION_ID, VERSION, TABLES, upgrade=upgrade.statements)


class Database:
    """Without a path it is a temporary file that vanishes on close. A `read_only` one is a snapshot.

    `lock` guards the connection and everything that the store's tables keep in memory.
    """

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        self.path = path
        self.lock = threading.RLock()
        self._inserts: defaultdict[str, list[Sequence[Any]]] = defaultdict(list)
        self._updates: defaultdict[str, list[int]] = defaultdict(list)
        self._read_only = read_only
        self._fault: str | None = None
        try:
            self._connection = _FORMAT.connect(path, read_only=read_only)
        except (OSError, sqlite3.Error) as error:
            raise self._error(error) from error
        try:
            self._set_up()
        except BaseException:
            self._connection.close()
            raise

    def _set_up(self) -> None:
        if self._read_only:
            self.read("SELECT count(*) FROM facts")
            return
        self.read("PRAGMA synchronous = NORMAL")
        if self.path:
            # Otherwise each bulk insert makes a temporary file, for its statement journal.
            self.read("PRAGMA temp_store = MEMORY")

    def check(self) -> None:
        """Look for damage on every page of the file."""
        if (found := self.read("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise damaged(self.path or "", found)

    def define(self, name: str, function: Callable[[Any], Any]) -> None:
        """Let statements call a function of one value."""
        self._connection.create_function(name, 1, function)

    def insert(self, table: str, row: Sequence[Any]) -> None:
        """Held back until the next `query`, `execute` or `commit`. `table` is an INSERT up to its VALUES."""
        self._inserts[table].append(row)

    def update(self, statement: str, row_id: int) -> None:
        """Held back, and run after the inserts. The statement's one parameter is a JSON array of the ids."""
        self._updates[statement].append(row_id)

    def read(self, sql: str, *parameters: Any) -> list[Any]:
        """A query that does not see what is held back."""
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._error(error) from error

    def query(self, sql: str, *parameters: Any) -> list[Any]:
        self._flush()
        return self.read(sql, *parameters)

    def stream(self, sql: str, *parameters: Any) -> Iterator[Any]:
        self._flush()
        try:
            # Given the cursor itself, a reader that stops early would close it, perhaps after the database.
            yield from chain(self._connection.execute(sql, parameters))
        except sqlite3.Error as error:
            raise self._error(error) from error

    def execute(self, sql: str, *parameters: Any) -> None:
        self._begin()
        self.query(sql, *parameters)

    def commit(self) -> None:
        with self.lock:
            self._flush()
            if self._connection.in_transaction:
                self.read("COMMIT")

    def close(self) -> None:
        """What was not committed is forgotten."""
        with self.lock:
            self._connection.close()

    def _begin(self) -> None:
        if not self._connection.in_transaction:
            self.read("BEGIN IMMEDIATE")

    def _flush(self) -> None:
        if not (self._inserts or self._updates):
            return
        self._begin()
        for table, rows in self._inserts.items():
            placeholders = f"({','.join('?' * len(rows[0]))})"
            at = 0
            for size in _BATCHES:
                while len(rows) - at >= size:
                    self.read(
                        f"{table} VALUES {','.join([placeholders] * size)}", *chain.from_iterable(rows[at : at + size])
                    )
                    at += size
        for statement, ids in self._updates.items():
            self.read(statement, codec.dumps(ids))
        self._inserts.clear()
        self._updates.clear()

    def _error(self, error: Exception) -> StoreError:
        name = self.path or "the temporary store"
        if is_damage(error):
            return damaged(name, str(error))
        cause = getattr(error, "strerror", None) or error
        if self._read_only:
            return StoreError(f"cannot read {name}: {cause}. {_MEND}, then try again.")
        if hasattr(self, "_connection"):
            # SQLite may have rolled back by itself, and later writes must not be committed without the earlier ones.
            self._connection.close()
        # Whoever comes next finds the connection closed, and must still hear of the first cause.
        self._fault = self._fault or f"cannot write {name}: {cause}. {_MEND}, then run again: what was saved is kept."
        return StoreError(self._fault)
