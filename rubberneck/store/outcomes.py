"""What came of each request, for those who judge a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rubberneck.model import Request
from rubberneck.store import codec
from rubberneck.store.database import Database
from rubberneck.store.requests import decode
from rubberneck.store.schema import RequestState

_COLUMNS = "id, requests.request, alias, facts, reason, error_id"
_JOINED = f"""
    LEFT JOIN page_facts ON page_facts.request = id
    LEFT JOIN failures ON failures.request = id AND state = {RequestState.FAILED}
    WHERE requests.request IS NOT NULL AND
"""
_SELECT = f"SELECT {_COLUMNS} FROM requests {_JOINED}"
_HAS_ENDED = f"state IN ({RequestState.DONE}, {RequestState.FAILED})"
_PARENTS = """
    INSERT OR IGNORE INTO parents SELECT value, request FROM results, json_each(links)
    WHERE value > request AND value NOT IN (SELECT request FROM starts) ORDER BY request
"""
_ENDED = f"""
    SELECT {_COLUMNS}, parent, (SELECT count(*) FROM items WHERE items.request = requests.id),
        (SELECT links IS NOT NULL FROM results WHERE results.request = requests.id)
    FROM requests LEFT JOIN parents ON child = id {_JOINED} {_HAS_ENDED} AND (
        json_extract(requests.request, '$.role') IN ('page', 'index')
        OR json_extract(requests.request, '$.role') = 'detail'
        AND json_extract(requests.request, '$.meta.page') IN (SELECT value FROM json_each(?))
    ) ORDER BY id
"""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of one request.

    `alias` is the id of the request that read the page to which this one led. If the request failed, `failure` is the
    error's reason and `failure_id` its id.
    """

    id: int
    request: Request
    alias: int | None
    facts: Mapping[str, Any]
    failure: str | None
    failure_id: str | None


class Ended(NamedTuple):
    """An outcome, the id of the request that found it, and what it left in the store."""

    outcome: Outcome
    parent: int | None
    items: int
    has_links: bool


class Outcomes:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, request_id: int) -> Outcome | None:
        return next(self._where("id = ?", request_id), None)

    def failed(self) -> Iterator[Outcome]:
        return self._where(f"id IN (SELECT request FROM failures) AND state = {RequestState.FAILED}")

    def ended(self, detail_types: Sequence[str]) -> Iterator[Ended]:
        """The requests that have ended, in order, but for files and the detail pages of other types than these."""
        self._db.read("DROP TABLE IF EXISTS temp.parents")
        self._db.read("CREATE TEMP TABLE parents (child INTEGER PRIMARY KEY, parent INTEGER)")
        self._db.read(_PARENTS)
        for *row, parent, items, has_links in self._db.stream(_ENDED, codec.dumps(detail_types)):
            yield Ended(_outcome(*row), parent, items, bool(has_links))

    def id_of(self, fingerprint: str) -> int | None:
        rows = self._db.read("SELECT request FROM fingerprints WHERE fingerprint = ?", fingerprint)
        return rows[0][0] if rows else None

    def having(self, fact: str) -> Iterator[Outcome]:
        """The requests that have ended, and of whose response this was noted."""
        noted = "SELECT request FROM page_facts WHERE json_type(facts, ?) IS NOT NULL"
        return self._where(f"id IN ({noted}) AND {_HAS_ENDED}", f"$.{fact}")

    def count_and_least(self, fact: str) -> tuple[int, Any]:
        """How many responses have this fact, and its least value."""
        ((count, least),) = self._db.read(
            "SELECT count(value), min(value) FROM (SELECT json_extract(facts, ?) AS value FROM page_facts)", f"$.{fact}"
        )
        return count, least

    def links(self, outcome: Outcome) -> list[Request]:
        listed = "id IN (SELECT value FROM json_each((SELECT links FROM results WHERE results.request = ?)))"
        return [linked.request for linked in self._where(listed, outcome.id)]

    def _where(self, condition: str, *parameters: Any) -> Iterator[Outcome]:
        for row in self._db.stream(f"{_SELECT} {condition}", *parameters):
            yield _outcome(*row)


def _outcome(
    request_id: int, request: str, alias: int | None, facts: str | None, failure: str | None, failure_id: str | None
) -> Outcome:
    return Outcome(request_id, decode(request), alias, codec.loads(facts) if facts else {}, failure, failure_id)
