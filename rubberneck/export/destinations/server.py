"""Outputs on a database server."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from rubberneck.export.dataset import Columns, Dataset, TableRules
from rubberneck.export.destinations.base import Destination
from rubberneck.export.formats import DatabaseFormat
from rubberneck.export.formats.database import Database
from rubberneck.export.formats.tables import Tables
from rubberneck.export.notes import Notes

# This ends the URL of a partial output.
_PARTIAL = "#partial"


class DatabaseServer(Destination[DatabaseFormat]):
    """Tables in the database that a URL names. A partial output is in the same one, under other names."""

    def prepare(self, columns: Columns, rules: TableRules) -> None:
        with self._transaction(commit=False) as database:
            Tables(database, rules, Notes()).check(columns)

    def write(self, dataset: Dataset, rules: TableRules, notes: Notes) -> list[str]:
        with self._transaction() as database:
            Tables(database, rules, notes).write(dataset)
        if database.table_ending:
            notes.add(f"the names of these tables end in {database.table_ending}")
        return [self.target]

    def remove(self, item_types: Collection[str], rules: TableRules) -> None:
        with self._transaction() as database:
            Tables(database, rules, Notes()).drop(item_types)

    def may_exist(self, item_types: Collection[str]) -> bool:
        return True

    def partial_target(self) -> str:
        return self.target + _PARTIAL

    @contextmanager
    def _transaction(self, *, commit: bool = True) -> Iterator[Database]:
        with self.format.transaction(self.target.removesuffix(_PARTIAL), commit=commit) as database:
            if self.target.endswith(_PARTIAL):
                database.table_ending = "_partial"
            yield database
