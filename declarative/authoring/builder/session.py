"""The pages that are open, and the clients that fetch them."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

from declarative.authoring.builder.effects import Mark
from declarative.authoring.builder.recognising import likeliest_type
from declarative.authoring.builder.tab import Tab
from declarative.client.background import BackgroundCrawl
from declarative.client.client import Client, FetchError, explained
from declarative.client.parsing import Parsed
from declarative.client.state import MemoryState
from declarative.client.walk import Walk
from declarative.compiler import spider_components
from declarative.definition import Definition, walk
from declarative.definition.model import Field, LinkRule
from rubberneck.downloader import first_hop
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.model import Request, Response, Secrets
from rubberneck.web import urls
from rubberneck.web.http import media

_MOST_TABS = 60  # of each page type
_MOST_MARKS = 500
_MOST_TRIES = 20
_LARGEST_ASSET = 8 * 2**20


@dataclass(frozen=True)
class Asset:
    """A picture, a font or a style sheet of an open page. A style sheet refers to other assets by their ids."""

    body: bytes | str
    media_type: str


class Session:
    """Its user holds `lock` for all but `asset` and reading `tabs`.

    It also remembers what clicks have said: the `marks` on values, the `text_rules` of columns that were made links,
    and the text `before_switch` turned the scripts off. `remark` is for the person, about the last page that opened.
    """

    definition: Definition

    def __init__(self) -> None:
        self.lock = Lock()
        self.tabs: dict[str, Tab] = {}
        self.client = Client()
        self.marks: list[Mark] = []
        self.text_rules: dict[tuple[str, str], tuple[dict[str, Any], Field]] = {}
        self.before_switch = ("", "", "")
        self.remark = ""
        self._dead: set[str] = set()
        self._closed: dict[str, Tab] = {}
        self._access = ""
        self._parsed: dict[str, Parsed] = {}
        self._assets: tuple[str, BackgroundCrawl] | None = None
        self._assets_lock = Lock()

    @property
    def secrets(self) -> Secrets:
        return self.client.secrets

    def use(self, definition: Definition) -> None:
        """Go by these rules from now on. The login and cookies are kept while only the page types change."""
        written = [value for key, value in definition.written.items() if key != "pages"]
        access = repr([definition.path, written, definition.vars, definition.components, definition.environment])
        if access != self._access or definition.rules_digest != self.definition.rules_digest:
            before = self.client
            self.client = Client(definition)
            self._parsed = {}
            if access == self._access:
                self.client.state = before.state
            before.close()
        self.definition = definition
        self._access = access

    def remember(self, marks: Iterable[Mark]) -> None:
        self.marks = [*self.marks, *marks][-_MOST_MARKS:]

    def tab(self, id: str = "", type: str = "", url: str = "", another: bool = False, reload: bool = False) -> Tab:
        """Give the page at `url`, else the tab with this id, or one of the page type. `another` leads on from there.

        `reload` fetches it again, and closes the other pages.
        """
        known = self.tabs.get(id) or self._closed.get(id)
        name = type or (known.type if known else "")
        if url:
            return self._typed(with_scheme(url), name if name in self.definition.pages else self._first_type())
        if name not in self.definition.pages:
            return self._first_tab(reload=reload)
        if reload:
            self._close_all()
        if known and known in self.tabs_of(name):
            return self._another(known) if another else known
        if known and (known.type, known.access) == (name, self._access):
            if known.request and self._fits(known, name):
                return self._open(known.request)
            response = self.client.get(known.url, name)
            return self._add(response, *known.asked, request=known.request and first_hop(response.request))
        return self._tab_of(name)

    def tab_at(self, request: Request) -> Tab | None:
        """The open page that this link leads to."""
        return next((tab for tab in self.tabs_of(request.meta["page"]) if request.url in tab.asked), None)

    def is_detail(self, name: str) -> bool:
        return any(name in page.merged_details for page in self.definition.pages.values())

    def is_reached(self, tab: Tab) -> bool:
        """Whether a run is known to read this page."""
        return bool(tab.request) or any(start.url in tab.asked for start in self.client.starts(_MOST_TRIES))

    def tabs_of(self, name: str) -> list[Tab]:
        return [tab for tab in self.tabs.values() if self._fits(tab, name)]

    def parse(self, tab: Tab) -> Parsed:
        if tab.id not in self._parsed:
            self._parsed[tab.id] = self.client.parse(tab.response)
        return self._parsed[tab.id]

    def fitting_tabs(self) -> list[Tab]:
        return [tab for name in self.definition.pages for tab in self.tabs_of(name)]

    def open_details(self, tab: Tab, own: list[str]) -> Tab:
        """Open the page at one of the `own` addresses, and two more for its rules to be checked against."""
        requests = [link.request for link in self.parse(tab).links if link.rule == "detail"]
        if not requests:
            raise UsageError("those links lead to another site; to follow them, list it under settings.allowed_domains")
        requests.sort(key=lambda request: request.url not in own)
        self._dead.clear()
        first = self.tab_at(requests[0]) or self._open_new(requests)
        if first is None:
            raise RubberneckError(f"none of the rows' pages can be opened. {self.remark}")
        if requests[0].url in first.asked:
            self.remark = ""
        remark = self.remark
        for _ in range(3 - len(self.tabs_of(first.type))):
            self._open_new(requests)
        self.remark = remark
        return first

    def asset(self, tab: Tab, url: str) -> Asset | None:
        """Fetch it as a browser does, with the site's cookies, but under the address guard and a limit on its size."""
        crawl = self._asset_crawl()
        if tab.access != self._access:
            return None
        page = tab.response
        is_own = urls.split(url).origin == urls.split(page.url).origin
        guarded = page.request.public_only if is_own else not page.private
        (answer,) = crawl.download([Request(url, referer=page.url, home=page.request.home, public_only=guarded)])
        if not (isinstance(answer, Response) and answer.ok):
            return None
        media_type = media.essence(answer.content_type)
        if media_type == "text/css":
            return Asset(tab.snapshot.css(answer.text, answer.url), media_type)
        return Asset(answer.body, media_type)

    def _asset_crawl(self) -> BackgroundCrawl:
        with self._assets_lock:
            if self._assets is None or self._assets[0] != self._access:
                if self._assets:
                    self._assets[1].close()
                brisk = replace(self.definition.settings, robots=False, rate=math.inf, retries=0, timeout=10)
                brisk = replace(brisk, allowed_domains=(), max_bytes=min(brisk.max_bytes, _LARGEST_ASSET))
                state = MemoryState(self.client.state.sections)
                self._assets = self._access, BackgroundCrawl(spider_components(Path(), brisk), state)
            return self._assets[1]

    def _first_type(self) -> str:
        """The page type that has the columns, which need not be the one that a run begins with."""
        pages = self.definition.pages
        names = [self.definition.start_urls[0].to, *pages]
        return next((name for name in names if pages[name].has_items and not pages[name].is_for_lookups), names[0])

    def _first_tab(self, *, reload: bool) -> Tab:
        name, start = self._first_type(), self.definition.start_urls[0].to
        if columns_are_later := name != start and not self.is_detail(name):
            with suppress(RubberneckError):
                return self.tab(type=name, reload=reload)
        tab = self.tab(type=start, reload=reload)
        if columns_are_later:
            self.remark = f"The columns are on the “{name}” pages, but none of those could be opened."
        return tab

    def _tab_of(self, name: str) -> Tab:
        if fitting := self.tabs_of(name):
            return fitting[0]
        if name != self.definition.start_urls[0].to and (linked := self._open_new(self._links_to(name))):
            return linked
        search = Walk(self.client, self.definition, {name: 1})
        if parsed := next(iter(search), None):
            request = first_hop(parsed.response.request)
            return self._add(parsed.response, request.url, request=request)
        if not search.misses:
            raise RubberneckError(f"no link leads to a '{name}' page; enter the address of one above")
        miss = search.misses[0]
        raise FetchError(self.secrets.mask(f"cannot open {explained(miss.url, miss.error)}"), miss.error.id)

    def _typed(self, url: str, current: str) -> Tab:
        """Open an address as the page type that a link gives it, or else as the one that suits it best."""
        links = [link.request for tab in self.fitting_tabs() for link in self.parse(tab).links if link.rule != "file"]
        if request := next((request for request in links if request.url == url and request.method == "GET"), None):
            return self._open(request)
        response = self.client.get(url, current)
        known = [(tab.type, tab.url) for tab in self.fitting_tabs()]
        known += [(request.meta["page"], request.url) for request in links]
        name = likeliest_type(Tab(response, self.definition, self._access, self.secrets), self.definition, known)
        return self._add(response if name == current else self.client.get(url, name), url)

    def _links_to(self, name: str) -> Iterator[Request]:
        return (link.request for tab in self.fitting_tabs() for link in self.parse(tab).links if link.to == name)

    def _another(self, tab: Tab) -> Tab:
        """Open its next page, or one that has not been opened. The lists that lead to it are opened as needed."""
        if following := self._next_request(tab):
            return self._open(following)
        pages = self.definition.pages
        sources = [name for name in pages if any(rule.to == tab.type for rule in walk(pages[name], LinkRule))]
        if new := self._open_new(self._links_to(tab.type)):
            return new
        for name in sources:
            opened = self.tabs_of(name)
            further = self._open_new(self._links_to(name)) if opened else self._tab_of(name)
            if further and (new := self._open_new(self._links_to(tab.type))):
                return new
        starts = [request for request in self.client.starts(_MOST_TABS) if request.meta["page"] == tab.type]
        if new := self._open_new(starts):
            return new
        why = self.remark or "Point at the next-page link, or enter an address."
        raise UsageError(f"no link leads to another page like this. {why}")

    def _next_request(self, tab: Tab) -> Request | None:
        return next((link.request for link in self.parse(tab).links if link.rule == "next"), None)

    def _open_new(self, requests: Iterable[Request]) -> Tab | None:
        """Open the first that leads to a page that is not open. Links may be dead, or redirect to one page."""
        untried = (request for request in list(requests) if request.url not in self._dead and not self.tab_at(request))
        for request in islice(untried, _MOST_TRIES):
            opened = {tab.url for tab in self.tabs_of(request.meta["page"])}
            (answer,) = self.client.fetch([request])
            if isinstance(answer, Response):
                tab = self._add(answer, request.url, request=request)
                if tab.url not in opened:
                    return tab
            else:
                self._dead.add(request.url)
                self.remark = f"Passed over {explained(request.url, answer)}."
                if answer.transient:
                    break
        return None

    def _open(self, request: Request) -> Tab:
        return self._add(self.client.get_request(request), request.url, request=request)

    def _fits(self, tab: Tab, name: str) -> bool:
        wanted = (name, self._access, self.definition.pages[name].render)
        return (tab.type, tab.access, tab.response.request.render) == wanted

    def _close_all(self) -> None:
        """Another window may still show one of them, so they are kept for a while."""
        self._closed = dict([*(self._closed | self.tabs).items()][-_MOST_TABS:])
        self.tabs = {}
        self._dead.clear()

    def _add(self, response: Response, *asked: str, request: Request | None = None) -> Tab:
        """Open a tab, in the place of any tab of that page. One that has not changed stays, with its id."""
        name = response.request.meta["page"]
        earlier = (*self.tabs.values(), *reversed(self._closed.values()))
        old = next((tab for tab in earlier if tab.url == response.url and self._fits(tab, name)), None)
        is_same = old and old.response.text == response.text
        new = old if old and is_same else Tab(response, self.definition, self._access, self.secrets)
        new.asked |= {*asked, *(old.asked if old else ())}
        new.request = request or (old.request if old else None)
        alike = [tab for tab in self.tabs.values() if tab.type == name and tab.url != new.url]
        others = [tab for tab in self.tabs.values() if tab.type != name]
        self.tabs = {tab.id: tab for tab in (*others, *alike[-_MOST_TABS:], new)}
        self._parsed = {id: parsed for id, parsed in self._parsed.items() if id in self.tabs}
        return new


def with_scheme(address: str) -> str:
    """Make a URL of an address as people type it. It never names a file."""
    url = address = address.strip()
    if "://" not in address:
        scheme = "http" if address.startswith(("localhost", "127.")) else "https"
        url = f"{scheme}://{address}"
    try:
        urls.split(url)
    except urls.BadUrl:
        raise UsageError(f"'{address}' is not a web address; copy one from your browser's address bar") from None
    return url
