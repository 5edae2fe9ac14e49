"""A run's SQLite file: its requests, the links between them, and its items."""

from rubberneck.store import codec
from rubberneck.store.assembly import identity_key
from rubberneck.store.database import damaged
from rubberneck.store.outcomes import Outcome, Outcomes
from rubberneck.store.reader import FailedRequest, StoredPage, StoreReader
from rubberneck.store.schema import RequestState
from rubberneck.store.store import Store

__all__ = [
    "FailedRequest",
    "Outcome",
    "Outcomes",
    "RequestState",
    "Store",
    "StoreReader",
    "StoredPage",
    "codec",
    "damaged",
    "identity_key",
]
