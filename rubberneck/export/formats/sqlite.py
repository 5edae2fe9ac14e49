"""SQLite: a table per item type, beside whatever else the file holds."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from rubberneck.errors import OutputError
from rubberneck.export.dataset import INT64
from rubberneck.export.formats.database import RUN, Column, Database, quote
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_text

# Seconds to wait for another program's transaction.
BUSY_TIMEOUT = 30
_TYPES = {"text": "TEXT", "json": "TEXT", "int": "INTEGER", "bool": "INTEGER", "float": "REAL"}
_HINTS = {
    "SQLITE_NOTADB": "; move the file away, or choose another name",
    "SQLITE_BUSY": "; close the program that has it open",
}


@contextmanager
def transaction(path: str, *, commit: bool) -> Iterator["Sqlite"]:
    with plain_errors(), closing(Sqlite(path)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield database
        if commit:
            database.execute("COMMIT")


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise OutputError(f"{error}{_HINTS.get(getattr(error, 'sqlite_errorname', ''), '')}") from error


def _ascii_lower(name: str) -> str:
    return name.encode().lower().decode()


class Sqlite(Database):
    product = "SQLite"
    max_columns = 2000
    table_names = Naming("table", r"[\x00\ud800-\udfff]|(?i:^(?=sqlite_))", _ascii_lower)
    column_names = Naming("column", fold=_ascii_lower, reserved=(RUN,))

    def __init__(self, path: Path | str) -> None:
        self._connection = sqlite3.connect(path, timeout=BUSY_TIMEOUT, isolation_level=None, check_same_thread=False)

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator["Sqlite"]:
        self.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield self

    def execute(self, sql: str) -> sqlite3.Cursor:
        return self._connection.execute(sql)

    def columns(self, table: str) -> dict[str, Column] | None:
        query = "SELECT type FROM sqlite_master WHERE name = ? COLLATE NOCASE AND type != 'trigger'"
        found = self._connection.execute(query, (table,)).fetchone()
        if found is None:
            return None
        (kind,) = found
        if kind != "table":
            raise OutputError(f"its {kind} {table!r} is in the way of the table; rename one of them")
        columns = {}
        for _, name, column_type, not_null, default, is_key in self.execute(f"PRAGMA table_info({quote(table)})"):
            fills_itself = default is not None or (is_key and column_type.upper() == "INTEGER")
            columns[name] = Column(column_type, required=bool(not_null) and not fills_itself)
        return columns

    def check_rights(self, table: str, exists: bool) -> None:
        """SQLite has no rights but those of the file."""

    def column_type(self, column: str, kinds: set[str], append: bool, notes: Notes) -> str:
        # A column without a type keeps each value as it is, whatever a later run brings. INTEGER makes 7 of '007'.
        types = {_TYPES.get(kind, "") for kind in kinds}
        return types.pop() if len(types) == 1 and not append else ""

    def widen(self, table: str, column: str, old: str, kinds: set[str], notes: Notes) -> None:
        if old not in _TYPES.values() or all(_TYPES.get(kind) == old for kind in kinds):
            return
        # SQLite cannot change a column's type, so a new column takes its place.
        change = f"ALTER TABLE {quote(table)}"
        name = quote(column)
        spare = quote(f"{column} (old)")
        self.execute(f"{change} RENAME COLUMN {name} TO {spare}")
        self.execute(f"{change} ADD COLUMN {name}")
        self.execute(f"UPDATE {quote(table)} SET {name} = {spare}")
        self.execute(f"{change} DROP COLUMN {spare}")
        notes.add(f"the column {column!r} of {table!r} now takes any kind of value, and has moved to the end")

    def storable(self, value: Any, column: str, notes: Notes) -> Any:
        if type(value) is int and value not in INT64:
            notes.count(column, "a whole number beyond 64 bits is written as text")
            return str(value)
        return as_text(value, column, notes) if isinstance(value, str | list | dict) else value

    def insert(self, table: str, columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
        names = [quote(column) for column in columns]
        sql = f"INSERT INTO {quote(table)} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        self._connection.executemany(sql, rows)

    def delete_run(self, table: str, run: str) -> None:
        self._connection.execute(f"DELETE FROM {quote(table)} WHERE {RUN} = ?", (run,))
