"""Many rows, to search, sort and page through. They are kept in a temporary database, so memory stays flat."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from threading import Lock
from typing import Any
from weakref import finalize

from declarative.definition.template import as_text


@dataclass(frozen=True)
class PageOfRows:
    """`matching` counts the rows that the search finds, out of the `total`."""

    columns: list[str]
    rows: list[list[str]]
    matching: int
    total: int


class RowIndex:
    """Any thread may use it. All the rows have the keys of the first."""

    def __init__(self, rows: Iterable[Mapping[str, Any]]) -> None:
        self._columns: list[str] = []
        self._lock = Lock()
        self._database = sqlite3.connect("", check_same_thread=False)
        finalize(self, self._database.close)
        self._database.create_function("fold", 1, _folded, deterministic=True)
        self._database.execute("CREATE TABLE rows (cells TEXT, words TEXT)")
        self._total = self._database.executemany("INSERT INTO rows VALUES (?, ?)", map(self._stored, rows)).rowcount

    def page(self, start: int, size: int, search: str = "", sort: str = "", descending: bool = False) -> PageOfRows:
        """A row matches if it has each word of the `search`. Empty cells are sorted last, and numbers by their size."""
        words = search.casefold().split()[:50]
        where = " AND ".join("instr(words, ?)" for _ in words) or "true"
        order = "rowid"
        if sort in self._columns:
            value = f"fold(json_extract(cells, '$[{self._columns.index(sort)}]'))"
            order = f"{value} {'DESC' if descending else 'ASC'} NULLS LAST, rowid"
        with self._lock:
            (matching,) = self._database.execute(f"SELECT count(*) FROM rows WHERE {where}", words).fetchone()
            query = f"SELECT cells FROM rows WHERE {where} ORDER BY {order} LIMIT ? OFFSET ?"
            found = self._database.execute(query, (*words, size, start)).fetchall()
        rows = [[_shown(value) for value in json.loads(cells)] for (cells,) in found]
        return PageOfRows(self._columns, rows, matching, self._total)

    def _stored(self, row: Mapping[str, Any]) -> tuple[str, str]:
        self._columns = self._columns or list(row)
        values = [None if value in ("", []) else value for value in row.values()]
        return json.dumps(values), "\n".join(map(_shown, values)).casefold()


def _shown(value: Any) -> str:
    return "" if value is None else as_text(value)


def _folded(value: Any) -> Any:
    return value.casefold() if isinstance(value, str) else value
