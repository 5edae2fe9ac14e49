"""Replaces the files that a user names, and says what stands in the way."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from rubberneck.errors import OutputError
from rubberneck.files.draft import Draft, sweep

_PRIVATE, _SHARED = 0o600, 0o666


def real_path(path: Path | str) -> Path:
    # No shell expands the ~ of a path in a definition.
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path's raises on an unknown user)


def place(path: Path | str) -> Path:
    """Where the file belongs, past symbolic links. Makes its folder, and raises if something is in the way."""
    real = real_path(path)
    for parent in real.parents:
        if parent.is_file():
            raise OutputError(f"'{parent.name}' is a file, not a folder; choose another path")
    real.parent.mkdir(parents=True, exist_ok=True)
    try:
        mode = real.lstat().st_mode
    except FileNotFoundError:
        return real
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "not an ordinary file"
        raise OutputError(f"'{real.name}' is {kind}; choose another name")
    if not os.access(real, os.W_OK):
        raise OutputError(f"'{real.name}' is read-only; allow writing to it, or choose another name")
    return real


def check_writable(paths: Iterable[Path | str]) -> None:
    for path in paths:
        real = place(path)
        sweep(real.parent)
        with Draft(real) as draft:
            draft.write(b"\n")
            draft.file.flush()


@contextmanager
def replacing(paths: Iterable[Path | str], *, private: bool = False) -> Iterator[list[Draft]]:
    """Gives a draft to write for each path, and renames them all once each is on the disk.

    A file keeps its permissions. A new one that is `private` is for its owner alone.
    """
    places = [place(path) for path in paths]
    folders = {real.parent for real in places}
    for folder in folders:
        sweep(folder)
    with ExitStack() as stack:
        drafts = []
        for real in places:
            draft = stack.enter_context(Draft(real, _PRIVATE if private or real.exists() else _SHARED))
            draft.keep_permissions()
            drafts.append(draft)
        yield drafts
        for draft in drafts:
            draft.sync()
        for draft in drafts:
            draft.commit()
    for folder in folders:
        _sync_folder(folder)


def write_bytes(path: Path | str, content: bytes) -> None:
    """Replace one file, or raise an OutputError that names it."""
    with naming_errors(f"write {path}"), replacing([path]) as (draft,):
        draft.write(content)


def write_text(path: Path | str, text: str) -> None:
    """Replace one file with text in UTF-8, which has this system's line ends."""
    write_bytes(path, text.replace("\n", os.linesep).encode(errors="replace"))


@contextmanager
def naming_errors(attempt: str) -> Iterator[None]:
    """Turns a bare cause into "cannot ATTEMPT: cause". The system's own message would name a temporary file."""
    try:
        yield
    except (OSError, OutputError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise OutputError(f"cannot {attempt}: {cause}") from error


def _sync_folder(folder: Path) -> None:
    # Windows and some network file systems cannot, and the files are in place by now.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
