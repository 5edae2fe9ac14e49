"""Updates and inserts rows by their key, on any SQL database."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from rubberneck.export.formats.database import SITE, Database, quote
from rubberneck.export.notes import Notes


def unread_mask(names: Iterable[str], unread: Container[str]) -> str:
    """A digit for each column, which is 1 where a row that is there keeps its value."""
    return "".join("1" if name in unread else "0" for name in names)


class Merge:
    """The rows wait in a temporary table with the real one's types, so that keys are compared as they are stored.

    That keeps memory flat, and asks for no unique index, which a table from before the first merge may not allow.
    A table that is shared has the `site` as part of its key.
    """

    def __init__(
        self, database: Database, table: str, columns: Sequence[str], key: Sequence[str], site: str | None, number: int
    ) -> None:
        self._database = database
        self._table = database.address(table)
        self._columns = list(columns)
        self._key = [quote(column) for column in key]
        self._site = site
        self._name = f"rubberneck_merge_{number}"
        self._waiting = f"{database.temporary_schema}.{self._name}"
        own = database.column_names.besides(columns).assign(["_position", "_unread"], Notes())
        self._position = own["_position"]
        self._unread = own["_unread"]
        self._count = 0
        listed = ", ".join(map(quote, columns))
        database.execute(
            f"CREATE TEMP TABLE {self._name} AS "
            f"SELECT {listed}, CAST(NULL AS text) AS {self._unread}, CAST(0 AS bigint) AS {self._position} "
            f"FROM {self._table} WHERE false"
        )

    def add(self, rows: Iterable[Sequence[Any]]) -> None:
        """Each row ends with its `unread_mask`, or None."""
        numbered = []
        for row in rows:
            self._count += 1
            numbered.append([*row, self._count])
        self._database.insert(self._waiting, [*self._columns, self._unread, self._position], numbered)

    def finish(self) -> int:
        """Merge the rows, and give the count of those that were left out because an earlier one has their key."""
        execute = self._database.execute
        key = ", ".join(map(self._database.as_key, self._key))
        position = self._position
        self._database.index_key(self._name, self._key)
        ranked = f"SELECT {position}, row_number() OVER (PARTITION BY {key} ORDER BY {position}) AS nth"
        later = f"SELECT {position} FROM ({ranked} FROM {self._waiting}) AS ranked WHERE nth > 1"
        repeated: int = execute(f"DELETE FROM {self._waiting} WHERE {position} IN ({later})").rowcount

        matches = " AND ".join(self._database.same_key(f"kept.{column}", f"fresh.{column}") for column in self._key)
        if self._site is not None:
            # A row from before the table was shared goes to the first site that has its key.
            matches += f" AND (kept.{SITE} = {self._database.literal(self._site)} OR kept.{SITE} IS NULL)"
        columns = [quote(column) for column in self._columns]
        changes = ", ".join(
            self._change(column, place) for place, column in enumerate(columns, 1) if column not in self._key
        )
        if changes:
            execute(f"UPDATE {self._table} AS kept SET {changes} FROM {self._waiting} AS fresh WHERE {matches}")
        known = f"SELECT fresh.{position} FROM {self._table} AS kept JOIN {self._waiting} AS fresh ON {matches}"
        execute(f"DELETE FROM {self._waiting} WHERE {position} IN ({known})")
        listed = ", ".join(columns)
        execute(f"INSERT INTO {self._table} ({listed}) SELECT {listed} FROM {self._waiting} ORDER BY {position}")
        execute(f"DROP TABLE {self._waiting}")
        return repeated

    def _change(self, column: str, place: int) -> str:
        is_unread = f"substr(fresh.{self._unread}, {place}, 1) = '1' AND kept.{column} IS NOT NULL"
        return f"{column} = CASE WHEN {is_unread} THEN kept.{column} ELSE fresh.{column} END"
