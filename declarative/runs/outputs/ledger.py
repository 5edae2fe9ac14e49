"""Which run each output holds, so that a large one is not replaced unawares."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from declarative.folders import relative
from declarative.runs.outputs.targets import Target
from declarative.runs.storage.digests import digest
from declarative.runs.storage.folder import Run, RunFolder
from rubberneck import export, files

_VERSION = 1


class Content(NamedTuple):
    run: int
    items: int


class Ledger:
    """Kept in `outputs.json`, by a digest of each output's name, since a database's URL may hold a password."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._path = folder.path / "outputs.json"

    def content(self, target: Target, run: Run) -> Content | None:
        """What `run` would replace."""
        if target.rules.keeps_rows or target.is_stream or not target.may_exist(run.facts["tables"]):
            return None
        entry = self._entries().get(self._key(target))
        return Content(*entry) if entry else None

    def exists(self) -> bool:
        return self._path.exists()

    def record(self, targets: Iterable[Target], content: Content) -> None:
        if entries := {self._key(target): content for target in targets if not target.is_stream}:
            with files.naming_errors(f"write {self._path}"):
                self._path.touch(mode=0o600)
            files.write_text(self._path, json.dumps({"version": _VERSION, "outputs": self._entries() | entries}))

    def _entries(self) -> dict[str, list[int]]:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return dict(json.loads(self._path.read_bytes())["outputs"])
        return {}

    def _key(self, target: Target) -> str:
        is_server = export.is_server(target.path)
        return digest(
            export.shown(target.path) if is_server else relative(files.real_path(target.path), self._folder.path)
        )
