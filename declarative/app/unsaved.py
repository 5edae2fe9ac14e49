"""Definitions that are being edited, kept in the state folder until they are saved."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from declarative.definition import Settings
from rubberneck import files
from rubberneck.errors import StoreError

_VERSION = 1
# No site's folder has a dot in its name.
_FOLDER = Path(Settings().state_dir, "studio.drafts")


class ChangedElsewhere(StoreError):
    """The draft has a later revision than the one that was edited, so it was left alone."""


@dataclass(frozen=True)
class Unsaved:
    """`text` is None where nothing is unsaved. `began_at` is the `version` of the file that it was made from."""

    file: str
    text: str | None = None
    began_at: str = ""
    revision: int = 0


def read_unsaved(file: str) -> Unsaved:
    return _read(_path(file)) or Unsaved(file)


def list_unsaved() -> list[str]:
    """The files that have unsaved work."""
    found = []
    for path in sorted(_FOLDER.glob("*.json")):
        with suppress(StoreError):
            if (draft := _read(path)) and draft.text is not None:
                found.append(draft.file)
    return found


def keep_unsaved(file: str, text: str | None, began_at: str, *, revision: int | None) -> Unsaved:
    """Store the next revision. Given the `revision` that it was made from, it replaces no other's unsaved text."""
    path = _path(file)
    with files.naming_errors(f"keep the unsaved work in {_FOLDER}"):
        for folder in (_FOLDER.parent, _FOLDER):
            folder.mkdir(exist_ok=True, mode=0o700)
        with FileLock(_FOLDER / "drafts.lock", mode=0o600):
            kept = read_unsaved(file)
            if revision not in (None, kept.revision) and kept.text not in (None, text):
                raise ChangedElsewhere(f"{file} has been changed in another window")
            new = Unsaved(file, text, began_at, kept.revision + 1)
            with files.replacing([path], private=True) as (draft,):
                draft.write(json.dumps({"version": _VERSION, **asdict(new)}).encode())
    return new


def _path(file: str) -> Path:
    return _FOLDER / f"{sha256(Path(file).as_posix().encode()).hexdigest()[:20]}.json"


def _read(path: Path) -> Unsaved | None:
    """A damaged one is as good as none."""
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("version") > _VERSION:
            raise StoreError(f"{path} has unsaved work from a newer Rubberneck; open it with that, or remove the file")
        return Unsaved(**stored)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
