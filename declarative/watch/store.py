"""A site's `watch.db`: the record of what is known, the history of changes, and the messages still to send."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from filelock import BaseFileLock, FileLock

from rubberneck.errors import StoreError
from rubberneck.store import EmptyFileError, SqliteFormat, is_damage

FILE_NAME = "watch.db"

# `id`, `change`, `at`, `run`, `type`, `key`, `item` and `before`.
Change: TypeAlias = dict[str, Any]

_OF_SERIES = "series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE"
PAGE_COLUMNS = """
    id TEXT NOT NULL, page_type TEXT, role TEXT, url TEXT, parent TEXT, alias TEXT, next TEXT,
    list TEXT, number INTEGER, is_paged INTEGER, tally TEXT, is_lost INTEGER
"""
_PAGES = (
    f"CREATE TABLE pages ({_OF_SERIES}, {PAGE_COLUMNS}, UNIQUE (series, id))",
    "CREATE INDEX pages_by_list ON pages (series, list, number) WHERE list IS NOT NULL",
)
_FILES = f"CREATE TABLE files ({_OF_SERIES}, path TEXT NOT NULL, digest TEXT NOT NULL, UNIQUE (series, path))"
# What `incremental` adds to the record. `runs/incremental/listings.py` says what the columns mean.
LISTING_COLUMNS = """
    type INTEGER NOT NULL, key TEXT NOT NULL, key_names TEXT, digest TEXT, identity TEXT, known_key TEXT,
    is_shown INTEGER, is_gone INTEGER, page_type TEXT, page TEXT, pages INTEGER, fetched_at REAL, rules TEXT,
    misses INTEGER, first_seen TEXT, last_seen TEXT, place INTEGER, item TEXT, notes TEXT, recall TEXT
