"""Runs, each in a child process, and what is stored of them. Whatever is shown of a run or done to it names it."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from declarative.app import ListedRun, RowIndex, RunProcess, Site, UnreadableRun, change_words, check_outputs, words
from declarative.studio import folder
from declarative.studio.folder import Kept
from declarative.studio.trust import Question
from rubberneck.errors import RubberneckError, UsageError

_SAMPLE = 20
_ROWS = 100
_STOP_SECONDS = 2.0
_MOST_INDEXES = 4
_MOST_LISTED = 30


class Runs:
    def __init__(self) -> None:
        self._processes: dict[Path, RunProcess] = {}
        self._indexes: dict[object, RowIndex] = {}
        self._lock = Lock()

    def start(self, site: Site, mode: str, number: int | None) -> None:
        """`mode` is `sample`, `full` or `fresh`; or `resume` or `retry_failed`, for the run with this number.

        `take_over` is a full run that may replace what another definition wrote.
        """
        self._refuse_second(site.path)
        kept = folder.kept(site.path.as_posix())
        check_outputs(site, kept.home)
        limit = _SAMPLE if mode == "sample" else None
        if number is not None:
            limit = _listed(kept.site, number).limit
        elif mode not in ("sample", "full", "fresh", "take_over"):
            raise UsageError("say which run is to go on")
        self._processes[site.path] = site.start(
            mode={"sample": "fresh", "full": "auto", "take_over": "auto"}.get(mode, mode),
            takes_over=mode == "take_over",
            number=number,
            limit=limit,
            # A sample writes no output, so it can replace none.
            outputs=None if limit is None else [],
            folder=kept.home,
        )

    def start_scheduled(self, site: Site) -> RunProcess:
        process = self._processes[site.path] = site.start()
        return process

    def accept(self, site: Site, number: int, *, agreed: bool) -> None:
        self._refuse_second(site.path)
        kept = folder.kept(site.path.as_posix())
        check_outputs(site, kept.home)
        process = site.start_accepting(number, folder=kept.home, only_asks=not agreed)
        process.wait()
        ended = process.result()
        assert ended
        if ended["error"]:
            raise UsageError(ended["error"]["message"])
        if not agreed:
            raise Question(_what_accepting_does(**ended["stats"]), "accept")
        self._processes[site.path] = process

    def stop(self, path: Path) -> None:
        if not self.is_going(path):
            raise UsageError("this run has ended, or was started elsewhere; stop it there, with Ctrl-C")
        self._processes[path].stop(within=_STOP_SECONDS)

    def close(self) -> None:
        """Each run stores what it has, and goes on at the next."""
        for process in self._processes.values():
            process.stop()

    def status(self, kept: Kept) -> dict[str, Any]:
        """`good` is the last healthy full run's number. `error` and `ended` are of a run that was started here."""
        site = kept.site
        is_going = self.is_going(site.path)
        runs = site.runs()
        good = _last_good(runs)
        listed = [run for place, run in enumerate(runs) if place < _MOST_LISTED or run is good]
        found: dict[str, Any] = {
            "isGoing": is_going,
            "runs": [_in_short(run, kept) for run in listed],
            "good": good and good.number,
            "mistake": kept.mistake,
            "site": "" if kept.mistake else site.address,
        }
        process = self._processes.get(site.path)
        if process and not is_going and (ended := process.result()):
            if ended["stats"]:
                found["ended"] = {name: ended["stats"][name] for name in ("run", "outputs", "remarks")}
            elif not process.was_stopped:
                found["error"] = ended["error"]
        return found

    def overview(self, file: str, schedule_of: Callable[[Site], object]) -> dict[str, Any]:
        """The status, with the `last` run that can be read, and its `schedule`."""
        try:
            kept = folder.kept(file)
            found = self.status(kept)
            found["schedule"] = schedule_of(kept.site)
            numbers = [run["number"] for run in found["runs"] if run["state"] != "unreadable"]
            return found | {"file": file, "last": report(kept.site, numbers[0]) if numbers else None}
        except RubberneckError as error:
            return {"file": file, "mistake": str(error).partition("\n")[0], "runs": []}

    def rows(self, site: Site, number: int, table: str, view: dict[str, Any]) -> dict[str, Any]:
        """One page of a run's items of one type. `view` is as `RowIndex.page` takes it."""
        result = site.status(number, measures=False)
        summary = result.summary
        # A run that goes on has other rows under the same number.
        key = (site.folder, summary.started_at, summary.seconds, summary.done, summary.state, table)
        return self._page(key, lambda: map(site.secrets.mask_data, result.rows(table)), view)

    def changes(self, site: Site, view: dict[str, Any]) -> dict[str, Any]:
        """One page of what `watch` has found, the newest first."""
        newest = next(site.changes(newest_first=True), None)
        return self._page((site.folder, repr(newest)), lambda: _change_rows(site), view)

    def _page(self, key: object, rows: Callable[[], Iterator[Any]], view: dict[str, Any]) -> dict[str, Any]:
        with self._lock:
            index = self._indexes.pop(key, None) or RowIndex(rows())
            self._indexes = dict([*self._indexes.items()][1 - _MOST_INDEXES :]) | {key: index}
        return asdict(index.page(size=_ROWS, **view))

    def _refuse_second(self, path: Path) -> None:
        if self.is_going(path):
            raise UsageError(f"{path} is running already")

    def is_going(self, path: Path) -> bool:
        return path in self._processes and self._processes[path].is_running


