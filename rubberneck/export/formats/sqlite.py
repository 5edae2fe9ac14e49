"""SQLite: a table per item type, beside whatever else the file holds."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from rubberneck.errors import OutputError
from rubberneck.export.dataset import DATES, INT64, MIXED, Table
from rubberneck.export.formats.database import RUN, Column, Database, quote
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_text

# Seconds to wait for another program's transaction.
BUSY_TIMEOUT = 30
_TYPES = {**dict.fromkeys(("text", "json", *DATES), "TEXT"), "int": "INTEGER", "bool": "INTEGER", "float": "REAL"}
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
    text_type = "TEXT"
    temporary_schema = "temp"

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

    def address(self, table: str) -> str:
        return f"main.{quote(table)}"

    def literal(self, text: str) -> str:
        return str(self._connection.execute("SELECT quote(?)", (text,)).fetchone()[0])

    def as_key(self, value: str) -> str:
        # A column may hold 7, 7.0 and '7', as when a field has been given a type since the last run.
        whole = f"CAST({value} AS INTEGER)"
        return f"CAST(CASE WHEN typeof({value}) = 'real' AND {value} = {whole} THEN {whole} ELSE {value} END AS TEXT)"

    def same_key(self, left: str, right: str) -> str:
        return f"{self.as_key(left)} IS {self.as_key(right)}"

    def index_key(self, temporary: str, columns: Iterable[str]) -> None:
        self.execute(f"CREATE INDEX temp.{temporary}_key ON {temporary} ({', '.join(map(self.as_key, columns))})")

    def lock(self, table: str) -> None:
        """The transaction holds the whole file."""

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

    def has_view(self, table: str) -> bool:
        # SQLite keeps only the text of a view.
        mention = re.compile(rf"(?<!\w){re.escape(table)}(?!\w)", re.IGNORECASE)
        return any(mention.search(sql) for (sql,) in self.execute("SELECT sql FROM sqlite_master WHERE type = 'view'"))

    def check_rights(self, table: str, exists: bool, *, merges: bool) -> None:
        """SQLite has no rights but those of the file."""

    def column_type(self, items: Table, field: str, keeps_rows: bool, notes: Notes) -> str:
        # A column without a type keeps each value as it is, whatever a later run brings. INTEGER makes 7 of '007'.
        declared = items.declared.get(field)
        if declared == MIXED or (keeps_rows and declared is None):
            return ""
        types = {_TYPES.get(kind, "") for kind in items.kinds(field)}
        return types.pop() if len(types) == 1 else ""

    def holds(self, column_type: str, items: Table, field: str) -> bool:
        # A type that is not one of ours is the user's choice.
        held = {kind for kind, its_type in _TYPES.items() if its_type == column_type}
        return not held or items.fits(field, held)

    def reshape(self, table: str, existing: Mapping[str, Column], types: Mapping[str, str]) -> None:
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ? COLLATE NOCASE"
        indexes = []
        for name, sql in self._connection.execute(query, (table,)).fetchall():
            indexed = {column for _, _, column in self.execute(f"PRAGMA index_info({quote(name)})")}
            if sql and indexed <= {None, *types}:
                indexes.append(sql)
        self.drop(table)
        self.create(table, types)
        for sql in indexes:
            with suppress(sqlite3.OperationalError):  # its expression names a column that is gone
                self.execute(sql)

    def widen(self, table: str, column: str, old: str, items: Table, field: str, notes: Notes) -> None:
        if self.holds(old, items, field):
            return
        # SQLite cannot change a column's type, so a new column takes its place. The user's indexes and views are
        # set aside meanwhile, as they would follow the old one.
        query = """
            SELECT type, name, sql FROM sqlite_master
            WHERE sql IS NOT NULL AND (type IN ('view', 'trigger') OR type = 'index' AND tbl_name = ? COLLATE NOCASE)
        """
        dependents = self._connection.execute(query, (table,)).fetchall()
        for kind, dependent, _ in dependents:
            self.execute(f"DROP {kind} IF EXISTS {quote(dependent)}")
        change = f"ALTER TABLE {self.address(table)}"
        name = quote(column)
        spare = quote(f"{column} (old)")
        self.execute(f"{change} RENAME COLUMN {name} TO {spare}")
        self.execute(f"{change} ADD COLUMN {name}")
        self.execute(f"UPDATE {self.address(table)} SET {name} = {spare}")
        self.execute(f"{change} DROP COLUMN {spare}")
        for _, _, sql in dependents:
            self.execute(sql)
        notes.add(f"the column {column!r} of {table!r} now takes any kind of value, and has moved to the end")

    def storable(self, value: Any, column: str, notes: Notes, column_type: str = "") -> Any:
        if type(value) is int and value not in INT64:
            notes.count(column, "a whole number beyond 64 bits is written as text")
            return str(value)
        return as_text(value, column, notes) if isinstance(value, str | list | dict) else value

    def insert(self, address: str, columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
        names = [quote(column) for column in columns]
        sql = f"INSERT INTO {address} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        self._connection.executemany(sql, rows)
