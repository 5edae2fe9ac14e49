"""One request on its way, whichever library carries it."""

from collections.abc import Callable
from dataclasses import dataclass

from rubberneck import confinement
from rubberneck.downloader.http import errors, headers
from rubberneck.downloader.http.body import Body, FileBody
from rubberneck.downloader.http.deadline import Deadline, Watchdog
from rubberneck.downloader.http.proxies import Proxies
from rubberneck.downloader.http.resolver import Resolver
from rubberneck.downloader.http.trust import Trust
from rubberneck.errors import RequestError
from rubberneck.model import Request
from rubberneck.web import urls
from rubberneck.web.http import addresses, codings

ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
READ_BYTES = 64 * 1024
# Methods that may be sent again when a kept-alive connection turns out to be dead.
REPEATABLE = frozenset({"GET", "HEAD", "OPTIONS", "PUT", "DELETE"})


@dataclass(frozen=True)
class Options:
    """What all the exchanges of one downloader share."""

    timeout: float
    max_bytes: int
    user_agent: str
    named_hosts: frozenset[str]
    proxies: Proxies
    trust: Trust
    resolver: Resolver


class Exchange:
    """The transport sends `target` and `headers`, then calls `receive`, or else `begin` and writes to the body."""

    def __init__(self, request: Request, options: Options, watchdog: Watchdog) -> None:
        try:
            url = urls.split(request.url)
        except urls.BadUrl as error:
            raise errors.error_for(errors.BAD_URL, str(error)) from error
        if request.method not in REPEATABLE and not headers.TOKEN.fullmatch(request.method):
            raise errors.error_for(errors.BAD_HEADER, f"{request.method!r} is not an HTTP method")
        self.request = request
        self.options = options
        self.deadline = Deadline(options.timeout, watchdog)
        self.proxy = options.proxies.choose(url.scheme, url.hostname, url.port)
        # An HTTP proxy reads a plain request and forwards it; it only tunnels an encrypted one.
        self.forwarded = self.proxy is not None and not self.proxy.is_socks and url.scheme == "http"
        self.aim(url)
        self.guarded = request.public_only and not addresses.in_domains(url.hostname.rstrip("."), options.named_hosts)
        self.guarded |= confinement.keeps_public()
        # Exchanges may share a connection if this is equal. So a guarded one gets only a checked address.
        self.route = url.origin, self.guarded
        self.headers = self._headers()
        self.private = False
        self.reused = False  # whether it was sent on a kept connection
        self.head: headers.Head | None = None
        self.body: Body | None = None

    def aim(self, url: urls.Url) -> None:
        """Set the URL. Only its path and query may change."""
        self.url = url
        self.target = url.href if self.forwarded else url.target

    def next_hop(self) -> tuple[list[str], int]:
        """The addresses and the port to connect to."""
        resolve = self.options.resolver.resolve
        if self.proxy is None:
            return resolve(self.url.hostname, self.deadline, guarded=self.guarded), self.url.port
        try:
            return resolve(self.proxy.hostname, self.deadline), self.proxy.port
        except RequestError as error:
            raise errors.proxy_error(error) from None

    def socks_target(self) -> str:
        """What a SOCKS proxy is asked for: the name with `socks5h`, else an address, by IPv4 as many have no IPv6."""
        if self.proxy and self.proxy.hides_names:
            return self.url.hostname
        found = self.options.resolver.resolve(self.url.hostname, self.deadline, guarded=self.guarded)
        return min(found, key=lambda address: ":" in address)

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
            if request.leaves_out(headers.get("content-type", "")):
                return None
        self.body = Body(headers, self.options.max_bytes)
        return self.body

    def receive(self, head: headers.Head, read: Callable[[int], bytes], length: int | None) -> None:
        """Take the head, and read a body of the promised length."""
        if (body := self.begin(head)) is None:
            return
        body.expect(length or 0)
        missing = length or 0
        while data := read(READ_BYTES):
            missing -= len(data)
            body.write(data)
        if missing > 0:
            raise ConnectionError(f"{missing:,} more bytes were promised")
        if length is None:
            self.deadline.left()  # the watchdog's shutdown looks like the end

    def broken(self, error: BaseException) -> RequestError:
        """The error for a connection that failed in the middle of the exchange."""
        if self.deadline.passed:
            return self.deadline.error_for()
        while cause := error.__cause__ or next((arg for arg in error.args if isinstance(arg, Exception)), None):
            error = cause  # the libraries wrap it up to three times
        return errors.error_for(errors.CUT_OFF if self.head else errors.DROPPED, errors.describe(error))

    def _headers(self) -> list[tuple[str, str]]:
        request, url = self.request, self.url
        defaults = {
            "Host": url.host,
            "User-Agent": self.options.user_agent,
            "Accept": ACCEPT,
            "Accept-Encoding": codings.ACCEPTED,
        }
        if url.userinfo:
            defaults["Authorization"] = headers.basic(*url.userinfo)
        if self.forwarded and self.proxy and self.proxy.authorization:
            defaults["Proxy-Authorization"] = self.proxy.authorization
        if request.body or request.method in ("POST", "PUT", "PATCH"):
            defaults["Content-Length"] = str(len(request.body))
        return headers.merge(defaults, request.headers.pairs)
