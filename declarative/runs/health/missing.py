"""The known items that a run has not found, in the temporary table `missing`, each with its `Fate`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from declarative.definition.model import PageType
from declarative.extract import accepts
from declarative.runs.health.edits import Edits
from declarative.runs.health.fates import Tracer
from declarative.runs.health.run_pages import RunPages
from declarative.spider.tally import TALLY, Tally
from declarative.watch.comparison import Fate
from declarative.watch.pages import Page
from declarative.watch.record import EXPECTED, Record
from declarative.watch.sightings import SightedType
from rubberneck.store import StoreReader, codec

_MISSING = f"""
    INSERT INTO missing SELECT type, key, coalesce(page, ''), copies, state = 'present', NULL FROM known
    WHERE type = ? AND {EXPECTED} AND NOT EXISTS (SELECT 1 FROM found WHERE found.type = ? AND found.key = known.key)
"""
# Where this run found what a known list page had: its items, and the pages that it led to.
_HOSTS_OF_ITEMS = """
    INSERT OR IGNORE INTO hosts SELECT coalesce(known.page, ''), found.page
    FROM known CROSS JOIN found ON found.type = ? AND found.key = known.key
    WHERE known.type = ? AND coalesce(known.page, '') IN (SELECT origin FROM traces) AND found.page NOT NULL
"""
_HOSTS_OF_PAGES = """
    INSERT OR IGNORE INTO hosts SELECT pages.parent, run_pages.parent FROM pages CROSS JOIN run_pages USING (id)
    WHERE pages.series = ? AND pages.parent IN (SELECT origin FROM traces) AND run_pages.parent NOT NULL
    AND NOT pages.is_paged
"""
_ABSENT_PLACES = f"""
    SELECT DISTINCT origin, place FROM traces
    WHERE page IN (SELECT page FROM missing WHERE fate = '{Fate.ABSENT}' AND type IN (SELECT value FROM json_each(?)))
"""
_AT_PLACE = f"fate = '{Fate.ABSENT}' AND page IN (SELECT page FROM traces WHERE origin = ? AND place IS ?)"
_CUT_OFF = """
    SELECT found.unsure, known.item, found.copies
    FROM found CROSS JOIN known ON known.type = ? AND known.key = found.key
    WHERE found.type = ? AND is_cut_off AND state = 'present'
