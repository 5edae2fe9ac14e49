"""Keeps items in a SQLite file as they are found."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from rubberneck import files
from rubberneck.export.formats.sqlite import Sqlite, plain_errors
from rubberneck.export.names import FILE_NAMES
from rubberneck.export.notes import Notes
from rubberneck.files import naming_errors
from rubberneck.model import Item, Note
from rubberneck.model.component import Context, Stream
from rubberneck.pipeline.base import Pipeline
from rubberneck.store import codec

# Items held at most, when nobody calls `flush`.
BATCH_ITEMS = 1000


class SQLitePipeline(Pipeline):
    """Adds a row per item, making tables and columns as they are needed. Rows that are already there stay.

    `path` defaults to NAME.db, after the spider; `table` to the item's type, else `items`.
    """

    def __init__(self, *, path: str | Path | None = None, table: str | None = None) -> None:
        self._path = None if path is None else str(path)
        self._table = None if table is None else str(table)
        self._name = "items"
        self._lock = threading.Lock()  # guards all that follows
        self._database: Sqlite | None = None
        self._tables: dict[str, str] = {}
        self._columns: dict[str, dict[str, str]] = {}  # by table, each key's column
        self._waiting: list[tuple[str, tuple[str, ...], list[Any]]] = []  # table, keys, values

    @property
    def path(self) -> str:
        return self._path or f"{self._name}.db"

    def bind(self, context: Context) -> None:
        self._name = FILE_NAMES.assign([context.name or "items"], Notes()).popitem()[1]

    def open(self) -> None:
        """Checks the path. The file is made with the first item."""
        with self._lock, self._errors():
            self._tables = {}
            self._columns = {}
            self._waiting = []
            files.check_writable([self.path])
            if files.real_path(self.path).exists():
                with closing(Sqlite(files.real_path(self.path))) as database:
                    database.execute("SELECT 1 FROM sqlite_master")

    def process_item(self, item: Item) -> Stream | None:
        data: dict[str, Any] = codec.plain(item.data)
        if not data:
            return [
                Note(kind="dropped", id="empty-item", reason="an item with no fields has no row in the sqlite pipeline")
            ]
        notes = Notes()
        with self._lock, self._errors():
            database = self._connect()
            table = self._table_for(self._table or item.type or "items", notes)
            if not data.keys() <= self._columns.get(table, {}).keys():
                self._add_columns(table, data, notes)
            row = [database.storable(value, key, notes) for key, value in data.items()]
            self._waiting.append((table, tuple(data), row))
            if len(self._waiting) >= BATCH_ITEMS:
                self._write_waiting()
        return [
            Note(kind="notice", id="changed-to-fit", reason="changed to fit the sqlite pipeline", example=note)
            for note in notes
        ]

    def flush(self) -> None:
        with self._lock, self._errors():
            self._write_waiting()

    def close(self) -> None:
        with self._lock, self._errors():
            if self._database:
                try:
                    self._write_waiting()
                finally:
                    self._database.close()
                    self._database = None

    def _connect(self) -> Sqlite:
        self._database = self._database or Sqlite(files.place(self.path))
        return self._database

    def _table_for(self, wanted: str, notes: Notes) -> str:
        if wanted not in self._tables:
            self._tables |= Sqlite.table_names.besides(self._tables.values()).assign([wanted], notes)
        return self._tables[wanted]

    def _add_columns(self, table: str, data: dict[str, Any], notes: Notes) -> None:
        """At once, so that an item that cannot fit fails alone instead of with its batch."""
        known = self._columns.get(table, {})
        with self._connect().transaction() as database:
            existing = database.columns(table)
            naming = database.column_names.besides(known.values())
            added = naming.assign([key for key in data if key not in known], notes, existing or ())
            types = dict.fromkeys(added.values(), "")  # no type, so that SQLite converts nothing
            if existing is None:
                database.create(table, types)
            else:
                database.add_columns(table, existing, types)
        self._columns[table] = known | added

    def _write_waiting(self) -> None:
        if not self._waiting:
            return
        with self._connect().transaction() as database:
            for (table, keys), rows in groupby(self._waiting, lambda waiting: waiting[:2]):
                columns = [self._columns[table][key] for key in keys]
                database.insert(database.address(table), columns, (row for _, _, row in rows))
        self._waiting.clear()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        with naming_errors(f"write {self.path}"), plain_errors():
            yield
