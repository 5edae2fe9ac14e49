"""Opens the SQLite files whose formats are ours: run stores, caches and `watch.db`."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from rubberneck.errors import StoreError

_BUSY_SECONDS = 60
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


class EmptyFileError(StoreError):
    """A file that was opened for reading has no tables yet."""


class Upgrade(Protocol):
    def __call__(self, version: int, *, read_only: bool) -> Iterable[str]:
        """The SQL statements that take a file from this earlier version to the current one, in one transaction.

        A file that is `read_only` must stay as it is, so its statements make TEMP tables, which SQLite finds first.
        """


@dataclass(frozen=True)
class SqliteFormat:
    """One kind of file. `tables` is the script that fills a new one, and `remedy` what to do with a damaged one."""

    name: str
    application_id: int
    version: int
    tables: str
    upgrade: Upgrade | None = None
    remedy: str = ""

    def connect(self, path: Path | None, *, read_only: bool = False) -> sqlite3.Connection:
        """A connection to the current version of the format, which commits each statement unless told to BEGIN.

        A missing file is made, for its owner alone, and without a path it is temporary. A `read_only` connection is a
        snapshot, inside a transaction. Raises StoreError if the file is newer or not of this kind, and leaves it as
        it is. OSError and sqlite3.Error are passed on.
        """
        address = _address(path, read_only) if path else ""
        connection = sqlite3.connect(
            address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            if read_only:
                self._begin_snapshot(connection, path)
            else:
                self._make_current(connection, path)
        except BaseException:
            connection.close()
            raise
        return connection

    def damaged(self, path: Path, cause: object) -> StoreError:
        return StoreError(f"{damaged(path, str(cause))} {self.remedy}".rstrip())

    def _begin_snapshot(self, connection: sqlite3.Connection, path: Path | None) -> None:
        connection.execute("BEGIN")
        version = self._version_of(connection, path)
        if version is None:
            raise _empty(path)
        for statement in self._statements_from(version, read_only=True):
            connection.execute(statement)

    def _make_current(self, connection: sqlite3.Connection, path: Path | None) -> None:
        version = self._version_of(connection, path)
        _use_log(connection)
        if version == self.version:
            return
        connection.execute("BEGIN IMMEDIATE")
        # Another process may have been quicker.
        version = self._version_of(connection, path)
        for statement in self._statements_from(version, read_only=False):
            connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {self.application_id}")
        connection.execute(f"PRAGMA user_version = {self.version}")
        connection.execute("COMMIT")

    def _version_of(self, connection: sqlite3.Connection, path: Path | None) -> int | None:
        """The version of a file that this release reads, or None for an empty one."""
        ((application_id, version, tables),) = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        if not (application_id or tables):
            return None
        if application_id != self.application_id:
            cause = f"{path} is damaged, or is not a Rubberneck {self.name}. It was left as it is."
            raise StoreError(f"{cause} {self.remedy}".rstrip())
        if version > self.version:
            raise StoreError(
                f"{path} was written by a newer Rubberneck (format {version}; this one reads {self.version}). "
                "Upgrade Rubberneck to open it. It was left as it is."
            )
        return int(version)

    def _statements_from(self, version: int | None, *, read_only: bool) -> Iterable[str]:
        if version is None:
            return _statements(self.tables)
        if version < self.version and self.upgrade:
            return self.upgrade(version, read_only=read_only)
        return ()


def is_damage(error: Exception) -> bool:
    """Whether the fault is in the file's content, and not in the disk or the permissions."""
    if code := getattr(error, "sqlite_errorname", ""):
        return code.startswith(_DAMAGED)
    # Text that is not UTF-8 is found by Python, and so has no code.
    return isinstance(error, sqlite3.OperationalError)


def damaged(path: Path | str, cause: str) -> StoreError:
    return StoreError(f"{path} is damaged ({' '.join(cause.split())[:120]}). It was left as it is.")


def _empty(path: Path | None) -> EmptyFileError:
    return EmptyFileError(str(damaged(path or "", "it is empty")))


def _address(path: Path, read_only: bool) -> str:
    """The file's URI. The file is made first, unless `read_only`."""
    if not read_only:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # An existing one is not opened here, since closing it would drop the locks of this process's other connections.
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    has_log = Path(f"{path}-wal").exists()
    if read_only and not path.stat().st_size:
        raise _empty(path)
    # The last `rw` connection moves the log into the file, even a damaged one. But `ro` would leave a new log behind.
    mode = "ro" if read_only and has_log else "rw"
    # Not `as_uri`, which makes a host of a network share's server. SQLite refuses that.
    return f"file:{quote(bytes(path.resolve()))}?mode={mode}"


def _use_log(connection: sqlite3.Connection) -> None:
    """Turn on the write-ahead log, so that readers and a writer don't wait for each other."""
    give_up = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.Error as error:
            # For this one statement, SQLite does not wait its turn.
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > give_up:
                raise
            time.sleep(0.01)


def _statements(script: str) -> Iterator[str]:
    """A script's statements, one by one, since `executescript` would commit the open transaction."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
