"""A site's stored runs: listing, exporting and removing them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeAlias

from declarative.definition.model import Definition, Output
from declarative.definition.template import run_values
from declarative.runs.findings import Finding
from declarative.runs.outputs import targets
from declarative.runs.outputs.ledger import Content, Ledger
from declarative.runs.result import Result
from declarative.runs.storage import cleaning
from declarative.runs.storage.digests import digests_of, rules_digest
from declarative.runs.storage.folder import Run, RunFolder, reading, remove_store
from declarative.runs.storage.items import measure, read_dataset
from declarative.runs.summary import Summary, recall, summarise
from rubberneck import export
from rubberneck.errors import OutputError, RubberneckError, StoreError
from rubberneck.model import Secrets

_State: TypeAlias = Literal["healthy", "unhealthy", "unfinished", "running"]


@dataclass(frozen=True)
class ListedRun:
    """A run in short. `items` is None until it has finished, and `limit` is the `--limit` that it was given.

    It `is_sample` if a limit that is not the definition's own was put on it. Its vars and rules are compared with the
    definition's.
    """

    number: int
    state: _State
    started_at: datetime
    items: int | None
    limit: int | None = None
    is_sample: bool = False
    has_other_vars: bool = False
    has_other_rules: bool = False


@dataclass(frozen=True)
class UnreadableRun:
    number: int
    reason: str


@dataclass(frozen=True)
class Cleaning:
    """How many runs were removed, and why each of the others was kept."""

    removed: int
    kept: list[Finding]


@dataclass(frozen=True)
class StoredRuns:
    """With `vars`, a digest, only the runs that had those are looked at. Any run can be asked for by its number."""

    name: str
    folder: RunFolder
    secrets: Secrets
    vars: str | None
    masks_file_names: bool

    def listing(self, definition: Definition | None) -> list[ListedRun | UnreadableRun]:
        listed: list[ListedRun | UnreadableRun] = []
        for run in self.folder.runs(lambda number, error: listed.append(UnreadableRun(number, str(error)))):
            if self._is_chosen(run):
                items = run.items if run.verdict else None
                short = ListedRun(run.number, self._state(run), run.started_at, items, run.facts.get("limit"))
                listed.append(_compared(short, run, definition) if definition else short)
        return listed

    def find(self, number: int | None) -> Run:
        """The last run, or the one with this number."""

        def refuse(unreadable: int, error: StoreError) -> None:
            if number in (None, unreadable):
                raise error

        for run in self.folder.runs(refuse):
            if run.number == number or (number is None and self._is_chosen(run)):
                return run
        if number is not None:
            raise RubberneckError(f"{self.name} has no run {number} in {self.folder.path}")
        which = "with these vars" if self.vars else "yet"
        raise RubberneckError(f"{self.name} has no run {which} in {self.folder.path}")

    def result(self, run: Run, *, measures: bool) -> Result:
        """Unless it `measures`, the items of an unfinished run are only counted, which is much quicker."""
        with reading(run.path) as reader:
            if run.verdict:
                summary = summarise(run, reader, run.verdict["tables"])
            elif measures:
                summary = summarise(run, reader, measure(read_dataset(run, reader)))
            else:
                summary = summarise(run, reader, {})
                summary.items = reader.item_count()
        recall(run, summary)
        return self._result(run, summary)

    def export(
        self,
        run: Run,
        paths: Sequence[str],
        item_type: str | None,
        own: Sequence[Output],
        reads: Sequence[Path],
    ) -> Result:
        """`own` are the definition's outputs, and `reads` the files that may not be written over."""
        wanted = targets.targets_of(own, paths, run_values(run.started_at))
        paths = targets.paths_of(wanted)
        targets.refuse_clashes(reads, paths, self.folder.path)
        for target in wanted:
            if not target.item_files:
                export.check_target(target.path)
        with reading(run.path) as reader:
            reader.check()
            dataset = read_dataset(run, reader, item_type)
            summary = summarise(run, reader, measure(dataset))
            targets.check_closed(paths, dataset.tables)
            targets.write_outputs(wanted, dataset, summary, self.folder.path)
        if item_type is None:
            # Whoever may read the runs may export them.
            with suppress(OutputError):
                Ledger(self.folder.path).record(wanted, Content(run.number, summary.items), dataset.tables)
        return self._result(run, summary)

    def clean(self, *, everything: bool) -> Cleaning:
        unreadable = []

        def pass_over(number: int, error: StoreError) -> None:
            unreadable.append(Finding("kept-unreadable", run=number, reason=str(error)))

        runs = [run for run in self.folder.runs(pass_over) if self._is_chosen(run)]
        needed = {} if everything else cleaning.still_needed(runs)
        removed = 0
        kept = []
        for run in runs:
            if run.number in needed:
                kept.append(needed[run.number])
            elif cleaning.remove(self.folder, run):
                removed += 1
            else:
                kept.append(Finding("kept-running", run=run.number))
        if everything and not (kept or self.vars):
            remove_store(self.folder.path / "cache.db")
        return Cleaning(removed, kept + unreadable)

    def _is_chosen(self, run: Run) -> bool:
        return self.vars in (None, run.signature["vars"])

    def _result(self, run: Run, summary: Summary) -> Result:
        summary.state = self._state(run)
        if shed := run.facts.get("shed"):
            summary.output_notes.append(Finding("rest-shed", run=run.number, items=shed))
        return Result(run, summary.masked(self.secrets, in_file_names=self.masks_file_names))

    def _state(self, run: Run) -> _State:
        if run.verdict:
            return "healthy" if run.is_healthy else "unhealthy"
        return "running" if self.folder.is_running(run) else "unfinished"


def _compared(listed: ListedRun, run: Run, definition: Definition) -> ListedRun:
    ending = run.ending
    is_cut_short = bool(ending and ending.is_limit and getattr(definition.settings, ending.id) is None)
    theirs, ours = run.digests["vars"], digests_of(definition)["vars"]
    return replace(
        listed,
        is_sample=listed.limit is not None or is_cut_short,
        has_other_vars=any(theirs[name] != ours[name] for name in theirs.keys() & ours.keys()),
        has_other_rules=run.signature["rules"] != rules_digest(definition),
    )
