"""The pages that are open, and the clients that fetch them."""

import math
from dataclasses import replace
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

_MOST_TABS = 12
_LARGEST_ASSET = 8 * 2**20


class Session:
    """`lock` is held for all but `asset` and reading `tabs`."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.tabs: dict[str, Tab] = {}
        self.client = Client()
        self.secrets = Secrets()
        self._access = ""
        self._parsed: dict[str, Parsed] = {}
        self._assets: tuple[str, BackgroundCrawl] | None = None
        self._assets_lock = Lock()

    def use(self, definition: Definition) -> None:
        """Go by these rules from now on. The login and cookies are kept while only the page types change."""
        written = [value for key, value in definition.written.items() if key != "pages"]
        access, before = repr([definition.path, written, definition.vars, definition.components]), self.client
        if access != self._access or definition.rules_digest != self.definition.rules_digest:
            self.client, self._parsed = Client(definition), {}
            self.client.state = before.state if access == self._access else self.client.state
            before.close()
        self.definition: Definition = definition
        self.secrets, self._access = self.client.secrets, access

    def tab(self, id: str = "", type: str = "", url: str = "", another: bool = False) -> Tab:
        """The page at `url`; else the tab with this id, or one of the page type. `another` leads on from there."""
        known = self.tabs.get(id)
        name = type or (known.type if known else "")
        name = name if name in self.definition.pages else self.definition.start_urls[0].to
        if url:
            return self._add(self.client.get(with_scheme(url), name))
        fitting = self.tabs_of(name)
        if known and known in fitting:
            return self._another(known) if another else known
        if known and (known.type, known.access) == (name, self._access):
            return self._add(self.client.get(known.url, name))
        if fitting:
            return fitting[0]
        for parsed in (walk := Walk(self.client, self.definition, {name: 1})):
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
        """The page at one of the `own` addresses, and two more for its rules to be checked against."""
        links = [one.request for one in self.parse(tab).links if one.rule == "detail"]
        if not (links := sorted(links, key=lambda request: request.url not in own)[:3]):
            raise UsageError("those links lead to another site; to follow them, list it under settings.allowed_domains")
        first = self._add(self.client.get_request(links[0]))
        for answer in self.client.fetch(links[1:]):
            if isinstance(answer, Response):
                self._add(answer)
        return first

    def asset(self, tab: Tab, url: str) -> Response | None:
        """As a browser fetches it, with the site's cookies, but under the address guard and a limit on its size."""
        with self._assets_lock:
            if self._assets is None or self._assets[0] != self._access:
                if self._assets:
                    self._assets[1].close()
                brisk = replace(self.definition.settings, robots=False, rate=math.inf, retries=0, timeout=10)
                brisk = replace(brisk, allowed_domains=(), max_bytes=min(brisk.max_bytes, _LARGEST_ASSET))
                state = MemoryState(self.client.state.sections)
                self._assets = self._access, BackgroundCrawl(spider_components(Path(), brisk), state)
            crawl, page = self._assets[1], tab.response
        if tab.access != self._access:
            return None
        guarded = (
            page.request.public_only if urls.split(url).origin == urls.split(page.url).origin else not page.private
        )
        (answer,) = crawl.download([Request(url, referer=page.url, home=page.request.home, public_only=guarded)])
        return answer if isinstance(answer, Response) and answer.ok else None

    def _another(self, tab: Tab) -> Tab:
        """Its next page, or one that an open page links to and that has not been opened."""
        links = [one for one in self.parse(tab).links if one.rule == "next"]
        seen = {one.response.request.url for one in self.tabs_of(tab.type)}
        further = (link for one in self.fitting_tabs() for link in self.parse(one).links)
        for link in chain(links, (link for link in further if link.to == tab.type and link.request.url not in seen)):
            return self._add(self.client.get_request(link.request))
        raise UsageError("no link leads to another page like this; point at the next-page link, or enter an address")

    def _add(self, response: Response) -> Tab:
        """It takes the place of any tab of that page."""
        tab = Tab(response, self.definition, self._access, self.secrets)
        kept = [one for one in self.tabs.values() if (one.url, one.type) != (tab.url, tab.type)]
        self.tabs = {one.id: one for one in [*kept, tab][-_MOST_TABS:]}
        self._parsed = {id: one for id, one in self._parsed.items() if id in self.tabs}
        return tab


def with_scheme(address: str) -> str:
    """As people type it. It never names a file."""
    address = address.strip()
    scheme = "" if "://" in address else "http://" if address.startswith(("localhost", "127.")) else "https://"
    try:
        return urls.split(scheme + address).scheme and scheme + address
    except urls.BadUrl:
        raise UsageError(f"'{address}' is not a web address; copy one from your browser's address bar") from None
