"""The pages that `init` is given, and those that they lead to."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from declarative.authoring.infer.doubts import Doubt
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.login_form import is_login_page
from declarative.authoring.init.fetching import Access, first_page, outline
from declarative.authoring.init.login import Account, FormLogin, LoginNeeded, log_in
from declarative.authoring.init.paging import NextCheck
from declarative.authoring.init.settings import KeptSettings, kept_settings
from declarative.client.client import Client, FetchError, explained, is_url
from declarative.definition import read_settings
from declarative.definition.model import PageType
from rubberneck.errors import RequestError, RubberneckError, UsageError
from rubberneck.model import Response, Secrets


class Source(ExitStack):
    """`overrides` are settings, and `account` is for a login form. Where any page is a saved file, none is requested.

    `doubts` say what could not be had.
    """

    def __init__(self, given: Sequence[str], overrides: Mapping[str, str], account: Account | None = None) -> None:
        super().__init__()
        self.is_saved = not all(map(is_url, given))
        if account and self.is_saved:
            raise UsageError("--login fills in the site's form, and a saved file makes no request; give the address")
        self.settings: KeptSettings = kept_settings(overrides)
        self.secrets = Secrets([*self.settings.secrets, account.password if account else None])
        self.login: FormLogin | None = None
        self.doubts: list[Doubt] = []
        self.access = Access(tuple(dict.fromkeys(given)), overrides)
        self._account = account
        self._locale = overrides.get("locale")
        self._clients: dict[bool, Client] = {}
        self._opened: dict[tuple[bool, str], Outline | None] = {}

    def read(self, *, render: bool = False) -> list[Outline]:
        """Get the pages that were given. Raises `LoginNeeded` if the first is a login form."""
        if self._account and not self.login:
            self.login = log_in(self.access.urls[0], self._account, self.access.overrides)
            self.access = replace(self.access, login=self.login.filled())
        client = self._client(render)
        pages = [first_page(client, given, self._locale) for given in self.access.urls]
        if is_login_page(pages[0]):
            raise LoginNeeded(self.secrets.mask(self.access.urls[0]))
        return pages

    def rendered(self, page: Outline) -> list[Outline]:
        """The pages as a browser shows them, if this one has scripts that may add something."""
        if self.is_saved or not page.is_markup:
            return []
        if all("json" in script.get("type", "") for script in page.root.iter("script")):
            return []
        try:
            return self.read(render=True)
        except LoginNeeded:
            raise
        except RubberneckError as error:
            self.doubts.append(Doubt("browser-unavailable", error=str(error).rstrip(".")))
            return []

    def open_link(self, page: Outline, url: str) -> Outline | None:
        """Open a link of a page, once. That it cannot be opened is a doubt."""
        key = (bool(page.response.request.render), url)
        if key not in self._opened:
            answer = self._client_of(page).follow(page.response, url)
            found = outline(answer, self._locale) if isinstance(answer, Response) else None
            if isinstance(answer, RequestError):
                self.doubts.append(Doubt("link-unopened", error=explained(url, answer)))
            elif found and is_login_page(found):
                self.doubts.append(Doubt("link-needs-login", url=url))
                found = None
            self._opened[key] = found
        return self._opened[key]

    def look_for(self, page: Outline, url: str, headers: Mapping[str, str] | None = None) -> Response | None:
        """Fetch what may or may not be at an address of a page's site, in any format."""
        came = page.response.request
        request = came.replace(url=url, depth=1, public_only=True, text_only=False).with_headers(headers or {})
        try:
            return self._client_of(page).get_request(request)
        except FetchError:
            return None

    def start_again(self, url: str, headers: Mapping[str, str]) -> list[Outline]:
        """Take another address, with these headers, in place of those that were given."""
        self.access = replace(self.access, urls=(url,), headers=headers)
        self._clients.clear()
        return self.read()

    def next_check(self, page: Outline, page_type: PageType) -> NextCheck:
        return NextCheck(self._client_of(page), page, page_type, locale=self._locale)

    def _client_of(self, page: Outline) -> Client:
        return self._client(bool(page.response.request.render))

    def _client(self, render: bool) -> Client:
        if render not in self._clients:
            if self.is_saved:
                client = Client(settings=read_settings(self.access.overrides))
            else:
                client = self.access.client(render=render)
            self._clients[render] = self.enter_context(client)
        return self._clients[render]
