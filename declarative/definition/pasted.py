"""Secrets that were pasted into the studio. A definition has only their names, so it can be shared."""

import json
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from rubberneck import files
from rubberneck.errors import StoreError

_VERSION = 1
_FILE = Path(".rubberneck", "studio.secrets")


def pasted_secrets(folder: Path) -> dict[str, str]:
    """Give the variables of this folder's definitions. If they can't be read, a run says that they are unset."""
    with suppress(StoreError):
        return _read(folder / _FILE)
    return {}


def keep_secret(folder: Path, prefix: str, value: str) -> str:
    """Give the name of a variable that has this value. No name ever gets another, so copies and undoing are safe."""
    from filelock import FileLock

    path = folder / _FILE
    with files.naming_errors(f"write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(f"{path}.lock", mode=0o600):
            variables = _read(path)
            names = {known: name for name, known in variables.items()}
            name = names.get(value) or f"{prefix}_{token_hex(4).upper()}"
            with files.replacing([path], private=True) as (draft,):
                draft.write(json.dumps({"version": _VERSION, "variables": variables | {name: value}}).encode())
    return name


def _read(path: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        if not path.exists():
            return {}
        stored = json.loads(path.read_bytes())
        if stored["version"] == _VERSION:
            return {name: str(value) for name, value in stored["variables"].items()}
    raise StoreError(
        f"{path} can't be read, or is from a newer Rubberneck; move it away, and paste its addresses again"
    )
