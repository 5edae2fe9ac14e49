"""Limits on a process that works for someone who is not trusted. They hold in its child processes too.

Each limit is applied where a request is made or a file is opened, so it holds however a definition gets there.
"""

import errno
import json
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from rubberneck.errors import UsageError

_VARIABLE = "RUBBERNECK_CONFINEMENT"
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# What a process without these limits might run later, or take its variables from.
_PROGRAMS = (".yaml", ".yml", ".py", ".pyc", ".pth", ".env", ".secrets")


@dataclass(frozen=True, kw_only=True)
class Confinement:
    """Files are read in `folder`, and written there or in `scratch`. Both are real paths.

    `variables` has the environment variables that may be used, each with the hosts that may be sent its value.
    `patience` is the most seconds to wait for any progress.
    """

    folder: str
    scratch: str
    allows_private: bool = False
    variables: Mapping[str, Sequence[str]] = field(default_factory=dict)
    patience: float | None = None
    writes_definitions: bool = False


current: Confinement | None = None


@contextmanager
def confining(
    folder: Path,
    *,
    allows_private: bool = False,
    variables: Mapping[str, Sequence[str]] | None = None,
    patience: float | None = None,
) -> Iterator[None]:
    """Confine this process meanwhile. Its children, which download files, may write no definition either."""
    with tempfile.TemporaryDirectory(prefix="rubberneck-", ignore_cleanup_errors=True) as scratch:
        limits = Confinement(
            folder=os.path.realpath(folder),
            scratch=os.path.realpath(scratch),
            allows_private=allows_private,
            variables=variables or {},
            patience=patience,
        )
        os.environ[_VARIABLE] = json.dumps(asdict(limits))
        _adopt(replace(limits, writes_definitions=True))
        try:
            yield
        finally:
            _adopt(None)
            del os.environ[_VARIABLE]


def check_read(path: str | Path) -> None:
    """Raise if a file that a definition names may not be read, whether or not it exists."""
    if current is None:
        return
    if not _is_in(path, current.folder):
        raise UsageError(f"{path} is outside the folder that an agent may use")
    # That is where secrets and other programs' settings are kept, as in .env, .git and the runs' state.
    if any(part.startswith(".") for part in Path(os.path.realpath(path)).relative_to(current.folder).parts):
        raise UsageError(f"{path} is hidden, so an agent may not use it")


def patience() -> float | None:
    """Give the most seconds to wait for progress, if there is a limit."""
    return current.patience if current else None


def keeps_public() -> bool:
    """Tell whether every private address is refused, also one that is written out."""
    return current is not None and not current.allows_private


def refuse(what: str) -> None:
    """Raise if the process is confined."""
    if current:
        raise UsageError(f"an agent may not use {what}")


def variable(name: str) -> str | None:
    """Give an environment variable as a definition sees it. Under confinement that is only a stand-in."""
    if current is None:
        return os.environ.get(name)
    return stand_in(name) if name in current.variables else None


def stand_in(name: str) -> str:
    """Give the word that stands for a variable until a request is sent. No way of escaping text changes it."""
    return f"env{sha256(name.encode()).hexdigest()[:24]}"


def _adopt(limits: Confinement | None) -> None:
    global current, _is_auditing
    current = limits
    tempfile.tempdir = limits.scratch if limits else None
    # A hook cannot be taken out again.
    if limits and not _is_auditing:
        _is_auditing = True
        sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    """Python tells of each write before it happens, whichever library makes it."""
    if (event == "open" and arguments[2] & _WRITING) or event in ("os.mkdir", "os.remove", "os.rmdir", "os.truncate"):
        _check_write(arguments[0])
    elif event in ("os.rename", "os.link", "os.symlink"):
        _check_write(arguments[0])
        _check_write(arguments[1])
    elif event == "sqlite3.connect" and arguments[0] not in ("", ":memory:"):
        name = os.fsdecode(arguments[0])
        _check_write(unquote(name.removeprefix("file:").partition("?")[0]) if name.startswith("file:") else name)


def _check_write(target: Any) -> None:
    if current is None or isinstance(target, int):
        return
    path = os.fsdecode(target)
    if path == os.devnull or _is_in(path, current.scratch):
        return
    if not _is_in(path, current.folder):
        raise PermissionError(errno.EACCES, "it is outside the folder that an agent may use", path)
    if not current.writes_definitions and os.path.realpath(path).lower().rstrip(". ").endswith(_PROGRAMS):
        raise PermissionError(errno.EACCES, "an agent's run may write no definition, no Python and no variables", path)


def _is_in(path: str | Path, folder: str) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(folder)


_is_auditing = False
if _VARIABLE in os.environ:
    _adopt(Confinement(**json.loads(os.environ[_VARIABLE])))