"""
_LISTINGS = (
    f"CREATE TABLE listings ({LISTING_COLUMNS}, FOREIGN KEY (type) REFERENCES types ON DELETE CASCADE)",
    "CREATE INDEX listings_by_key ON listings (type, key)",
    "CREATE INDEX listings_by_page ON listings (page) WHERE page IS NOT NULL",
    f"""CREATE TABLE sitemap_pages (
        {_OF_SERIES}, id TEXT NOT NULL, lastmod TEXT, rules TEXT, fetched_at REAL, rows INTEGER, tally TEXT,
        UNIQUE (series, id)
    )""",
)
_TABLES = f"""
CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    vars TEXT NOT NULL,  -- a digest of each that counts
    run INTEGER NOT NULL DEFAULT 0,  -- the last one that was judged
    started_at TEXT NOT NULL DEFAULT '',
    is_healthy INTEGER,  -- null until a run has been
    baseline TEXT  -- what health keeps of the runs that it believed
);
CREATE TABLE types (
    id INTEGER PRIMARY KEY, {_OF_SERIES}, name TEXT NOT NULL,
    since TEXT NOT NULL,  -- when the run began that is its starting point
    key_rule TEXT NOT NULL, rules TEXT NOT NULL
);
CREATE TABLE known (
    type INTEGER NOT NULL REFERENCES types ON DELETE CASCADE, key TEXT NOT NULL, item TEXT NOT NULL,
    unsure TEXT NOT NULL,  -- an object whose keys are the fields that have nothing to be compared with
    -- present; unseen: listed, but it or its page can't be read; gone; or aside: missing for a reason of our own
    state TEXT NOT NULL,
    page TEXT,  -- the id of the page that gave it
    copies INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (type, key)
);
CREATE TABLE changes (
    number INTEGER PRIMARY KEY, {_OF_SERIES}, started_at TEXT NOT NULL, kind TEXT NOT NULL, change TEXT NOT NULL
);
CREATE INDEX changes_by_run ON changes (started_at);
CREATE TABLE messages (number INTEGER PRIMARY KEY, {_OF_SERIES}, address TEXT NOT NULL, message TEXT NOT NULL);
{";".join(_PAGES)};
{_FILES};
{";".join(_LISTINGS)};
"""


def _upgrade(version: int, *, read_only: bool) -> list[str]:
    """Version 1 had only what `watch` needs. That is all that a reader looks at, so it takes the file as it is."""
    if read_only:
        return []
    return [
        "ALTER TABLE series ADD COLUMN baseline TEXT",
        "ALTER TABLE known ADD COLUMN page TEXT",
        "ALTER TABLE known ADD COLUMN copies INTEGER NOT NULL DEFAULT 1",
        *_PAGES,
        _FILES,
        *_LISTINGS,
    ]


_FORMAT = SqliteFormat(
    "history of changes",
    application_id=0x524E5754,  # "RNWT"
    version=2,
    tables=_TABLES,
    upgrade=_upgrade,
    remedy="`clean --watch` removes it, with its history.",
)


class Series(NamedTuple):
    """The runs with one set of vars. A run goes by its start, since `clean --all` begins their numbers anew."""

    id: int
    run: int
    started_at: str
    is_healthy: int | None


class WatchStore:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute = connection.execute
        self.execute_many = connection.executemany

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first value of the first row, if there is one."""
        with closing(self.execute(sql, parameters)) as rows:
            row = rows.fetchone()
        return row[0] if row else None

    def renew(self, table: str, columns: str) -> None:
        """Make an empty temporary table. No query may be under way."""
        self.execute(f"DROP TABLE IF EXISTS temp.{table}")
        self.execute(f"CREATE TEMP TABLE {table} ({columns})")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One that changes more than temporary tables needs the `lock`."""
        self.execute("BEGIN")
        try:
            yield
        except BaseException:
            # SQLite may have rolled back by itself.
            with suppress(sqlite3.Error):
                self.execute("ROLLBACK")
            raise
        self.execute("COMMIT")

    def series_ids(self, vars: Mapping[str, str]) -> list[int]:
        """Those that have no other value for any of these vars: the nearest first, then the latest."""
        rows = self.execute("SELECT id, vars FROM series ORDER BY started_at DESC")
        held = {series: json.loads(text) for series, text in rows}
        alike = [series for series, own in held.items() if all(own.get(name, one) == one for name, one in vars.items())]
        return sorted(alike, key=lambda series: len(held[series].keys() ^ vars.keys()))

    def series(self, vars: Mapping[str, str]) -> Series:
        """A var that was added or removed is an edit, and makes no other series."""
        own, *_ = self.series_ids(vars) or [self.execute("INSERT INTO series (vars) VALUES ('')").lastrowid or 0]
        self.execute("UPDATE series SET vars = ? WHERE id = ?", (json.dumps(vars), own))
        sql = "SELECT id, run, started_at, is_healthy FROM series WHERE id = ?"
        return Series(*self.execute(sql, (own,)).fetchone())

    def note_run(self, series: int, run: int, started_at: str, is_healthy: bool | None) -> None:
        sql = "UPDATE series SET run = ?, started_at = ?, is_healthy = ? WHERE id = ?"
        self.execute(sql, (run, started_at, is_healthy, series))

    def forget(self, vars: Mapping[str, str]) -> None:
        with self.transaction():
            self.execute_many("DELETE FROM series WHERE id = ?", [(series,) for series in self.series_ids(vars)])

    def changes(
        self, series_ids: Sequence[int], condition: str = "true", *values: Any, order: str = "number"
    ) -> Iterator[Change]:
        sql = f"SELECT change FROM changes WHERE series IN (SELECT value FROM json_each(?)) AND {condition}"
        rows = self.execute(f"{sql} ORDER BY {order}", (json.dumps(series_ids), *values))
        return (json.loads(text) for (text,) in rows)

    def changes_since(self, series_ids: Sequence[int], earliest: str, *, newest_first: bool) -> Iterator[Change]:
        order = "number DESC" if newest_first else "number"
        return self.changes(series_ids, "json_extract(change, '$.at') >= ?", earliest, order=order)

    def counts(self, series: int, started_at: str) -> dict[str, int]:
        sql = "SELECT kind, count(*) FROM changes WHERE series = ? AND started_at = ? GROUP BY kind"
        return dict(self.execute(sql, (series, started_at)))


@contextmanager
def reading(folder: Path) -> Iterator[WatchStore]:
    """A snapshot. It is empty if nothing was stored yet."""
    with _opened(folder / FILE_NAME, read_only=True) as store:
        yield store


def lock(folder: Path) -> BaseFileLock:
    """Runs with other vars may end at the same time, and take turns."""
    return FileLock(folder / "locks" / "watch.lock", mode=0o600)


@contextmanager
def writing(folder: Path) -> Iterator[WatchStore]:
    with lock(folder), _opened(folder / FILE_NAME, read_only=False) as store:
        yield store


@contextmanager
def _opened(path: Path, *, read_only: bool) -> Iterator[WatchStore]:
    with naming_errors(path.parent), closing(connect(path.parent, read_only=read_only)) as connection:
        yield WatchStore(connection)


def connect(folder: Path, *, read_only: bool = False) -> sqlite3.Connection:
    """Whoever writes to its tables, other than temporary ones, holds the `lock`."""
    path = folder / FILE_NAME
    connection = _snapshot(path) if read_only else _FORMAT.connect(path)
    try:
        connection.execute("PRAGMA foreign_keys = ON")
        # Keys come in no order, so with the usual 2 MB a large comparison keeps rereading its indexes.
        connection.execute("PRAGMA cache_size = -4000")
        connection.execute("PRAGMA temp.cache_size = -4000")
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def naming_errors(folder: Path) -> Iterator[None]:
    path = folder / FILE_NAME
    try:
        yield
    except json.JSONDecodeError as error:
        raise _FORMAT.damaged(path, error) from error
    except (sqlite3.Error, PermissionError) as error:
        if is_damage(error):
            raise _FORMAT.damaged(path, error) from error
        raise StoreError(f"cannot use {path}: {error}. Check the free disk space and the permissions.") from error


def _snapshot(path: Path) -> sqlite3.Connection:
    """An empty temporary file stands in for one that has no tables yet."""
    if path.exists():
        with suppress(EmptyFileError):
            return _FORMAT.connect(path, read_only=True)
    return _FORMAT.connect(None)
