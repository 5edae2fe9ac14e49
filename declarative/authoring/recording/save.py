"""Writes a folder of recordings: all of it, or nothing."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from declarative.authoring.recording.folder import (
    EXPECTED,
    INDEX,
    PAGE_NAME,
    VERSION,
    RecordedRun,
    Recording,
    expected_name,
    recording_of,
    set_aside,
)
from rubberneck.errors import OutputError


@dataclass(frozen=True, slots=True)
class Entry:
    """The content of one recording's two files."""

    name: str
    body: bytes
    data: dict[str, Any]

    def recording(self) -> Recording:
        return recording_of(self.name, self.body, self.data)


def write_folder(folder: Path, run: RecordedRun, entries: Sequence[Entry]) -> None:
    """Files that someone else put in the folder stay."""
    index = {key: value for key, value in asdict(run).items() if value}
    index |= {"started_at": run.started_at.isoformat(), "pages": [entry.name for entry in entries]}
    old, draft = set_aside(folder), None
    try:
        if old.exists() and not folder.exists():
            old.rename(folder)
        draft = Path(mkdtemp(prefix=f".{folder.name}.", dir=folder.parent))
        if folder.exists():
            shutil.copytree(folder, draft, symlinks=True, ignore=_ours(folder), dirs_exist_ok=True)
        _write(draft / INDEX, _json(index))
        for entry in entries:
            _write(draft / entry.name, entry.body)
            _write(draft / expected_name(entry.name), _json(entry.data))
        _swap(draft, folder, old)
    except OSError as error:
        raise OutputError(f"cannot write {folder}: {error.strerror or error}") from error
    finally:
        if draft:
            shutil.rmtree(draft, ignore_errors=True)


def _ours(folder: Path) -> Any:
    def ignored(parent: str, names: list[str]) -> list[str]:
        ours = [name for name in names if name == INDEX or name.endswith(EXPECTED) or PAGE_NAME.fullmatch(name)]
        return ours if Path(parent) == folder else []

    return ignored


def _swap(draft: Path, folder: Path, old: Path) -> None:
    """No rename replaces a full folder. If the process dies between these two, `old` is what is read."""
    shutil.rmtree(old, ignore_errors=True)
    if folder.exists():
        folder.rename(old)
    try:
        draft.rename(folder)
    except OSError:
        if old.exists():
            old.rename(folder)
        raise
    shutil.rmtree(old, ignore_errors=True)


def _write(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _json(data: Mapping[str, Any]) -> bytes:
    # Python's escape for half of a surrogate pair is also JSON's.
    text = json.dumps({"version": VERSION, **data}, ensure_ascii=False, indent=2)
    return text.encode("utf-8", "backslashreplace") + b"\n"
