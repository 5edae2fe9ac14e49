"""Which files a site's outputs have written for its items, so that no other is overwritten or removed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rubberneck.errors import OutputError, StoreError
from rubberneck.store import SqliteFormat

_FORMAT = SqliteFormat(
    "record of files",
    application_id=0x524E4946,  # "RNIF"
    version=1,
    tables="""
    CREATE TABLE files (
        output TEXT NOT NULL,
        name TEXT NOT NULL,  -- the path inside the output's folder
        written BLOB,  -- the digest of what was written
        pending BLOB,  -- the digest of what is about to be, which a kill may or may not have prevented
        PRIMARY KEY (output, name)
    ) WITHOUT ROWID;
    """,
)


@contextmanager
def opened(folder: Path) -> Iterator[sqlite3.Connection]:
    """A connection to the record in a site's folder under `state_dir`."""
    path = folder / "item_files.db"
    try:
        with closing(_FORMAT.connect(path)) as connection:
            yield connection
    except StoreError as error:
        raise OutputError(str(error)) from error
    except sqlite3.Error as error:
        raise OutputError(f"{path}, the record of its files, is of no use just now: {error}") from error
