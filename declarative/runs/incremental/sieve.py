"""Decides during the crawl which pages need not be fetched, and where a list ends. It only reads the record."""

import json
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from declarative.definition import walk
from declarative.definition.model import Next
from declarative.runs.health.survey import Survey
from declarative.runs.incremental.listings import MOST_MISSES, Listing, Memo, listings, notes_of
from declarative.runs.incremental.progress import Progress
from declarative.runs.incremental.rules import Rules
from declarative.runs.storage.digests import digest
from declarative.runs.storage.folder import reading
from declarative.runs.storage.items import default_type
from declarative.spider.listed import LASTMOD, LEFT_OUT
from declarative.spider.paging import PAGING
from declarative.spider.route import Route
from declarative.spider.tally import TALLY, Tally
from declarative.watch import store
from declarative.watch.pages import page_id
from rubberneck.downloader import Fresh
from rubberneck.engine import Gains
from rubberneck.model import Item, Part, Request
from rubberneck.store import codec

# Among a page's facts: the memos of its rows that gave no item, and when a sitemap's page that was spared was fetched.
MEMOS = "memos"
SPARED = "spared"
# In a later page's `meta`: no earlier run has read its list, though another list may have had its items.
_NEW_LIST = "_new_list"
_RECALLED_AT_ONCE = 200
# A row that `unique` dropped is owed no fetch: read alone, it would take the place of the one that was kept.
_OWED = f"""
    type IN (SELECT id FROM types WHERE series = ?) AND pages AND misses < {MOST_MISSES} AND NOT is_gone
    AND (fetched_at IS NULL OR fetched_at <= ? OR rules NOT IN (SELECT value FROM json_each(?)))
    AND (is_shown OR item IS NULL OR NOT EXISTS (
        SELECT 1 FROM listings AS kept WHERE (kept.type, kept.key) = (listings.type, listings.key) AND kept.is_shown
    ))
"""


