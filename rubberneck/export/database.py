"""How items become tables, on any SQL database."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from rubberneck.errors import OutputError
from rubberneck.export.dataset import Dataset, Table
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes

RUN = "_run"
# About how many bytes of values are held before they are sent.
BATCH_BYTES = 2 * 2**20


@dataclass(frozen=True)
class Column:
    """`required` means NOT NULL with no default."""

    type: str
    required: bool = False


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Database(ABC):
    """A connection inside a transaction, which the caller commits or rolls back."""

    product: ClassVar[str]
    max_columns: ClassVar[int]
    table_names: ClassVar[Naming]
    column_names: ClassVar[Naming]
    # Ends the name of every table.
    ending = ""

    @abstractmethod
    def execute(self, sql: str) -> Any:
        """Gives a cursor."""

    @abstractmethod
    def columns(self, table: str) -> dict[str, Column] | None:
        """None if there is no such table."""

    @abstractmethod
    def check_rights(self, table: str, exists: bool) -> None:
        """Raise unless the table can be made, or its rows replaced."""

    @abstractmethod
    def column_type(self, column: str, kinds: set[str], append: bool, notes: Notes) -> str:
        """The type of a new column that holds these kinds of value unchanged."""

    @abstractmethod
    def widen(self, table: str, column: str, old: str, kinds: set[str], notes: Notes) -> None:
        """Let a column of type `old` also hold these kinds of value unchanged."""

    @abstractmethod
    def storable(self, value: Any, column: str, notes: Notes) -> Any:
        """A JSON value other than null, as `insert` takes it."""

    @abstractmethod
    def insert(self, table: str, columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> None: ...

    @abstractmethod
    def delete_run(self, table: str, run: str) -> None: ...

    def address(self, table: str) -> str:
        """The table as SQL."""
        return quote(table)

    def check_width(self, table: str, columns: int) -> None:
        if columns > self.max_columns:
            raise OutputError(
                f"the table {table!r} needs {columns:,} columns and {self.product} allows {self.max_columns:,}; "
                "use fewer fields, or .csv or .jsonl"
            )

    def create(self, table: str, types: Mapping[str, str]) -> None:
        self.check_width(table, len(types))
        columns = ", ".join(f"{quote(name)} {kind}".rstrip() for name, kind in types.items())
        self.execute(f"CREATE TABLE {self.address(table)} ({columns})")

    def add_columns(self, table: str, existing: Collection[str], types: Mapping[str, str]) -> None:
        """Add those that the table lacks."""
        self.check_width(table, len({*existing, *types}))
        for name, kind in types.items():
            if name not in existing:
                self.execute(f"ALTER TABLE {self.address(table)} ADD COLUMN {quote(name)} {kind}")

    def check(self, tables: Mapping[str, Sequence[str]], append: bool) -> None:
        for item_type, table in self._tables_for(tables, Notes()).items():
            existing = self.columns(table)
            self.check_rights(table, existing is not None)
            if tables[item_type]:  # a Python spider's fields are not known yet
                self._columns_for(table, existing, tables[item_type], append, Notes())
            else:
                _keep_history(table, existing, append)

    def write(self, dataset: Dataset, append: bool, notes: Notes) -> None:
        run = dataset.run if append else None
        batches = {
            item_type: self._set_up(name, dataset.tables[item_type], run, notes)
            for item_type, name in self._tables_for(dataset.tables, notes).items()
        }
        last, size = [run] if append else [], 0
        for item_type, item in dataset.rows():
            row = [None if value is None else self.storable(value, column, notes) for column, value in item.items()]
            batches[item_type].rows.append(row + last)
            size += 64 + sum(len(value) + 32 if type(value) is str else 32 for value in row)
            if size >= BATCH_BYTES:
                self._send(batches.values())
                size = 0
        self._send(batches.values())

    def drop(self, types: Collection[str]) -> None:
        for table in self._tables_for(types, Notes()).values():
            if self.columns(table) is not None:
                self.execute(f"DROP TABLE {self.address(table)}")

    def _tables_for(self, types: Collection[str], notes: Notes) -> dict[str, str]:
        return self.table_names.assign(types, notes, ending=self.ending)

    def _columns_for(
        self, table: str, existing: Mapping[str, Column] | None, fields: Iterable[str], append: bool, notes: Notes
    ) -> dict[str, str]:
        """Each field's column. Raises if the table cannot take them."""
        _keep_history(table, existing, append)
        kept = existing if existing and append else {}
        names = self.column_names.assign(fields, notes, kept)
        filled = {*names.values(), *([RUN] if append else [])}
        self.check_width(table, len(filled.union(kept)))
        for name, column in kept.items():
            if column.required and name not in filled:
                raise OutputError(
                    f"the column {name!r} of the table {table!r} needs a value, and no field has that name; "
                    "give the column a default, or choose another item_type"
                )
        return names

    def _set_up(self, name: str, table: Table, run: str | None, notes: Notes) -> "_Batch":
        append, existing = run is not None, self.columns(name)
        names = self._columns_for(name, existing, table.columns, append, notes)
        types = {names[c]: self.column_type(c, kinds, append, notes) for c, kinds in table.columns.items()}
        if append:
            types[RUN] = self.column_type(RUN, {"text"}, append, notes)
        elif table.count and not types:
            notes.add(f"the items of {table.name!r} have no fields, so there are no rows to write")

        if existing is not None and run is not None:
            self.add_columns(name, existing, types)
            self.delete_run(name, run)
            for own, column in names.items():
                if column in existing and table.columns[own]:
                    self.widen(name, column, existing[column].type, table.columns[own], notes)
        elif existing is not None and (not types or list(types.items()) == [(n, c.type) for n, c in existing.items()]):
            # Unlike a new table, this keeps the indexes, views and grants that the user has added.
            self.execute(f"DELETE FROM {self.address(name)}")
        elif types:
            if existing is not None:
                self.execute(f"DROP TABLE {self.address(name)}")
            self.create(name, types)
        return _Batch(name, list(types))

    def _send(self, batches: Iterable["_Batch"]) -> None:
        for batch in batches:
            if batch.rows and batch.columns:
                self.insert(batch.table, batch.columns, batch.rows)
            batch.rows.clear()


@dataclass
class _Batch:
    table: str
    columns: list[str]
    rows: list[list[Any]] = field(default_factory=list)


def _keep_history(table: str, existing: Collection[str] | None, append: bool) -> None:
    if existing and RUN in existing and not append:
        raise OutputError(
            f"the table {table!r} holds the rows of earlier runs, which would be lost; "
            "give this output 'append: true', choose another output, or drop the table"
        )
