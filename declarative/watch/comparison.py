"""Compares a run's items with those that are known. Both stay in SQLite, so that memory is flat."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from declarative.definition.template import run_values
from declarative.extract import accepts
from declarative.watch.rules import RuleDigests, WatchedType
from declarative.watch.sightings import Sighting
from declarative.watch.store import WatchStore
from rubberneck.store import codec

_FOUND = "CREATE TEMP TABLE found (type INTEGER, key TEXT, item, unsure, is_doubtful, copies, UNIQUE (type, key))"
_ADD = "INSERT INTO found VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT (type, key) DO UPDATE SET copies = copies + 1"
# In site order. Most items are just as they were, and need not be looked at.
_DIFFERING = """
    SELECT found.key, found.item, found.unsure, is_doubtful, copies, known.item, known.unsure, state
    FROM found NOT INDEXED LEFT JOIN known USING (type, key)
    WHERE type = ? AND (known.item IS NOT found.item OR known.unsure != '{}' OR state != 'present')
"""
_MISSING = """
    type = ? AND state = 'present' AND NOT EXISTS (SELECT 1 FROM found WHERE found.type = ? AND found.key = known.key)
"""


@dataclass
class Uncompared:
    """What a comparison left out. `starting` has item types, and `edited` fields."""

    keyless: int = 0
    sharing: int = 0
    put_off: int = 0
    missing: int = 0
    starting: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)


class Comparison:
    """For one run, inside the store's transaction. To compare the same items again changes nothing."""

    def __init__(self, store: WatchStore, series: int, run: int, started_at: str, digests: RuleDigests) -> None:
        self._store = store
        self._series = series
        self._run = run
        self._started_at = started_at
        self._digests = digests
        self._at = datetime.now(UTC).isoformat(timespec="seconds")
        self._run_values = run_values(datetime.fromisoformat(started_at))
        self._left = Uncompared()

    def make(self, types: Iterable[WatchedType], sightings: Iterable[Sighting], *, is_complete: bool) -> Uncompared:
        execute, left = self._store.execute, self._left
        entered = {watched.name: (watched, *self._enter(watched)) for watched in types if watched.key is not None}
        execute(_FOUND)
        for item_type, key, item, unsure, is_doubtful in sightings:
            if key is None:
                left.keyless += 1
            else:
                execute(_ADD, (entered[item_type][1], codec.dumps(key), codec.dumps(item), _names(unsure), is_doubtful))
        left.sharing = execute("SELECT coalesce(sum(copies), 0) FROM found WHERE copies > 1").fetchone()[0]
        for watched, type_id, is_start in entered.values():
            self._compare_found(watched, type_id, is_start)
            ids = (type_id, type_id)
            if is_start:
                left.starting.append(watched.name)
                execute(f"UPDATE known SET state = 'aside' WHERE {_MISSING}", ids)
            elif is_complete:
                for key, item in execute(f"SELECT key, item FROM known WHERE {_MISSING}", ids):
                    self._record("gone", watched, key, codec.loads(item), {})
                execute(f"UPDATE known SET state = 'gone' WHERE {_MISSING}", ids)
            else:
                left.missing += execute(f"SELECT count(*) FROM known WHERE {_MISSING}", ids).fetchone()[0]
        execute("DROP TABLE found")
        return left

    def _enter(self, watched: WatchedType) -> tuple[int, bool]:
        """Note the type's rules. Gives its id, and whether it starts with this run, as after an edit to its key."""
        execute, key_rule = self._store.execute, watched.key_rule(self._digests)
        rules = {name: watched.rule(name, self._digests) for name in watched.columns}
        sql = "SELECT id, since, key_rule, rules FROM types WHERE series = ? AND name = ?"
        if (row := execute(sql, (self._series, watched.name)).fetchone()) is None:
            values = (self._series, watched.name, self._started_at, key_rule, json.dumps(rules))
            return execute("INSERT INTO types VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid or 0, True
        type_id, since, earlier = row[0], row[1] if row[2] == key_rule else self._started_at, json.loads(row[3])
        if fresh := [name for name, rule in rules.items() if earlier.get(name) != rule]:
            self._left.edited += [name for name in watched.watched if name in fresh and name in earlier]
            execute("UPDATE known SET unsure = json_patch(unsure, ?) WHERE type = ?", (_names(fresh), type_id))
        sql = "UPDATE types SET since = ?, key_rule = ?, rules = ? WHERE id = ?"
        execute(sql, (since, key_rule, json.dumps(rules), type_id))
        return type_id, since == self._started_at

    def _compare_found(self, watched: WatchedType, type_id: int, is_start: bool) -> None:
        execute, fields = self._store.execute, watched.watched
        for key, now, unread, is_doubtful, copies, was, was_unsure, state in execute(_DIFFERING, (type_id,)):
            item, unsure, earlier = codec.loads(now), codec.loads(unread), codec.loads(was or "{}")
            if copies > 1 or (is_doubtful and state != "present"):
                self._left.put_off += copies == 1 and not is_start
                if is_start:
                    # So that it is not new on the day when it can be compared.
                    row = (type_id, key, now, _names(item if copies > 1 else unsure))
                    execute("INSERT OR IGNORE INTO known VALUES (?, ?, ?, ?, 'aside')", row)
                continue
            sure = earlier.keys() - codec.loads(was_unsure or "{}").keys()
            item |= {name: earlier[name] for name in sure & unsure.keys()}
            before = {name: earlier[name] for name in fields if name in sure and earlier[name] != item[name]}
            if state in (None, "gone"):
                if not is_start:
                    self._record("back" if state else "new", watched, key, item, before)
            elif before:
                self._record("changed", watched, key, item, before)
            row = (type_id, key, codec.dumps(item) if unsure else now, _names(unsure.keys() - sure))
            execute("REPLACE INTO known VALUES (?, ?, ?, ?, 'present')", row)

    def _record(
        self, kind: str, watched: WatchedType, key: str, item: Mapping[str, Any], before: Mapping[str, Any]
    ) -> None:
        if kind in watched.watch.events and accepts(watched.watch.where, {**item, **self._run_values}):
            change = {"id": str(uuid4()), "change": kind, "at": self._at, "run": self._run, "type": watched.name}
            text = codec.dumps(change | {"key": codec.loads(key), "item": item, "before": before})
            self._store.execute(
                "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?)", (self._series, self._started_at, kind, text)
            )


def _names(names: Iterable[str]) -> str:
    return codec.dumps(dict.fromkeys(names, True))
