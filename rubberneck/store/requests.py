"""The store's requests, and the links between them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rubberneck.model import Request
from rubberneck.store import codec
from rubberneck.store.database import Database
from rubberneck.store.schema import RequestState

_RAISE_STATE = {
    state: f"UPDATE requests SET state = {state} WHERE id IN (SELECT value FROM json_each(?)) AND state < {state}"
    for state in RequestState
}
_RECENT = 20_000


class Requests:
    """The caller holds the database's lock."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._last_id: int = database.read("SELECT coalesce(max(id), 0) FROM requests")[0][0]
        # Fingerprints seen lately, which include all that are still held back. None is for one that is not stored.
        self._recent: dict[str, int | None] = {}
        # Requests that no page is known to link to. They become starts, so that site order reaches them.
        self.unlinked: list[int] = []
        self.failed_before: set[int] = set()

    def reopen(self) -> None:
        """Make failed requests pending again."""
        self._db.execute("UPDATE requests SET alias = NULL WHERE state = 0 AND alias IS NOT NULL")
        self._db.execute("UPDATE requests SET state = 0, alias = NULL WHERE id IN (SELECT request FROM failures)")
        self.failed_before = {row[0] for row in self._db.stream("SELECT request FROM failures")}

    def find(self, fingerprints: Sequence[str]) -> Mapping[str, int | None]:
        """A mapping that has the id of each of these, or None."""
        if len(self._recent) > _RECENT:
            self._db.query("SELECT 1")
            self._recent = {}
        if unknown := [fingerprint for fingerprint in fingerprints if fingerprint not in self._recent]:
            ((found,),) = self._db.read(
                "SELECT json_group_object(fingerprint, request) FROM fingerprints "
                "WHERE fingerprint IN (SELECT value FROM json_each(?))",
                codec.dumps(unknown),
            )
            self._recent |= dict.fromkeys(unknown) | codec.loads(found)
        return self._recent

    def add(self, fingerprint: str | None, host: str, priority: int, encoded: str | None) -> int:
        self._last_id += 1
        self._db.insert("INSERT INTO requests", (self._last_id, 0, host, priority, None, encoded))
        if fingerprint:
            self._name(fingerprint, self._last_id)
        return self._last_id

    def add_starts(self) -> None:
        for request_id in self.unlinked:
            self._db.insert("INSERT INTO starts (request)", (request_id,))
        self.unlinked.clear()

    def set_state(self, request_id: int, state: RequestState) -> None:
        self._db.update(_RAISE_STATE[state], request_id)

    def set_result(self, request_id: int, links: list[int], part: Any) -> None:
        row = (request_id, codec.dumps(links) if links else None, None if part is None else codec.dumps(part))
        self._db.insert("INSERT OR REPLACE INTO results", row)

    def link_first(self, request_id: int, link: int) -> None:
        """Put a request before a page's other links in site order."""
        self.set_result(request_id, [link, *self.links(request_id)], None)

    def set_facts(self, request_id: int, facts: Mapping[str, Any]) -> None:
        self._db.insert("INSERT OR REPLACE INTO page_facts", (request_id, codec.dumps(facts)))

    def forget_facts(self, request_id: int) -> None:
        self._db.execute("DELETE FROM page_facts WHERE request = ?", request_id)

    def links(self, request_id: int) -> list[int]:
        rows = self._db.query("SELECT links FROM results WHERE request = ? AND links IS NOT NULL", request_id)
        return codec.loads(rows[0][0]) if rows else []

    def has_part(self, request_id: int) -> bool:
        return bool(self._db.query("SELECT 1 FROM results WHERE request = ? AND part IS NOT NULL", request_id))

    def claim(self, request_id: int, fingerprint: str) -> bool:
        """Take the page that a request was redirected to. If it is another's, this one becomes its alias."""
        owner = self.find([fingerprint])[fingerprint]
        if owner is None:
            self._name(fingerprint, request_id)
            return True
        while owner != request_id and (alias := self._db.query("SELECT alias FROM requests WHERE id = ?", owner)[0][0]):
            owner = alias
        if owner != request_id:
            self._db.execute("UPDATE requests SET alias = ? WHERE id = ?", owner, request_id)
        return owner == request_id

    def pending(self, host: str, limit: int) -> list[tuple[int, str]]:
        """A host's next requests, in order."""
        ((rows,),) = self._db.query(
            "SELECT json_group_array(json_array(priority, id, request)) FROM "
            "(SELECT * FROM requests WHERE state = 0 AND host = ? ORDER BY priority DESC, id LIMIT ?)",
            host,
            limit,
        )
        return [(row[1], row[2]) for row in sorted(codec.loads(rows), key=lambda row: (-row[0], row[1]))]

    def pending_hosts(self) -> Iterator[tuple[str, int, int, int]]:
        """Each host with its count of pending requests, and the priority and id of the first."""
        return self._db.stream(
            "SELECT host, n, top, (SELECT min(id) FROM requests WHERE state = 0 AND host = h.host AND priority = top) "
            "FROM (SELECT host, count(*) AS n, max(priority) AS top FROM requests WHERE state = 0 GROUP BY host) AS h"
        )

    def undelivered(self) -> list[tuple[int, Request]]:
        rows = self._db.query(f"SELECT id, request FROM requests WHERE state = {RequestState.STORED}")
        return [(request_id, decode(text)) for request_id, text in rows]

    def _name(self, fingerprint: str, request_id: int) -> None:
        self._recent[fingerprint] = request_id
        self._db.insert("INSERT INTO fingerprints", (fingerprint, request_id))


def encode(request: Request) -> str:
    try:
        return codec.dumps(request.to_json())
    except TypeError as error:
        raise TypeError(f"in the meta of {request!r}: {error}") from error


def decode(text: str) -> Request:
    return Request.from_json(codec.loads(text))
