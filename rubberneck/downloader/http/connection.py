"""`http.client`'s connection and response, as both `requests` and `urllib.request` use them here.

Left alone, they connect to whatever a name resolves to, take a 103 for the answer, refuse more than 100 headers,
and lose every header after a malformed one.
"""

import http.client
import io
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any, cast

from rubberneck.downloader.http import headers, sockets
from rubberneck.downloader.http.exchange import READ_BYTES, Exchange

# The libraries in between have no argument that would carry it to the connection.
CURRENT: ContextVar[Exchange] = ContextVar("exchange")


class Answer(http.client.HTTPResponse):
    head: headers.Head
    is_streamed = _has_ended = False

    def begin(self) -> None:
        # Each read gives up the GIL, and with the usual buffer even a small page takes two.
        self.fp = io.BufferedReader(self.fp.detach(), READ_BYTES)
        self.head = head = headers.read(self.fp)
        self.code = self.status = head.status
        self.version, self.reason = 11 if head.version == "1.1" else 10, ""
        if CURRENT.get().has_body(head.status):
            self.chunked = headers.is_chunked(head.headers)
            self.length = None if self.chunked else headers.content_length(head.headers)
        else:
            self.chunked, self.length = False, 0
        self.chunk_left = None
        self.will_close = not headers.keeps_alive(head) or (self.length is None and not self.chunked)

    def stream(self, size: int, decode_content: bool) -> Iterator[bytes]:
        """For `requests`, when the user's hook or `auth` reads the body."""
        from urllib3 import HTTPResponse

        self.is_streamed = True
        return HTTPResponse(self, dict(self.head.headers), preload_content=False).stream(size, decode_content)

    @property
    def is_spent(self) -> bool:
        """Whether all of it has been read, even if it was then closed."""
        return self.length == 0 or self._has_ended

    def _read_and_discard_trailer(self) -> None:
        super()._read_and_discard_trailer()  # type: ignore[misc]
        self._has_ended = True


class Connection(http.client.HTTPConnection):
    """Goes where the current exchange may go, and is interrupted at its deadline."""

    response_class = Answer
    _answer: Answer | None = None

    @property
    def is_ready(self) -> bool:
        """For another request."""
        return self.sock is not None and self._answer is not None and self._answer.is_spent

    def ask(self, method: str, pairs: Iterable[tuple[str, str]], body: bytes | None) -> Answer:
        from urllib3.util import wait_for_read

        # If there is anything to read, the server has hung up, or has sent more than it promised.
        if self.sock is not None and (not self.is_ready or wait_for_read(self.sock, 0)):
            self.close()
        self.putrequest(method, "")
        for name, value in pairs:
            self.putheader(name, value)
        self.endheaders(body)
        self._answer = answer = cast(Answer, self.getresponse())
        return answer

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
        super().putrequest(method, exchange.target, skip_host=True, skip_accept_encoding=True)
