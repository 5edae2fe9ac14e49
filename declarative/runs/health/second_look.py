"""Looks twice before a loss is believed: the list pages around missing items are read once more, in the same run."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain

from declarative.runs.health.survey import Survey
from declarative.runs.storage.folder import reading
from declarative.runs.storage.items import default_type
from declarative.spider import paging, parameter
from declarative.spider.requests import Message
from declarative.watch import store
from declarative.watch.keys import WHOLE_ITEM
from declarative.watch.pages import Page
from rubberneck.downloader import Fresh
from rubberneck.model import Item, Request, Rereading
from rubberneck.store import StoreReader

# A page that failed has had its retries, and one that was cut has left a broken item.
_NOT_READ_AGAIN = ("page-failed", "page-cut", "list-endless", "next-strayed")


class SecondLook:
    """An engine's review. Its `stack` holds the store as it was when the crawl last came to rest."""

    def __init__(self, survey: Survey, stack: ExitStack) -> None:
        self._survey = survey
        self._store = survey.record.store
        self._snapshots = stack.enter_context(ExitStack())
        self._reader: StoreReader | None = None
        # How many pages to each side of one that has moved are read. It doubles, so that there are few rounds.
        self._reach = 1

    def requests(self) -> list[Request]:
        with store.naming_errors(self._survey.run.path.parent):
            reader = self._read()
            pages = {page.id: page for page in self._wanted()}
            return [request for page in pages.values() for request in self._requests(page, reader)]

    def keeps(self, request: Request, item: Item) -> bool:
        with store.naming_errors(self._survey.run.path.parent):
            reader = self._reader or self._read()
            return self._is_wanted(request, item, reader)

    def _read(self) -> StoreReader:
        self._snapshots.close()
        self._reader = self._snapshots.enter_context(reading(self._survey.run.path))
        self._survey.read(self._reader)
        self._store.renew("turned_up", "mark TEXT PRIMARY KEY ON CONFLICT IGNORE, request TEXT")
        return self._reader

    def _wanted(self) -> Iterator[Page]:
        survey = self._survey
        pages = survey.pages
        for gap in survey.gaps:
            if gap.reason.id not in _NOT_READ_AGAIN and not gap.is_of_list:
                yield replace(gap.page, is_lost=True)
        places = survey.missing.places()
        if (first := next(places, None)) is None:
            return
        unwanted = {gap.page.id for gap in survey.gaps if gap.reason.id in _NOT_READ_AGAIN}
        moved = "json_extract(second, '$.content') != json_extract(tally, '$.content')"
        # Where a list has moved since it was read, the items may have slid further.
        further = []
        for page in pages.where(f"look NOT NULL AND {moved}"):
            further += pages.beside(page, self._reach)
        self._reach *= 2 if further else 1
        yield from (page for page in chain([first], places, further) if page.id not in unwanted)

    def _requests(self, page: Page, reader: StoreReader) -> Iterator[Request]:
        asked = self._survey.pages.asked(page)
        outcome = reader.outcomes.get(asked.request)
        if outcome is None or not _can_be_repeated(outcome.request):
            return
        request = outcome.request.replace(purpose=f"{outcome.request.purpose}\nagain")
        if not (asked.look or page.alias):
            yield request.replace(trail=(Rereading(asked.request, goes_on=page.tally.next is None), Fresh()))
        elif asked.ahead is None and self._has_ended_early(page):
            rule = self._survey.pages.rules_of(page.page_type).next
            if rule and (message := parameter.counted_on(Message.of(request), rule)):
                look = Rereading(asked.request, is_ahead=True)
                yield request.replace(url=message.url, body=message.body, trail=(look, Fresh()))

    def _has_ended_early(self, page: Page) -> bool:
        """Whether the page is taken to be past its list's end, though the one after it gave something before."""
        if not page.is_paged or page.next or page.is_lost or page.has_its_own:
            return False
        known = self._survey.record.pages
        earlier = known.counterpart(page)
        following = earlier and known.get(earlier.next)
        return bool(following and following.has_its_own)

    def _is_wanted(self, request: Request, item: Item, reader: StoreReader) -> bool:
        """All of a page that gave nothing before is new. Of any other, only what the run is known to lack."""
        survey = self._survey
        look = Rereading.of(request)
        first = survey.pages.get(survey.pages.page_of(look.first)) if look else None
        name = item.type or default_type(survey.run)
        sighted = survey.sightings.types.get(name)
        is_first_reading = not first.tally.gave if first else paging.PAGING in request.meta
        if sighted is None or is_first_reading:
            return True
        key = sighted.key
        details = [part.request.fingerprint() for part in item.parts if part.request.role == "detail"]
        if key.fields == WHOLE_ITEM and not item.parts:
            own_key = key.of(item, {})
        else:
            own_key = key.of_part(item, item.identity or {})
        if own_key is None:
            is_new = look is None or any(reader.outcomes.id_of(detail) is None for detail in details)
            return is_new and (not details or self._is_first(details[0], request))
        if self._store.value("SELECT 1 FROM found WHERE type = ? AND key = ?", sighted.number, own_key):
            return False
        # A key that was only inferred may differ at each reading, and then a new one is no new item.
        is_new = key.is_named or look is None or survey.missing.holds(name, own_key)
        return is_new and self._is_first(f"{sighted.number} {own_key}", request)

    def _is_first(self, mark: str, request: Request) -> bool:
        """Whether no other page of this round has turned it up."""
        fingerprint = request.fingerprint()
        self._store.execute("INSERT INTO turned_up VALUES (?, ?)", (mark, fingerprint))
        return bool(self._store.value("SELECT request = ? FROM turned_up WHERE mark = ?", fingerprint, mark))


def _can_be_repeated(request: Request) -> bool:
    """A page that the site, or a browser's tab, reaches by counting would be another the second time."""
    render = request.render
    is_in_a_tab = render is not None and bool(render.page or render.pager or render.capture)
    return request.role != "detail" and not is_in_a_tab and not paging.is_counted_by_site(request)
