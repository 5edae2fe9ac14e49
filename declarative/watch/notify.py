"""Messages to the addresses of `notify`. They wait in the store until they have been delivered or set aside.

A waiting message has two keys of its own. `span` has the first and last number of its changes in the history, so that
it can be cut to suit whichever address gets it. `is_sole` says that its address was the only one at the last run.
"""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from declarative.watch.addresses import TOO_LARGE, Address, Refusal, message
from declarative.watch.store import WatchStore
from declarative.watch.wording import LISTED, Digest

_MOST_CHANGES = 500
# In place of the address of a message that was refused for good.
_ASIDE = "aside"
_BETWEEN = "number BETWEEN ? AND ?"


@dataclass(frozen=True)
class Missed:
    """A message that an address did not get. It is tried again unless the refusal is for good."""

    address: Address
    refusal: Refusal


@dataclass(frozen=True)
class _Part:
    """Changes by their numbers. The first `shown` are spelt out in the message, and the rest only counted."""

    numbers: range
    shown: int

    def halves(self) -> list["_Part"]:
        half = self.shown // 2
        return [_Part(self.numbers[:half], half), _Part(self.numbers[half:], self.shown - half)]


class Outbox:
    """The messages of one series. Those of the run `run` of the site `name` are added."""

    def __init__(self, store: WatchStore, series: int, addresses: list[Address], name: str, run: int | None) -> None:
        self._store = store
        self._series = series
        self._addresses = addresses
        self._name = name
        self._run = run
        self._told = self._last_change()
        self._last_earlier = store.value("SELECT coalesce(max(number), 0) FROM messages")
        self._follow_edit()

    def add(self, event: str, text: str, **more: Any) -> None:
        body = json.dumps(message(event, self._name, self._run, text, **more, is_sole=len(self._addresses) == 1))
        rows = [(self._series, address.digest, body) for address in self._addresses]
        self._store.execute_many("INSERT INTO messages VALUES (NULL, ?, ?, ?)", rows)

    def add_changes(self) -> None:
        """Those that were recorded since the outbox was made."""
        if (last := self._last_change()) > self._told:
            self.add("changes", "", span=[self._told + 1, last])

    def withdraw(self, event: str) -> bool:
        """Take back the messages of this event that were added, and say whether there were any."""
        sql = "DELETE FROM messages WHERE number > ? AND json_extract(message, '$.event') = ?"
        return self._store.execute(sql, (self._last_earlier, event)).rowcount > 0

    def deliver(self) -> Iterator[Missed]:
        """An address gets no later message before one that is still to be tried again."""
        sql = "SELECT number, message FROM messages WHERE series = ? AND address = ? ORDER BY number LIMIT 1"
        for address in self._addresses:
            is_blocked = False
            while not is_blocked and (row := self._store.execute(sql, (self._series, address.digest)).fetchone()):
                for refusal in self._send(address, row[0], json.loads(row[1])):
                    is_blocked = not refusal.is_for_good
                    yield Missed(address, refusal)

    def stranded(self) -> int:
        """How many messages wait for an address that is no longer listed."""
        listed = json.dumps([_ASIDE, *(address.digest for address in self._addresses)])
        sql = "SELECT count(*) FROM messages WHERE series = ? AND address NOT IN (SELECT value FROM json_each(?))"
        return int(self._store.execute(sql, (self._series, listed)).fetchone()[0])

    def _last_change(self) -> int:
        return int(self._store.execute("SELECT coalesce(max(number), 0) FROM changes").fetchone()[0])

    def _follow_edit(self) -> None:
        """With several addresses, there is no telling an edited one from another reader's."""
        execute = self._store.execute
        if len(self._addresses) == 1:
            # Format 1 did not note it, so an address counts as the only one if no other has messages waiting.
            sql = """UPDATE messages SET message = json_set(message, '$.is_sole', (
                    SELECT count(DISTINCT address) = 1 FROM messages WHERE series = :series AND address != :aside
                )) WHERE series = :series AND address != :aside AND json_type(message, '$.is_sole') IS NULL"""
            execute(sql, {"series": self._series, "aside": _ASIDE})
            sql = """UPDATE messages SET address = :address, message = json_set(message, '$.is_sole', 1)
                WHERE series = :series AND (address = :address OR json_extract(message, '$.is_sole'))"""
            execute(sql, {"address": self._addresses[0].digest, "series": self._series})
        elif self._addresses:
            sql = """UPDATE messages SET message = json_set(message, '$.is_sole', 0)
                WHERE series = ? AND json_extract(message, '$.is_sole') IS NOT 0"""
            execute(sql, (self._series,))

    def _send(self, address: Address, number: int, waiting: dict[str, Any]) -> Iterator[Refusal]:
        """Send one row, and remove it. After a refusal that is not for good, what is left of it stays."""
        waiting.pop("is_sole", None)
        if numbers := self._changes_of(waiting):
            refusals = self._send_changes(address, number, waiting, numbers)
        else:
            refusals = self._send_whole(address, waiting)
        for refusal in refusals:
            yield refusal
            if not refusal.is_for_good:
                return
        self._store.execute("DELETE FROM messages WHERE number = ?", (number,))

    def _send_whole(self, address: Address, waiting: dict[str, Any]) -> Iterator[Refusal]:
        if refusal := address.send(waiting):
            if refusal.is_for_good:
                self._set_aside(waiting, refusal)
            yield refusal

    def _send_changes(
        self, address: Address, number: int, waiting: dict[str, Any], numbers: range
    ) -> Iterator[Refusal]:
        parts = _parts(numbers, address)
        while parts:
            part = parts.pop(0)
            refusal = self._send_part(address, waiting, part)
            if refusal and refusal.status == TOO_LARGE and part.shown > 1:
                parts[:0] = part.halves()
                continue
            if refusal:
                if refusal.is_for_good:
                    self._set_aside(waiting | {"span": [part.numbers[0], part.numbers[-1]]}, refusal)
                yield refusal
            if parts:
                sql = "UPDATE messages SET message = json_set(message, '$.span', json_array(?, ?)) WHERE number = ?"
                self._store.execute(sql, (part.numbers.stop, numbers[-1], number))

    def _send_part(self, address: Address, waiting: dict[str, Any], part: _Part) -> Refusal | None:
        ends = (part.numbers[0], part.numbers[-1])
        changes = list(islice(self._store.changes([self._series], _BETWEEN, *ends), part.shown))
        counts = Counter(kind for (kind,) in self._store.execute(f"SELECT kind FROM changes WHERE {_BETWEEN}", ends))
        digest = Digest.of_changes(waiting["name"], counts, changes)
        return address.send(waiting | {"text": digest.text, "changes": changes}, digest)

    def _changes_of(self, waiting: dict[str, Any]) -> range:
        """Take the changes out of a waiting message, and give their numbers. Format 1 of the store spelt them out."""
        span = waiting.pop("span", None)
        spelt_out = waiting.pop("changes", None)
        if spelt_out and not span:
            sql = "SELECT min(number), max(number) FROM changes WHERE json_extract(change, '$.id') IN (?, ?)"
            span = self._store.execute(sql, (spelt_out[0]["id"], spelt_out[-1]["id"])).fetchone()
        return range(span[0], span[1] + 1) if span else range(0)

    def _set_aside(self, refused: dict[str, Any], refusal: Refusal) -> None:
        body = json.dumps(refused | {"reason": refusal.reason})
        self._store.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (self._series, _ASIDE, body))


def _parts(numbers: range, address: Address) -> list[_Part]:
    if not address.is_webhook:
        return [_Part(numbers, min(len(numbers), LISTED))]
    batches = (numbers[start : start + _MOST_CHANGES] for start in range(0, len(numbers), _MOST_CHANGES))
    return [_Part(batch, len(batch)) for batch in batches]
