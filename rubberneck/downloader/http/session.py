"""One exchange through a `requests.Session`, which follows no redirect and stores no cookie."""

import io
from collections.abc import Callable, Collection
from functools import partial
from http.client import HTTPException
from http.cookiejar import DefaultCookiePolicy
from types import SimpleNamespace
from typing import Any, cast

import requests
import urllib3
from requests.adapters import BaseAdapter, HTTPAdapter
from requests.cookies import MockRequest, MockResponse, RequestsCookieJar

from rubberneck.downloader.http import headers
from rubberneck.downloader.http.connection import CURRENT, Answer, Connection
from rubberneck.downloader.http.exchange import REPEATABLE, Exchange
from rubberneck.downloader.http.idle import Idle
from rubberneck.downloader.middlewares.redirect import shares_secrets
from rubberneck.errors import UsageError
from rubberneck.model import Headers
from rubberneck.web import urls
from rubberneck.web.http import addresses

_DEFAULT_HEADERS = requests.utils.default_headers()
_FOR_EVERY_HOST = ("accept", "accept-language")


class _NoNewCookies(DefaultCookiePolicy):
    def set_ok(self, cookie: object, request: object) -> bool:
        return False


class _Adapter(BaseAdapter):
    """Sends the current exchange over `connection`. `Idle` does the job of urllib3's pools, at less cost."""

    connection: Connection

    def send(self, request: Any, *args: Any, **options: Any) -> requests.Response:
        exchange = CURRENT.get()
        url = exchange.url if request.url == exchange.url.href else urls.split(str(request.url))
        if url.origin != exchange.url.origin:  # the user's `auth` or hook asks for a token
            return HTTPAdapter().send(request, **{**options, "timeout": exchange.deadline.left()})
        exchange.aim(url)
        body = request.body.encode() if isinstance(request.body, str) else request.body
        try:
            answer = self.connection.ask(request.method, request.headers.items(), body)
        except (OSError, HTTPException) as error:
            self.connection.close()
            raise requests.ConnectionError(error) from error
        return self._response(request, answer)

    def close(self) -> None:
        """The connections are `Idle`'s."""

    def _response(self, request: Any, answer: Answer) -> requests.Response:
        response: Any = requests.Response()
        response.raw, response.status_code, response.headers = answer, answer.status, answer.head.headers
        response.url, response.request, response.connection = request.url, request, self
        if request.hooks["response"]:  # which alone can see these
            response.encoding = requests.utils.get_encoding_from_headers(response.headers)
            message = SimpleNamespace(get_all=lambda name, default: response.headers.get_all(name))
            response.cookies.extract_cookies(MockResponse(message), MockRequest(request))
        return cast(requests.Response, response)


