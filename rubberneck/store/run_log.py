"""What the store remembers about a run besides its data: facts, counts by reason, failures and pace."""

import time
from collections import Counter
from typing import Any

from rubberneck.errors import RequestError
from rubberneck.model import Note
from rubberneck.model.secrets import Secrets
from rubberneck.store import codec
from rubberneck.store.database import Database

_LONGEST_TEXT = 2000
# Pages are counted by the first line of their purpose, unless a spider has more of those than this.
_MOST_PURPOSES = 200


class RunLog:
    """The caller holds the database's lock. Texts are masked before they are written, but ids and fields are not."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self.secrets = Secrets()
        self.pages: Counter[str] = Counter(self.fact("pages") or {})  # read, by purpose
        self._seconds_before: float = self.fact("seconds") or 0
        # An earlier release kept only the time of its last commit.
        self._read_at: float = self.fact("read_at") or self.fact("active_at") or time.time()
        self._opened = time.monotonic()
        self._notes: dict[tuple[str, str], Note] = {}
        self._counts: Counter[tuple[str, str]] = Counter()

    def fact(self, name: str) -> Any:
        rows = self._db.query("SELECT value FROM facts WHERE name = ?", name)
        return codec.loads(rows[0][0]) if rows else None

    def set_fact(self, name: str, value: Any) -> None:
        self._db.insert("INSERT OR REPLACE INTO facts", (name, codec.dumps(value)))

    def count_page(self, purpose: str, change: int) -> None:
        key = purpose.partition("\n")[0]
        if key not in self.pages and len(self.pages) >= _MOST_PURPOSES:
            key = ""
        self.pages[key] = max(0, self.pages[key] + change)
        if change > 0:
            self._read_at = time.time()

    def note(self, note: Note) -> None:
        key = (note.kind, note.reason)
        self._notes.setdefault(key, note)
        self._counts[key] += note.count
        if note.kind == "dead":
            self._db.insert("INSERT OR IGNORE INTO dead_links", self._shown(note.url, note.reason, note.example))

    def forget_note(self, note_id: str) -> None:
        self._db.execute("DELETE FROM notes WHERE note_id = ?", note_id)

    def forget_dead_link(self, url: str) -> None:
        for (reason,) in self._db.query("SELECT reason FROM dead_links WHERE url = ?", *self._shown(url)):
            self._db.execute("DELETE FROM dead_links WHERE url = ?", *self._shown(url))
            self._db.execute("UPDATE notes SET count = count - 1 WHERE kind = 'dead' AND reason = ?", reason)
            self._db.execute("DELETE FROM notes WHERE count = 0")

    def fail(self, request_id: int, url: str, stage: str, error: RequestError) -> None:
        row = self._shown(url, stage, error.reason, error.detail, error.hint)
        self._db.insert("INSERT OR REPLACE INTO failures", (request_id, *row, codec.bindable(error.id)))

    def failure(self, request_id: int) -> tuple[str, RequestError]:
        """The stage and the error of a request that has failed."""
        sql = "SELECT stage, error_id, reason, detail, hint FROM failures WHERE request = ?"
        ((stage, error_id, reason, detail, hint),) = self._db.query(sql, request_id)
        return stage, RequestError(reason, detail, id=error_id, hint=hint)

    def forget_failure(self, request_id: int) -> None:
        self._db.execute("DELETE FROM failures WHERE request = ?", request_id)

    def write(self, items: int) -> None:
        """Bring the tables up to date, before a commit."""
        for key, note in self._notes.items():
            self._db.execute(
                "INSERT INTO notes (count, kind, note_id, field, reason, url, example, hint) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (kind, reason) DO UPDATE "
                "SET count = count + excluded.count, note_id = excluded.note_id, field = excluded.field",
                self._counts[key],
                note.kind,
                codec.bindable(note.id),
                codec.bindable(note.field),
                *self._shown(note.reason, note.url, note.example, note.hint),
            )
        self._notes.clear()
        self._counts.clear()
        seconds = self._seconds_before + time.monotonic() - self._opened
        self.set_fact("pages", self.pages)
        self.set_fact("seconds", seconds)
        self.set_fact("read_at", self._read_at)
        self.set_fact("active_at", time.time())
        self._db.insert("INSERT OR REPLACE INTO timeline", (int(seconds) + 1, self.pages.total(), items))

    def _shown(self, *texts: str) -> list[str]:
        return [codec.bindable(self.secrets.mask(text)[:_LONGEST_TEXT]) for text in texts]
