"""A site's stored runs: listing, exporting and removing them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from declarative.definition import Definition, load, read_settings
from declarative.definition.template import run_values
from declarative.runs.health.baseline import find_baseline
from declarative.runs.inputs import files_read
from declarative.runs.outputs import targets
from declarative.runs.outputs.ledger import Content, Ledger
from declarative.runs.plan import Plan, plan_spider, refuse_vars
from declarative.runs.storage import cleaning
from declarative.runs.storage.digests import digest, rules_mark
from declarative.runs.storage.folder import Run, RunFolder, reading, remove_store
from declarative.runs.storage.items import measure, read_dataset
from declarative.runs.summary import Summary, summarise
from declarative.runs.wording.numbers import counted
from rubberneck.errors import OutputError, RubberneckError, StoreError
from rubberneck.export import formats
from rubberneck.store import StoreReader


class History:
    """A definition's Python is not imported. With `vars`, only the runs that had those are looked at, but by number."""

    def __init__(self, path: Path, vars: Mapping[str, str], overrides: Mapping[str, str]) -> None:
        if path.suffix == ".py":
            refuse_vars(path, vars)
            loaded: Plan | Definition = plan_spider(path, read_settings(overrides))
        else:
            loaded = load(path, vars=vars, overrides=overrides)
        self.name = loaded.name
        rules = loaded.rules if isinstance(loaded, Plan) else rules_mark(loaded)
        self.folder = RunFolder.of(loaded.name, loaded.settings, path, rules)
        self.loaded = loaded
        self._vars = digest(loaded.vars) if vars else None
        # Those that were given, as `watch` tells its runs apart.
        self.watched_vars = {name: digest(loaded.vars[name]) for name in vars if isinstance(loaded, Definition)}

    def find(self, number: int | None = None) -> Run:
        """The last run, or the one with this number."""

        def refuse(unreadable: int, error: StoreError) -> None:
            if number in (None, unreadable):
                raise error

        for run in self.folder.runs(refuse):
            if run.number == number or (number is None and self._is_chosen(run)):
                return run
        which = f"run {number}" if number is not None else "run with these vars" if self._vars else "run yet"
        raise RubberneckError(f"{self.name} has no {which} in {self.folder.path}")

    def listing(self) -> list[str]:
        """A line for each run, newest first."""
        lines: list[str] = []
        runs = self.folder.runs(lambda number, error: lines.append(f"run {number}: {error}"))
        for run in filter(self._is_chosen, runs):
            found = f", {counted(run.items, 'item')}" if run.verdict else ""
            lines.append(f"run {run.number}: {run.started_at:%Y-%m-%d %H:%M} UTC, {self._state(run)}{found}")
        return lines

    def summary(self, run: Run) -> Summary:
        with reading(run.path) as reader:
            tables = run.verdict["tables"] if run.verdict else measure(read_dataset(run, reader))
            summary = self._summary(run, reader, tables)
        if baseline := find_baseline(self.folder, run):
            summary.baseline = baseline.verdict["tables"]
        return summary

    def export(self, run: Run, paths: Sequence[str]) -> Summary:
        values = run_values(run.started_at)
        wanted = targets.targets_of(self.loaded.outputs, paths, values)
        reads = files_read(self.loaded, values) if isinstance(self.loaded, Definition) else []
        targets.refuse_clashes([self.loaded.path, *reads], [target.path for target in wanted], self.folder.path)
        for target in wanted:
            formats.check_target(target.path)
        with reading(run.path) as reader:
            reader.check()
            dataset = read_dataset(run, reader)
            summary = self._summary(run, reader, measure(dataset))
            targets.check_closed([target.path for target in wanted], dataset.tables)
            targets.write_outputs(wanted, dataset, summary)
        # Whoever may read the runs may export them.
        with suppress(OutputError):
            Ledger(self.folder).record(wanted, Content(run.number, summary.items))
        return summary

    def clean(self, *, everything: bool) -> tuple[int, list[str]]:
        """How many runs were removed, and why the others were not."""
        kept: list[str] = []
        unreadable: list[tuple[int, StoreError]] = []
        runs = list(filter(self._is_chosen, self.folder.runs(lambda number, error: unreadable.append((number, error)))))
        needed = {} if everything else cleaning.still_needed(runs)
        removed, is_busy = 0, False
        for run in runs:
            if run.number in needed:
                kept.append(f"Kept run {run.number}: {needed[run.number]}.")
            elif cleaning.remove(self.folder, run):
                removed += 1
            else:
                is_busy = True
                kept.append(f"Kept run {run.number}: the site is running.")
        kept += [f"Kept run {number}: {error} Delete it yourself if it is of no use." for number, error in unreadable]
        if everything and not (is_busy or self._vars):
            remove_store(self.folder.path / "cache.db")
        return removed, kept

    def forget_watched(self) -> None:
        from declarative.watch import store

        if (path := self.folder.path / store.FILE_NAME).exists():
            if self.watched_vars:
                with store.writing(self.folder.path) as kept:
                    kept.forget(self.watched_vars)
            else:
                with store.lock(self.folder.path):
                    remove_store(path)

    def _is_chosen(self, run: Run) -> bool:
        return self._vars in (None, run.marks["vars"])

    def _summary(self, run: Run, reader: StoreReader, tables: dict[str, Any]) -> Summary:
        summary = summarise(run, reader, tables)
        if self.folder.is_running(run):
            summary.state = "running"
        return summary

    def _state(self, run: Run) -> str:
        if run.verdict:
            return "healthy" if run.is_healthy else "unhealthy"
        return "running" if self.folder.is_running(run) else "unfinished"
