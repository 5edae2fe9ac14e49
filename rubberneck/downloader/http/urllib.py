"""The standard library's client, `http.client`, with a new connection for each exchange as in `urllib.request`."""

import http.client
import io
from contextlib import suppress
from typing import Any

from rubberneck.downloader.http import headers
from rubberneck.downloader.http.body import Body
from rubberneck.downloader.http.connection import READ_BYTES, Connection
from rubberneck.downloader.http.exchange import Exchange
from rubberneck.downloader.http.sockets import SocketDownloader, broken


class _Socket(io.RawIOBase):
    """What `http.client` needs of a socket. Closing it leaves the connection open, for the watchdog's sake."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def sendall(self, data: bytes) -> None:
        self._connection.channel.sendall(data)

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self, READ_BYTES)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._connection.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class UrllibDownloader(SocketDownloader):
    """HTTP/1.1 without keep-alive."""

    def _transfer(self, exchange: Exchange) -> None:
        connection = self._connect(exchange)
        try:
            exchange.reached(connection.address)
            sock = _Socket(connection)
            with suppress(ConnectionError):  # the server may have answered before the end of an upload
                _send(sock, exchange)
            # `http.client` would take a 103 for the answer, and lose every header after a malformed one.
            head = connection.read_head()
            if (body := exchange.begin(head)) and exchange.has_body(head.status):
                _read(sock, head, body)
                exchange.deadline.left()  # the watchdog's shutdown can look like the end
        except (OSError, http.client.HTTPException) as error:
            raise broken(exchange, error) from error
        finally:
            self._drop(connection, exchange)


def _send(sock: _Socket, exchange: Exchange) -> None:
    request = exchange.request
    client = http.client.HTTPConnection(exchange.url.hostname, exchange.url.port)
    client.sock = sock
    client.putrequest(request.method, exchange.target, skip_host=True, skip_accept_encoding=True)
    for name, value in exchange.headers:
        client.putheader(name, value)
    if "connection" not in request.headers:
        client.putheader("Connection", "close")
    client.endheaders(request.body or None)


def _read(sock: Any, head: headers.Head, body: Body) -> None:
    with http.client.HTTPResponse(sock) as response:
        response.chunked, response.chunk_left = headers.is_chunked(head.headers), None
        response.length = None if response.chunked else headers.content_length(head.headers)
        body.expect(response.length or 0)
        while data := response.read1(READ_BYTES):
            body.write(data)
        if response.length:
            raise ConnectionError(f"{response.length:,} more bytes were promised")
