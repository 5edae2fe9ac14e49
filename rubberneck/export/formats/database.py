"""How items become tables, on any SQL database."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from rubberneck.errors import OutputError
from rubberneck.export.dataset import Columns, Dataset, Table
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes

RUN = "_run"
# About how many bytes of values are held before they are sent.
BATCH_BYTES = 2 * 2**20


@dataclass(frozen=True)
class Column:
    """A column of an existing table. It is `required` if it is NOT NULL and has no default."""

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
    # This ends the name of every table.
    table_ending = ""

    @abstractmethod
    def execute(self, sql: str) -> Any:
        """Run a statement, and give its cursor."""

    @abstractmethod
    def columns(self, table: str) -> dict[str, Column] | None:
        """The table's columns, or None if there is no such table."""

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
        """Add the columns of `types` that the table lacks."""
        self.check_width(table, len({*existing, *types}))
        for name, kind in types.items():
            if name not in existing:
                self.execute(f"ALTER TABLE {self.address(table)} ADD COLUMN {quote(name)} {kind}")

    def check(self, columns: Columns, append: bool) -> None:
        """Raise if `write` is bound to fail. The caller rolls back what this tries out."""
        for item_type, table in self._tables_for(columns, Notes()).items():
            existing = self.columns(table)
            self.check_rights(table, existing is not None)
            if columns[item_type]:  # a Python spider's fields are not known yet
                self._columns_for(table, existing, columns[item_type], append, Notes())
            else:
                _keep_history(table, existing, append)

    def write(self, dataset: Dataset, append: bool, notes: Notes) -> None:
        batches = {}
        for item_type, name in self._tables_for(dataset.tables, notes).items():
            table = dataset.tables[item_type]
            if append:
                columns = self._set_up_to_append(name, table, dataset.run, notes)
            else:
                columns = self._set_up_to_replace(name, table, notes)
            batches[item_type] = _Batch(name, columns)
        size = 0
        for item_type, item in dataset.rows():
            row = [None if value is None else self.storable(value, column, notes) for column, value in item.items()]
            size += 64 + sum(len(value) + 32 if type(value) is str else 32 for value in row)
            if append:
                row.append(dataset.run)
            batches[item_type].rows.append(row)
            if size >= BATCH_BYTES:
                self._send(batches.values())
                size = 0
        self._send(batches.values())

    def drop(self, item_types: Collection[str]) -> None:
        for table in self._tables_for(item_types, Notes()).values():
            if self.columns(table) is not None:
                self.execute(f"DROP TABLE {self.address(table)}")

    def _tables_for(self, item_types: Collection[str], notes: Notes) -> dict[str, str]:
        return self.table_names.assign(item_types, notes, ending=self.table_ending)

    def _columns_for(
        self, table: str, existing: Mapping[str, Column] | None, fields: Iterable[str], append: bool, notes: Notes
    ) -> dict[str, str]:
        """Each field's column. Raises if the table cannot take them."""
        _keep_history(table, existing, append)
        kept = existing if existing and append else {}
        names = self.column_names.assign(fields, notes, kept)
        filled = set(names.values())
        if append:
            filled.add(RUN)
        self.check_width(table, len(filled.union(kept)))
        for name, column in kept.items():
            if column.required and name not in filled:
                raise OutputError(
                    f"the column {name!r} of the table {table!r} needs a value, and no field has that name; "
                    "give the column a default, or choose another item_type"
                )
        return names

    def _set_up_to_append(self, name: str, table: Table, run: str, notes: Notes) -> list[str]:
        """Make a table ready for this run's rows beside those of other runs, and give the columns to fill."""
        existing = self.columns(name)
        names = self._columns_for(name, existing, table.columns, True, notes)
        types = {names[field]: self.column_type(field, kinds, True, notes) for field, kinds in table.columns.items()}
        types[RUN] = self.column_type(RUN, {"text"}, True, notes)
        if existing is None:
            self.create(name, types)
            return list(types)
        self.add_columns(name, existing, types)
        self.delete_run(name, run)
        for field, column in names.items():
            if column in existing and table.columns[field]:
                self.widen(name, column, existing[column].type, table.columns[field], notes)
        return list(types)

    def _set_up_to_replace(self, name: str, table: Table, notes: Notes) -> list[str]:
        """Make a table empty and fit for this run's rows, and give the columns to fill."""
        existing = self.columns(name)
        names = self._columns_for(name, existing, table.columns, False, notes)
        types = {names[field]: self.column_type(field, kinds, False, notes) for field, kinds in table.columns.items()}
        if table.count and not types:
            notes.add(f"the items of {table.name!r} have no fields, so there are no rows to write")
        if existing is None:
            if types:
                self.create(name, types)
        elif not types or _has_shape(existing, types):
            # Unlike a new table, this keeps the indexes, views and grants that the user has added.
            self.execute(f"DELETE FROM {self.address(name)}")
        else:
            self.execute(f"DROP TABLE {self.address(name)}")
            self.create(name, types)
        return list(types)

    def _send(self, batches: Iterable["_Batch"]) -> None:
        for batch in batches:
            if batch.rows and batch.columns:
                self.insert(batch.table, batch.columns, batch.rows)
            batch.rows.clear()


class _Batch:
    """The rows of one table that wait to be sent."""

    def __init__(self, table: str, columns: list[str]) -> None:
        self.table = table
        self.columns = columns
        self.rows: list[list[Any]] = []


def _has_shape(existing: Mapping[str, Column], types: Mapping[str, str]) -> bool:
    """Whether a table has just these columns, with these types and in this order."""
    return [(name, column.type) for name, column in existing.items()] == list(types.items())


def _keep_history(table: str, existing: Collection[str] | None, append: bool) -> None:
    if existing and RUN in existing and not append:
        raise OutputError(
            f"the table {table!r} holds the rows of earlier runs, which would be lost; "
            "give this output 'append: true', choose another output, or drop the table"
        )