"""


@dataclass
class Losses:
    """In rows of one item type: how many were `known`, are `excused`, and are newly `lost` though listed.

    Those `set_aside` are excused for good. `nameless` rows had no key.
    """

    known: int = 0
    excused: int = 0
    set_aside: int = 0
    lost: int = 0
    nameless: int = 0


class Missing:
    """`losses` are by item type. Those that are `rekeyed` had other keys, so that none of their items is found."""

    def __init__(
        self,
        record: Record,
        now: RunPages,
        types: Mapping[str, SightedType],
        edits: Edits,
        rekeyed: set[str],
        run_values: Mapping[str, str],
        *,
        is_cut_short: bool,
    ) -> None:
        self._run_values = run_values
        self.losses = {name: Losses() for name in types}
        self._record = record
        self._store = record.store
        self._now = now
        self._types = types
        self._edits = edits
        self._ids = {name: record.types[name].id for name in types if name in record.types}
        self._comparable = {name: type_id for name, type_id in self._ids.items() if name not in rekeyed}
        self._tracer = Tracer(now, record.pages, edits, is_cut_short=is_cut_short)
        self._list_facts = lru_cache(maxsize=256)(self._facts_of_list)

    def find(self, reader: StoreReader, default_type: str, *, is_partial: bool) -> None:
        """Give each a first fate. Those that are `ABSENT` may yet turn up, and are `settle`d afterwards.

        A run that `is_partial` has not read the whole list, so that no item is absent from it.
        """
        store = self._store
        store.renew("missing", "type INTEGER, key TEXT, page TEXT, copies INTEGER, is_new INTEGER, fate TEXT")
        for name, type_id in self._ids.items():
            store.execute(_MISSING, (type_id, self._types[name].number))
        store.execute("CREATE INDEX temp.missing_by_page ON missing (page)")
        store.execute("CREATE INDEX temp.missing_by_key ON missing (type, key)")
        self._trace()
        self._explain_by_dropped_rows(reader, default_type)
        for name in self._ids:
            self._explain_by_where(name, reader)
        if is_partial:
            store.execute("UPDATE missing SET fate = ? WHERE fate != ?", (Fate.UNREAD, Fate.LOST))
        store.renew("absent_places", "origin TEXT, place TEXT")
        store.renew("hosts", "origin TEXT, page TEXT, PRIMARY KEY (origin, page)")
        if store.value("SELECT 1 FROM missing WHERE fate = ?", Fate.ABSENT):
            for name, type_id in self._comparable.items():
                store.execute(_HOSTS_OF_ITEMS, (self._types[name].number, type_id))
            store.execute(_HOSTS_OF_PAGES, (self._record.series,))

    def places(self) -> Iterator[Page]:
        """The list pages around the places of the absent items, some of them more than once."""
        for origin, place_id in self._absent_places():
            place = self._now.get(place_id)
            if not (place and self._list_facts(place.list)[0]):
                yield from self._around(origin, place)
                # An item that is brought up to date often moves to the top.
                yield from self._now.where("id = ?", place and place.list)
        # A list that has shrunk during the run has left a link to a page that is no more.
        for page in self._now.where("is_paged AND id IN (SELECT place FROM traces WHERE fate = ?)", Fate.LOST):
            if page.dead_end:
                yield from (page, *self._now.beside(page, 1))

    def holds(self, item_type: str, key: str) -> bool:
        sql = "SELECT 1 FROM missing WHERE type = ? AND key = ?"
        return bool(self._store.value(sql, self._ids.get(item_type), key))

    def settle(self, nameless_before: Mapping[str, int], *, is_cut_short: bool, has_holes: bool) -> None:
        """Leave absent only those whose surroundings were read whole. A run `has_holes` if any page was lost."""
        store = self._store
        if is_cut_short:
            store.execute("UPDATE missing SET fate = ? WHERE fate = ?", (Fate.HELD, Fate.ABSENT))
        has_more_nameless = any(self.losses[name].nameless > nameless_before.get(name, 0) for name in self._ids)
        named_lost = {name: self._count(name, "is_new AND fate = ?", Fate.LOST) for name in self._ids}
        for origin, place_id in self._absent_places():
            fate = self._fate_at(origin, self._now.get(place_id), has_holes)
            # Rows that have always had no key, such as adverts, hide no item that was there the last time.
            chosen = "AND NOT is_new" if fate == Fate.LOST and not has_more_nameless else ""
            if fate != Fate.ABSENT:
                store.execute(f"UPDATE missing SET fate = ? WHERE {_AT_PLACE} {chosen}", (fate, origin, place_id))
        for name, type_id in self._ids.items():
            losses = self.losses[name]
            losses.known = int(store.value(f"SELECT total(copies) FROM known WHERE type = ? AND {EXPECTED}", type_id))
            losses.set_aside = self._count(name, "fate = ?", Fate.EXCUSED)
            losses.excused = losses.set_aside + self._count(name, "fate = ?", Fate.UNREAD)
            # Which items lost their keys can't be told, but how many can.
            maybe_lost = self._count(name, "is_new AND fate = ?", Fate.LOST) - named_lost[name]
            more_nameless = max(0, losses.nameless - nameless_before.get(name, losses.nameless))
            losses.lost = named_lost[name] + min(maybe_lost, more_nameless)
            if not is_cut_short:
                losses.lost += self._cut_off(name)

    def _trace(self) -> None:
        store = self._store
        store.renew("traces", "page TEXT PRIMARY KEY, origin TEXT, place TEXT, fate TEXT")
        for (page_id,) in store.execute("SELECT DISTINCT page FROM missing"):
            earlier = self._record.pages.get(page_id)
            fate, place = self._tracer.trace(earlier)
            origin = (earlier.parent or "") if earlier and not earlier.is_list else page_id
            store.execute("INSERT INTO traces VALUES (?, ?, ?, ?)", (page_id, origin, place and place.id, fate))
        store.execute("CREATE INDEX temp.traces_by_origin ON traces (origin)")
        store.execute("UPDATE missing SET fate = (SELECT fate FROM traces WHERE traces.page = missing.page)")

    def _explain_by_dropped_rows(self, reader: StoreReader, default_type: str) -> None:
        store = self._store
        store.renew("nameless", "page TEXT PRIMARY KEY ON CONFLICT IGNORE")
        for name, sighted in self._types.items():
            keyless = "FROM found WHERE type = ? AND key IS NULL"
            store.execute(f"INSERT INTO nameless SELECT DISTINCT page {keyless}", (sighted.number,))
            self.losses[name].nameless = store.value(f"SELECT count(*) {keyless}", sighted.number)
        for page, page_type, text in store.execute("SELECT * FROM dropped"):
            rules = self._now.rules_of(page_type)
            self._explain_by_row(rules.item_type, codec.loads(text), {}, page, rules)
        for item_type, whole in reader.dropped_items():
            for request_id, _, _ in whole.parts:
                outcome = reader.outcomes.get(request_id)
                tally = outcome and Tally.of(outcome.facts)
                if outcome and tally and tally.dropped:
                    rules = self._now.rules_of(outcome.request.meta.get("page", ""))
                    page = self._now.page_of(whole.request)
                    self._explain_by_row(item_type or default_type, whole.data, whole.identity, page, rules)
                    break

    def _explain_by_row(
        self, name: str, values: Mapping[str, Any], identity: Mapping[str, Any], page: str | None, rules: PageType
    ) -> None:
        """These `rules` dropped a row for lack of a field."""
        if name not in self._types:
            return
        is_edited = self._edits.of_page("required", rules.name, rules.name)
        key = self._types[name].key.of_part(values, identity)
        sql = "UPDATE missing SET fate = ? WHERE type = ? AND fate IN (?, ?) AND"
        given = (Fate.EXCUSED if is_edited else Fate.LOST, self._ids.get(name), Fate.ABSENT, Fate.LOST)
        if key is not None:
            self._store.execute(f"{sql} key = ?", (*given, key))
            return
        self.losses[name].nameless += 1
        self._store.execute("INSERT INTO nameless VALUES (?)", (page,))
        if is_edited:
            one_of_its_page = "SELECT rowid FROM missing WHERE page = ? AND fate = ? LIMIT 1"
            self._store.execute(f"{sql} rowid IN ({one_of_its_page})", (*given, page, Fate.ABSENT))

    def _explain_by_where(self, name: str, reader: StoreReader) -> None:
        """A new `where` explains as many as it left out, of those that are not known to pass it."""
        pages = [page for page in self._types[name].watched.pages if self._has_new_where(page)]
        if not pages:
            return
        conditions = [condition for page in pages for condition in page.where]
        tallies = (Tally.of(outcome.facts) for outcome in reader.outcomes.having(TALLY))
        left_out = sum(tally.filtered for tally in tallies if tally)
        sql = "SELECT missing.rowid, item FROM missing CROSS JOIN known USING (type, key) WHERE type = ? AND fate = ?"
        self._store.renew("filtered", "id INTEGER PRIMARY KEY")
        for row, text in self._store.execute(sql, (self._ids[name], Fate.ABSENT)):
            item = codec.loads(text)
            is_judged = all(condition.field in item for condition in conditions)
            if left_out > 0 and not (is_judged and accepts(conditions, {**item, **self._run_values})):
                left_out -= 1
                self._store.execute("INSERT INTO filtered VALUES (?)", (row,))
        self._store.execute("UPDATE missing SET fate = ? WHERE rowid IN filtered", (Fate.EXCUSED,))

    def _has_new_where(self, page: PageType) -> bool:
        return bool(page.where) and self._edits.of_page("where", page.name, page.name)

    def _absent_places(self) -> Iterator[tuple[str, str | None]]:
        """From a copy, since the caller may change their fates meanwhile."""
        self._store.execute("DELETE FROM absent_places")
        self._store.execute(f"INSERT INTO absent_places {_ABSENT_PLACES}", (codec.dumps([*self._comparable.values()]),))
        yield from self._store.execute("SELECT * FROM absent_places")

    def _around(self, origin: str, place: Page | None) -> list[Page]:
        """The list pages that have what stood beside the items, and the pages next to those."""
        if place and not place.is_list:
            return []
        pages = list(self._now.where("id IN (SELECT page FROM hosts WHERE origin = ?) AND list NOT NULL", origin))
        if place:
            pages.append(place)
        beside = [other for page in pages for other in self._now.beside(page, 1)]
        return list({page.id: page for page in pages + beside}.values())

    def _fate_at(self, origin: str, place: Page | None, has_holes: bool) -> Fate:
        around = self._around(origin, place)
        if place is None:
            if self._store.value("SELECT 1 FROM run_pages WHERE json_extract(tally, '$.is_limited')"):
                return Fate.BEYOND
            if has_holes:
                return Fate.HELD
        elif place.is_list:
            is_limited, has_new_gap = self._list_facts(place.list)
            if is_limited:
                return Fate.BEYOND
            if (has_new_gap or any(page.is_lost for page in around)) and not self._stands_alone(place):
                return Fate.HELD
        if any(self._failed_its_second_look(page) or self._tracer.is_newly_broken(page) for page in around):
            return Fate.HELD
        sql = "SELECT 1 FROM nameless WHERE page IN (SELECT value FROM json_each(?))"
        return Fate.LOST if self._store.value(sql, codec.dumps([page.id for page in around])) else Fate.ABSENT

    def _facts_of_list(self, name: str | None) -> tuple[bool, bool]:
        """Whether its definition ends it early, and whether it lacks a page, or items, that it had the last time."""
        is_limited = False
        has_new_gap = bool(self._store.value("SELECT 1 FROM short_lists WHERE list = ?", name))
        for page in self._now.where("list = ? AND (is_lost OR json_extract(tally, '$.is_limited'))", name):
            is_limited |= page.tally.is_limited
            earlier = self._record.pages.counterpart(page)
            has_new_gap |= page.is_lost and not (earlier and earlier.is_lost)
        return is_limited, has_new_gap

    def _stands_alone(self, page: Page) -> bool:
        """A page that has shrunk in the midst of its list is not filled up from its neighbours, so nothing slides."""
        earlier = self._record.pages.counterpart(page)
        if earlier is None or page.tally.items + page.tally.links >= earlier.tally.items + earlier.tally.links:
            return False
        later = self._now.where("list = ? AND number > ?", page.list, page.number)
        return any(other.tally.gave or other.is_lost for other in later)

    def _failed_its_second_look(self, page: Page) -> bool:
        asked = self._now.asked(page)
        if asked.look is None or not page.tally.gave:
            return False
        is_cut = asked.second and page.tally.closing == "closed" != asked.second.closing
        return not (asked.second and asked.second.gave) or bool(is_cut)

    def _cut_off(self, name: str) -> int:
        """How many items have newly lost a detail page that gave them a value."""
        count = 0
        for unsure, text, copies in self._store.execute(_CUT_OFF, (self._ids[name], self._types[name].number)):
            known = codec.loads(text)
            if any(known.get(field) is not None for field in codec.loads(unsure)):
                count += copies
        return count

    def _count(self, name: str, condition: str, fate: Fate) -> int:
        sql = f"SELECT total(copies) FROM missing WHERE type = ? AND {condition}"
        return int(self._store.value(sql, self._ids[name], fate))
