"""The `curl` downloader: libcurl through pycurl, with HTTP/2 where the server offers it."""

import threading
from typing import Any

from rubberneck.downloader.curl_handle import Handle
from rubberneck.downloader.exchange import Exchange, HttpDownloader, Route
from rubberneck.downloader.idle import MAX_IDLE, STALE_SECONDS, Idle
from rubberneck.errors import import_extra


class _Handles:
    """Idle handles by route. Safe to use from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # guards _by_route
        self._by_route: dict[Route, list[Handle]] = {}
        self._idle: Idle[Handle] = Idle()

    def take(self, route: Route) -> Handle | None:
        while True:
            with self._lock:
                if not (handles := self._by_route.get(route)):
                    return None
                handle = handles.pop()
            if (seconds := self._idle.claim(handle)) is not None:
                if seconds < STALE_SECONDS:
                    return handle
                handle.close()

    def give(self, route: Route, handle: Handle) -> None:
        self._idle.add(handle)
        with self._lock:
            self._by_route[route] = handles = self._by_route.pop(route, [])
            handles.append(handle)
            if len(self._by_route) > MAX_IDLE:
                del self._by_route[next(iter(self._by_route))]  # `Idle` closes its handles in their turn

    def close(self) -> None:
        self._idle.close()


class CurlDownloader(HttpDownloader):
    """Each thread runs its own transfer. With one thread for all, every callback would queue for the GIL in turn."""

    def _start(self) -> None:
        self._pycurl: Any = import_extra("pycurl", "fast")
        self._handles = _Handles()

    def _stop(self) -> None:
        self._handles.close()

    def _transfer(self, exchange: Exchange) -> None:
        handles, route = self._handles, exchange.route
        handle = handles.take(route) or Handle(self._pycurl, exchange, self._trust)
        try:
            # Even for a kept connection, as libcurl replaces a dead one by itself.
            handle.pin(*exchange.next_hop(self._resolver))
            handle.perform(exchange)
        except BaseException:
            handle.close()
            raise
        handles.give(route, handle)
