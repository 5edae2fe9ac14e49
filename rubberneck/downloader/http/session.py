"""One exchange through a `requests.Session`, which follows no redirect and stores no cookie."""

import io
from collections.abc import Callable
from functools import partial
from http.cookiejar import DefaultCookiePolicy
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

from rubberneck.downloader.http import headers, sockets
from rubberneck.downloader.http.connection import CURRENT, Connection
from rubberneck.downloader.http.exchange import REPEATABLE, Exchange
from rubberneck.downloader.http.idle import Idle
from rubberneck.errors import UsageError
from rubberneck.model import Headers
from rubberneck.web import addresses, urls

_DEFAULT_HEADERS = requests.utils.default_headers()


class _Connection(Connection, urllib3.connection.HTTPConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    """Holds one connection. `Idle` holds the pools, as urllib3 has no bound over all hosts."""

    ConnectionCls = _Connection


class _NoNewCookies(DefaultCookiePolicy):
    def set_ok(self, cookie: object, request: object) -> bool:
        return False


class _Adapter(HTTPAdapter):
    """Sends the current exchange over `pool`."""

    pool: _Pool

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        exchange = CURRENT.get()
        url = exchange.url if request.url == exchange.url.href else urls.split(str(request.url))
        if url.origin != exchange.url.origin:  # the user's `auth` or hook asks for a token
            return HTTPAdapter().send(request, **{**options, "timeout": exchange.deadline.left()})
        exchange.aim(url)
        return super().send(request, stream=True, timeout=sockets.socket_timeout(exchange.deadline))

    def get_connection_with_tls_context(self, *args: Any, **options: Any) -> _Pool:
        return self.pool

    def cert_verify(self, *args: Any) -> None:
        """`sockets.connect` does."""

    def request_url(self, *args: Any) -> str:
        """`Connection` sends the exchange's own."""
        return "/"


class Session:
    def __init__(self, factory: Callable[[], requests.Session] | None) -> None:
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
        self._adapter = _Adapter()
        for prefix, adapter in list(session.adapters.items()):
            if _is_default(adapter):
                session.adapters[prefix] = self._adapter
        session.cookies.set_policy(_NoNewCookies())
        # Even when told not to follow a redirect, `requests` reads its whole body, past any limit.
        session.get_redirect_target = lambda response: None  # type: ignore[method-assign, assignment]

    def close(self) -> None:
        self._session.close()

    def transfer(self, exchange: Exchange, idle: Idle[_Pool]) -> None:
        CURRENT.set(exchange)
        self._adapter.pool = pool = idle.take(exchange.route) or _Pool(exchange.url.hostname, exchange.url.port)
        try:
            with self._send(exchange) as response:
                _receive(response, exchange)
        except (OSError, urllib3.exceptions.HTTPError) as error:
            pool.close()
            raise exchange.broken(error) from error
        exchange.deadline.release()
        if exchange.deadline.passed:
            pool.close()
        else:
            idle.give(exchange.route, pool)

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
        for name, value in self.headers.pairs:
            if name not in request.headers and name.lower() != "user-agent":
                prepared.headers[name] = headers.wire_value(name, value)
        if session.params:
            prepared.prepare_url(prepared.url, session.params)
        prepared.prepare_hooks(session.hooks)
        if session.auth or session.cookies:
            prepared.prepare_cookies(session.cookies)
        if session.auth:
            prepared.prepare_auth(session.auth)
        return prepared


def _is_default(adapter: Any) -> bool:
    return type(adapter) is HTTPAdapter and repr(adapter.__getstate__()) == repr(HTTPAdapter().__getstate__())


def _receive(response: requests.Response, exchange: Exchange) -> None:
    raw = response.raw
    if isinstance(raw, urllib3.HTTPResponse) and not raw.tell():
        head = headers.Head("", response.status_code, Headers(raw.headers.iteritems()))
        exchange.receive(head, partial(raw.read1, decode_content=False), raw.length_remaining)
    else:  # the user's hook or adapter has read and decoded it
        kept = Headers(pair for pair in response.headers.items() if pair[0].lower() != "content-encoding")
        exchange.receive(headers.Head("", response.status_code, kept), io.BytesIO(response.content).read, None)
