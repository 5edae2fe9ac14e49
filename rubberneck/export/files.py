"""Replaces files whole or not at all."""

import os
import shutil
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from rubberneck import system
from rubberneck.errors import OutputError
from rubberneck.export.names import FILE_NAMES
from rubberneck.export.notes import Notes

_PREFIX, _SUFFIX = ".rubberneck-", ".tmp"


def paths_by_type(target: str, types: Collection[str], notes: Notes) -> dict[str, str]:
    """For formats that hold one table: out.TYPE.csv with several types, else the target, even with none."""
    if len(types) < 2:
        return {next(iter(types), ""): target}
    stem, _, extension = target.rpartition(".")
    return {item_type: f"{stem}.{name}.{extension}" for item_type, name in FILE_NAMES.assign(types, notes).items()}


def real_path(path: str) -> Path:
    # No shell expands the ~ of a path in a definition.
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path's raises on an unknown user)


def place(path: str) -> Path:
    """Where the file belongs, past symbolic links. Makes its folder, and raises if something is in the way."""
    real = real_path(path)
    for parent in real.parents:
        if parent.is_file():
            raise OutputError(f"'{parent.name}' is a file, not a folder; choose another path")
    real.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(real):
        if not real.is_file():
            kind = "a folder" if real.is_dir() else "not an ordinary file"
            raise OutputError(f"'{real.name}' is {kind}; choose another name")
        if not os.access(real, os.W_OK):
            raise OutputError(f"'{real.name}' is read-only; allow writing to it, or choose another name")
    return real


def check_writable(paths: Iterable[str]) -> None:
    for path in paths:
        real = place(path)
        with _workspace(real.parent) as folder:
            (folder / real.name).write_bytes(b"\n")


def check_closed(paths: Iterable[str]) -> None:
    """Windows can't replace a file that a program has open, nor rename it, even to its own name."""
    for path in paths if system.IS_WINDOWS else ():
        if (real := real_path(path)).is_file():
            try:
                real.rename(real)
            except PermissionError as error:
                raise OutputError(f"cannot write {path}: another program has it open; close it there") from error


@contextmanager
def replacing(paths: Iterable[str]) -> Iterator[list[Path]]:
    """Gives a draft to write for each path, in a folder that is free for scratch files. Renames them all at the end."""
    places = [place(path) for path in paths]
    with ExitStack() as stack:
        folders = {parent: stack.enter_context(_workspace(parent)) for parent in {real.parent for real in places}}
        drafts = [folders[real.parent] / f"draft-{number}" for number, real in enumerate(places)]
        yield drafts
        for draft, real in zip(drafts, places, strict=True):
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(real, draft)
        for draft, real in zip(drafts, places, strict=True):
            draft.replace(real)
        for parent in folders:
            _sync_folder(parent)


def remove(target: str, types: Collection[str] = ()) -> None:
    for path in {target, *paths_by_type(target, types, Notes()).values()}:
        if (real := real_path(path)).is_file():
            real.unlink()


@contextmanager
def _workspace(parent: Path) -> Iterator[Path]:
    """A temporary folder, locked while its process lives so that the next writer can tell an abandoned one."""
    for other in parent.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):
            _sweep(other)
    folder = Path(tempfile.mkdtemp(_SUFFIX, _PREFIX, parent))
    try:
        with _lock(folder):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _lock(folder: Path, timeout: float = -1) -> AbstractContextManager[object]:
    from filelock import FileLock  # `validate` need not wait for it

    return FileLock(folder / "lock", timeout=timeout)


def _sweep(folder: Path) -> None:
    # A new folder with no draft may belong to a process that is just about to lock it.
    if folder.is_symlink() or (len(list(folder.iterdir())) < 2 and time.time() - folder.stat().st_mtime < 60):
        return
    with _lock(folder, timeout=0):
        pass
    shutil.rmtree(folder)


def _sync_folder(folder: Path) -> None:
    # Windows and some network file systems cannot, and the files are in place by now.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
