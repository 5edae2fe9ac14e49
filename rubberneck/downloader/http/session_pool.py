"""The default downloader: a pool of kept-alive HTTP/1.1 connections.

It does not go through `requests`, which rewrites URLs, has no deadline for a whole response, lets a cut-off gzip
stream pass, and slows a crawl by about a third.
"""

from rubberneck.downloader.http.connection import Connection
from rubberneck.downloader.http.exchange import REPEATABLE, Exchange
from rubberneck.downloader.http.headers import Head
from rubberneck.downloader.http.idle import Idle
from rubberneck.downloader.http.sockets import SocketDownloader, broken
from rubberneck.errors import RequestError

# A connection used this recently is not checked first, which saves a system call.
TRUSTED_SECONDS = 1


class SessionPoolDownloader(SocketDownloader):
    """HTTP/1.1 with keep-alive."""

    def _start(self) -> None:
        super()._start()
        self._idle: Idle[Connection] = Idle()

    def _stop(self) -> None:
        super()._stop()
        self._idle.close()

    def _transfer(self, exchange: Exchange) -> None:
        idle, deadline = self._idle, exchange.deadline
        try:
            connection, head = self._reuse(exchange) or self._ask(self._connect(exchange), exchange)
            try:
                exchange.reached(connection.address)
                body = exchange.begin(head)
                if exchange.has_body(head.status):
                    ended = body is not None and connection.read_body(head, body, deadline)
                else:
                    ended = head.status != 101
            except BaseException:
                self._drop(connection, exchange)
                raise
        except OSError as error:
            raise broken(exchange, error) from error
        self._watchdog.release(deadline)
        if ended and connection.drained and _keeps_alive(head) and not deadline.passed:
            idle.give(exchange.route, connection)
        else:
            connection.close()

    def _reuse(self, exchange: Exchange) -> tuple[Connection, Head] | None:
        """Ask on an idle connection. None if there is none, or the server had closed it."""
        repeatable = exchange.request.method in REPEATABLE
        if (connection := self._take(exchange, check=not repeatable)) is None:
            return None
        try:
            return self._ask(connection, exchange)
        except (OSError, RequestError):
            if repeatable and not exchange.deadline.passed:
                return None
            raise

    def _take(self, exchange: Exchange, *, check: bool) -> Connection | None:
        while kept := self._idle.take(exchange.route):
            connection, seconds = kept
            if (seconds < TRUSTED_SECONDS and not check) or connection.is_silent():
                return connection
            connection.close()
        return None

    def _ask(self, connection: Connection, exchange: Exchange) -> tuple[Connection, Head]:
        request = exchange.request
        try:
            self._watchdog.watch(exchange.deadline, connection.sock)
            connection.send(request.method, exchange.target, exchange.headers, request.body)
            return connection, connection.read_head()
        except BaseException:
            self._drop(connection, exchange)
            raise


def _keeps_alive(head: Head) -> bool:
    wish = head.headers.get("connection", "").lower()
    return "close" not in wish if head.version == "1.1" else "keep-alive" in wish
