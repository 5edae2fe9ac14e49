"""A run's SQLite file: its requests, the links between them, and its items."""

from rubberneck.store import codec
from rubberneck.store.assembly import Assembled, identity_key
from rubberneck.store.outcomes import Ended, Outcome, Outcomes
from rubberneck.store.reader import FailedRequest, StoredPage, StoreReader
from rubberneck.store.schema import RequestState
from rubberneck.store.sqlite_file import EmptyFileError, SqliteFormat, damaged, is_damage
from rubberneck.store.store import Store

__all__ = [
    "Assembled",
    "EmptyFileError",
    "Ended",
    "FailedRequest",
    "Outcome",
    "Outcomes",
    "RequestState",
    "SqliteFormat",
    "Store",
    "StoreReader",
    "StoredPage",
    "codec",
    "damaged",
    "identity_key",
    "is_damage",
]
