"""What the HTTP downloaders share: their options, and all of a `fetch` but the transport."""

from abc import abstractmethod
from collections.abc import Callable, Iterable

from rubberneck import confinement
from rubberneck.downloader.base import Downloader
from rubberneck.downloader.http import errors, headers
from rubberneck.downloader.http.deadline import Watchdog
from rubberneck.downloader.http.exchange import Exchange, Options
from rubberneck.downloader.http.passwords import PasswordAuth
from rubberneck.downloader.http.proxies import Proxies
from rubberneck.downloader.http.resolver import Resolver
from rubberneck.downloader.http.stand_ins import StandIns
from rubberneck.downloader.http.trust import Trust
from rubberneck.errors import RequestError, UsageError
from rubberneck.model import Request, Response
from rubberneck.version import USER_AGENT

TIMEOUT = 30
MAX_BYTES = 64 * 2**20

_LONGEST_TIMEOUT = 7 * 86400


def check_positive(**options: object) -> None:
    for name, value in options.items():
        if not isinstance(value, int | float) or not value > 0:
            raise UsageError(f"{name} must be a number above 0, not {value!r}")


class HttpDownloader(Downloader):
    """Makes one exchange, or two to answer a challenge. See docs/downloaders.md for the options."""

    def __init__(
        self,
        *,
        timeout: float = TIMEOUT,
        max_bytes: int = MAX_BYTES,
        user_agent: str = USER_AGENT,
        proxy: str | None = None,
        verify_tls: bool | str = True,
        legacy_tls: bool = False,
        encoding: str | None = None,
        named_hosts: Iterable[str] = (),
    ) -> None:
        check_positive(timeout=timeout, max_bytes=max_bytes)
        try:
            self.user_agent = headers.wire_value("user_agent", user_agent)
        except RequestError as error:
            raise UsageError(error.detail) from None
        hosts = [named_hosts] if isinstance(named_hosts, str) else named_hosts
        self._options = Options(
            timeout=min(timeout, _LONGEST_TIMEOUT),
            max_bytes=max_bytes,
            user_agent=self.user_agent,
            named_hosts=frozenset(host.lower().strip("[].") for host in hosts),
            proxies=Proxies(proxy),
            trust=Trust(verify_tls, legacy=legacy_tls),
            resolver=Resolver(),
        )
        self._encoding = encoding
        self._send: Callable[[Request], Response] = PasswordAuth(self._exchange).fetch
        if confinement.current and confinement.current.variables:
            self._send = StandIns(self._send, confinement.current.variables).fetch
        self._watchdog = Watchdog()
        self._start()

    def open(self) -> None:
        if self._watchdog.stopped:
            self._start()
            self._watchdog = Watchdog()

    def close(self) -> None:
        self._watchdog.stop()
        self._stop()

    def fetch(self, request: Request) -> list[Response]:
        return [self._send(request)]

    def _exchange(self, request: Request) -> Response:
        watchdog = self._watchdog
        exchange = Exchange(request, self._options, watchdog)
        try:
            if watchdog.stopped:
                raise errors.error_for(errors.CLOSED)
            if exchange.proxy:
                exchange.private = self._options.resolver.check_proxied(
                    exchange.url.hostname,
                    exchange.deadline,
                    guarded=exchange.guarded,
                    asks_dns=not exchange.proxy.hides_names or confinement.keeps_public(),
                )
            self._transfer(exchange)
            content = exchange.body.finish() if exchange.body else b""
        except BaseException as error:
            if exchange.body:
                exchange.body.discard()
            if watchdog.stopped and isinstance(error, RequestError):
                raise errors.error_for(errors.CLOSED) from None
            raise
        finally:
            exchange.deadline.release()
        assert exchange.head
        return Response(
            exchange.url.href,
            exchange.head.status,
            content,
            exchange.head.headers,
            request,
            private=exchange.private,
            saved=exchange.body.saved if exchange.body else None,
            forced_encoding=self._encoding,
        )

    def _start(self) -> None:
        """Set up the transport's state, cheaply."""

    def _stop(self) -> None:
        """Let go of connections, without waiting for transfers."""

    @abstractmethod
    def _transfer(self, exchange: Exchange) -> None:
        """Send the request and read the response into the exchange, or raise RequestError."""
