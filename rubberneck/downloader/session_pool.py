"""The default downloader: kept-alive HTTP/1.1 connections, in the pools of a reused `requests.Session`.

Exchanges go straight over those connections. `Session.send` would rewrite URLs, has no deadline for a whole
response, and costs more than all the rest of a page.
"""

import queue
import threading
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import wait_for_read

from rubberneck.downloader.connection import Connection
from rubberneck.downloader.exchange import REPEATABLE, Exchange
from rubberneck.downloader.heads import Head
from rubberneck.downloader.idle import MAX_IDLE, STALE_SECONDS, Idle
from rubberneck.downloader.sockets import SocketDownloader, broken
from rubberneck.errors import RequestError

# A connection used this recently is not checked first, which saves a system call.
TRUSTED_SECONDS = 1


class _Pools:
    """Idle connections by route."""

    def __init__(self) -> None:
        # With a size of 0, a host's pool is unbounded and starts empty; `Idle` bounds them all together.
        adapter = HTTPAdapter(pool_connections=MAX_IDLE, pool_maxsize=0)
        self._session = requests.Session()
        for prefix in ("http://", "https://"):
            self._session.mount(prefix, adapter)
        self._manager: Any = adapter.poolmanager
        self._lock = threading.Lock()  # held to add a pool
        self._idle: Idle[Connection] = Idle()

    def find(self, exchange: Exchange) -> Any:
        """The route's urllib3 pool. It closes its connections once it is forgotten and nobody holds it."""
        pools, route, url = self._manager.pools, exchange.route, exchange.url
        if (pool := pools.get(route)) is None:
            with self._lock:
                if (pool := pools.get(route)) is None:
                    make = self._manager.pool_classes_by_scheme[url.scheme]
                    pool = pools[route] = make(url.hostname, url.port, **self._manager.connection_pool_kw)
        return pool

    def take(self, pool: Any, *, check: bool) -> Connection | None:
        while True:
            try:
                connection: Connection = pool.pool.get(block=False)
            except queue.Empty:
                return None
            seconds = self._idle.claim(connection)
            if seconds is None:
                continue
            if seconds < TRUSTED_SECONDS and not check:
                return connection
            if seconds < STALE_SECONDS and not wait_for_read(connection.sock, timeout=0):
                return connection
            connection.close()

    def give(self, pool: Any, connection: Connection) -> None:
        self._idle.add(connection)
        pool.pool.put(connection, block=False)

    def close(self) -> None:
        self._idle.close()
        self._session.close()


class SessionPoolDownloader(SocketDownloader):
    """HTTP/1.1 with keep-alive."""

    def _start(self) -> None:
        super()._start()
        self._pools = _Pools()

    def _stop(self) -> None:
        super()._stop()
        self._pools.close()

    def _transfer(self, exchange: Exchange) -> None:
        pools, deadline = self._pools, exchange.deadline
        pool = pools.find(exchange)
        try:
            connection, head = self._reuse(exchange, pool) or self._ask(self._connect(exchange), exchange)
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
            pools.give(pool, connection)
        else:
            connection.close()

    def _reuse(self, exchange: Exchange, pool: Any) -> tuple[Connection, Head] | None:
        """Ask on an idle connection. None if there is none, or the server had closed it."""
        repeatable = exchange.request.method in REPEATABLE
        if (connection := self._pools.take(pool, check=not repeatable)) is None:
            return None
        try:
            return self._ask(connection, exchange)
        except (OSError, RequestError):
            if repeatable and not exchange.deadline.passed:
                return None
            raise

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
