"""All the known items: a run's own, and the rest of the record's. All stays in SQLite, so memory is flat."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from declarative.runs.findings import Finding
from declarative.runs.health.addresses import have_moved
from declarative.runs.health.baseline import Baseline, Measure
from declarative.runs.health.survey import Survey
from declarative.runs.incremental import sitemap_pages
from declarative.runs.incremental.fills import emptied_fields
from declarative.runs.incremental.listings import COLUMNS, MOST_MISSES, Listing
from declarative.runs.incremental.progress import Progress, as_written
from declarative.runs.incremental.rules import Rules, key_of
from declarative.runs.incremental.run_listings import RunListings
from declarative.runs.incremental.sieve import SPARED
from declarative.runs.storage.items import Entry
from declarative.runs.summary import Summary
from declarative.spider.columns import FIRST_SEEN, LAST_SEEN, has_own_columns
from declarative.watch.comparison import Fate
from declarative.watch.sightings import SightedType
from rubberneck.store import StoreReader, codec

_DELETED_AT_ONCE = 50_000
_REST = "id INTEGER PRIMARY KEY, type INTEGER, key TEXT, is_gone INTEGER, is_newly_gone INTEGER"
_ADD_REST = f"""
    INSERT INTO rest SELECT rowid, :found, key, is_gone, iif(known_key IS NULL, :is_whole, EXISTS (
        SELECT 1 FROM missing WHERE missing.type = :known AND missing.key = known_key
        AND fate IN ('{Fate.ABSENT}', '{Fate.EXCUSED}')
    )) FROM listings WHERE type = :known
"""
_SAME_KEY = "listed.type = rest.type AND listed.key = rest.key"
_FIRST_SEEN = f"""
    UPDATE listed SET first_seen = coalesce(
        (SELECT min(first_seen) FROM rest CROSS JOIN listings ON listings.rowid = id WHERE {_SAME_KEY}), first_seen
    )
"""
# Several rows may have one key, as in two categories. One that was not read stays, unless the item has changed.
_REPLACED = f"""
    EXISTS (
        SELECT 1 FROM listings AS old WHERE old.rowid = rest.id AND (
            :is_whole AND (NOT old.is_shown OR old.key_names = '')
            OR EXISTS (SELECT 1 FROM listed WHERE listed.identity = old.identity AND is_shown AND +type = :found)
            OR EXISTS (
                SELECT 1 FROM listed WHERE {_SAME_KEY} AND (listed.item NOT NULL OR NOT old.is_shown)
                AND (:is_whole OR listed.digest = old.digest OR state != 'unchanged')
            )
        )
    ) AND +type = :found
"""
_SHOWN = "SELECT {0}.type, item, notes, first_seen, last_seen, place FROM {1} WHERE is_shown"
_LISTED = _SHOWN.format("listed", "listed")
_UNLISTED = f"""
    {_LISTED} AND is_recalled UNION ALL {_SHOWN.format("rest", "rest CROSS JOIN listings ON listings.rowid = id")}
    ORDER BY last_seen DESC, place
