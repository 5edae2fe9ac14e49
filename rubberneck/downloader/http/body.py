"""Where a response's body goes: decompressed, measured, and into memory or a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rubberneck.downloader.http import errors
from rubberneck.downloader.http.deadline import Deadline
from rubberneck.errors import RequestError
from rubberneck.files import Draft
from rubberneck.model import Headers
from rubberneck.web.http import codings, filenames

MAX_CODINGS = 5
MAX_FILE_BYTES = 16 * 2**30
# A file earns a new `timeout` each time this much more of it has come.
FILE_PROGRESS = 16 * 1024

_GZIP_NAMES = (".gz", ".tgz", ".svgz")
_TELLING_BYTES = 4096


@contextmanager
def _decoding() -> Iterator[None]:
    """Report a decoder's error as the exchange's failure."""
    try:
        yield
    except codings.CutOff as error:
        raise errors.error_for(errors.CUT_OFF, str(error)) from error
    except codings.Damaged as error:
        raise errors.error_for(errors.BAD_COMPRESSION, str(error)) from error


class Body:
    """Kept in memory. Give `write` the bytes as they came, then call `finish`."""

    saved: str | None = None

    def __init__(self, headers: Headers, limit: int) -> None:
        self._limit = limit
        self._size = 0
        self._pieces: list[bytes] = []
        self._decoders: list[codings.Decoder] = []
        if coding := headers.get("content-encoding"):
            write: Callable[[bytes], None] = self._keep
            labels = codings.labels(coding)
            if len(labels) > MAX_CODINGS:
                raise errors.error_for(errors.BAD_COMPRESSION, f"more than {MAX_CODINGS} codings", transient=False)
            for label in labels:
                self._decoders.insert(0, codings.Decoder(label, write))
                write = self._measured(self._decoders[0].write)

    def expect(self, length: int) -> None:
        """Refuse a body by its declared length, before it is read."""
        if length > self._limit and not self._decoders:
            raise self._too_large()

    def write(self, data: bytes) -> None:
        if self._decoders:
            with _decoding():
                self._decoders[0].write(data)
        else:
            self._keep(data)

    def finish(self) -> bytes:
        for decoder in self._decoders:
            with _decoding():
                decoder.finish()
        self._decoders.clear()  # they refer back to this object, which would then wait for the cycle collector
        return b"".join(self._pieces)

    def discard(self) -> None:
        self._decoders.clear()
        self._pieces.clear()

    def _keep(self, data: bytes) -> None:
        self._size += len(data)
        if self._size > self._limit:
            raise self._too_large()
        self._store(data)

    def _store(self, data: bytes) -> None:
        self._pieces.append(data)

    def _measured(self, write: Callable[[bytes], None]) -> Callable[[bytes], None]:
        """Between stacked codings, a bomb could inflate into bytes that the next one drops."""
        size = 0

        def measure(data: bytes) -> None:
            nonlocal size
            size += len(data)
            if size > 2 * self._limit + 1024:
                raise self._too_large()
            write(data)

        return measure

    def _too_large(self) -> RequestError:
        return errors.error_for(errors.TOO_LARGE, f"the page has more than {self._limit:,} bytes")


class FileBody(Body):
    """Streamed to disk. The deadline moves on while the file keeps coming."""

    def __init__(self, headers: Headers, path: str, deadline: Deadline) -> None:
        super().__init__(headers, MAX_FILE_BYTES)
        self.saved = filenames.with_extension(
            path, headers.get("content-type", ""), headers.get("content-disposition", "")
        )
        # Some servers label a gzip archive as a coding, and others compress it again. What has come is held here
        # until its first decoded bytes tell which.
        self._held: bytes | None = None
        coded = codings.labels(headers.get("content-encoding", "")) in (["gzip"], ["x-gzip"])
        if coded and self.saved.lower().endswith(_GZIP_NAMES):
            self._held = b""
        self._deadline = deadline
        self._progress = 0
        try:
            self._file = Draft(Path(self.saved))
        except OSError as error:
            raise errors.disk_error(self.saved, error) from error
        deadline.renew()

    def write(self, data: bytes) -> None:
        self._progress += len(data)
        if self._progress >= FILE_PROGRESS:
            self._progress = 0
            self._deadline.renew()
        if self._held is None:
            super().write(data)
        else:
            self._held += data
            if len(self._held) >= _TELLING_BYTES:
                self._release(self._held)

    def finish(self) -> bytes:
        if self._held:
            self._release(self._held)
        super().finish()
        try:
            self._file.commit()
        except OSError as error:
            raise errors.disk_error(self.saved, error) from error
        return b""

    def discard(self) -> None:
        super().discard()
        self._file.discard()

    def _release(self, held: bytes) -> None:
        self._held = None
        if not codings.is_gzipped_twice(held):
            self._decoders.clear()
        super().write(held)

    def _store(self, data: bytes) -> None:
        try:
            self._file.write(data)
        except OSError as error:
            raise errors.disk_error(self.saved, error) from error

    def _too_large(self) -> RequestError:
        return errors.error_for(errors.FILE_TOO_LARGE, f"the limit is {MAX_FILE_BYTES:,} bytes")