class KnownSieve:
    """An engine's sieve. A run that `is_sample` fetches nothing beyond the pages that it reads."""

    def __init__(self, survey: Survey, rules: Rules, *, is_sample: bool) -> None:
        definition = rules.definition
        assert definition.incremental
        self._survey = survey
        self._store = survey.record.store
        self._folder = survey.run.path.parent
        self._rules = rules
        self._pages = definition.pages
        self._is_sample = is_sample
        self._is_full = bool(survey.run.facts.get("full"))
        refresh = definition.incremental.refresh
        self._due = 0 if refresh is None else survey.run.started_at.timestamp() - refresh
        self._owed = (survey.record.series, self._due, json.dumps([*rules.of_parts.values()]))
        self._may_recall = survey.since.is_used or any(rule.until for rule in walk(self._pages, Next))

    def answer(self, request: Request) -> Request | Gains:
        with store.naming_errors(self._folder):
            if request.role == "recall":
                return self._recall(request.meta["rows"])
            if LASTMOD in request.meta and (gains := self._known_page(request)):
                return gains
        is_news = request.is_part or LASTMOD in request.meta or self._is_full
        return request.with_trail(Fresh()) if is_news else request

    def sift(self, request: Request, gains: Gains) -> Gains:
        if request.role != "page":
            return gains
        facts = dict(gains.facts)
        page = self._pages.get(request.meta.get("page", "")) or next(iter(self._pages.values()))
        origin = page_id(request) if LASTMOD in request.meta else None
        items = []
        left_out = []
        memos = []
        with store.naming_errors(self._folder):
            for item in gains.items:
                item_type = item.type or default_type(self._survey.run)
                memo = self._rules.memo(item_type, page.name, item, item.identity or {}, item.parts)
                memo.page = origin
                memos.append(memo)
                if (kept := self._sifted(item, memo)) is None:
                    left_out.append(memo)
                else:
                    kept.memo = memo.to_json()
                    items.append(kept)
            for values in facts.pop(LEFT_OUT, ()):
                memo = self._rules.memo(page.item_type, page.name, values, {}, ())
                # Apart from any item with its key, which it is not.
                memo.key = digest([memo.key, memo.digest])
                self._look_up(memo)
                memos.append(memo)
                left_out.append(memo)
            links = self._onward(request, gains.links, memos, facts) if page.next and page.next.until else gains.links
        if left_out:
            facts[MEMOS] = [memo.to_json() for memo in left_out]
        return Gains(items, links, facts)

    def requests(self) -> list[Request]:
        """For the items that are owed a fetch, and lie in a part of their list that the run did not read."""
        kept = self._store
        with store.naming_errors(self._folder):
            if self._is_sample or not self._may_recall or not self._is_any_owed("recall NOT NULL"):
                return []
            with reading(self._survey.run.path) as reader:
                self._survey.read(reader)
                if not self._survey.is_partial:
                    return []
                left_out = (memo for outcome in reader.outcomes.having(MEMOS) for memo in outcome.facts[MEMOS])
                with kept.transaction():
                    kept.renew("met", "key TEXT PRIMARY KEY ON CONFLICT IGNORE")
                    for memos in (reader.memos(), left_out):
                        kept.execute_many("INSERT INTO met VALUES (?)", ((Memo.of(memo).key,) for memo in memos))
            sql = f"SELECT rowid FROM listings WHERE {_OWED} AND recall NOT NULL AND key NOT IN met"
            rows = (row for (row,) in kept.execute(sql, self._owed))
            batches = iter(lambda: list(islice(rows, _RECALLED_AT_ONCE)), [])
            return [Request(f"known:{digest(batch)}", meta={"rows": batch}, role="recall") for batch in batches]

    # An item

    def _sifted(self, item: Item, memo: Memo) -> Item | None:
        """The item with its known values, or as it is if it must be fetched. None if its detail page drops it."""
        alike = self._look_up(memo)
        if not item.parts:
            return item
        memo.listed = dict(item)
        memo.links = digest([part.request.fingerprint() for part in item.parts])
        memo.pages = len(item.parts)
        memo.recall = self._recall_of(item)
        known = _one_of(alike, memo.links)
        if known is None or memo.page_type not in self._rules.may_spare_parts or not self._is_current(known):
            return item
        memo.pages = known.pages
        memo.fetched_at = known.fetched_at
        return _completed(item, known) if known.item else None

    def _look_up(self, memo: Memo) -> list[Listing]:
        """Give the memo its state. Gives the rows that were last entered with its key and its values."""
        known_type = self._survey.record.types.get(memo.item_type)
        if known_type is None:
            return []
        condition = "type = ? AND key = ? AND digest = ? ORDER BY rowid DESC"
        alike = listings(self._store, condition, known_type.id, memo.key, memo.digest)
        if alike:
            memo.state = "unchanged"
        elif self._store.value("SELECT 1 FROM listings WHERE type = ? AND key = ?", known_type.id, memo.key):
            memo.state = "changed"
        return [row for row in alike if row.last_seen == alike[0].last_seen]

    def _is_current(self, known: Listing) -> bool:
        if self._is_full or known.fetched_at is None or known.fetched_at <= self._due:
            return False
        has_files = known.item is None or self._rules.has_its_files(codec.loads(known.item))
        return has_files and known.rules == self._rules.of_parts.get(known.page_type)

    # The end of a list

    def _onward(
        self, request: Request, links: list[Request], memos: list[Memo], facts: dict[str, Any]
    ) -> list[Request]:
        """A page's links, without the next page if `until` ends its list here."""
        following = [link for link in links if PAGING in link.meta]
        if self._is_new_list(request):
            for link in following:
                link.meta[_NEW_LIST] = True
            return links
        tally = Tally.of(facts)
        has_news = not memos or any(memo.state != "unchanged" for memo in memos)
        if has_news or not (following and tally and self._may_end_lists):
            return links
        facts[TALLY] = replace(tally, next=None, is_limited=True, is_known=True).to_json()
        return [link for link in links if PAGING not in link.meta]

    def _is_new_list(self, request: Request) -> bool:
        if PAGING in request.meta:
            return _NEW_LIST in request.meta
        is_one_of_many = request.referer is not None or bool(Route.of(request.meta).loops)
        return is_one_of_many and self._survey.record.pages.get(page_id(request)) is None

    @cached_property
    def _may_end_lists(self) -> bool:
        return not (self._is_full or Progress.of(self._survey).is_hole or self._is_any_owed("recall IS NULL"))

    # The items beyond it

    def _is_any_owed(self, condition: str) -> bool:
        return bool(self._store.value(f"SELECT 1 FROM listings WHERE {_OWED} AND {condition}", *self._owed))

    def _recall_of(self, item: Item) -> dict[str, Any] | None:
        """The record holds no secret, so an item whose requests have one can be reached only by its list."""
        if not self._may_recall:
            return None
        parts = [[part.request.to_json(), part.place] for part in item.parts]
        has_secret = self._survey.plan.secrets.mask(text := codec.dumps(parts)) != text
        return None if has_secret else {"parts": parts, "identity": item.identity, "unreadable": item.unreadable}

    def _recall(self, rows: list[int]) -> Gains:
        items = []
        condition = f"rowid IN (SELECT value FROM json_each(?)) AND recall NOT NULL AND {_OWED}"
        for known in listings(self._store, condition, json.dumps(rows), *self._owed):
            memo = self._memo_of(known)
            assert memo.recall
            assert memo.listed is not None
            parts = [Part(Request.from_json(request), tuple(place)) for request, place in memo.recall["parts"]]
            if {known.page_type, *(part.request.meta["page"] for part in parts)} <= self._pages.keys():
                notes = {name: memo.recall[name] for name in ("identity", "unreadable")}
                item = Item(memo.listed, type=memo.item_type, parts=parts, **notes)
                item.memo = replace(memo, fetched_at=None, recalled=[known.last_seen, known.place]).to_json()
                items.append(item)
        return Gains(items, [], {})

    def _memo_of(self, known: Listing) -> Memo:
        notes = notes_of(known)
        return Memo(
            item_type=next(name for name, entry in self._survey.record.types.items() if entry.id == known.type),
            page_type=known.page_type,
            key=known.key,
            key_names=known.key_names,
            digest=known.digest,
            state="unchanged",
            page=known.page,
            pages=known.pages,
            fetched_at=known.fetched_at,
            links=notes.get("links", ""),
            listed=notes.get("listed"),
            recall=codec.loads(known.recall) if known.recall else None,
        )

    # A sitemap's page

    def _known_page(self, request: Request) -> Gains | None:
        """What the page gave the last time, if it need not be fetched."""
        name = request.meta["page"]
        if self._is_full or name not in self._rules.may_spare_page:
            return None
        page = page_id(request)
        sql = """SELECT fetched_at, rows, tally FROM sitemap_pages
            WHERE series = ? AND id = ? AND lastmod = ? AND rules = ? AND fetched_at > ?"""
        given = (self._survey.record.series, page, request.meta[LASTMOD], self._rules.of_page[name], self._due)
        found = self._store.execute(sql, given).fetchall()
        if not found:
            return None
        ((fetched_at, count, tally),) = found
        of_page = "page = ? AND type IN (SELECT id FROM types WHERE series = ?) ORDER BY place"
        rows = listings(self._store, of_page, page, self._survey.record.series)
        key_names = ("", codec.dumps(self._rules.key_names(name)))
        if len(rows) != count or not all(self._is_current(row) and row.key_names in key_names for row in rows):
            return None
        facts: dict[str, Any] = {SPARED: fetched_at} | ({TALLY: codec.loads(tally)} if tally else {})
        items = []
        for known in rows:
            memo = self._memo_of(known)
            if known.item is None:
                facts.setdefault(MEMOS, []).append(memo.to_json())
                continue
            items.append(_as_item(codec.loads(known.item), memo.item_type, known))
            items[-1].memo = memo.to_json()
        return Gains(items, [], facts)


def _one_of(alike: list[Listing], links: str) -> Listing | None:
    """Where unlike items share their key and their list's values, only their addresses tell them apart."""
    if len({row.item for row in alike}) == 1:
        return alike[0]
    return next((row for row in alike if notes_of(row).get("links") == links), None)


def _completed(item: Item, known: Listing) -> Item:
    """Today's values from the list, and the known ones from its other pages."""
    assert known.item
    listed = notes_of(known).get("listed", {})
    later = {name: value for name, value in codec.loads(known.item).items() if value != listed.get(name, ...)}
    return _as_item(item | later, item.type, known)


def _as_item(values: dict[str, Any], item_type: str | None, known: Listing) -> Item:
    notes = notes_of(known)
    return Item(values, type=item_type, identity=notes.get("identity"), unreadable=notes.get("unreadable", ()))
