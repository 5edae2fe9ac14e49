"""The pages that are open, and the clients that fetch them."""

import math
from dataclasses import replace
from pathlib import Path
from threading import Lock

from declarative.client.background import BackgroundCrawl
from declarative.client.client import Client
from declarative.client.state import MemoryState
from declarative.client.walk import Walk
from declarative.compiler import spider_components
from declarative.definition import Definition
from declarative.studio.folder import Question, secrets_of
from declarative.studio.tab import Tab
from rubberneck.errors import RequestError, RubberneckError
from rubberneck.model import Request, Response, Secrets
from rubberneck.web import urls

_MOST_TABS = 12
_LARGEST_ASSET = 8 * 2**20


class Session:
    """`lock` is held for all but `asset` and reading `tabs`. `trusted` are the programs that the user has agreed to."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.tabs: dict[str, Tab] = {}
        self.trusted: set[str] = set()
        self.client = Client()
        self.secrets = Secrets()
        self._access = ""
        self._assets: BackgroundCrawl | None = None

    def check_trust(self, definition: Definition, *, agreed: bool) -> None:
        programs = {str(one) for one in (definition.python, definition.settings.chromium) if one} - self.trusted
        if programs and not agreed:
            what = " and ".join(sorted(programs))
            raise Question(f"This definition runs {what}, which can do anything that you can. Allow it?", "trust")
        self.trusted |= programs

    def use(self, definition: Definition) -> None:
        """Go by these rules from now on. The login and cookies are kept while only the page types change."""
        self.check_trust(definition, agreed=False)
        written = [value for key, value in definition.written.items() if key != "pages"]
        access, before = repr([definition.path, written, definition.vars, definition.components]), self.client
        self.definition, self.client, self.secrets = definition, Client(definition), secrets_of(definition)
        before.close()
        if access == self._access:
            self.client.state = before.state
            return
        if self._assets:
            self._assets.close()
        # A page's styles and pictures are fetched as a browser fetches them, but with none of the site's credentials.
        plain = replace(definition.settings, headers={}, cookies={}, cookie_file=None, auth=None, allowed_domains=())
        brisk = replace(plain, robots=False, rate=math.inf, retries=0, timeout=10, max_bytes=_LARGEST_ASSET)
        self._access, self._assets = access, BackgroundCrawl(spider_components(Path(), brisk), MemoryState({}))

    def tab(self, id: str, page_type: str = "", url: str = "") -> Tab:
        """The page at `url`; else the tab with this id, or another of the page type, if it still fits the rules."""
        pages, known = self.definition.pages, self.tabs.get(id)
        name = page_type or (known.type if known else "")
        name = name if name in pages else self.definition.start_urls[0].to
        if url:
            return self.add(self.client.get(with_scheme(url), name))
        fitting = self.tabs_of(name)
        if fitting and not (known and known.type == name and known not in fitting):
            return known if known and known in fitting else fitting[0]
        if known and (known.type, known.access) == (name, self._access):
            return self.add(self.client.get(known.response.url, name))
        for parsed in (walk := Walk(self.client, self.definition, {name: 1})):
            return self.add(parsed.response)
        causes = [f"{miss.url}: {miss.error}" for miss in walk.misses] or ["no link leads to one"]
        raise RubberneckError(f"cannot open a page of the type '{name}' ({causes[0]}); enter the address of one")

    def tabs_of(self, name: str) -> list[Tab]:
        wanted = (name, self._access, self.definition.pages[name].render)
        return [tab for tab in self.tabs.values() if (tab.type, tab.access, tab.response.request.render) == wanted]

    def add(self, response: Response) -> Tab:
        tab = Tab(response, self.definition, self._access)
        self.tabs = dict([*self.tabs.items(), (tab.id, tab)][-_MOST_TABS:])
        return tab

    def asset(self, tab: Tab, number: int) -> Response | None:
        """Under the address guard, as for a rendered page's own requests."""
        assert self._assets
        url, page = tab.snapshot.assets[number], tab.response
        guarded = page.request.public_only if urls.split(url).origin == urls.split(page.url).origin else not page.private
        (answer,) = self._assets.download([Request(url, referer=page.url, home=page.request.home, public_only=guarded)])
        return None if isinstance(answer, RequestError) or not answer.ok else answer


def with_scheme(address: str) -> str:
    """As people type it. It never names a file."""
    address = address.strip()
    return address if urls.is_http(address) else f"https://{address}"
