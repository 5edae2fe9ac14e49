"""What items need of any SQL database. `tables.py` puts them in."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from rubberneck.errors import OutputError
from rubberneck.export.dataset import Table
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes

RUN = "_run"
SITE = "_site"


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
    text_type: ClassVar[str]
    temporary_schema: ClassVar[str]
    # This ends the name of every table.
    table_ending = ""

    @abstractmethod
    def execute(self, sql: str) -> Any:
        """Run a statement, and give its cursor."""

    @abstractmethod
    def address(self, table: str) -> str:
        """The table as SQL."""

    @abstractmethod
    def literal(self, text: str) -> str:
        """The text as SQL."""

    @abstractmethod
    def same_key(self, left: str, right: str) -> str:
        """SQL that is true if two values are one key or both null, and that the database can join on quickly."""

    @abstractmethod
    def index_key(self, temporary: str, columns: Iterable[str]) -> None:
        """Make a temporary table quick to join by `same_key` on these quoted columns."""

    def as_key(self, value: str) -> str:
        """SQL for a value in the form in which keys are compared."""
        return value

    @abstractmethod
    def lock(self, table: str) -> None:
        """Wait for any other writer of ours, which may be making the same table."""

    @abstractmethod
    def columns(self, table: str) -> dict[str, Column] | None:
        """The table's columns, or None if there is no such table."""

    @abstractmethod
    def has_view(self, table: str) -> bool: ...

    @abstractmethod
    def check_rights(self, table: str, exists: bool, *, merges: bool) -> None:
        """Raise unless the table can be made, or its rows replaced or merged."""

    @abstractmethod
    def column_type(self, items: Table, field: str, keeps_rows: bool, notes: Notes) -> str:
        """The type of a new column that holds a field's values unchanged."""

    @abstractmethod
    def holds(self, column_type: str, items: Table, field: str) -> bool:
        """Whether a column of this type takes a field's values."""

    @abstractmethod
    def widen(self, table: str, column: str, old: str, items: Table, field: str, notes: Notes) -> None:
        """Let a column of type `old` hold a field's values beside its own."""

    @abstractmethod
    def reshape(self, table: str, existing: Mapping[str, Column], types: Mapping[str, str]) -> None:
        """Give an empty table just these columns."""

    @abstractmethod
    def storable(self, value: Any, column: str, notes: Notes, column_type: str = "") -> Any:
        """A JSON value other than null, as `insert` takes it."""

    @abstractmethod
    def insert(self, address: str, columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> None: ...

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

    def drop(self, table: str) -> None:
        self.execute(f"DROP TABLE {self.address(table)}")

    def add_columns(self, table: str, existing: Collection[str], types: Mapping[str, str]) -> None:
        """Add the columns of `types` that the table lacks."""
        self.check_width(table, len({*existing, *types}))
        for name, kind in types.items():
            if name not in existing:
                self.execute(f"ALTER TABLE {self.address(table)} ADD COLUMN {quote(name)} {kind}")
