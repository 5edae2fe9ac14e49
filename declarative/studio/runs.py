"""Runs, each in a child process, and what is stored of them."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from declarative.app import ListedRun, RunProcess, Site, change_words, words
from declarative.authoring import cell
from declarative.studio import folder
from rubberneck.errors import RubberneckError, UsageError

_MODES: dict[str, dict[str, Any]] = {
    "sample": {"limit": 20},
    "full": {},
    "retry": {"mode": "retry_failed"},
    "accept": {"accept": True},
}
_ROWS = 100
_CHANGES = 50


class Runs:
    def __init__(self) -> None:
        self._processes: dict[Path, RunProcess] = {}

    def start(self, site: Site, mode: str) -> None:
        if self._is_going(site.path):
            raise UsageError(f"{site.path} is running already")
        self._processes[site.path] = site.start(**_MODES[mode])

    def stop(self, path: Path) -> None:
        if path not in self._processes:
            raise UsageError("this run was started elsewhere; stop it there, with Ctrl-C")
        self._processes[path].stop()

    def close(self) -> None:
        """Each run stores what it has, and goes on at the next."""
        for process in self._processes.values():
            process.stop()

    def status(self, site: Site) -> dict[str, Any]:
        """`last` is None before the first run. `error` and `wrote` are of a run that was started here."""
        path = site.path
        found: dict[str, Any] = {"isGoing": self._is_going(path), "last": None, "wrote": [], "site": site.address}
        if path in self._processes and (ended := self._processes[path].result()):
            if ended["error"]:
                found["error"] = ended["error"]["message"]
            elif ended["stats"]["outputs"]:
                found["wrote"] = [f"Wrote {', '.join(ended['stats']['outputs'])}."]
        if last := next((run for run in site.runs() if isinstance(run, ListedRun)), None):
            result = site.status(last.number, measures=False)
            totals = change_words.totals(result.changes) if result.changes else ""
            found["last"] = result.to_json() | {"details": words.describe(result), "changed": totals}
        found["changes"] = [
            {"at": change["at"], "text": site.secrets.mask(change_words.headline(change))}
            for change in islice(site.changes(newest_first=True), _CHANGES)
        ]
        return found

    def overview(self, file: str) -> dict[str, Any]:
        try:
            return self.status(folder.site(file)) | {"file": file}
        except RubberneckError as error:
            return {"file": file, "mistake": str(error).partition("\n")[0], "last": None}

    def _is_going(self, path: Path) -> bool:
        return path in self._processes and self._processes[path].is_running


def rows(site: Site, table: str, start: int) -> list[list[str]]:
    """List some of the last run's items of one type, after the names of their columns."""
    page = list(islice(site.status(measures=False).rows(table), start, start + _ROWS))
    return [[site.secrets.mask(cell(value)) for value in row] for row in (*page[:1], *map(dict.values, page))]


def download(site: Site, table: str, extension: str) -> bytes:
    with TemporaryDirectory() as temporary:
        target = Path(temporary, "rows.xlsx" if extension == "xlsx" else "rows.csv")
        site.export([str(target)], item_type=table)
        return target.read_bytes()