"""
_UNREAD_PAGES = "SELECT total(pages) FROM rest CROSS JOIN listings ON listings.rowid = id WHERE NOT rest.is_gone"


class Collection:
    """It is read once the `survey` is settled. A run that `is_whole` has read every list to its end."""

    def __init__(self, survey: Survey, rules: Rules, summary: Summary, reader: StoreReader) -> None:
        self._survey = survey
        self._store = survey.record.store
        self._rules = rules
        self._summary = summary
        self._reader = reader
        self._is_whole = not (survey.is_partial or survey.gaps or summary.ending)
        self._progress = Progress.of(survey)
        with self._store.transaction():
            self._listed = RunListings(survey, rules, reader)
            self._find_rest()
        states = {state: self._listed.states[state] for state in ("new", "changed", "unchanged")}
        spared_pages, _ = reader.outcomes.count_and_least(SPARED)
        self.counts = states | {"not_fetched": self._listed.spared + spared_pages}
        # A sitemap's page that was spared is among the requests that are done.
        self.uncounted_pages = self._listed.spared + (int(self._store.value(_UNREAD_PAGES)) if survey.is_partial else 0)

    def problems(self, found: list[Finding]) -> list[Finding]:
        """Those that the known values hide from the other checks, which have `found` these."""
        named = {finding.facts.get("field") for finding in found}
        emptied = emptied_fields(self._survey, self._listed.fills)
        return [finding for finding in emptied if finding.facts["field"] not in named]

    def entries(self, *, with_rest: bool) -> Iterator[Entry]:
        """The run's items in site order, and then the others, the most lately seen first."""
        types = {sighted.number: sighted for sighted in self._survey.sightings.types.values()}
        columns = {number: self._fixed_columns(sighted) for number, sighted in types.items()}
        written = lru_cache(maxsize=1024)(as_written)
        for sql in (f"{_LISTED} AND NOT is_recalled", _UNLISTED) if with_rest else (_LISTED,):
            for number, text, notes, first_seen, last_seen, _ in self._store.execute(sql):
                item = codec.loads(text)
                if fixed := columns[number]:
                    item = {name: item.get(name) for name in fixed}
                item |= {FIRST_SEEN: written(first_seen), LAST_SEEN: written(last_seen)}
                yield Entry(types[number].watched.name, item, codec.loads(notes).get("unread", []))

    def enter(self) -> None:
        """Inside the store's transaction, once the run is believed."""
        execute = self._store.execute
        record = self._survey.record
        later_columns = ", ".join(Listing._fields[1:])
        for name, sighted in self._survey.sightings.types.items():
            given = {"known": record.types[name].id, "found": sighted.number}
            self._delete("listings", "+type = :known AND rowid NOT IN (SELECT id FROM rest)", given)
        execute("""UPDATE listings SET key = rest.key, is_gone = rest.is_gone FROM rest
            WHERE id = listings.rowid AND (listings.key, listings.is_gone) != (rest.key, rest.is_gone)""")
        # Its detail page has now dropped it, and that row is the one to fetch again.
        execute(f"""UPDATE listings SET misses = {MOST_MISSES}
            WHERE rowid IN (SELECT id FROM listed CROSS JOIN rest ON {_SAME_KEY} WHERE item IS NULL)""")
        for name, sighted in self._survey.sightings.types.items():
            sql = (
                f"INSERT INTO listings ({COLUMNS}) SELECT ?, {later_columns} FROM listed WHERE type = ? ORDER BY rowid"
            )
            execute(sql, (record.types[name].id, sighted.number))
        sitemap_pages.enter(self._survey, self._rules, self._reader.outcomes)
        record.enter_baseline(self._baseline().to_json())

    def _baseline(self) -> Baseline:
        """What a run did not read is no measure for the next one."""
        survey = self._survey
        earlier = survey.baseline
        progress = self._progress.after(survey, self._summary)
        baseline = replace(Baseline.of(survey.record.baseline), progress=progress.to_json())
        if survey.is_partial or self.counts["not_fetched"]:
            baseline = replace(baseline, blank_pages=earlier.blank_pages)
        if survey.is_partial and earlier.recent:
            recent = {name: self._without_emptied(name, measures) for name, measures in earlier.recent.items()}
            baseline = replace(baseline, tables=earlier.tables, recent=recent, nameless=earlier.nameless)
        return baseline

    def _without_emptied(self, item_type: str, measures: list[Measure]) -> list[Measure]:
        """A field that was accepted as empty must not fail the next day's new items again."""
        found = (finding.facts for finding in self._summary.findings if finding.id == "field-emptied")
        emptied = {facts["field"] for facts in found if facts.get("item_type") in (None, item_type)}
        return [
            replace(measure, shares={name: share for name, share in measure.shares.items() if name not in emptied})
            for measure in measures
        ]

    def _find_rest(self) -> None:
        """Fill the temporary table `rest` with the record's rows that stay."""
        store = self._store
        types = [
            (sighted, {"found": sighted.number, "known": known.id, "is_whole": self._is_whole})
            for name, sighted in self._survey.sightings.types.items()
            if (known := self._survey.record.types.get(name))
        ]
        store.renew("rest", _REST)
        for _, given in types:
            store.execute(_ADD_REST, given)
            self._follow_new_key(given["known"])
        store.execute("CREATE INDEX temp.rest_by_key ON rest (type, key)")
        store.execute(_FIRST_SEEN)
        for sighted, given in types:
            if self._is_whole and self._has_other_keys(sighted):
                self._delete("rest", "+type = :found AND is_newly_gone AND NOT is_gone", given)
            self._delete("rest", _REPLACED, given)
        store.execute("UPDATE rest SET is_gone = true WHERE is_newly_gone")
        incremental = self._rules.definition.incremental
        if incremental and incremental.keep == "current":
            store.execute("DELETE FROM rest WHERE is_gone")

    def _delete(self, table: str, condition: str, given: Mapping[str, int]) -> None:
        """In steps, since SQLite first gathers the rows' ids in memory. A `+` keeps it from a slower index."""
        first, last = (self._store.value(f"SELECT {end}(rowid) FROM {table}") or 0 for end in ("min", "max"))
        sql = f"DELETE FROM {table} WHERE rowid >= :start AND rowid < :start + {_DELETED_AT_ONCE} AND {condition}"
        for start in range(first, last + 1, _DELETED_AT_ONCE):
            self._store.execute(sql, {**given, "start": start})

    def _follow_new_key(self, type_id: int) -> None:
        """Rows that were known by other fields go by today's, so that their items are not there twice."""
        names = self._store.execute("SELECT DISTINCT key_names FROM listed WHERE key_names != ''").fetchall()
        sql = """SELECT rowid, page_type, item, notes FROM listings WHERE type = ? AND is_shown AND key_names != ''
            AND key_names NOT IN (SELECT value FROM json_each(?))"""
        for row, page_type, item, notes in self._store.execute(sql, (type_id, codec.dumps([n for (n,) in names]))):
            noted = codec.loads(notes)
            values = noted.get("listed") or codec.loads(item)
            if key := key_of(self._rules.key_names(page_type), values, noted.get("identity", {})):
                self._store.execute("UPDATE rest SET key = ? WHERE id = ?", (key, row))

    def _has_other_keys(self, sighted: SightedType) -> bool:
        """Whether an edit, or the site, has changed every key, so that the listed items only seem to be others."""
        if not (self._survey.is_rekeyed(sighted) or have_moved(self._survey.record, sighted)):
            return False
        value = self._store.value
        has_items = value("SELECT 1 FROM listed WHERE type = ? AND is_shown", sighted.number)
        return has_items and not value(
            f"SELECT 1 FROM listed CROSS JOIN rest ON {_SAME_KEY} WHERE rest.type = ?", sighted.number
        )

    def _fixed_columns(self, sighted: SightedType) -> list[str]:
        """The type's columns if the definition names them all, so that a field that was removed leaves the outputs."""
        pages = sighted.watched.pages
        is_open = any(page.parse or page.process or has_own_columns(page) for page in pages)
        has_hooks = any(page.parse for page in self._rules.definition.pages.values())
        return [] if is_open or has_hooks else self._survey.run.facts["tables"].get(sighted.watched.name, [])
