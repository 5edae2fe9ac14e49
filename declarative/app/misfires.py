"""A scheduled run that left no run to say what went wrong, as when it could not begin. Only the last is kept."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass

from declarative.definition import Definition
from declarative.runs.upgrade import open_folder
from rubberneck import files
from rubberneck.errors import RubberneckError

_FILE_NAME = "misfire.json"
_VERSION = 1


@dataclass(frozen=True)
class Misfire:
    """`at` is in seconds since 1970."""

    at: float
    problem: str


def record_misfire(definition: Definition, problem: str) -> None:
    """The fault may be that nothing can be written, and then only the log has it."""
    content = {"version": _VERSION, "at": time.time(), "problem": problem}
    with suppress(RubberneckError, OSError):
        folder = open_folder(definition)
        if folder.claim(definition.path):
            with files.replacing([folder.path / _FILE_NAME], private=True) as (draft,):
                draft.write(json.dumps(content).encode())


def last_misfire(definition: Definition) -> Misfire | None:
    """Give it unless a run has been at work since."""
    folder = open_folder(definition)
    with suppress(OSError, ValueError, LookupError, TypeError):
        content = json.loads((folder.path / _FILE_NAME).read_bytes())
        run = next(folder.runs(), None)
        active_at = max(run.started_at.timestamp(), run.facts.get("active_at", 0)) if run else 0
        if content["version"] == _VERSION and content["at"] > active_at:
            return Misfire(content["at"], content["problem"])
    return None
