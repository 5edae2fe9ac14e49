"""Putting an item together from its parts.

An item's row never changes. It is assembled whenever it is read, so a part that arrives on a retry is in the next
export. Stored, an item or a detail page's part is an object with `data`, and maybe `type`, `identity`,
`unreadable`, `memo` and `parts` (pairs of a request's id and a place). A file's part is its path, and the part of a
page that drops the item is false.
The part of a list's page is an object with its items as `entries`, and the id of its next page, if any, as `rest`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, TypeAlias

from rubberneck.store import codec
from rubberneck.store.database import Database
from rubberneck.store.schema import RequestState

StoredItem: TypeAlias = dict[str, Any]


@dataclass(slots=True)
class Assembled:
    """`parts` has each one's request and place, and whether it has come.

    `row` is the item's id in the store, and `request` that of its page.
    """

    data: dict[str, Any]
    identity: dict[str, Any]
    unreadable: Sequence[str] = ()
    row: int = 0
    request: int = 0
    memo: Any = None
    waits_for: int | None = None
    dropped: bool = False
    parts: list[tuple[int, list[str | int], bool]] = field(default_factory=list)


def assemble(database: Database, stored: StoredItem) -> Assembled:
    """Parts are filled into `stored` itself."""
    whole = Assembled(stored["data"], stored.get("identity") or {}, stored.get("unreadable", ()))
    whole.memo = stored.get("memo")
    # Files go first, since a detail page may overwrite the field that holds them.
    for request_id, place in sorted(stored.get("parts", ()), key=lambda part: not part[1]):
        request_id, state, part = _part_of(database, request_id)
        whole.parts.append((request_id, place, part is not None))
        if state == RequestState.PENDING:
            whole.waits_for = whole.waits_for or request_id
        elif part is False:
            whole.dropped = True
        elif place and isinstance(part, dict):
            _put(whole.data, place, _entries(database, request_id, part, place, whole))
        elif part is not None and place:
            _put(whole.data, place, part)
        elif part is not None:
            _merge(whole, assemble(database, part))
    return whole


def pending_rest(database: Database, request_id: int) -> int | None:
    """The request for the page after this one of a list, if that has not ended."""
    page = _part_of(database, request_id)[2]
    if not (page and page["rest"]):
        return None
    rest, state, _ = _part_of(database, page["rest"])
    return rest if state == RequestState.PENDING else None


def identity_key(item_type: str | None, identity: dict[str, Any]) -> str | None:
    """None if nothing identifies the item: items with no values to compare are not equal."""
    if all(value is None for value in identity.values()):
        return None
    values = [(name, int(v) if isinstance(v, float) and v.is_integer() else v) for name, v in sorted(identity.items())]
    return blake2b(codec.dumps([item_type, values]).encode(), digest_size=16).hexdigest()


def _entries(
    database: Database, first_id: int, first: dict[str, Any], place: list[str | int], whole: Assembled
) -> list[dict[str, Any]]:
    """The items of a list's pages so far. What they wait for, or lack, is noted on the `whole` that holds them."""
    entries = []
    identities = set()
    pending = []
    for request_id, state, page in _pages(database, first_id, first):
        if state == RequestState.PENDING:
            pending.append(request_id)
        # A list that is paged by a number may end with a dead link.
        whole.parts.append((request_id, place, bool(page) or state == RequestState.DONE))
        if not page:
            continue
        for stored in page["entries"]:
            entry = assemble(database, stored)
            whole.parts += [(part_id, place, has_come) for part_id, _, has_come in entry.parts]
            if entry.waits_for:
                pending.append(entry.waits_for)
            identity = identity_key(None, entry.identity)
            if not entry.dropped and (identity is None or identity not in identities):
                identities.add(identity)
                entries.append(entry.data)
    # The newest request is likely to end last, so the list is put together the fewest times.
    whole.waits_for = whole.waits_for or max(pending, default=None)
    return entries


def _pages(database: Database, request_id: int, page: Any) -> Iterator[tuple[int, int, Any]]:
    """A list's first page and those that follow it, each once, even where the last leads back to the first."""
    seen = {request_id}
    yield request_id, RequestState.DONE, page
    while page and page["rest"]:
        request_id, state, page = _part_of(database, page["rest"])
        if request_id in seen:
            return
        seen.add(request_id)
        yield request_id, state, page


def _part_of(database: Database, request_id: int) -> tuple[int, int, Any]:
    while True:
        ((state, alias, part),) = database.query(
            "SELECT state, alias, part FROM requests LEFT JOIN results ON results.request = id WHERE id = ?", request_id
        )
        if alias is None or state == RequestState.PENDING:
            return request_id, state, part and codec.loads(part)
        request_id = alias


def _put(data: Any, place: list[str | int], value: Any) -> None:
    try:
        for step in place[:-1]:
            data = data[step]
        if data[place[-1]] is None:
            data[place[-1]] = value
    except (LookupError, TypeError):
        pass  # Python code has removed that field.


def _merge(whole: Assembled, part: Assembled) -> None:
    for name, value in part.data.items():
        if whole.data.get(name) is None or value not in (None, []):
            whole.data[name] = value
            if name in whole.identity and value is not None:
                whole.identity[name] = value
    for name, value in part.identity.items():
        whole.identity[name] = whole.data.get(name) if value is None else value
    whole.waits_for = whole.waits_for or part.waits_for
    whole.unreadable = [*whole.unreadable, *part.unreadable]
    whole.dropped |= part.dropped
    whole.parts += part.parts
