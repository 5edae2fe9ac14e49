"""`http.client`'s connection and response, as both `requests` and `urllib.request` use them here.

Left alone, they connect to whatever a name resolves to, take a 103 for the answer, refuse more than 100 headers,
and lose every header after a malformed one.
"""

import http.client
from contextvars import ContextVar
from typing import Any

from rubberneck.downloader.http import headers, sockets
from rubberneck.downloader.http.exchange import Exchange

# The libraries in between have no argument that would carry it to the connection.
CURRENT: ContextVar[Exchange] = ContextVar("exchange")


class Answer(http.client.HTTPResponse):
    head: headers.Head

    def begin(self) -> None:
        self.head = head = headers.read(self.fp)
        self.code = self.status = head.status
        self.version, self.reason = 11 if head.version == "1.1" else 10, ""
        self.headers = self.msg = http.client.HTTPMessage()
        for name, value in head.headers.pairs:
            self.msg.set_raw(name, value)
        if CURRENT.get().has_body(head.status):
            self.chunked = headers.is_chunked(head.headers)
            self.length = None if self.chunked else headers.content_length(head.headers)
        else:
            self.chunked, self.length = False, 0
        self.chunk_left = None
        self.will_close = not headers.keeps_alive(head) or (self.length is None and not self.chunked)


class Connection(http.client.HTTPConnection):
    """Goes where the current exchange may go, and is interrupted at its deadline."""

    response_class = Answer

    def connect(self) -> None:
        self._link = sockets.connect(CURRENT.get())
        self.sock = self._link.channel

    def putrequest(self, method: str, url: str, *skips: Any, **named_skips: Any) -> None:
        exchange = CURRENT.get()
        exchange.reused = self.sock is not None
        if exchange.reused:
            exchange.deadline.watch(self._link.sock)
        else:
            self.connect()
        exchange.reached(self._link.address)
        # Not `url`, whose escapes urllib3 has rewritten.
        super().putrequest(method, exchange.target, skip_host=True, skip_accept_encoding=True)
