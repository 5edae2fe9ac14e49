"""Files that appear whole or not at all."""

import os
import sys
from contextlib import suppress
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import BinaryIO


class AtomicFile:
    """Written beside `path` and renamed by `commit`. Raises OSError.

    The temporary name follows from the final one, so the next attempt takes over what a killed process left.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        stem = blake2b(os.fsencode(path.stem), digest_size=8).hexdigest()
        for slot in count():
            self._part = path.with_name(f".{stem}.{slot}.part")
            if file := _claim(self._part):
                self._file = file
                break

    def write(self, data: bytes) -> None:
        self._file.write(data)

    def commit(self) -> None:
        self._file.flush()
        if sys.platform == "win32":
            self._file.close()
        self._part.replace(self._path)
        self._file.close()

    def discard(self) -> None:
        if sys.platform == "win32":
            with suppress(OSError):
                self._file.close()
        with suppress(OSError):
            self._part.unlink()
        with suppress(OSError):
            self._file.close()


def _claim(part: Path) -> BinaryIO | None:
    """The emptied file, or None if a live writer has it."""
    if sys.platform == "win32":
        with suppress(PermissionError):  # Windows does not remove an open file
            part.unlink(missing_ok=True)
        try:
            return part.open("xb")
        except FileExistsError:
            return None
    import fcntl

    file = part.open("ab")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # Its last writer may have renamed it between the open and the lock.
        if os.path.samestat(os.fstat(file.fileno()), part.stat()):
            file.truncate(0)
            return file
    except (BlockingIOError, FileNotFoundError):
        pass
    except OSError:
        file.close()
        raise
    file.close()
    return None
