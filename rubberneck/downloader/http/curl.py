"""The `curl` downloader: libcurl through pycurl, with HTTP/2 where the server offers it."""

from typing import Any

from rubberneck.downloader.http.base import HttpDownloader
from rubberneck.downloader.http.curl_handle import Handle
from rubberneck.downloader.http.exchange import Exchange
from rubberneck.downloader.http.idle import Idle
from rubberneck.errors import import_extra


class CurlDownloader(HttpDownloader):
    """Each thread runs its own transfer. With one thread for all, every callback would queue for the GIL in turn."""

    def _start(self) -> None:
        self._pycurl: Any = import_extra("pycurl", "fast")
        self._handles: Idle[Handle] = Idle()

    def _stop(self) -> None:
        self._handles.close()

    def _transfer(self, exchange: Exchange) -> None:
        handles, route = self._handles, exchange.route
        handle = handles.take(route) or Handle(self._pycurl, exchange)
        try:
            # Even for a kept connection, as libcurl replaces a dead one by itself.
            handle.pin(*exchange.next_hop())
            handle.perform(exchange)
        except BaseException:
            handle.close()
            raise
        handles.give(route, handle)
