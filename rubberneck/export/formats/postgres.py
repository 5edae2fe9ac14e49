"""PostgreSQL: a table per item type, in the connection's current schema."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from rubberneck.errors import OutputError, import_extra
from rubberneck.export.formats.database import RUN, Column, Database, quote
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_text, note_mixture

psycopg = import_extra("psycopg", "postgres")

# With any other @, libpq would take part of the password for a host or a database, and quote it in its errors.
_URL = re.compile(r"\w+://(?:[^@/]*@)?[^@?]*(?:\?.*)?")
_SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")
# Narrowest first, each with the kinds of value that it holds unchanged. Text holds the rest.
_TYPES = {
    "boolean": {"bool"},
    "bigint": {"int"},
    "double precision": {"float"},
    "numeric": {"int", "bigint", "float"},
}


@contextmanager
def transaction(url: str, *, commit: bool) -> Iterator[Database]:
    options = {"connect_timeout": 10} | _read_url(url) | {"client_encoding": "utf8"}
    try:
        with closing(psycopg.connect(**options)) as connection:
            yield _Postgres(connection)
            if commit:
                connection.commit()
    except psycopg.Error as error:
        # The rest of a server's message quotes the SQL or the data.
        cause = "; ".join(filter(None, (error.diag.message_primary, error.diag.message_hint))) or str(error)
        raise OutputError(" ".join(cause.split())) from error


class _Postgres(Database):
    product = "PostgreSQL"
    max_columns = 1600
    table_names = Naming("table", max_size=63)
    column_names = Naming("column", reserved=(RUN, *_SYSTEM_COLUMNS), max_size=63)

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        # Otherwise a forgotten transaction in another program would hold the run for ever.
        self.execute("SET LOCAL lock_timeout = '60s'")
        self._schema = self.execute("SELECT current_schema()").fetchone()[0]
        if self._schema is None:
            raise OutputError("this user has no schema to make tables in; grant it USAGE and CREATE on one")

    def execute(self, sql: str) -> Any:
        return self._connection.execute(sql)

    def address(self, table: str) -> str:
        return f"{quote(self._schema)}.{quote(table)}"

    def columns(self, table: str) -> dict[str, Column] | None:
        query = "SELECT oid, relkind FROM pg_class WHERE oid = to_regclass(%s)"
        found = self._connection.execute(query, (self.address(table),)).fetchone()
        if found is None:
            return None
        table_id, relation_kind = found
        if relation_kind not in ("r", "p"):
            raise OutputError(
                f"its {table!r} is not a table, and is in the way; rename it, or choose another item_type"
            )
        query = """
            SELECT attname, format_type(atttypid, atttypmod), attnotnull AND NOT atthasdef AND attidentity = ''
            FROM pg_attribute WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum
        """
        rows = self._connection.execute(query, (table_id,))
        return {name: Column(column_type, required) for name, column_type, required in rows}

    def check_rights(self, table: str, exists: bool) -> None:
        if exists:
            self.execute(f"DELETE FROM {self.address(table)} WHERE false")
            self.execute(f"INSERT INTO {self.address(table)} SELECT WHERE false")
        else:
            self.create(table, {})

    def column_type(self, column: str, kinds: set[str], append: bool, notes: Notes) -> str:
        found = next((name for name, held in _TYPES.items() if kinds and kinds <= held), "text")
        if found == "text":
            note_mixture(column, kinds, notes)
        return found

    def widen(self, table: str, column: str, old: str, kinds: set[str], notes: Notes) -> None:
        new = self.column_type(column, kinds, True, notes)
        # A type that is not one of ours is the user's choice, and the server converts to it or refuses.
        if new == old or (old != "text" and kinds <= _TYPES.get(old, kinds)):
            return
        address = self.address(table)
        name = quote(column)
        if self.execute(f"SELECT 1 FROM {address} WHERE {name} IS NOT NULL LIMIT 1").fetchone():
            new = self.column_type(column, kinds | _TYPES.get(old, {"text"}), True, notes)
        if new != old:
            # By way of text, since a cast from double precision to numeric rounds to 15 digits.
            self.execute(f"ALTER TABLE {address} ALTER COLUMN {name} TYPE {new} USING {name}::text::{new}")
            notes.add(f"the column {column!r} of {table!r} changed from {old} to {new}, to hold this run's values")

    def storable(self, value: Any, column: str, notes: Notes) -> str:
        text = as_text(value, column, notes)
        if "\0" in text:
            notes.count(column, r"PostgreSQL cannot hold the NUL character, so it is written as \u0000")
            return text.replace("\0", r"\u0000")
        return text

    def insert(self, table: str, columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
        sql = f"COPY {self.address(table)} ({', '.join(map(quote, columns))}) FROM STDIN"
        with self._connection.cursor() as cursor, cursor.copy(sql) as copy:
            for row in rows:
                copy.write_row(row)

    def delete_run(self, table: str, run: str) -> None:
        self._connection.execute(f"DELETE FROM {self.address(table).replace('%', '%%')} WHERE {RUN} = %s", (run,))


def _read_url(url: str) -> dict[str, Any]:
    try:
        options: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(url)
        if _URL.fullmatch(url):
            return options
    except (psycopg.Error, UnicodeError):
        pass  # its message would quote the password
    raise OutputError(
        "the URL is malformed; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with %40 for @, %2F for / and %25 for % in the password"
    )
