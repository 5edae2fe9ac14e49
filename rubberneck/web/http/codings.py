"""Content-Encoding, undone in pieces of bounded size, so that a bomb is never inflated."""

import re
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any, Protocol

ACCEPTED = "gzip, deflate, br, zstd"

_LABELS = {"gzip", "x-gzip", "deflate", "br", "zstd"}
_PIECE = 256 * 1024
_PROBE = 64
_GZIP = (b"\x1f\x8b",)
# A frame, or one of the sixteen kinds of skippable frame.
_ZSTD = (b"\x28\xb5\x2f\xfd", *(bytes([first]) + b"\x2a\x4d\x18" for first in range(0x50, 0x60)))
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Damaged(ValueError):
    """The compressed data is not sound."""


class CutOff(ValueError):
    """The data ends in the middle of a compressed stream."""


class _Stream(Protocol):
    """One compressed stream, in the manner of the standard library's decompressors."""

    @property
    def eof(self) -> bool: ...

    @property
    def unused_data(self) -> bytes: ...

    def inflate(self, data: bytes) -> Iterator[bytes]: ...


class _Zlib:
    def __init__(self, window: int) -> None:
        self._state = zlib.decompressobj(window)
        self.eof = False
        self.unused_data = b""

    def inflate(self, data: bytes) -> Iterator[bytes]:
        state = self._state
        try:
            while not state.eof and (piece := state.decompress(data, _PIECE)):
                yield piece
                data = state.unconsumed_tail
        except zlib.error as error:
            raise Damaged(str(error)) from error
        self.eof = state.eof
        self.unused_data = state.unused_data


class _Brotli:
    def __init__(self) -> None:
        import brotlicffi

        self._state: Any = brotlicffi.Decompressor()
        self._error: type[Exception] = brotlicffi.error
        self.eof = False
        self.unused_data = b""

    def inflate(self, data: bytes) -> Iterator[bytes]:
        state = self._state
        try:
            while not state.is_finished() and (piece := state.process(data, output_buffer_limit=_PIECE)):
                yield piece
                data = b""
        except self._error as error:
            raise Damaged(str(error)) from error
        self.eof = state.is_finished()


class _Zstd:
    def __init__(self) -> None:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        self._state = zstd.ZstdDecompressor()
        self._error = zstd.ZstdError
        self.eof = False
        self.unused_data = b""

    def inflate(self, data: bytes) -> Iterator[bytes]:
        state = self._state
        try:
            while not state.eof and (piece := state.decompress(data, _PIECE)):
                yield piece
                data = b""
        except self._error as error:
            raise Damaged(str(error)) from error
        self.eof = state.eof
        self.unused_data = state.unused_data


class Decoder:
    """Undoes one coding and passes the result to `write`. A body that plainly lacks the coding passes as it is.

    `write` gets pieces of bounded size, and sets a limit by raising. Bad data raises Damaged or CutOff.
    """

    def __init__(self, label: str, write: Callable[[bytes], None]) -> None:
        self._label = label
        self._write = write
        self._stream: _Stream | None = None
        self._held = b""  # the start of a stream, until there is enough to tell its format
        self._first = True
        self._rest: Callable[[bytes], None] | None = None  # takes all that is not compressed

    def write(self, data: bytes, *, last: bool = False) -> None:
        while self._rest is None:
            if self._stream is None:
                data, self._held = self._held + data, b""
                if not data or (len(data) < _PROBE and not last):
                    self._held = data
                    return
                self._stream = _recognise(self._label, data[:_PROBE], self._first)
                if self._stream is None:
                    # Browsers ignore what follows the last stream.
                    self._rest = self._write if self._first else lambda junk: None
                    continue
                self._first = False
            for piece in self._stream.inflate(data):
                self._write(piece)
            if not self._stream.eof:
                return
            data, self._stream = self._stream.unused_data, None
        self._rest(data)

    def finish(self) -> None:
        if self._held:
            self.write(b"", last=True)
        if self._stream is not None:
            raise CutOff(f"the {self._label} stream ends early")


def labels(header: str) -> list[str]:
    """The codings in the order they were applied. Other labels, such as `utf-8` or `none`, name no coding."""
    return [label for label in map(str.strip, header.lower().split(",")) if label in _LABELS]


def is_gzipped(start: bytes) -> bool:
    return start.startswith(_GZIP)


def is_gzipped_twice(start: bytes) -> bool:
    try:
        return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, 2) in _GZIP
    except zlib.error:
        return False


def _recognise(label: str, start: bytes, first: bool) -> _Stream | None:
    if label == "br":
        return _Brotli() if first and not _is_text(start) else None
    if _begins(start, _GZIP):
        return _Zlib(16 + zlib.MAX_WBITS)
    if _begins(start, _ZSTD) and (label == "zstd" or len(start) > 3):
        return _Zstd()
    if not first or _is_text(start):
        return None
    if start[0] & 0x8F == 8 and int.from_bytes(start[:2]) % 31 == 0:
        return _Zlib(zlib.MAX_WBITS)
    return _Zlib(-zlib.MAX_WBITS) if label == "deflate" else None


def _begins(start: bytes, signatures: tuple[bytes, ...]) -> bool:
    return start.startswith(signatures) or signatures[0].startswith(start)


def _is_text(start: bytes) -> bool:
    """Brotli and raw deflate have no signature, but their first bytes are never clean text."""
    text = start.decode("utf-8", "replace")
    return len(start) > 3 and "\ufffd" not in text[:-1] and not _CONTROL.search(start)
