"""A run laid beside the record: its pages, its gaps, its items, and the known items that it lacks."""

import json
from dataclasses import replace
from typing import Any

from declarative.definition.template import run_values
from declarative.runs.findings import Ending
from declarative.runs.health import lists, sold_out
from declarative.runs.health.baseline import Baseline
from declarative.runs.health.blanks import Blanks, find_blanks
from declarative.runs.health.edits import Edits, rules_of_run, ways_of
from declarative.runs.health.gaps import Gap, GapFinder
from declarative.runs.health.missing import Missing
from declarative.runs.health.run_pages import RunPages
from declarative.runs.health.since import Since
from declarative.runs.plan import Plan
from declarative.runs.storage.folder import Run
from declarative.runs.storage.items import default_type
from declarative.watch.record import Record
from declarative.watch.sightings import SightedType, Sightings
from rubberneck.store import StoreReader

_BY_TYPE = ("recent", "tables", "nameless")
_KNOWN_PAGES = """
    SELECT total(pages > 0) + (SELECT count(*) FROM sitemap_pages WHERE series = ?1) FROM listings
    WHERE type IN (SELECT id FROM types WHERE series = ?1) AND NOT is_gone
"""


class Survey:
    """All that is large is in temporary tables beside the record, so there is one survey of it at a time.

    `read` may be called again once the run has more. A run `is_cut_short` by a limit, and `is_full` if of items.
    It `is_partial` if it has left out what is known, by `until` or `${run.last}`.
    """

    sightings: Sightings
    missing: Missing

    def __init__(self, plan: Plan, run: Run, record: Record) -> None:
        self.plan = plan
        self.run = run
        self.record = record
        self.baseline = Baseline.of(record.baseline)
        self.edits = Edits(self.baseline.ways, ways_of(plan, run))
        self.rules = rules_of_run(plan, run)
        self.pages = RunPages(record.store, plan.definition, plan.secrets)
        self.gaps: list[Gap] = []
        self.blanks: dict[str, Blanks] = {}
        self.list_pages = 0
        self.repeated_items = 0
        self.is_cut_short = self.is_full = self.is_partial = False
        self.since = Since(plan.definition, run.facts.get("last"))
        self.renamed = self._follow_renamed_types()
        self._is_settled = False
        self._pages_read: object = None
        self._items_read: object = None

    def read(self, reader: StoreReader, ending: Ending | None = None) -> None:
        """Only what has changed since the last call is read again."""
        limit = ending.id if ending and ending.is_limit else None
        items = reader.progress()
        pages = (reader.request_counts(), limit)
        if (pages, items) == (self._pages_read, self._items_read):
            return
        self.is_cut_short = limit is not None
        self.is_full = limit == "max_items"
        with self.record.store.transaction():
            if pages != self._pages_read:
                self._read_pages(reader)
            if items != self._items_read:
                self._read_items(reader)
            self._find_missing(reader)
        self._is_settled = False
        self._pages_read = pages
        self._items_read = items

    def settle(self, *, has_failures: bool, has_ended_early: bool) -> None:
        """Decide the fates of the missing items, once no page will be read again."""
        if self._is_settled:
            return
        has_holes = has_failures or bool(self.gaps) or any(blanks.failed for blanks in self.blanks.values())
        with self.record.store.transaction():
            self.missing.settle(self.baseline.nameless, is_cut_short=has_ended_early, has_holes=has_holes)
        self._is_settled = True

    @property
    def is_overtaken(self) -> bool:
        """Whether a later run is in the record. `clean --all` begins the numbers anew, and a clock may be set back."""
        return self.baseline.run > self.run.number and self.baseline.started_at > self.run.facts["started_at"]

    def has_counted(self, number: int) -> bool:
        """Whether the items were counted against all those of this run."""
        has_excuses = self.is_cut_short or any(losses.excused for losses in self.missing.losses.values())
        return self.baseline.run == number and not has_excuses

    def repeated_rows(self, sighted: SightedType) -> int:
        """How many rows are from pages that only repeat another of their range."""
        if not self.record.store.value("SELECT 1 FROM repeats"):
            return 0
        sql = "SELECT count(*) FROM found WHERE type = ? AND page IN (SELECT page FROM repeats)"
        count: int = self.record.store.value(sql, sighted.number)
        return count

    def _follow_renamed_types(self) -> dict[str, str]:
        """Go by their new names from here on. The record gets them if the run is believed."""
        record = self.record
        renamed = self.edits.renamed_types({*self.baseline.recent}, {*self.plan.tables}) if self.plan.tables else {}
        renamed = {name: new for name, new in renamed.items() if new not in record.types}

        def by_new_name(by_type: dict[str, Any]) -> dict[str, Any]:
            return {renamed.get(name, name): value for name, value in by_type.items()}

        record.types = by_new_name(record.types)
        parts: dict[str, Any] = {name: by_new_name(getattr(self.baseline, name)) for name in _BY_TYPE}
        self.baseline = replace(self.baseline, **parts)
        return renamed

    def _read_pages(self, reader: StoreReader) -> None:
        store = self.record.store
        known = self.record.pages
        self.pages.read(reader.outcomes)
        self.list_pages = store.value("SELECT count(*) FROM run_pages WHERE list IS NOT NULL")
        has_ended_a_list = store.value("SELECT 1 FROM run_pages WHERE json_extract(tally, '$.is_known')")
        self.is_partial = self.since.is_set or bool(has_ended_a_list)
        finder = GapFinder(store, self.pages, known, self.edits, self.since.page_types, is_cut_short=self.is_cut_short)
        gaps = list(finder.find())
        gaps = sold_out.reconsidered(gaps, self.pages, self.record, self.edits)
        self.gaps = list(
            {gap.page.id: gap for gap in [*lists.repeating_ranges(store, self.pages, known), *gaps]}.values()
        )
        store.execute_many("UPDATE run_pages SET is_lost = true WHERE id = ?", ((gap.page.id,) for gap in self.gaps))
        short = [] if self.is_cut_short else list(lists.short_lists(store, self.pages))
        store.renew("short_lists", "list TEXT PRIMARY KEY")
        store.execute_many("INSERT INTO short_lists VALUES (?)", ((gap.page.list,) for gap in short))
        self.gaps += short
        if definition := self.plan.definition:
            counts = reader.facts().get("pages", {})
            if definition.incremental and not self.run.facts.get("full"):
                # The share of blank pages is of all, also those that were not fetched again.
                known_pages = int(store.value(_KNOWN_PAGES, self.record.series))
                counts = {name: max(counts.get(name, 0), known_pages) for name in definition.pages}
            self.blanks = find_blanks(definition, reader.outcomes, counts, self.baseline, self.edits, known)

    def _read_items(self, reader: StoreReader) -> None:
        blank: set[int] = set()
        for blanks in self.blanks.values():
            # Where most pages of a type are blank, that is how they are.
            if blanks.failed or 2 * len(blanks.outcomes) < blanks.pages:
                blank.update(outcome.id for outcome in blanks.outcomes)
        self.sightings = Sightings(self.plan.definition, self.record, self.run.facts["tables"], self.pages.page_of)
        self.sightings.read(reader, default_type(self.run), blank)
        self.repeated_items = sum(note.count for note in reader.notes() if note.id == "repeated-item")

    def _find_missing(self, reader: StoreReader) -> None:
        types = self.sightings.types
        rekeyed = {name for name, sighted in types.items() if self.is_rekeyed(sighted)}
        values = run_values(self.run.started_at)
        self.missing = Missing(
            self.record, self.pages, types, self.edits, rekeyed, values, is_cut_short=self.is_cut_short
        )
        self.missing.find(reader, default_type(self.run), is_partial=self.is_partial)

    def is_rekeyed(self, sighted: SightedType) -> bool:
        known = self.record.types.get(sighted.watched.name)
        key_rule = sighted.watched.key_rule(sighted.key.fields, self.rules)
        return known is not None and known.key_rules != json.loads(key_rule)[1]
