"""Runs, each the real command in a child process, and what is stored of them."""

import re
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from declarative.app.history import History
from declarative.authoring.builder.preview import cell
from declarative.runs.storage.folder import reading
from declarative.runs.storage.items import read_dataset
from declarative.runs.summary import summarise
from declarative.runs.wording import text
from declarative.studio import folder
from declarative.watch import store, wording
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.export import Dataset, formats

_COMMAND = [sys.executable, "-P", "-Xutf8", "-m", "declarative", "run"]
_MODES = {"sample": ["--limit", "20"], "full": [], "retry": ["--retry-failed"], "accept": ["--accept"]}
_ROWS, _CHANGES = 100, 50


class Runs:
    def __init__(self) -> None:
        self._children: dict[Path, tuple[subprocess.Popen[bytes], IO[bytes]]] = {}

    def start(self, path: Path, mode: str) -> None:
        if self._is_going(path):
            raise UsageError(f"{path} is running already")
        said = TemporaryFile()  # noqa: SIM115 (it is read after the child has ended)
        command, nowhere = [*_COMMAND, *_MODES[mode], "--", str(path)], subprocess.DEVNULL
        child = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=said, start_new_session=True)
        self._children[path] = child, said

    def stop(self, path: Path) -> None:
        """Windows kills it outright. A run loses nothing by that."""
        if path not in self._children:
            raise UsageError("this run was started elsewhere; stop it there, with Ctrl-C")
        self._children[path][0].terminate()

    def close(self) -> None:
        """Each run stores what it has, and goes on at the next."""
        for path in self._children:
            self.stop(path)

    def status(self, path: Path) -> dict[str, Any]:
        """`last` is None before the first run. `error` and `wrote` are what the child said of its work."""
        definition, history = folder.loaded(path), History(path, {}, {})
        found: dict[str, Any] = {"isGoing": self._is_going(path), "last": None, "changes": [], "wrote": []}
        found["site"] = next((one.request.url.text for one in definition.start_urls if one.request.url), "")
        if path in self._children and not found["isGoing"]:
            (said := self._children[path][1]).seek(0)
            words = "\n" + "\n".join(said.read().decode(errors="replace").splitlines())
            found["error"], found["wrote"] = words.partition("\nerror: ")[2], re.findall(r"\n(Wrote .*)", words)
        if run := next(history.folder.runs(), None):
            with reading(run.path) as reader:
                summary = summarise(run, reader, run.verdict["tables"] if run.verdict else {})
                summary.items = summary.items if run.verdict else reader.item_count()
            summary.state = "running" if history.folder.is_running(run) else summary.state
            totals = wording.totals(summary.changes) if summary.changes else ""
            found["last"] = summary.to_json() | {"details": text.describe(summary), "changed": totals}
        with store.reading(history.folder.path) as kept:
            for change in islice(kept.changes(kept.series_ids({}), order="number DESC"), _CHANGES):
                found["changes"].append({"at": change["at"], "text": wording.headline(change)})
        return dict(folder.secrets_of(definition).mask_all(found))

    def overview(self, path: Path) -> dict[str, Any]:
        try:
            return self.status(path) | {"file": path.as_posix()}
        except RubberneckError as error:
            return {"file": path.as_posix(), "mistake": str(error).partition("\n")[0], "last": None}

    def _is_going(self, path: Path) -> bool:
        return path in self._children and self._children[path][0].poll() is None


def rows(path: Path, table: str, start: int) -> list[list[str]]:
    """Some of the last run's items of one type, after the names of their columns."""
    secrets, run = folder.secrets_of(folder.loaded(path)), History(path, {}, {}).find()
    with reading(run.path) as reader:
        items = (item for name, item in read_dataset(run, reader).rows() if name == table)
        page = list(islice(items, start, start + _ROWS))
    return [[secrets.mask(cell(value)) for value in row] for row in (*page[:1], *map(dict.values, page))]


def download(path: Path, table: str, extension: str) -> bytes:
    folder.loaded(path)
    run = History(path, {}, {}).find()
    with reading(run.path) as reader, TemporaryDirectory() as temporary:
        whole, target = read_dataset(run, reader), Path(temporary, "rows.xlsx" if extension == "xlsx" else "rows.csv")
        one = Dataset({table: whole.tables[table]}, lambda: (row for row in whole.rows() if row[0] == table), whole.run)
        formats.write(str(target), one)
        return target.read_bytes()