def report(site: Site, number: int, *, measures: bool = False) -> dict[str, Any]:
    """The stats of one run, with its full report."""
    result = site.status(number, measures=measures)
    totals = change_words.totals(result.changes) if result.changes else ""
    return result.to_json() | {"details": words.describe(result), "changed": totals}


def download(extension: str, write: Callable[[str], object]) -> bytes:
    with TemporaryDirectory() as temporary:
        target = Path(temporary, "rows.xlsx" if extension == "xlsx" else "rows.csv")
        write(str(target))
        return target.read_bytes()


def _listed(site: Site, number: int) -> ListedRun:
    for run in site.runs():
        if run.number == number and isinstance(run, ListedRun):
            return run
    raise UsageError(f"run {number} has been removed, or cannot be read; reload this tab")


def _last_good(runs: list[ListedRun | UnreadableRun]) -> ListedRun | None:
    """One with the definition's own vars, if there is any."""
    good = [run for run in runs if isinstance(run, ListedRun) and run.state == "healthy" and not run.is_sample]
    return min(good, key=lambda run: run.has_other_vars, default=None)


def _in_short(run: ListedRun | UnreadableRun, kept: Kept) -> dict[str, Any]:
    if isinstance(run, UnreadableRun):
        return {"number": run.number, "state": "unreadable", "reason": run.reason}
    return {
        "number": run.number,
        "state": run.state,
        "items": run.items,
        "isSample": run.is_sample,
        # A definition with a mistake has no vars or rules to compare.
        "hasOtherVars": run.has_other_vars and not kept.mistake,
        "hasOtherRules": run.has_other_rules,
    }


def _what_accepting_does(run: int, items: int, outputs: list[str], replaced: list[dict[str, Any]]) -> str:
    sentences = [f"Run {run} has {words.counted(items, 'row')}."]
    if outputs:
        sentences.append(f"Accepting it writes {' and '.join(outputs)}.")
    for output in replaced:
        held = f"the {words.counted(output['items'], 'row')} of run {output['run']}" if output["run"] else "what is"
        sentences.append(f"That replaces {held} in {output['path']}.")
    return " ".join([*sentences, f"Later runs are then compared with run {run}."])


def _change_rows(site: Site) -> Iterator[dict[str, Any]]:
    for change in site.changes(newest_first=True):
        yield site.secrets.mask_all(change_words.row(change))
