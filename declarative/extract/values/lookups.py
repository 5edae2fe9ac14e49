"""The transform `lookup`."""

import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from declarative.definition.model import Lookup
from declarative.extract.document import Document
from declarative.extract.values.conditions import equality_key


class Table:
    """Rows that are read when they are first needed, and indexed by each column that they are looked up by."""

    def __init__(self, read: Callable[[], Any]) -> None:
        self._read = read
        self._rows: Any = None
        self._lock = threading.Lock()
        self._indexes: dict[str | None, dict[str, list[Any]]] = {}

    def rows(self) -> Any:
        with self._lock:
            if self._rows is None:
                self._rows = self._read()
            return self._rows

    def find(self, by: str | None, value: Any) -> list[Any]:
        """The rows that have this value in the column `by`, or else under this key of a mapping."""
        if by not in self._indexes:
            index: dict[str, list[Any]] = {}
            for key, row in self._keyed(by):
                if key is not None and row is not None:
                    index.setdefault(equality_key(key), []).append(row)
            self._indexes[by] = index
        return self._indexes[by].get(equality_key(value), [])

    def _keyed(self, by: str | None) -> Iterable[tuple[Any, Any]]:
        rows = self.rows()
        if by is None:
            return rows.items() if isinstance(rows, dict) else ()
        if isinstance(rows, dict):
            rows = rows.values()
        elif not isinstance(rows, list):
            return ()
        return ((row.get(by), row) for row in rows if isinstance(row, dict))


def table_name(name: str) -> str:
    """The name of the placeholder under which an entry of `lookups` has its `Table`."""
    return f"lookups:{name}"


class Finder:
    """A compiled `lookup`."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        held = lookup.held
        self._of_a_var = Table(lambda: held.render({})) if held and not held.names else None

    def find(self, value: Any, document: Document, placeholders: Mapping[str, Any]) -> list[Any]:
        lookup = self._lookup
        table = self._of_a_var or self._table(document, placeholders)
        rows = table.find(lookup.by, value) if table else []
        if not rows:
            document.note("unmatched", f"lookup found no row in '{lookup.name}'", value, id="lookup-unmatched")
            return [None]
        if not lookup.all:
            rows = rows[:1]
        if lookup.get is None:
            return rows
        return [row.get(lookup.get) if isinstance(row, dict) else None for row in rows]

    def _table(self, document: Document, placeholders: Mapping[str, Any]) -> Any:
        if self._lookup.held is None:
            return placeholders.get(table_name(self._lookup.name))
        rows = self._lookup.held.render(placeholders)
        # The table holds the rows, so their id is not reused.
        return document.memo.setdefault(("lookup", id(rows)), Table(lambda: rows))
