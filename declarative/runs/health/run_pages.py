"""A run's pages in the temporary table `run_pages`, in the form that the record has them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from declarative.definition.model import Definition, PageType
from declarative.definition.ranges import SpelledRange
from declarative.runs.storage.digests import digest
from declarative.spider import paging
from declarative.spider.route import Route
from declarative.spider.tally import Tally
from declarative.watch.pages import COLUMNS, Page, Pages, page_id
from declarative.watch.store import PAGE_COLUMNS, WatchStore
from rubberneck.model import Request, Rereading, Secrets
from rubberneck.store import Ended, Outcomes, codec

_COLUMNS = f"""
    series INTEGER DEFAULT 0, {PAGE_COLUMNS}, request INTEGER PRIMARY KEY, failure TEXT, was_read INTEGER,
    is_linked INTEGER, look INTEGER, second TEXT, ahead INTEGER, UNIQUE (id) ON CONFLICT IGNORE
"""
_ADD = f"INSERT INTO run_pages ({COLUMNS}, request, failure, was_read, is_linked) VALUES ({', '.join('?' * 16)})"
_VALUES: dict[type, type] = {range: int, SpelledRange: str}


class Asked(NamedTuple):
    """How the asking for a page went. `request` is its id in the store, and `look` that of its second look.

    It `was_read` unless it failed, was forbidden or led elsewhere. `second` is what a second look gave, if it did.
    `ahead` is whether the page after it gave anything new, if that was asked for only to find out.
    """

    request: int
    failure: str | None
    was_read: bool
    is_linked: bool
    look: int | None
    second: Tally | None
    ahead: bool | None


class RunPages(Pages):
    """It also fills these temporary tables, by page: `places` in `for` ranges, `totals`, and the rows `dropped`."""

    def __init__(self, store: WatchStore, definition: Definition | None, secrets: Secrets) -> None:
        super().__init__(store, "run_pages", 0)
        self._definition = definition
        self._secrets = secrets
        self._parent = lru_cache(maxsize=256)(self._by_request)

    def read(self, outcomes: Outcomes) -> None:
        store = self._store
        store.renew("run_pages", _COLUMNS)
        store.renew("places", "range TEXT, place INTEGER, page TEXT, content TEXT")
        store.renew("totals", "page TEXT, list TEXT, total INTEGER, rows TEXT")
        store.renew("dropped", "page TEXT, page_type TEXT, item TEXT")
        store.execute("CREATE INDEX temp.run_pages_by_look ON run_pages (look) WHERE look IS NOT NULL")
        store.execute("CREATE INDEX temp.run_pages_by_list ON run_pages (list, number) WHERE list IS NOT NULL")
        store.execute("CREATE INDEX temp.run_pages_by_alias ON run_pages (alias) WHERE alias IS NOT NULL")
        store.execute("CREATE INDEX temp.places_by_page ON places (page)")
        self._parent.cache_clear()
        if self._definition is None:
            return
        for ended in outcomes.ended([name for name, page in self._definition.pages.items() if page.is_list]):
            if look := Rereading.of(ended.outcome.request):
                self._add_look(look, ended, outcomes)
            else:
                self._add(ended, outcomes)
        # They held the ids of requests, since a page may lead to one that comes after it.
        for column in ("alias", "next"):
            page = f"SELECT id FROM run_pages AS other WHERE other.request = run_pages.{column}"
            store.execute(f"UPDATE run_pages SET {column} = ({page}) WHERE {column} IS NOT NULL")

    def page_of(self, request: int) -> str | None:
        """The id of the page that a request asked for, for the first time or the second."""
        sql = "SELECT id FROM run_pages WHERE request = ? UNION ALL SELECT id FROM run_pages WHERE look = ?"
        found: str | None = self._store.value(sql, request, request)
        return found

    def asked(self, page: Page) -> Asked:
        sql = "SELECT request, failure, was_read, is_linked, look, second, ahead FROM run_pages WHERE id = ?"
        ((request, failure, was_read, is_linked, look, stored, ahead),) = self._store.execute(sql, (page.id,))
        second = Tally(**codec.loads(stored)) if stored else None
        return Asked(request, failure, was_read, is_linked, look, second, ahead)

    def rules_of(self, page_type: str) -> PageType:
        assert self._definition
        pages = self._definition.pages
        return pages.get(page_type) or next(iter(pages.values()))

    def _by_request(self, request: int) -> Page | None:
        return self.get(self.page_of(request))

    def _add(self, ended: Ended, outcomes: Outcomes) -> None:
        outcome = ended.outcome
        request = outcome.request
        name = request.meta.get("page", "")
        rules = self.rules_of(name)
        is_list = request.role == "index" or rules.is_list
        tally = Tally.of(outcome.facts)
        was_read = bool(tally or ended.items or ended.has_links) and not outcome.failure
        if tally is None:
            tally = _counted(ended, outcomes) if is_list else Tally(items=ended.items, links=ended.has_links)
        own_id = page_id(request)
        parent = self._parent(ended.parent) if ended.parent else None
        places = list(self._places_in_ranges(request)) if is_list else []
        is_paged = paging.PAGING in request.meta
        its_list = None
        number = outcome.id
        if is_paged and parent and parent.is_list:
            its_list = parent.list
            number = request.meta[paging.PAGING]["number"]
        elif request.role == "index" or (is_list and rules.next):
            its_list = own_id
            number = 1
        elif places:
            its_list, number = places[-1]
        elif is_list and parent and parent.page_type == name and parent.role != "index":
            its_list = parent.list
        elif is_list:
            its_list = f"{parent.id if parent else ''}>{name}"
        following = outcomes.id_of(tally.next) if tally.next else None
        self._add_details(own_id, its_list, name, tally)
        url = codec.bindable(self._secrets.mask(request.url)) if is_list else ""
        page = (own_id, name, request.role, url, parent and parent.id, outcome.alias, following, its_list, number)
        asked = (outcome.id, outcome.failure, was_read, request.referer is not None)
        self._store.execute(_ADD, (*page, is_paged, _stored(tally), bool(outcome.failure), *asked))
        for key, place in places:
            self._store.execute("INSERT INTO places VALUES (?, ?, ?, ?)", (key, place, own_id, tally.content))

    def _add_look(self, look: Rereading, ended: Ended, outcomes: Outcomes) -> None:
        """A page that gave nothing at first counts as it was the second time, if it then gave anything."""
        execute = self._store.execute
        if (page := self._by_request(look.first)) is None:
            return
        second = Tally.of(ended.outcome.facts)
        if look.is_ahead:
            has_more = bool(second and second.gave and not second.is_repeat)
            execute("UPDATE run_pages SET ahead = ? WHERE id = ?", (has_more, page.id))
            return
        if second:
            self._add_details(page.id, page.list, page.page_type, second)
        sql = "UPDATE run_pages SET look = ?, second = ? WHERE id = ?"
        execute(sql, (ended.outcome.id, second and _stored(second), page.id))
        if not (second and second.gave):
            return
        if not page.tally.gave:
            if second.content in (other.tally.content for other in self.of_list(page.list)):
                return  # it has become another page's copy, as by a redirect
            execute("UPDATE run_pages SET tally = second, was_read = true WHERE id = ?", (page.id,))
            execute("UPDATE places SET content = ? WHERE page = ?", (second.content, page.id))
        if look.goes_on and second.next:
            execute("UPDATE run_pages SET next = ? WHERE id = ?", (outcomes.id_of(second.next), page.id))

    def _add_details(self, page: str, its_list: str | None, page_type: str, tally: Tally) -> None:
        execute = self._store.execute
        if tally.rows or tally.total is not None:
            execute("INSERT INTO totals VALUES (?, ?, ?, ?)", (page, its_list, tally.total, codec.dumps(tally.rows)))
        for values in tally.dropped:
            execute("INSERT INTO dropped VALUES (?, ?, ?)", (page, page_type, codec.dumps(values)))

    def _places_in_ranges(self, request: Request) -> Iterator[tuple[str, int]]:
        """Each range is told apart by the values of the other loops."""
        assert self._definition
        if request.referer is not None or request.role != "page":
            return
        loops = Route.of(request.meta).loops
        for index, start in enumerate(self._definition.start_urls):
            if start.to != request.meta.get("page") or not start.loops.keys() <= loops.keys():
                continue
            for name, choices in start.loops.items():
                value = loops[name]
                if type(value) is _VALUES.get(type(choices)) and value in choices:
                    yield digest([index, name, {**loops, name: None}]), choices.index(value)


def _stored(tally: Tally) -> str:
    """Without what only its own run needs. The rows that were dropped are still counted."""
    values: dict[str, Any] = tally.to_json()
    values.pop("rows", None)
    if tally.dropped:
        values["dropped"] = [{}] * len(tally.dropped)
    return codec.dumps(values)


def _counted(ended: Ended, outcomes: Outcomes) -> Tally:
    """For a list page of which no tally was taken, a count of what it left in the store."""
    links = [link for link in outcomes.links(ended.outcome) if not (link.is_part or Rereading.of(link))]
    following = [link.fingerprint() for link in links if paging.PAGING in link.meta]
    return Tally(items=ended.items, links=len(links) - len(following), next=next(iter(following), None))
