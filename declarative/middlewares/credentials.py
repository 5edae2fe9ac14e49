"""Headers, cookies and passwords, put on each request as it is sent. So they are never stored, and never stale."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from declarative.definition.model import Settings, Start, Templated
from declarative.definition.template import Template
from declarative.middlewares.login import LoggingIn
from declarative.spider.hosts import url_logins
from declarative.spider.requests import header_values
from declarative.spider.route import Route
from declarative.spider.session import RUN, LoginStandIns, login_values
from declarative.spider.trust import WITHHELD, TrustedHosts
from rubberneck.downloader import AwaitsChallenge, DownloaderMiddleware, read_cookie_file, shares_secrets, with_cookies
from rubberneck.errors import UsageError
from rubberneck.model import Context, Mark, Request, Response, Stream
from rubberneck.web import urls

# A shorter value, such as `true` or `en-GB`, is no secret, and masking it would spoil messages.
_SHORTEST_SECRET_COOKIE = 6
_FOR_EVERY_HOST = ("accept", "accept-language", "user-agent")


def has_credentials(settings: Settings, starts: Sequence[Start]) -> bool:
    of_starts = (url_logins(starts), *(start.request.headers for start in starts))
    return any((settings.headers, settings.cookies, settings.auth, *of_starts))


def setting_secrets(settings: Settings) -> list[str]:
    """The password of `auth`, and the values in the cookie file."""
    found = list(settings.auth[1:]) if settings.auth else []
    # Only a command that downloads needs the file, and the middleware will say what is wrong with it.
    with suppress(UsageError):
        exported = read_cookie_file(settings.cookie_file) if settings.cookie_file else []
        values = (cookie.value.encode("latin-1").decode().strip('"') for cookie in exported)
        found += (value for value in values if len(value) >= _SHORTEST_SECRET_COOKIE)
    return found


@dataclass(frozen=True)
class Withheld(Mark):
    """The request goes without the credentials of the settings, since its host is not trusted."""


class CredentialsDownloaderMiddleware(DownloaderMiddleware):
    """Adds credentials to the requests that may have them.

    Those of `settings` go to the `trusted` hosts, and a start URL's headers and password only to its own. In the
    crawl of a lookup, the `starts` are the lookup's, whose host may be anyone's.
    """

    position = 750

    def __init__(self, settings: Settings, starts: Sequence[Start], trusted: TrustedHosts, *, is_lookup: bool) -> None:
        self._starts = starts
        self._trusted = trusted
        self._is_lookup = is_lookup
        self._cookies = "; ".join(f"{name}={value}" for name, value in settings.cookies.items())
        self._auth = settings.auth
        self._url_logins = url_logins(starts)
        self._public: dict[str, Template] = {}
        self._private: dict[str, Template] = {}
        for name, text in settings.headers.items():
            headers = self._public if name.lower() in _FOR_EVERY_HOST else self._private
            headers[name] = Template.parse(text) if "${login." in text else Template.literal(text)

    def bind(self, context: Context) -> None:
        self._state = context.state

    def process_input(self, request: Request) -> Request:
        if not request.origin:
            return request
        url = urls.split(request.url)
        request = self._with_given(request, url)
        # A link does not inherit the password in its page's URL.
        if not url.userinfo and (login := self._url_logins.get(url.origin)):
            request = _with_password(request, login)
        return request

    def _with_given(self, request: Request, url: urls.Url) -> Request:
        home = urls.split(request.home) if request.home else None
        values = dict(self._state.read(RUN))
        # A new login is not sent the last one's token.
        if not LoggingIn.of(request):
            values |= login_values(self._state)
        route = Route.of(request.meta)
        if home and shares_secrets(home, url) and route.start is not None and route.start < len(self._starts):
            request = _with_defaults(request, self._starts[route.start].request.headers, {**route.loops, **values})
        request = _with_defaults(request, self._public, values)
        if not (self._private or self._cookies or self._auth):
            return request
        if not self._trusted.allows(url, None if self._is_lookup and not LoggingIn.of(request) else home):
            return request.with_trail(Withheld())
        request = _with_defaults(request, self._private, values)
        if self._cookies:
            request = with_cookies(request, self._cookies)
        return _with_password(request, self._auth) if self._auth else request

    def process_output(self, request: Request, output: Stream) -> Stream:
        for value in output:
            if isinstance(value, Response) and value.status in (401, 403) and Withheld.of(request):
                value.facts[WITHHELD] = True
            yield value


@dataclass(frozen=True)
class Unfilled(Mark):
    """The URL as it was with its stand-ins."""

    url: str


class TokensDownloaderMiddleware(DownloaderMiddleware):
    """Puts the login's values in place of their stand-ins. The cache and the spider see only the stand-ins."""

    position = 950

    def __init__(self, stand_ins: LoginStandIns) -> None:
        self._stand_ins = stand_ins

    def bind(self, context: Context) -> None:
        self._state = context.state

    def process_input(self, request: Request) -> Request:
        filled = self._stand_ins.fill(request, login_values(self._state))
        return filled if filled.url == request.url else filled.with_trail(Unfilled(request.url))

    def process_output(self, request: Request, output: Stream) -> Stream:
        unfilled = Unfilled.of(request)
        for value in output:
            if unfilled and isinstance(value, Response) and value.url == urls.split(request.url).href:
                value = value.replace(url=urls.split(unfilled.url).href)
            yield value


def _with_password(request: Request, login: tuple[str, str]) -> Request:
    if "authorization" in request.headers:
        return request
    basic = f"Basic {b64encode(':'.join(login).encode()).decode()}"
    return request.with_headers({"Authorization": basic}).with_trail(AwaitsChallenge())


def _with_defaults(request: Request, headers: Mapping[str, Templated], values: Mapping[str, Any]) -> Request:
    """Add headers that the request lacks. Cookies are added to those that it has."""
    for name, value in header_values(headers, values).items():
        if name.lower() == "cookie":
            request = with_cookies(request, value)
        elif name not in request.headers:
            request = request.with_headers({name: value})
    return request
