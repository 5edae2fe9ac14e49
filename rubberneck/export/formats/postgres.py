"""PostgreSQL: a table per item type, in the connection's current schema."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

from rubberneck.errors import OutputError, import_extra
from rubberneck.export.dataset import DATES, Table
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
    "date": {"date"},
    "timestamp without time zone": {"datetime"},
    "timestamp with time zone": {"instant"},
    "jsonb": {"json"},
}
_ESCAPE = re.compile(r"\\(?:(u0000|ud[89a-f])|.)")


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
    text_type = "text"
    temporary_schema = "pg_temp"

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

    def literal(self, text: str) -> str:
        return str(self._connection.execute("SELECT quote_literal(%s::text)", (text,)).fetchone()[0])

    def same_key(self, left: str, right: str) -> str:
        # IS NOT DISTINCT FROM would compare every row with every other.
        return f"ARRAY[{left}] = ARRAY[{right}]"

    def index_key(self, temporary: str, columns: Iterable[str]) -> None:
        # Knowing its size, the server joins it by a hash. An index would refuse long keys.
        self.execute(f"ANALYZE pg_temp.{temporary}")

    def lock(self, table: str) -> None:
        self._connection.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", (self.address(table),))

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

    def has_view(self, table: str) -> bool:
        query = "SELECT 1 FROM pg_depend WHERE refobjid = to_regclass(%s) AND classid = 'pg_rewrite'::regclass"
        return self._connection.execute(query, (self.address(table),)).fetchone() is not None

    def check_rights(self, table: str, exists: bool, *, merges: bool) -> None:
        address = self.address(table)
        if not exists:
            self.create(table, {})
        self.execute(f"INSERT INTO {address} SELECT WHERE false")
        if merges:
            # Locking rows takes the rights to read and to update them.
            self.execute(f"SELECT FROM {address} WHERE false FOR UPDATE")
            self.execute("CREATE TEMP TABLE IF NOT EXISTS rubberneck_check ()")
        else:
            self.execute(f"DELETE FROM {address} WHERE false")

    def column_type(self, items: Table, field: str, keeps_rows: bool, notes: Notes) -> str:
        return _narrowest(field, items.kinds(field), notes)

    def holds(self, column_type: str, items: Table, field: str) -> bool:
        kinds = _TYPES.get(column_type)
        # Text holds anything. A type that we would not have chosen is the user's: the server converts or refuses.
        if kinds is None or (kinds <= set(DATES) and field not in items.declared):
            return True
        if column_type.startswith("timestamp"):
            kinds = kinds | {"date"}
        return items.fits(field, kinds)

    def widen(self, table: str, column: str, old: str, items: Table, field: str, notes: Notes) -> None:
        new = _narrowest(field, items.kinds(field), Notes())
        # A column that has neither a declared kind nor a value yet is text only for want of anything to go by.
        is_open = old == "text" and field not in items.declared and not self.has_view(table)
        if new == old or (self.holds(old, items, field) and not is_open):
            return
        address = self.address(table)
        name = quote(column)
        if self.execute(f"SELECT 1 FROM {address} WHERE {name} IS NOT NULL LIMIT 1").fetchone():
            new = _narrowest(field, items.kinds(field) | _TYPES.get(old, {"text"}), notes)
        if new != old:
            # By way of JSON's text, since a cast rounds a fraction to 15 digits, and writes a time in its own way.
            value = f"(to_jsonb({name}) #>> '{{}}')::{new}"
            self.execute(f"ALTER TABLE {address} ALTER COLUMN {name} TYPE {new} USING {value}")
            notes.add(f"the column {column!r} of {table!r} changed from {old} to {new}, to hold this run's values")

    def reshape(self, table: str, existing: Mapping[str, Column], types: Mapping[str, str]) -> None:
        has_view = self.has_view(table)
        staying = [name for name in existing if name in types]
        # A new column can only go last.
        if has_view or staying == list(types)[: len(staying)]:
            try:
                with self._connection.transaction():
                    self._alter(table, existing, types)
                return
            except psycopg.ProgrammingError:
                # An index or a default of the user's does not suit the new type. Those can go, unlike a view.
                if has_view:
                    raise
        self.drop(table)
        self.create(table, types)

    def _alter(self, table: str, existing: Mapping[str, Column], types: Mapping[str, str]) -> None:
        change = f"ALTER TABLE {self.address(table)}"
        for name, column in existing.items():
            if name not in types:
                self.execute(f"{change} DROP COLUMN {quote(name)}")
            elif column.type != types[name]:
                self.execute(f"{change} ALTER COLUMN {quote(name)} TYPE {types[name]} USING NULL")
        self.add_columns(table, existing.keys() & types.keys(), types)

    def storable(self, value: Any, column: str, notes: Notes, column_type: str = "") -> str:
        text = as_text(value, column, notes)
        if column_type == "jsonb":
            written = _ESCAPE.sub(_for_jsonb, text)
            has_nul = written.count(r"\\u0000") > text.count(r"\\u0000")
        else:
            written = text.replace("\0", r"\u0000")
            has_nul = written != text
        if has_nul:
            notes.count(column, r"PostgreSQL cannot hold the NUL character, so it is written as \u0000")
        return written

    def insert(self, address: str, columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
        sql = f"COPY {address} ({', '.join(map(quote, columns))}) FROM STDIN"
        with self._connection.cursor() as cursor, cursor.copy(sql) as copy:
            for row in rows:
                copy.write_row(row)


def _narrowest(field: str, kinds: set[str], notes: Notes) -> str:
    found = next((name for name, held in _TYPES.items() if kinds and kinds <= held), "text")
    if found == "text":
        note_mixture(field, kinds, notes)
    return found


def _for_jsonb(escape: re.Match[str]) -> str:
    """jsonb takes neither NUL nor half a surrogate pair, so their codes become text."""
    return "\\" + escape[0] if escape[1] else escape[0]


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
