"""What the HTTP downloaders share: their options, and all of an exchange but the transport."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TypeAlias

from rubberneck.downloader.base import Downloader
from rubberneck.downloader.http import codings, errors, headers
from rubberneck.downloader.http.body import Body, FileBody
from rubberneck.downloader.http.deadline import Deadline
from rubberneck.downloader.http.proxies import Proxies, Proxy
from rubberneck.downloader.http.resolver import Resolver
from rubberneck.downloader.http.trust import Trust
from rubberneck.errors import RequestError, UsageError
from rubberneck.model import Request, Response
from rubberneck.version import USER_AGENT
from rubberneck.web import addresses, media, urls

TIMEOUT = 30
MAX_BYTES = 64 * 2**20
ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
# Methods that may be sent again when a kept-alive connection turns out to be dead.
REPEATABLE = frozenset({"GET", "HEAD", "OPTIONS", "PUT", "DELETE"})

_LONGEST_TIMEOUT = 7 * 86400

Route: TypeAlias = tuple[str, bool]


def check_positive(**options: object) -> None:
    for name, value in options.items():
        if not isinstance(value, int | float) or not value > 0:
            raise UsageError(f"{name} must be a number above 0, not {value!r}")


class Exchange:
    """One request on its way. The transport sends `headers`, calls `begin`, and writes to the body that it gets."""

    __slots__ = (
        "body", "deadline", "forwarded", "guarded", "head", "headers", "max_bytes", "private", "proxy",
        "request", "target", "url",
    )  # fmt: skip

    def __init__(self, request: Request, timeout: float, max_bytes: int, proxies: Proxies) -> None:
        try:
            self.url = url = urls.split(request.url)
        except urls.BadUrl as error:
            raise errors.fault(errors.BAD_URL, str(error)) from error
        if request.method not in REPEATABLE and not headers.TOKEN.fullmatch(request.method):
            raise errors.fault(errors.BAD_HEADER, f"{request.method!r} is not an HTTP method")
        self.request = request
        self.deadline = Deadline(timeout)
        self.max_bytes = max_bytes
        self.proxy: Proxy | None = proxies.choose(url.scheme, url.hostname, url.port)
        # A proxy reads a plain request and forwards it; it only tunnels an encrypted one.
        self.forwarded = self.proxy is not None and url.scheme == "http"
        self.target = url.href if self.forwarded else url.target
        self.guarded = False
        self.private = False
        self.headers: list[tuple[str, str]] = []
        self.head: headers.Head | None = None
        self.body: Body | None = None

    @property
    def route(self) -> Route:
        """Exchanges may share a connection if this is equal. So a guarded one gets only a checked address."""
        return self.url.origin, self.guarded

    def next_hop(self, resolver: Resolver) -> tuple[list[str], int]:
        """The addresses and the port to connect to."""
        if self.proxy is None:
            return resolver.resolve(self.url.hostname, self.deadline, guarded=self.guarded), self.url.port
        try:
            return resolver.resolve(self.proxy.hostname, self.deadline), self.proxy.port
        except RequestError as error:
            raise errors.proxy_fault(error) from None

    def reached(self, address: str) -> None:
        """Note the connection's peer."""
        if self.proxy is None:
            self.private = addresses.is_private(address)

    def has_body(self, status: int) -> bool:
        return status >= 200 and status not in (204, 304) and self.request.method != "HEAD"

    def begin(self, head: headers.Head) -> Body | None:
        """Take the final response's head. None means that its body is not wanted."""
        self.head = head
        request, headers = self.request, head.headers
        if head.status == 407 and self.forwarded:
            raise errors.proxy_refusal(head.status)
        if 200 <= head.status < 300:
            if request.save_to is not None:
                self.body = FileBody(headers, request.save_to, self.deadline)
                return self.body
            if request.text_only and media.is_binary_type(headers.get("content-type", "")):
                return None
        self.body = Body(headers, self.max_bytes)
        return self.body


class HttpDownloader(Downloader):
    """Makes one exchange, with no redirects, cookies or retries. See docs/downloaders.md for the options."""

    def __init__(
        self,
        *,
        timeout: float = TIMEOUT,
        max_bytes: int = MAX_BYTES,
        user_agent: str = USER_AGENT,
        proxy: str | None = None,
        verify_tls: bool | str = True,
        encoding: str | None = None,
        named_hosts: Iterable[str] = (),
    ) -> None:
        check_positive(timeout=timeout, max_bytes=max_bytes)
        try:
            user_agent = headers.wire_value("user_agent", user_agent)
        except RequestError as error:
            raise UsageError(error.detail) from None
        self._timeout = min(timeout, _LONGEST_TIMEOUT)
        self._max_bytes = max_bytes
        self._encoding = encoding
        self._proxies = Proxies(proxy)
        self._trust = Trust(verify_tls)
        self._resolver = Resolver()
        hosts = [named_hosts] if isinstance(named_hosts, str) else named_hosts
        self._named_hosts = frozenset(host.lower().strip("[].") for host in hosts)
        self._defaults = {
            "user-agent": ("User-Agent", user_agent),
            "accept": ("Accept", ACCEPT),
            "accept-encoding": ("Accept-Encoding", codings.ACCEPTED),
        }
        self._closed = False
        self._start()

    def open(self) -> None:
        if self._closed:
            self._start()
            self._closed = False

    def close(self) -> None:
        self._closed = True
        self._stop()

    def fetch(self, request: Request) -> list[Response]:
        exchange = Exchange(request, self._timeout, self._max_bytes, self._proxies)
        exchange.headers = self._headers(exchange)
        exchange.guarded = request.public_only and not self._is_named(exchange.url.hostname)
        try:
            if self._closed:
                raise errors.fault(errors.CLOSED)
            if exchange.proxy:
                check = self._resolver.check_proxied
                exchange.private = check(exchange.url.hostname, exchange.deadline, guarded=exchange.guarded)
            self._transfer(exchange)
            content = exchange.body.finish() if exchange.body else b""
        except BaseException as error:
            if exchange.body:
                exchange.body.discard()
            if self._closed and isinstance(error, RequestError):
                raise errors.fault(errors.CLOSED) from None
            raise
        assert exchange.head
        response = Response(
            exchange.url.href,
            exchange.head.status,
            content,
            exchange.head.headers,
            request,
            private=exchange.private,
            saved=exchange.body.saved if exchange.body else None,
            forced_encoding=self._encoding,
        )
        return [response]

    @abstractmethod
    def _start(self) -> None:
        """Set up the transport's state, cheaply."""

    @abstractmethod
    def _stop(self) -> None:
        """Let go of connections, without waiting for transfers."""

    @abstractmethod
    def _transfer(self, exchange: Exchange) -> None:
        """Send the request and read the response into the exchange, or raise RequestError."""

    def _headers(self, exchange: Exchange) -> list[tuple[str, str]]:
        request, url = exchange.request, exchange.url
        defaults = {"host": ("Host", url.host), **self._defaults}
        if url.userinfo:
            defaults["authorization"] = ("Authorization", headers.basic(*url.userinfo))
        if exchange.forwarded and exchange.proxy and exchange.proxy.authorization:
            defaults["proxy-authorization"] = ("Proxy-Authorization", exchange.proxy.authorization)
        if request.body or request.method in ("POST", "PUT", "PATCH"):
            defaults["content-length"] = ("Content-Length", str(len(request.body)))
        return headers.merge(defaults, request.headers.pairs)

    def _is_named(self, hostname: str) -> bool:
        return addresses.in_domains(hostname.rstrip("."), self._named_hosts)
