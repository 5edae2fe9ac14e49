"""Enters a believed run's items in the record, and notes what has changed. All stays in SQLite, so memory is flat."""

import json
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any
from uuid import uuid4

from declarative.definition.template import run_values
from declarative.extract import accepts
from declarative.watch.record import Record
from declarative.watch.rules import RuleDigests
from declarative.watch.sightings import SightedType, names
from rubberneck.store import codec


class Fate(StrEnum):
    """Why a known item is not among those found. Health gives each row of the temporary table `missing` one."""

    ABSENT = "absent"  # the pages that could list it were read whole
    LOST = "lost"  # it is listed, but can't be read
    HELD = "held"  # it may be on a page that was lost
    UNREAD = "unread"  # the run ended at a limit before its page
    BEYOND = "beyond"  # it may lie past the end that the definition sets to its list
    EXCUSED = "excused"  # an edit explains it


_IS_PLAIN = "found.unsure = '{}' AND NOT (is_doubtful OR is_unlike)"
_FIRST_OF_ITS_KEY = "found.type = :found AND found.key IS NOT NULL AND found.copies"
# In site order. Most items are just as they were, and need not be looked at.
_DIFFERING = f"""
    SELECT found.key, found.item, found.unsure, is_doubtful, is_unlike, is_cut_off, found.page, found.copies,
        known.item, known.unsure, state
    FROM found NOT INDEXED LEFT JOIN known ON known.type = :known AND known.key = found.key
    WHERE {_FIRST_OF_ITS_KEY} AND (
        NOT ({_IS_PLAIN})
        OR :reports AND iif(state IS NULL, NOT :is_start, known.item != found.item OR state = 'gone')
    )
"""
_ENTER_PLAIN = f"""
    INSERT INTO known SELECT :known, key, item, '{{}}', 'present', page, copies FROM found NOT INDEXED
    WHERE {_FIRST_OF_ITS_KEY} AND {_IS_PLAIN}
    ON CONFLICT (type, key) DO UPDATE
    SET item = excluded.item, unsure = '{{}}', state = 'present', page = excluded.page, copies = excluded.copies
    WHERE (item, unsure, state, page, copies) IS NOT (excluded.item, '{{}}', 'present', excluded.page, excluded.copies)
"""
_OF_FATES = "type = ? AND key IN (SELECT key FROM missing WHERE type = ? AND fate IN (SELECT value FROM json_each(?)))"


@dataclass
class Uncompared:
    """What a comparison left out. `starting` has item types, and `edited` fields."""

    keyless: int = 0
    sharing: int = 0
    put_off: int = 0
    missing: int = 0
    starting: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Entry:
    """An item type on its way into the record, where it has this `id`."""

    sighted: SightedType
    id: int
    is_start: bool
    reports: bool


