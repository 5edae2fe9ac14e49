"""The cache's SQLite file. Its format is described in docs/downloaders.md."""

import json
import sqlite3
import threading
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from rubberneck.errors import StoreError
from rubberneck.model import Headers
from rubberneck.store import SqliteFormat, is_damage

_SALT = ("CREATE TABLE salt (value BLOB NOT NULL)", "INSERT INTO salt VALUES (randomblob(16))")
_RESPONSES = "CREATE TABLE responses (key BLOB PRIMARY KEY, head TEXT NOT NULL, body BLOB NOT NULL)"
_FORMAT = SqliteFormat(
    "cache",
    application_id=0x524E4348,  # "RNCH"
    version=2,
    tables=";".join((_RESPONSES, *_SALT)),
    upgrade=lambda version, read_only: _SALT,
    remedy="Give the cache another path, or delete the file to start a new cache.",
)


class Entry(NamedTuple):
    """All of a stored response but its body."""

    status: int
    headers: Headers
    fetched_at: float
    checked_at: float  # when the server last vouched for it
    private: bool
    public_only: bool  # it was fetched under the address guard
    unread: bool  # `text_only` left the body out
    url: str | None  # if it is not the request's
    encoding: str | None  # if the downloader forced one of its own accord
    saved: str | None
    saved_bytes: int | None


class CacheFile:
    """Safe to use from several threads and processes. Methods raise StoreError."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()  # guards the connection
        try:
            self._connection = _FORMAT.connect(path)
            self._connection.execute("PRAGMA synchronous = NORMAL")
            self.salt = b"".join(value for (value,) in self._connection.execute("SELECT value FROM salt"))
        except (OSError, sqlite3.Error) as error:
            raise self._error(error) from error

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def entry(self, key: bytes) -> Entry | None:
        rows = self._run("SELECT head FROM responses WHERE key = ?", key)
        return self._decode(rows[0][0]) if rows else None

    def read(self, key: bytes) -> tuple[Entry, bytes] | None:
        if not (rows := self._run("SELECT head, body FROM responses WHERE key = ?", key)):
            return None
        try:
            return self._decode(rows[0][0]), zlib.decompress(rows[0][1])
        except (zlib.error, TypeError) as error:
            raise _FORMAT.damaged(self._path, error) from error

    def write(self, key: bytes, entry: Entry, body: bytes) -> None:
        head = json.dumps(entry._asdict() | {"headers": entry.headers.pairs})
        self._run("REPLACE INTO responses VALUES (?, ?, ?)", key, head, zlib.compress(body, 1))

    def _decode(self, head: str) -> Entry:
        try:
            fields = json.loads(head)
            return Entry(**fields | {"headers": Headers((name, value) for name, value in fields["headers"])})
        except (ValueError, TypeError, KeyError) as error:
            raise _FORMAT.damaged(self._path, error) from error

    def _run(self, sql: str, *parameters: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._error(error) from error

    def _error(self, error: Exception) -> StoreError:
        if is_damage(error):
            return _FORMAT.damaged(self._path, error)
        return StoreError(f"cannot use the cache {self._path}: {error}. Check the free disk space and the permissions.")
