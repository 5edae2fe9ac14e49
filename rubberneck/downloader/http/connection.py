"""A blocking socket that speaks HTTP/1.1 in as few system calls as it can."""

import re
import selectors
import socket
from contextlib import suppress
from typing import Protocol

from rubberneck.downloader.http import errors, headers
from rubberneck.downloader.http.body import Body
from rubberneck.downloader.http.deadline import Deadline

READ_BYTES = 64 * 1024

_HEAD_END = re.compile(rb"\n\r?\n")
_CHUNK_SIZE = re.compile(rb"[ \t]*([0-9a-fA-F]{1,16})[ \t]*(?:;|\r?$)")
_MAX_LINE = 16 * 1024


class Channel(Protocol):
    def recv(self, size: int, /) -> bytes: ...

    def sendall(self, data: bytes, /) -> None: ...


class Connection:
    """`sock` owns the descriptor. `channel` is the same, or the TLS session inside a tunnel that is itself encrypted.

    Methods raise OSError when the peer or the watchdog breaks the connection.
    """

    def __init__(self, sock: socket.socket, address: str) -> None:
        self.sock = sock
        self.channel: Channel = sock
        self.address = address
        self._buffer = b""
        self._at = 0  # how much of the buffer has been read

    @property
    def drained(self) -> bool:
        return self._at == len(self._buffer)

    def is_silent(self) -> bool:
        """An idle connection with something to read has been closed by the server, or is out of step."""
        with selectors.DefaultSelector() as selector:
            selector.register(self.sock, selectors.EVENT_READ)
            return not selector.select(0)

    def close(self) -> None:
        self.sock.close()

    def send(self, method: str, target: str, headers: list[tuple[str, str]], body: bytes = b"") -> None:
        lines = "\r\n".join(map(": ".join, headers))
        # A server may answer and hang up before it has read a whole upload. If it did not answer, reading says so.
        with suppress(ConnectionError):
            self.channel.sendall(f"{method} {target} HTTP/1.1\r\n{lines}\r\n\r\n".encode("latin-1") + body)

    def read_head(self) -> headers.Head:
        """The head of the final response, past any interim ones."""
        data, searched, room = b"", 0, headers.MAX_HEAD_BYTES
        while True:
            end = _HEAD_END.search(data, searched)
            if (end.end() if end else len(data)) > room:
                raise headers.too_long()
            if end:
                head = headers.parse(data[: end.start()])
                if head.status >= 200 or head.status == 101:
                    self._buffer, self._at = data, end.end()
                    return head
                data, searched, room = data[end.end() :], 0, room - end.end()
            elif not b"HTTP/".startswith(data[:5]):
                raise errors.fault(errors.BAD_RESPONSE, "it does not start with an HTTP status")
            elif more := self.channel.recv(READ_BYTES):
                data, searched = (data + more).lstrip(b"\r\n"), max(len(data) - 2, 0)
            else:
                raise ConnectionError("the server hung up before the end of its headers")

    def read(self, most: int = READ_BYTES) -> bytes:
        """What has come, up to `most` bytes. Empty at the end."""
        if self._at == len(self._buffer):
            self._buffer, self._at = self.channel.recv(READ_BYTES), 0
        data = self._buffer[self._at : self._at + most]
        self._at += len(data)
        return data

    def read_body(self, head: headers.Head, body: Body, deadline: Deadline) -> bool:
        """Whether the body had an end of its own, and so left the connection open."""
        if headers.is_chunked(head.headers):
            return self._read_chunks(body)
        length = headers.content_length(head.headers)
        if length is not None:
            body.expect(length)
            self._read_exactly(length, body)
            return True
        while data := self.read():
            body.write(data)
        deadline.left()  # the watchdog's shutdown looks like the end
        return False

    def _read_exactly(self, left: int, body: Body) -> None:
        while left:
            if not (data := self.read(left)):
                raise ConnectionError(f"{left:,} more bytes were promised")
            left -= len(data)
            body.write(data)

    def _read_chunks(self, body: Body) -> bool:
        while True:
            if not (match := _CHUNK_SIZE.match(self._read_line())):
                raise errors.fault(errors.CUT_OFF, "a chunk has no valid size")
            if not (size := int(match[1], 16)):
                break
            self._read_exactly(size, body)
            if self._read_line().strip():
                raise errors.fault(errors.CUT_OFF, "a chunk is longer than its size")
        try:
            while self._read_line().strip():
                pass  # trailers
        except ConnectionError:
            return False
        return True

    def _read_line(self) -> bytes:
        while (end := self._buffer.find(b"\n", self._at)) < 0:
            if len(self._buffer) - self._at > _MAX_LINE:
                raise errors.fault(errors.CUT_OFF, "a chunk has no valid size")
            if not (more := self.channel.recv(READ_BYTES)):
                raise ConnectionError("the last chunk is missing")
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        line, self._at = self._buffer[self._at : end], end + 1
        return line
