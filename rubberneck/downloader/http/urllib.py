"""The `urllib` downloader: the standard library's client, with a new connection for each exchange."""

import http.client
import urllib.request
from contextlib import suppress
from typing import Any, cast

from rubberneck.downloader.http.base import HttpDownloader
from rubberneck.downloader.http.connection import CURRENT, Answer, Connection
from rubberneck.downloader.http.exchange import Exchange


class _Connection(Connection):
    def request(self, method: str, url: str, body: Any = None, *ignored: Any, **options: Any) -> None:
        """With the exchange's headers, as `urllib.request` would change their case and drop repeated ones."""
        exchange = CURRENT.get()
        self.putrequest(method, url)
        for name, value in exchange.headers:
            self.putheader(name, value)
        if "connection" not in exchange.request.headers:
            self.putheader("Connection", "close")
        # A server may answer and hang up before it has read a whole upload. If it did not answer, reading says so.
        with suppress(ConnectionError):
            self.endheaders(body)


class UrllibDownloader(HttpDownloader):
    """HTTP/1.1 without keep-alive."""

    def _transfer(self, exchange: Exchange) -> None:
        CURRENT.set(exchange)
        request = urllib.request.Request(
            exchange.url.href, exchange.request.body or None, method=exchange.request.method
        )
        request.timeout = None
        try:
            with cast(Answer, urllib.request.HTTPHandler().do_open(_Connection, request)) as answer:
                exchange.receive(answer.head, answer.read1, answer.length)
        except (OSError, http.client.HTTPException) as error:
            raise exchange.broken(error) from error
