"""Which run each output holds, and when it was written, so that none is replaced unawares."""

import json
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from declarative import folders
from declarative.runs.outputs.targets import Target
from declarative.runs.storage.digests import digest
from declarative.runs.storage.folder import Run
from rubberneck import export, files
from rubberneck.errors import OutputError

_FILE_NAME = "outputs.json"
_VERSION = 1


class OutputTaken(OutputError):
    """Another definition, the `owner`, was the last to write the `output`."""

    def __init__(self, output: str, owner: str) -> None:
        super().__init__(
            f"{output} was written by another definition, {owner}. "
            "Give each an output of its own, or replace it with --accept."
        )
        self.facts = {"output": output, "owner": owner}


class Content(NamedTuple):
    run: int
    items: int


class Ledger:
    """Kept in `outputs.json`, by a digest of each output's name, since a database's URL may hold a password."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / _FILE_NAME

    def content(self, target: Target, run: Run) -> Content | None:
        """What `run` would replace."""
        if target.rules.keeps_rows or target.is_stream or not target.may_exist(run.facts["tables"]):
            return None
        entry = self._part("outputs").get(self._key(target))
        return Content(*entry) if entry else None

    def written_at(self, target: Target, table: str | None) -> float | None:
        """When this site last wrote the file, or that table of it. An earlier release kept no time, which is then 0."""
        key = self._key(target)
        written: float | None = self._part("written").get(_place(key, table))
        return 0 if written is None and table is None and key in self._part("outputs") else written

    def exists(self) -> bool:
        return self._path.exists()

    def record(self, targets: Iterable[Target], content: Content, item_types: Collection[str] = ()) -> None:
        entries = {}
        times: dict[str, float] = {}
        for target in targets:
            if not target.is_stream:
                key = self._key(target)
                entries[key] = content
                times |= {_place(key, table): time.time() for table in _tables(target, item_types)}
        if entries:
            with files.naming_errors(f"write {self._path}"):
                self._path.touch(mode=0o600)
            parts = {"outputs": self._part("outputs") | entries, "written": self._part("written") | times}
            files.write_text(self._path, json.dumps({"version": _VERSION, **parts}))

    def _part(self, name: str) -> dict[str, Any]:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return dict(json.loads(self._path.read_bytes())[name])
        return {}

    def _key(self, target: Target) -> str:
        if export.is_server(target.path):
            return digest(export.shown(target.path))
        return digest(folders.relative(files.real_path(target.path), self.folder))


def refuse_anothers(folder: Path, targets: Iterable[Target], item_types: Collection[str]) -> None:
    """Raise if the site of this folder would replace a file or a table that another was the last to write."""
    own = Ledger(folder)
    others = [Ledger(path.parent) for path in folder.parent.glob(f"*/{_FILE_NAME}") if path.parent != folder]
    for target in targets:
        # A file for each item never replaces one that its site did not write.
        if target.is_stream or target.item_files or target.rules.keeps_rows or not others:
            continue
        for table in _tables(target, item_types):
            writer = _later_writer(own, others, target, table)
            if writer and target.may_exist(item_types):
                what = f"the table '{table}' of " if table else ""
                raise OutputTaken(f"{what}{export.shown(target.path)}", folders.owner_name(writer.folder))


def _later_writer(own: Ledger, others: Iterable[Ledger], target: Target, table: str | None) -> Ledger | None:
    own_time = own.written_at(target, table)
    for other in others:
        other_time = other.written_at(target, table)
        # An earlier release gave a definition and its copy one folder, and so one ledger.
        if other_time is None or (other_time == 0 and folders.are_namesakes(own.folder, other.folder)):
            continue
        if own_time is None or other_time > own_time:
            return other
    return None


def _tables(target: Target, item_types: Collection[str]) -> Collection[str | None]:
    """None stands for a whole file."""
    if target.item_files or not export.is_database(target.path):
        return [None]
    return [target.rules.table] if target.rules.table else item_types


def _place(key: str, table: str | None) -> str:
    return f"{key} {table.casefold()}" if table else key
