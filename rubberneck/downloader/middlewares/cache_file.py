"""The cache's SQLite file. Its format is described in docs/downloaders.md."""

import json
import os
import sqlite3
import threading
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from rubberneck.errors import StoreError
from rubberneck.model import Headers

APPLICATION_ID = 0x524E4348  # "RNCH"
VERSION = 1

_BUSY_SECONDS = 60
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_TABLE = "CREATE TABLE responses (key BLOB PRIMARY KEY, head TEXT NOT NULL, body BLOB NOT NULL)"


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
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with suppress(FileExistsError):  # opening and closing it here would drop this process's locks on it
                os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
            self._connection = sqlite3.connect(
                path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        except (OSError, sqlite3.Error) as error:
            raise self._error(error) from error
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise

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
            raise self._damaged(error) from error

    def write(self, key: bytes, entry: Entry, body: bytes) -> None:
        head = json.dumps(entry._asdict() | {"headers": entry.headers.pairs})
        self._run("REPLACE INTO responses VALUES (?, ?, ?)", key, head, zlib.compress(body, 1))

    def _decode(self, head: str) -> Entry:
        try:
            fields = json.loads(head)
            return Entry(**fields | {"headers": Headers((name, value) for name, value in fields["headers"])})
        except (ValueError, TypeError, KeyError) as error:
            raise self._damaged(error) from error

    def _set_up(self) -> None:
        if self._is_new():
            self._run("BEGIN IMMEDIATE")
            if self._is_new():  # another process may have been quicker
                for sql in (_TABLE, f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {VERSION}"):
                    self._run(sql)
            self._run("COMMIT")
        give_up = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.Error as error:
                # For this one statement, SQLite does not wait its turn.
                if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > give_up:
                    raise self._error(error) from error
                time.sleep(0.01)
        self._run("PRAGMA synchronous = NORMAL")

    def _is_new(self) -> bool:
        """Raises unless the file is empty, or a cache that this release reads."""
        ((application, version, tables),) = self._run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        if not (application or tables):
            return True
        if application != APPLICATION_ID:
            raise StoreError(
                f"{self._path} is not a Rubberneck cache. It was left as it is; give the cache another path."
            )
        if version > VERSION:
            raise StoreError(
                f"the cache {self._path} was written by a newer Rubberneck (format {version}; this one reads "
                f"{VERSION}). It was left as it is; upgrade Rubberneck, or delete it to start a new one."
            )
        return False

    def _run(self, sql: str, *parameters: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._error(error) from error

    def _damaged(self, error: Exception) -> StoreError:
        return StoreError(
            f"the cache {self._path} is damaged ({error}). It was left as it is; delete it to start a new one."
        )

    def _error(self, error: Exception) -> StoreError:
        if getattr(error, "sqlite_errorname", "").startswith(_DAMAGED):
            return self._damaged(error)
        return StoreError(f"cannot use the cache {self._path}: {error}. Check the free disk space and the permissions.")