class Comparison:
    """For one run, inside the store's transaction. To compare the same items again changes nothing."""

    def __init__(self, record: Record, run: int, started_at: str, digests: RuleDigests) -> None:
        self._record = record
        self._store = record.store
        self._run = run
        self._started_at = started_at
        self._digests = digests
        self._at = datetime.now(UTC).isoformat(timespec="seconds")
        self._run_values = run_values(datetime.fromisoformat(started_at))
        self._left = Uncompared()

    def make(
        self, types: Iterable[SightedType], moved: Container[str], *, is_watched: bool, was_watched: bool
    ) -> Uncompared:
        """Changes are noted only if it `is_watched`, and only in the item types that have a named key.

        The types whose items have `moved` to other addresses start afresh, as after an edit to their key.
        """
        for sighted in types:
            starts = is_watched and not was_watched
            type_id, is_start = self._enter_type(sighted, starts=starts, has_moved=sighted.watched.name in moved)
            entry = _Entry(sighted, type_id, is_start, is_watched and sighted.key.is_named)
            if is_watched:
                self._count_unreported(entry)
            self._enter_found(entry)
            self._enter_missing(entry)
        return self._left

    def _enter_type(self, sighted: SightedType, *, starts: bool, has_moved: bool) -> tuple[int, bool]:
        """Note the type's rules. Gives its id, and whether it starts with this run, as after an edit to its key."""
        execute = self._store.execute
        watched = sighted.watched
        key_rule = watched.key_rule(sighted.key.fields, self._digests)
        rules = {name: watched.rule(name, self._digests) for name in watched.columns}
        if (known := self._record.types.get(watched.name)) is None:
            values = (self._record.series, watched.name, self._started_at, key_rule, json.dumps(rules))
            return execute("INSERT INTO types VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid or 0, True
        since = self._started_at if starts or has_moved or known.key_rule != key_rule else known.since
        if fresh := [name for name, rule in rules.items() if known.rules.get(name) != rule]:
            self._left.edited += [name for name in watched.watched if name in fresh and name in known.rules]
            execute("UPDATE known SET unsure = json_patch(unsure, ?) WHERE type = ?", (names(fresh), known.id))
        if starts:
            # What went while nobody watched is new when it comes.
            execute("DELETE FROM known WHERE type = ? AND state = 'gone'", (known.id,))
        sql = "UPDATE types SET since = ?, key_rule = ?, rules = ? WHERE id = ?"
        execute(sql, (since, key_rule, json.dumps(rules), known.id))
        return known.id, since == self._started_at

    def _count_unreported(self, entry: _Entry) -> None:
        value = self._store.value
        number = entry.sighted.number
        left = self._left
        left.keyless += value(
            "SELECT count(*) FROM found WHERE type = ? AND (key IS NULL OR ?)", number, not entry.reports
        )
        if not entry.reports:
            return
        left.sharing += value("SELECT coalesce(sum(copies), 0) FROM found WHERE type = ? AND is_unlike", number)
        if entry.is_start:
            left.starting.append(entry.sighted.watched.name)
        else:
            sql = "SELECT count(*) FROM missing WHERE type = ? AND fate IN (?, ?, ?)"
            left.missing += value(sql, entry.id, Fate.LOST, Fate.HELD, Fate.UNREAD)

    def _enter_found(self, entry: _Entry) -> None:
        execute = self._store.execute
        watched = entry.sighted.watched
        fields = watched.watched
        blanks = dict.fromkeys(watched.columns)
        given = {"found": entry.sighted.number, "known": entry.id, "reports": entry.reports, "is_start": entry.is_start}
        for row in execute(_DIFFERING, given):
            key, now, unread, is_doubtful, is_unlike, is_cut_off, page, copies, was, was_unsure, state = row
            item = blanks | codec.loads(now)
            unsure = codec.loads(unread).keys()
            if is_unlike or (is_doubtful and state not in ("present", "unseen")):
                self._left.put_off += entry.reports and not (is_unlike or entry.is_start)
                if entry.is_start or not entry.reports:
                    # So that it is not new on the day when it can be compared.
                    values = (entry.id, key, now, names(item if is_unlike else unsure), page, copies)
                    execute("INSERT OR IGNORE INTO known VALUES (?, ?, ?, ?, 'aside', ?, ?)", values)
                continue
            earlier = blanks | codec.loads(was) if was else {}
            sure = earlier.keys() - codec.loads(was_unsure or "{}").keys()
            item |= {name: earlier[name] for name in sure & unsure}
            before = {name: earlier[name] for name in fields if name in sure and earlier[name] != item[name]}
            if state in (None, "gone"):
                if not entry.is_start:
                    self._report("back" if state else "new", entry, key, item, before)
            elif before:
                self._report("changed", entry, key, item, before)
            if unsure or is_doubtful:
                state = "unseen" if is_cut_off else "present"
                entered = (entry.id, key, codec.dumps(item), names(unsure - sure), state, page, copies)
                execute("REPLACE INTO known VALUES (?, ?, ?, ?, ?, ?, ?)", entered)
        execute(_ENTER_PLAIN, given)

    def _enter_missing(self, entry: _Entry) -> None:
        """An item that is held, or unread, stays as it is."""
        fates = {"gone": [Fate.ABSENT], "unseen": [Fate.LOST], "aside": [Fate.BEYOND, Fate.EXCUSED]}
        if entry.is_start:
            fates = {"aside": list(Fate)}
        for state, chosen in fates.items():
            given = (entry.id, entry.id, json.dumps(chosen))
            if state == "gone" and entry.reports:
                for key, item in self._store.execute(f"SELECT key, item FROM known WHERE {_OF_FATES}", given):
                    self._report("gone", entry, key, codec.loads(item), {})
            if state == "unseen" or entry.sighted.key.is_named:
                self._store.execute(f"UPDATE known SET state = ? WHERE {_OF_FATES}", (state, *given))
            else:
                # A key that was only inferred may never come again.
                self._store.execute(f"DELETE FROM known WHERE {_OF_FATES}", given)

    def _report(self, kind: str, entry: _Entry, key: str, item: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        watched = entry.sighted.watched
        if (
            entry.reports
            and kind in watched.watch.events
            and accepts(watched.watch.where, {**item, **self._run_values})
        ):
            change = {"id": str(uuid4()), "change": kind, "at": self._at, "run": self._run, "type": watched.name}
            text = codec.dumps(change | {"key": codec.loads(key), "item": item, "before": before})
            self._store.execute(
                "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?)", (self._record.series, self._started_at, kind, text)
            )
