"""The pages that are open, and the clients that fetch them."""

import math
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from threading import Lock

from declarative.authoring.builder.tab import Tab
from declarative.client.background import BackgroundCrawl
from declarative.client.client import Client, explained
from declarative.client.parsing import Parsed
from declarative.client.state import MemoryState
from declarative.client.walk import Walk
from declarative.compiler import spider_components
from declarative.definition import Definition
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.model import Request, Response, Secrets
from rubberneck.web import urls
from rubberneck.web.http import media

_MOST_TABS = 12
_LARGEST_ASSET = 8 * 2**20


@dataclass(frozen=True)
class Asset:
    """A picture, a font or a style sheet of an open page. A style sheet refers to other assets by their ids."""

    body: bytes | str
    media_type: str


class Session:
    """Its user holds `lock` for all but `asset` and reading `tabs`."""

    definition: Definition

    def __init__(self) -> None:
        self.lock = Lock()
        self.tabs: dict[str, Tab] = {}
        self.client = Client()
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
        access = repr([definition.path, written, definition.vars, definition.components])
        if access != self._access or definition.rules_digest != self.definition.rules_digest:
            before = self.client
            self.client = Client(definition)
            self._parsed = {}
            if access == self._access:
                self.client.state = before.state
            before.close()
        self.definition = definition
        self._access = access

    def tab(self, id: str = "", type: str = "", url: str = "", another: bool = False) -> Tab:
        """Give the page at `url`, else the tab with this id, or one of the page type. `another` leads on from there."""
        known = self.tabs.get(id)
        name = type or (known.type if known else "")
        if name not in self.definition.pages:
            name = self.definition.start_urls[0].to
        if url:
            return self._add(self.client.get(with_scheme(url), name))
        fitting = self.tabs_of(name)
        if known and known in fitting:
            return self._another(known) if another else known
        if known and (known.type, known.access) == (name, self._access):
            return self._add(self.client.get(known.url, name))
        if fitting:
            return fitting[0]
        walk = Walk(self.client, self.definition, {name: 1})
        if parsed := next(iter(walk), None):
            return self._add(parsed.response)
        cause = next((explained(miss.url, miss.error) for miss in walk.misses), f"no link leads to a '{name}' page")
        raise RubberneckError(f"cannot open {cause}. Check the address and your connection, or enter another above")

    def tabs_of(self, name: str) -> list[Tab]:
        wanted = (name, self._access, self.definition.pages[name].render)
        return [tab for tab in self.tabs.values() if (tab.type, tab.access, tab.response.request.render) == wanted]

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
        first = self._add(self.client.get_request(requests[0]))
        for answer in self.client.fetch(requests[1:3]):
            if isinstance(answer, Response):
                self._add(answer)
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

    def _another(self, tab: Tab) -> Tab:
        """Open its next page, or one that an open page links to and that has not been opened."""
        next_links = [link for link in self.parse(tab).links if link.rule == "next"]
        seen = {opened.response.request.url for opened in self.tabs_of(tab.type)}
        further = (link for opened in self.fitting_tabs() for link in self.parse(opened).links)
        unseen = (link for link in further if link.to == tab.type and link.request.url not in seen)
        if link := next(chain(next_links, unseen), None):
            return self._add(self.client.get_request(link.request))
        raise UsageError("no link leads to another page like this; point at the next-page link, or enter an address")

    def _add(self, response: Response) -> Tab:
        """Open a tab, in the place of any tab of that page."""
        new = Tab(response, self.definition, self._access, self.secrets)
        kept = [tab for tab in self.tabs.values() if (tab.url, tab.type) != (new.url, new.type)]
        self.tabs = {tab.id: tab for tab in [*kept, new][-_MOST_TABS:]}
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
