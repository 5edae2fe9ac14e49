"""Putting an item together from its parts.

An item's row never changes. It is assembled whenever it is read, so a part that arrives on a retry is in the next
export. Stored, an item or a detail page's part is an object with `data`, and maybe `type`, `identity` and `parts`
(pairs of a request's id and a place). A file's part is its path, and the part of a page that drops the item is false.
"""

from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, TypeAlias

from rubberneck.store import codec
from rubberneck.store.database import Database
from rubberneck.store.schema import RequestState

StoredItem: TypeAlias = dict[str, Any]


@dataclass(slots=True)
class Assembled:
    """`parts` has each one's request and place, and whether it has come."""

    data: dict[str, Any]
    identity: dict[str, Any]
    waits_for: int | None = None
    dropped: bool = False
    parts: list[tuple[int, list[str | int], bool]] = field(default_factory=list)


def assemble(database: Database, stored: StoredItem) -> Assembled:
    """Parts are filled into `stored` itself."""
    whole = Assembled(stored["data"], stored.get("identity") or {})
    # Files go first, since a detail page may overwrite the field that holds them.
    for request_id, place in sorted(stored.get("parts", ()), key=lambda part: not part[1]):
        request_id, state, part = _part_of(database, request_id)
        whole.parts.append((request_id, place, part is not None))
        if state == RequestState.PENDING:
            whole.waits_for = whole.waits_for or request_id
        elif part is False:
            whole.dropped = True
        elif part is not None and place:
            _put(whole.data, place, part)
        elif part is not None:
            _merge(whole, assemble(database, part))
    return whole


def identity_key(item_type: str | None, identity: dict[str, Any]) -> str | None:
    """None if nothing identifies the item: items with no values to compare are not equal."""
    if all(value is None for value in identity.values()):
        return None
    values = [(name, int(v) if isinstance(v, float) and v.is_integer() else v) for name, v in sorted(identity.items())]
    return blake2b(codec.dumps([item_type, values]).encode(), digest_size=16).hexdigest()


def _part_of(database: Database, request_id: int) -> tuple[int, int, Any]:
    while True:
        ((state, alias, part),) = database.query(
            "SELECT state, alias, part FROM requests LEFT JOIN results ON results.request = id WHERE id = ?", request_id
        )
        if alias is None or state == RequestState.PENDING:
            return request_id, state, part and codec.loads(part)
        request_id = alias


def _put(data: Any, place: list[str | int], path: str) -> None:
    try:
        for step in place[:-1]:
            data = data[step]
        if data[place[-1]] is None:
            data[place[-1]] = path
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
    whole.dropped |= part.dropped
    whole.parts += part.parts
