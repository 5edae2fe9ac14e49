"""The record's table `listings`: each row that a list has shown, with all that its other pages added."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from declarative.watch.store import WatchStore
from rubberneck.store import codec

# An item whose page was dead so often in a row is fetched again only when a list shows it.
MOST_MISSES = 3


class Listing(NamedTuple):
    """One row. It is part of the record's format.

    `key` is a digest of the fields `key_names`, or of all that the list says if there are none. `digest` is of the
    list's values that count, and `identity` of the `unique` ones. `known_key` is the item's key in `known`.
    A row that was left out, or repeats another, is not `is_shown`, and has no `item` if it was left out.

    It takes so many `pages` and files, which were last all there at `fetched_at`, and were read by these `rules`.
    `notes` has the list's own values as `listed`, and the item's `identity`, `unreadable` and `unread` fields.
    `recall` has what it takes to fetch them without the list.
    """

    type: int
    key: str
    key_names: str
    digest: str
    identity: str | None
    known_key: str | None
    item: str | None
    is_shown: bool
    page_type: str
    page: str | None
    pages: int
    fetched_at: float | None
    rules: str
    misses: int
    notes: str
    recall: str | None
    first_seen: str
    last_seen: str
    place: int
    is_gone: bool


COLUMNS = ", ".join(Listing._fields)


@dataclass(slots=True)
class Memo:
    """What the sieve stores with a run's item. Its pages were not fetched again if it has `fetched_at`.

    `links` is a digest of their addresses. An item that no list showed was `recalled` from this `last_seen` and
    `place`. The other attributes are as in a `Listing`.
    """

    item_type: str
    page_type: str
    key: str
    key_names: str
    digest: str
    state: Literal["new", "changed", "unchanged"] = "new"
    page: str | None = None
    pages: int = 0
    fetched_at: float | None = None
    links: str = ""
    listed: dict[str, Any] | None = None
    recall: dict[str, Any] | None = None
    recalled: list[Any] = field(default_factory=list)

    @classmethod
    def of(cls, stored: list[Any]) -> Self:
        return cls(*stored)

    def to_json(self) -> list[Any]:
        return [getattr(self, name) for name in self.__slots__]


def listings(store: WatchStore, condition: str, *parameters: Any) -> list[Listing]:
    return [Listing(*row) for row in store.execute(f"SELECT {COLUMNS} FROM listings WHERE {condition}", parameters)]


def notes_of(listing: Listing) -> dict[str, Any]:
    notes: dict[str, Any] = codec.loads(listing.notes)
    return notes
