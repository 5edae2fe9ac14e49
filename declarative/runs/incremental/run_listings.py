"""A run's rows in the temporary table `listed`, in the form that the record has them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from declarative.runs.health.survey import Survey
from declarative.runs.incremental.listings import COLUMNS, Listing, Memo, listings, notes_of
from declarative.runs.incremental.rules import Rules, key_of
from declarative.runs.incremental.sieve import MEMOS
from declarative.runs.storage.items import default_type
from declarative.spider.tally import Tally
from declarative.watch.store import LISTING_COLUMNS
from rubberneck.store import Assembled, StoreReader, codec

# `type` is the number that the survey gives it.
_ADD = f"INSERT INTO listed ({COLUMNS}, state, is_recalled, row) VALUES ({', '.join('?' * (len(Listing._fields) + 3))})"
_EMPTY: tuple[Any, ...] = (None, "", [], {})


@dataclass
class Fill:
    """By field, how many of the items that were read today could have had a value, and how many have one."""

    items: Counter[str] = field(default_factory=Counter)
    filled: Counter[str] = field(default_factory=Counter)


class RunListings:
    """`states` counts the items that are new, changed and unchanged, and `spared` the pages not fetched again.

    `fills` are by item type, of the items that are new, changed or were fetched again.
    """

    def __init__(self, survey: Survey, rules: Rules, reader: StoreReader) -> None:
        self.states: Counter[str] = Counter()
        self.spared = 0
        self.fills: defaultdict[str, Fill] = defaultdict(Fill)
        self._survey = survey
        self._store = survey.record.store
        self._rules = rules
        self._reader = reader
        self._started_at: str = survey.run.facts["started_at"]
        self._now = survey.run.started_at.timestamp()
        self._place = 0
        self._doubted = survey.sightings.unread_rows()
        self._store.renew("listed", f"{LISTING_COLUMNS}, state TEXT, is_recalled INTEGER, row INTEGER UNIQUE")
        self._store.execute_many(_ADD, self._rows())
        self._store.execute("CREATE INDEX temp.listed_by_key ON listed (type, key)")
        self._store.execute("CREATE INDEX temp.listed_by_identity ON listed (identity) WHERE identity NOT NULL")

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        reader = self._reader
        default = default_type(self._survey.run)
        for item_type, whole in reader.assembled_items():
            yield self._row(item_type or default, whole, is_shown=True)
        for item_type, whole in reader.items_in_doubt():
            is_added = self._store.value("SELECT 1 FROM listed WHERE row = ?", whole.row)
            if whole.memo and not is_added and (item_type or default) in self._survey.sightings.types:
                yield self._row(item_type or default, whole, is_shown=False)
        for outcome in reader.outcomes.having(MEMOS):
            for stored in outcome.facts[MEMOS]:
                if (name := Memo.of(stored).item_type) in self._survey.sightings.types:
                    yield self._row(name, Assembled({}, {}, memo=stored, dropped=True), is_shown=False)

    def _row(self, name: str, whole: Assembled, *, is_shown: bool) -> tuple[Any, ...]:
        sighted = self._survey.sightings.types[name]
        item = whole.data
        # A detail page may give further items, which passed no sieve.
        memo = Memo.of(whole.memo) if whole.memo else self._rules.memo(name, "", item, {}, ())
        unread, is_dead = self._doubted(whole.row) if whole.parts else ((), False)
        is_incomplete = whole.dropped and self._lacks_a_required_field(whole)
        has_failed = is_incomplete or bool(unread) or not all(has_come for _, _, has_come in whole.parts)
        is_news = bool(whole.parts) or memo.state != "unchanged"
        earlier = self._earlier(name, memo) if whole.parts and memo.state != "new" else None
        misses = (earlier.misses if earlier else 0) + 1 if is_dead or is_incomplete else 0
        if is_news and (is_shown or (is_incomplete and misses == 1)):
            self._count_fill(name, item, unread)
        if earlier and earlier.item and not whole.dropped:
            item, unread = _mended(item, unread, memo, earlier)
            if self._rules.counted(name, item) != self._rules.counted(name, codec.loads(earlier.item)):
                memo.state = "changed"
        self.states[memo.state] += is_shown
        self.spared += memo.pages if memo.fetched_at else 0
        self._place += 1
        last_seen, place = memo.recalled or (self._started_at, self._place)
        notes: dict[str, Any] = {"listed": memo.listed, "links": memo.links, "identity": whole.identity}
        notes |= {"unreadable": list(whole.unreadable), "unread": list(unread)}
        listing = Listing(
            type=sighted.number,
            key=memo.key,
            key_names=memo.key_names,
            digest=memo.digest,
            identity=key_of(sorted(whole.identity), {}, whole.identity),
            known_key=sighted.key.of(item, whole.identity) if is_shown else None,
            item=None if whole.dropped else codec.dumps(item),
            is_shown=is_shown,
            page_type=memo.page_type,
            page=memo.page,
            pages=len(whole.parts) or memo.pages,
            fetched_at=None if has_failed else memo.fetched_at or self._now,
            rules=self._rules.of_parts.get(memo.page_type, ""),
            misses=misses,
            notes=codec.dumps({note: value for note, value in notes.items() if value or value is memo.listed}),
            recall=codec.dumps(memo.recall) if memo.recall else None,
            first_seen=self._started_at,
            last_seen=last_seen,
            place=place,
            is_gone=False,
        )
        return (*listing, memo.state, bool(memo.recalled), whole.row or None)

    def _earlier(self, name: str, memo: Memo) -> Listing | None:
        known_type = self._survey.record.types.get(name)
        condition = "type = ? AND key = ? ORDER BY digest = ? DESC, rowid DESC"
        rows = listings(self._store, condition, known_type and known_type.id, memo.key, memo.digest)
        if len(rows) > 1:
            rows.sort(key=lambda row: (row.item is None, notes_of(row).get("links") != memo.links))
        return rows[0] if rows else None

    def _lacks_a_required_field(self, whole: Assembled) -> bool:
        """Unlike `where`, that may be the fault of a block page."""
        outcomes = (self._reader.outcomes.get(request) for request, _, _ in whole.parts)
        tallies = (Tally.of(outcome.facts) for outcome in outcomes if outcome)
        return any(tally.dropped or tally.is_blank for tally in tallies if tally)

    def _count_fill(self, name: str, item: Mapping[str, Any], unread: Sequence[str]) -> None:
        sighted = self._survey.sightings.types[name]
        fill = self.fills[name]
        for column in sighted.watched.columns:
            if column not in unread:
                value = item.get(column)
                fill.items[column] += 1
                fill.filled[column] += value not in _EMPTY and value != sighted.hollow_values.get(column)


def _mended(
    item: dict[str, Any], unread: Sequence[str], memo: Memo, earlier: Listing
) -> tuple[dict[str, Any], list[str]]:
    """The item with known values in place of those whose page did not come, and the fields that still lack one."""
    assert earlier.item
    known = codec.loads(earlier.item)
    listed = memo.listed or {}
    listed_before = notes_of(earlier).get("listed") or {}
    # Where the list itself has news of a field, that is better than the old value.
    stale = [name for name in unread if listed.get(name) in (None, listed_before.get(name))]
    kept = {name: known[name] for name in stale if known.get(name) not in _EMPTY}
    return item | kept, [name for name in stale if name not in kept]
