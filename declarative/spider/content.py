"""What a list page holds, in a form that tells it from the list's other pages."""

import json
import sqlite3
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

from declarative.extract import Found
from declarative.spider.visit import Visit
from rubberneck.model import Item, Request

_TABLE = "CREATE TABLE seen (list INTEGER, entry INTEGER, page INTEGER, PRIMARY KEY (list, entry)) WITHOUT ROWID"
# A page that is read again has the same news as it had before.
_ENTER = """
    INSERT INTO seen SELECT ?, value, ? FROM json_each(?) WHERE true
    ON CONFLICT (list, entry) DO UPDATE SET page = page WHERE page = excluded.page
"""


@dataclass(frozen=True, slots=True)
class Content:
    """A text for each of a page's items before any is dropped, and one for each link. `digest` is of them all."""

    rows: list[str]
    links: list[str]
    digest: str | None

    @property
    def entries(self) -> list[str]:
        return self.rows + self.links


def content_of(visit: Visit, found: Found, from_hook: Sequence[Item], requests: Sequence[Request]) -> Content:
    """The digest is None if the page has neither items nor links."""
    page_type = visit.page_type
    if not (found.seen or from_hook or requests):
        return Content([], [], None)
    # These may hold the page's number or URL, which differ even when the items do not.
    echoes = {field.name for field in page_type.fields if field.selection.has_value}
    echoes |= {field.name for field in page_type.page_fields if page_type.fields or page_type.each}
    own_links = [rule for rule in page_type.follow if rule.per_item]
    selections = [rule.selection for rule in (*page_type.details, *own_links) if rule.selection]
    rows = [repr([value for value in item.values() if value != visit.response.url]) for item in from_hook]
    with visit.page.uncounted():
        for record in found.records + found.rejected:
            values = [value for name, value in record.values.items() if name not in echoes]
            values += record.files
            for selection in selections:
                values += visit.page.scalars(selection, record.node, record.values)
            rows.append(repr(values))
    links = [request.fingerprint() for request in requests]
    return Content(rows, links, digest_of("\n".join(rows + links)))


def digest_of(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


class ListMemory:
    """What each list has shown to this process, in a temporary file. Several threads may share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def has_news(self, first: str, number: int, entries: Sequence[str]) -> bool:
        """Enter the page with this number of the list that began at `first`, and say whether any entry is new."""
        hashes = json.dumps(list(map(hash, entries)))
        with self._lock:
            if self._connection is None:
                self._connection = sqlite3.connect("", check_same_thread=False)
                self._connection.execute(_TABLE)
            return self._connection.execute(_ENTER, (hash(first), number, hashes)).rowcount > 0

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None