class Session:
    def __init__(self, factory: Callable[[], requests.Session] | None, trusted_hosts: Collection[str]) -> None:
        if factory is not None and not callable(factory):
            raise UsageError(f"session_factory must be a function that returns a requests.Session, not {factory!r}")
        self._session = session = (factory or requests.Session)()
        if not isinstance(session, requests.Session):
            raise UsageError(f"session_factory must return a requests.Session, not {session!r}")
        self.headers = Headers(
            (name, value.decode("latin-1") if isinstance(value, bytes) else value)
            for name, value in session.headers.items()
            if value is not None and value != _DEFAULT_HEADERS.get(name)
        )
        self.verify, self.proxies, self.certificate = session.verify or False, dict(session.proxies), session.cert
        self._trusted_hosts = trusted_hosts
        self._is_users = bool(factory)
        self._adapter = _Adapter()
        for prefix, adapter in list(session.adapters.items()):
            if _is_default(adapter):
                session.adapters[prefix] = self._adapter
        session.cookies.set_policy(_NoNewCookies())
        # Even when told not to follow a redirect, `requests` reads its whole body, past any limit.
        session.resolve_redirects = lambda *args, **options: iter(())  # type: ignore[method-assign]

    def close(self) -> None:
        self._session.close()

    def transfer(self, exchange: Exchange, idle: Idle[Connection]) -> None:
        CURRENT.set(exchange)
        self._adapter.connection = connection = idle.take(exchange.route) or Connection("")
        try:
            with self._send(exchange) as response:
                _receive(response, exchange)
        except BaseException as error:
            connection.close()
            if isinstance(error, OSError | HTTPException | urllib3.exceptions.HTTPError):
                raise exchange.broken(error) from error
            raise
        exchange.deadline.release()
        if exchange.deadline.passed or not connection.is_ready:
            connection.close()
        else:
            idle.give(exchange.route, connection)

    def _send(self, exchange: Exchange) -> requests.Response:
        session, options = self._session, exchange.options
        send = partial(session.send, stream=True, allow_redirects=False, proxies={})
        if session.get_adapter(exchange.url.href) is not self._adapter:
            # The user's adapter connects by itself, so this is as far as the guards reach.
            exchange.private = all(map(addresses.is_private, exchange.next_hop()[0])) and not exchange.proxy
            proxies = {"all": exchange.proxy.url} if exchange.proxy else {}
            verify = options.trust.verifies and str(options.trust.location)
            return send(self._prepare(exchange), timeout=exchange.deadline.left(), proxies=proxies, verify=verify)
        try:
            return send(self._prepare(exchange))
        except requests.ConnectionError:
            # The server may have closed a kept connection just as the request was sent.
            if not exchange.reused or exchange.request.method not in REPEATABLE or exchange.deadline.passed:
                raise
            return send(self._prepare(exchange))

    def _prepare(self, exchange: Exchange) -> Any:
        """Not `Session.prepare_request`, which rewrites the URL's escapes and drops repeated headers."""
        session, request = self._session, exchange.request
        prepared: Any = requests.PreparedRequest()
        prepared.method, prepared.url, prepared.body = request.method, exchange.url.href, request.body or None
        prepared.headers = urllib3.HTTPHeaderDict(exchange.headers)
        prepared.prepare_hooks(session.hooks)
        if not self._is_users:
            return prepared
        is_trusted = self._trusts(exchange.url, request.home)
        for name, value in self.headers.pairs:
            is_allowed = is_trusted or name.lower() in _FOR_EVERY_HOST
            if is_allowed and name not in request.headers and name.lower() != "user-agent":
                prepared.headers[name] = headers.wire_value(name, value)
        if not is_trusted:
            prepared.prepare_cookies(_with_a_domain(session.cookies))
            return prepared
        if session.params:
            prepared.prepare_url(prepared.url, session.params)
        if session.auth or session.cookies:
            prepared.prepare_cookies(session.cookies)
        if session.auth:
            prepared.prepare_auth(session.auth)
        return prepared

    def _trusts(self, url: urls.Url, home: str | None) -> bool:
        """Whether the session's credentials may go there. With no `home`, no site has led to the request."""
        if home is None or shares_secrets(urls.split(home), url):
            return True
        if url.scheme == "http" and home.startswith("https:"):
            return False
        domains = [entry.removeprefix("*.") for entry in self._trusted_hosts if entry.startswith("*.")]
        return url.hostname in self._trusted_hosts or addresses.in_domains(url.hostname, domains)


def _with_a_domain(cookies: RequestsCookieJar) -> RequestsCookieJar:
    """`requests` sends the other cookies to every host."""
    jar = RequestsCookieJar()
    for cookie in cookies:
        if cookie.domain:
            jar.set_cookie(cookie)
    return jar


def _is_default(adapter: Any) -> bool:
    return type(adapter) is HTTPAdapter and repr(adapter.__getstate__()) == repr(HTTPAdapter().__getstate__())


def _receive(response: requests.Response, exchange: Exchange) -> None:
    raw = response.raw
    if isinstance(raw, Answer) and not raw.is_streamed:
        exchange.receive(raw.head, raw.read1, raw.length)
    elif isinstance(raw, urllib3.HTTPResponse) and not raw.tell():  # from the user's adapter
        head = headers.Head("", response.status_code, Headers(raw.headers.iteritems()))
        exchange.receive(head, partial(raw.read1, decode_content=False), raw.length_remaining)
    else:  # the user's hook or adapter has read and decoded it
        kept = Headers(pair for pair in response.headers.items() if pair[0].lower() != "content-encoding")
        exchange.receive(headers.Head("", response.status_code, kept), io.BytesIO(response.content).read, None)
