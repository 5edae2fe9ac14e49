"""Reading a store, also while a run writes to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rubberneck.model import Note, Part, Request
from rubberneck.store import codec
from rubberneck.store.assembly import Assembled, assemble, identity_key
from rubberneck.store.database import Database
from rubberneck.store.outcomes import Outcomes
from rubberneck.store.requests import decode
from rubberneck.store.schema import ItemState, RequestState

# A row for the page, and then one for each item. A join would repeat all its links with each.
_PAGE = f"""
    SELECT 0, links, alias FROM requests LEFT JOIN results ON results.request = id WHERE id = ?1
    UNION ALL
    SELECT id, item, NULL FROM items WHERE request = ?1 AND state IN ({ItemState.WHOLE}, {ItemState.REPEAT}) ORDER BY 1
"""
_READ_PAGES = f"""
    SELECT id, requests.request, links, part FROM requests LEFT JOIN results ON results.request = id
    WHERE state = {RequestState.DONE} AND json_extract(requests.request, '$.meta.page') = ?
    AND json_extract(requests.request, '$.role') IN ('page', 'detail')
    AND (results.request IS NOT NULL OR EXISTS (SELECT 1 FROM items WHERE items.request = requests.id))
    ORDER BY id LIMIT ?
"""
_FAILURES = f"FROM failures JOIN requests ON id = failures.request AND state = {RequestState.FAILED}"


@dataclass(frozen=True, slots=True)
class FailedRequest:
    id: str  # the error's
    url: str
    reason: str
    detail: str
    hint: str


@dataclass(frozen=True, slots=True)
class StoredPage:
    """`items` are as the page gave them, each with the parts that it waited for. `links` has those requests too."""

    request: Request
    items: list[tuple[dict[str, Any], list[Part]]]
    links: list[Request]


class StoreReader:
    """A snapshot: it sees what was committed when it was opened."""

    def __init__(self, path: Path) -> None:
        self._db = Database(path, read_only=True)
        self.outcomes = Outcomes(self._db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._db.close()

    def check(self) -> None:
        self._db.check()

    def facts(self) -> dict[str, Any]:
        return {name: codec.loads(value) for name, value in self._db.read("SELECT name, value FROM facts")}

    def items(self) -> Iterator[tuple[str | None, dict[str, Any]]]:
        """The type and data of each whole item, in site order."""
        return ((item_type, whole.data) for item_type, whole in self.assembled_items())

    def assembled_items(self) -> Iterator[tuple[str | None, Assembled]]:
        self._db.read("DROP TABLE IF EXISTS temp.exported")
        self._db.read("CREATE TEMP TABLE exported (identity TEXT PRIMARY KEY) WITHOUT ROWID")
        for request_id, row, text in self._walk():
            stored = codec.loads(text)
            item_type = stored.get("type")
            if "parts" not in stored and "identity" not in stored:
                unreadable = stored.get("unreadable", ())
                yield item_type, Assembled(stored["data"], {}, unreadable, row, request_id, stored.get("memo"))
                continue
            whole = assemble(self._db, stored)
            whole.row = row
            whole.request = request_id
            if not whole.dropped and self._is_first(identity_key(item_type, whole.identity)):
                yield item_type, whole

    def has_collection(self) -> bool:
        return bool(self._db.read("SELECT 1 FROM sqlite_master WHERE name = 'collection'"))

    def collection(self) -> Iterator[list[Any]]:
        """The entries of `Store.keep_collection`."""
        return (codec.loads(text) for (text,) in self._db.stream("SELECT entry FROM collection ORDER BY rowid"))

    def memos(self) -> Iterator[Any]:
        """The `memo` of every item that has one, whatever came of the item."""
        sql = "SELECT json_extract(item, '$.memo') AS memo FROM items WHERE memo NOT NULL"
        return (codec.loads(text) for (text,) in self._db.stream(sql))

    def items_in_doubt(self) -> Iterator[tuple[str | None, Assembled]]:
        """All that `assembled_items` may have left out: the dropped and withdrawn, and any that share an identity."""
        return self._items_where(f"""
            state > {ItemState.WHOLE} OR identity IN (SELECT identity FROM items WHERE state = {ItemState.REPEAT})
        """)

    def dropped_items(self) -> Iterator[tuple[str | None, Assembled]]:
        """The items that a detail page has dropped, with what their own page gave."""
        return self._items_where(f"state = {ItemState.DROPPED}")

    def _items_where(self, condition: str) -> Iterator[tuple[str | None, Assembled]]:
        for row, request_id, text in self._db.stream(f"SELECT id, request, item FROM items WHERE {condition}"):
            stored = codec.loads(text)
            whole = assemble(self._db, stored)
            whole.row = row
            whole.request = request_id
            yield stored.get("type"), whole

    def _walk(self) -> Iterator[tuple[int, int, str]]:
        """Each item's request, id and text."""
        visited = bytearray(self._db.read("SELECT coalesce(max(id), 0) + 1 FROM requests")[0][0])
        for (start,) in self._db.stream("SELECT request FROM starts ORDER BY place"):
            stack = [start]
            while stack:
                request_id = stack.pop()
                if visited[request_id]:
                    continue
                visited[request_id] = 1
                (_, links, alias), *items = self._db.read(_PAGE, request_id)
                for item_id, text, _ in items:
                    yield request_id, item_id, text
                if links:
                    stack += [link for link in reversed(codec.loads(links)) if not visited[link]]
                if alias:
                    stack.append(alias)

    def _is_first(self, identity: str | None) -> bool:
        if identity is None:
            return True
        if self._db.read("SELECT 1 FROM exported WHERE identity = ?", identity):
            return False
        self._db.read("INSERT INTO exported VALUES (?)", identity)
        return True

    def pages(self, page_type: str, limit: int) -> Iterator[StoredPage]:
        """The first pages that gave anything, of those whose request has this as `page` in its meta."""
        for request_id, request, links, part in self._db.read(_READ_PAGES, page_type, limit):
            rows = self._db.read("SELECT item FROM items WHERE request = ? ORDER BY id", request_id)
            stored = filter(None, (codec.loads(text) for text in (part, *(row[0] for row in rows)) if text))
            items = [
                (entry["data"], [Part(self._request(wanted), tuple(place)) for wanted, place in entry.get("parts", ())])
                for found in stored
                for entry in found.get("entries", [found])
            ]
            yield StoredPage(decode(request), items, [self._request(link) for link in codec.loads(links or "[]")])

    def _request(self, request_id: int) -> Request:
        return decode(self._db.read("SELECT request FROM requests WHERE id = ?", request_id)[0][0])

    def request_counts(self) -> dict[RequestState, int]:
        found = dict(self._db.read("SELECT state, count(*) FROM requests GROUP BY state"))
        return {state: found.get(state, 0) for state in RequestState}

    def item_count(self) -> int:
        count: int = self._db.read(f"SELECT count(*) FROM items WHERE state = {ItemState.WHOLE}")[0][0]
        return count

    def progress(self) -> tuple[int, ...]:
        """Numbers of which one changes when the store gets, completes or loses an item."""
        row: tuple[int, ...] = self._db.read("SELECT count(*), total(id), total(state), total(turn) FROM items")[0]
        return row

    def duplicate_items(self) -> int:
        """How many whole items are exactly as another is."""
        # Sorting the whole texts would take five times as long.
        self._db.define("hash", hash)
        sql = f"SELECT count(*) - count(DISTINCT hash(item)) FROM items WHERE state = {ItemState.WHOLE}"
        count: int = self._db.read(sql)[0][0]
        return count

    def waiting_items(self) -> int:
        count: int = self._db.read("SELECT count(*) FROM items WHERE state = 0")[0][0]
        return count

    def notes(self) -> list[Note]:
        sql = "SELECT kind, note_id, reason, field, url, example, hint, count FROM notes ORDER BY count DESC, reason"
        return [
            Note(kind=kind, id=note_id, reason=reason, field=field, url=url, example=example, hint=hint, count=count)
            for kind, note_id, reason, field, url, example, hint, count in self._db.read(sql)
        ]

    def failure_counts(self) -> list[tuple[str, int]]:
        return self._db.read(f"SELECT reason, count(*) {_FAILURES} GROUP BY reason ORDER BY 2 DESC, 1")

    def failure_ids(self) -> dict[str, int]:
        """How many requests failed with each id."""
        return dict(self._db.read(f"SELECT error_id, count(*) {_FAILURES} GROUP BY error_id ORDER BY 2 DESC, 1"))

    def failures(self, reason: str, limit: int) -> list[FailedRequest]:
        """The first failures of one group of `failure_counts`."""
        return self._failures_where("reason", reason, limit)

    def failures_with_id(self, error_id: str, limit: int) -> list[FailedRequest]:
        return self._failures_where("error_id", error_id, limit)

    def _failures_where(self, column: str, value: str, limit: int) -> list[FailedRequest]:
        sql = f"SELECT error_id, url, reason, detail, hint {_FAILURES} WHERE {column} = ? ORDER BY id LIMIT ?"
        return [FailedRequest(*row) for row in self._db.read(sql, value, limit)]

    def dead_links(self, limit: int) -> list[tuple[str, str, str]]:
        """Each one's URL and reason, and the page that it was found on."""
        return self._db.read("SELECT url, reason, found_on FROM dead_links ORDER BY rowid LIMIT ?", limit)

    def timeline(self) -> list[tuple[int, int, int]]:
        """Pages and items so far, by the second of crawling."""
        return self._db.read("SELECT second, pages, items FROM timeline ORDER BY second")
