"""The temporary file that takes a real one's place when it is whole."""

import os
import shutil
import sys
import time
from contextlib import suppress
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import BinaryIO, Self

_PREFIX, _SUFFIX = ".rubberneck-", ".part"


class Draft:
    """A file that is written beside `path`, and renamed by `commit`. Its methods raise OSError.

    Its name follows from the final one, so the next attempt finds what a killed process left without listing the
    folder. It is locked while its writer lives. As a context manager, it is discarded unless it was committed.
    """

    def __init__(self, path: Path, mode: int = 0o666) -> None:
        self.path = path
        self._is_settled = False
        self._has_scratch = False
        path.parent.mkdir(parents=True, exist_ok=True)
        stem = blake2b(os.fsencode(path.stem), digest_size=8).hexdigest()
        for slot in count():
            self._part = path.with_name(f"{_PREFIX}{stem}-{slot}{_SUFFIX}")
            if file := _claim(self._part, mode):
                self.file = file
                break

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.discard()

    def write(self, data: bytes) -> None:
        self.file.write(data)

    def scratch_folder(self) -> Path:
        """A folder for the writer's own temporary files, which goes when the draft does."""
        folder = _scratch_of(self._part)
        folder.mkdir(mode=0o700)
        self._has_scratch = True
        return folder

    def keep_permissions(self) -> None:
        """Take the permissions of the file that is to be replaced, if there is one."""
        with suppress(FileNotFoundError):
            shutil.copymode(self.path, self._part)

    def sync(self) -> None:
        """Wait until the disk has the content, so that it outlasts a power cut as well as a kill."""
        self.file.flush()
        os.fsync(self.file.fileno())

    def commit(self) -> None:
        self.file.flush()
        self._let_go()
        self._part.replace(self.path)
        self._is_settled = True
        self.file.close()

    def discard(self) -> None:
        # Afterwards, the name may be another writer's.
        if self._is_settled:
            return
        self._is_settled = True
        with suppress(OSError):
            self._let_go()
        with suppress(OSError):
            self._part.unlink()
        with suppress(OSError):
            self.file.close()

    def _let_go(self) -> None:
        """Windows neither renames nor removes an open file. Elsewhere it stays open, since that holds the lock."""
        if self._has_scratch:
            shutil.rmtree(_scratch_of(self._part), ignore_errors=True)
        if sys.platform == "win32":
            self.file.close()


def sweep(folder: Path) -> None:
    """Remove the drafts that killed processes left in a folder."""
    for part in folder.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):
            # On Windows, a new draft that is closed may be just about to be renamed.
            if sys.platform != "win32" or time.time() - part.stat().st_mtime > 60:
                _remove_abandoned(part)


def _scratch_of(part: Path) -> Path:
    return part.with_suffix(".scratch")


def _claim(part: Path, mode: int) -> BinaryIO | None:
    """A new, locked file of this name, or None if a live writer has the name."""
    with suppress(OSError):
        _remove_abandoned(part)
    try:
        file = open(part, "xb", opener=lambda path, flags: os.open(path, flags, mode))  # noqa: SIM115
    except FileExistsError:
        return None
    try:
        if _lock(file.fileno(), part):
            return file
    except OSError:
        file.close()
        raise
    file.close()
    return None


if sys.platform == "win32":

    def _lock(descriptor: int, part: Path) -> bool:
        """Being open is lock enough, since Windows does not remove an open file."""
        return True

    def _remove_abandoned(part: Path) -> None:
        part.unlink()
        shutil.rmtree(_scratch_of(part), ignore_errors=True)

else:
    import fcntl

    def _lock(descriptor: int, part: Path) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Another process may have renamed or removed it between the open and the lock.
            return os.path.samestat(os.fstat(descriptor), part.lstat())
        except (BlockingIOError, FileNotFoundError):
            return False

    def _remove_abandoned(part: Path) -> None:
        descriptor = os.open(part, os.O_RDWR | os.O_NOFOLLOW)
        try:
            if _lock(descriptor, part):
                shutil.rmtree(_scratch_of(part), ignore_errors=True)
                part.unlink()
        finally:
            os.close(descriptor)
