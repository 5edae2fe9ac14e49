"""Which folder under `state_dir` is a site's. Definitions of one name each have their own."""

import json
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath

from declarative.definition import Settings
from rubberneck import files
from rubberneck.errors import StoreError

_OWNER, _VERSION = "owner.json", 1


def first_folder(name: str, settings: Settings) -> Path:
    """The folder of the first definition with this name."""
    return Path(settings.state_dir, re.sub(r"[^\w-]", "_", name)[:60])


def site_folder(name: str, settings: Settings, path: Path) -> Path:
    """Where the runs and the cache of the definition at `path` are kept. It takes over from one that has moved."""
    first = first_folder(name, settings)
    own = _as_owner(path, first)
    owners = {folder: owner for folder in (first, *first.parent.glob(f"{first.name}~*")) if (owner := _owner(folder))}
    for folder, owner in owners.items():
        if _is_own(owner, path, folder):
            return folder
    if moved := [folder for folder, owner in owners.items() if _has_moved(owner, folder)]:
        return max(moved, key=lambda folder: (owners[folder].parent == own.parent, _shared_ending(owners[folder], own)))
    names = (first.with_name(f"{first.name}~{number}") if number > 1 else first for number in count(1))
    return next(folder for folder in names if folder not in owners)


def claim(folder: Path, path: Path) -> bool:
    """Mark an existing folder as that of the definition at `path`, unless it is another's."""
    own, owner = _as_owner(path, folder), _owner(folder)
    if owner and not (_is_own(owner, path, folder) or _has_moved(owner, folder)):
        return False
    if own != owner:
        try:
            with files.replacing([folder / _OWNER], private=True) as (draft,):
                draft.write(json.dumps({"version": _VERSION, "definition": str(own)}).encode())
        except OSError as error:
            raise StoreError(f"cannot write {folder}: {error.strerror}; choose another state_dir") from error
    return True


def owner_name(folder: Path) -> str:
    """The file name of the folder's definition or, if that is not known, the folder's own."""
    return (_owner(folder) or folder).name


def are_namesakes(folder: Path, other: Path) -> bool:
    return folder.name.partition("~")[0] == other.name.partition("~")[0]


def relative(path: Path, folder: Path) -> str:
    """The way from `state_dir` to a file, which stays the same when the project's folder moves."""
    place = path.parent.resolve() / path.name
    # On Windows, no way leads from one drive to another.
    with suppress(ValueError):
        place = Path(os.path.relpath(place, folder.parent.resolve()))
    return place.as_posix()


def _as_owner(path: Path, folder: Path) -> PurePosixPath:
    return PurePosixPath(relative(path, folder))


def _is_own(owner: PurePosixPath, path: Path, folder: Path) -> bool:
    """Some file systems take a name in any letter case."""
    own = _as_owner(path, folder)
    if owner != own and str(owner).casefold() == str(own).casefold():
        with suppress(OSError):
            return path.samefile(folder.parent.resolve() / owner)
    return owner == own


def _has_moved(owner: PurePosixPath, folder: Path) -> bool:
    return not (folder.parent.resolve() / owner).exists()


def _shared_ending(one: PurePosixPath, other: PurePosixPath) -> int:
    return sum(one.parts[-length:] == other.parts[-length:] for length in range(1, len(one.parts) + 1))


def _owner(folder: Path) -> PurePosixPath | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return PurePosixPath(json.loads((folder / _OWNER).read_bytes())["definition"])
    return None
