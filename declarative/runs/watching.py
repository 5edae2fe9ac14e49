"""A run's part in `watch`: what is checked before it, and what is compared, written and sent after it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from declarative.definition import Definition
from declarative.definition.model import CHANGES
from declarative.definition.template import placeholders, run_values
from declarative.runs.health.inspection import Inspection
from declarative.runs.inputs import file_mark
from declarative.runs.outputs.targets import targets_of
from declarative.runs.storage.digests import digests_of
from declarative.runs.storage.folder import Run
from declarative.runs.storage.items import default_type
from declarative.runs.summary import LIMITS, Summary
from declarative.runs.wording.numbers import counted
from declarative.watch import outputs, store
from declarative.watch.charts import Chart, charts_of
from declarative.watch.comparison import Comparison, Uncompared
from declarative.watch.notify import Outbox, addresses_of
from declarative.watch.rules import Marks, WatchedType
from declarative.watch.sightings import sightings
from rubberneck.errors import OutputError, UsageError
from rubberneck.logger import printable
from rubberneck.store import StoreReader

_REPORTED, _MOST_PROBLEMS = 200, 20


def check_ready(definition: Definition, folder: Path, paths: Sequence[str], values: Mapping[str, str]) -> None:
    for address in addresses_of(definition, values):
        if fault := address.fault():
            raise UsageError(f"cannot send to {address.label}: {fault}")
    for path in paths:
        outputs.prepare(path, definition)
    with store.reading(folder) as kept:
        kept.series_ids({})


def rule_marks(definition: Definition) -> dict[str, Any]:
    digests, python = digests_of(definition), definition.python and file_mark(definition.python)
    return {"crawl": digests["crawl"], "fields": digests["fields"], "python": python}


@dataclass(frozen=True)
class Watching:
    definition: Definition
    run: Run
    summary: Summary

    @property
    def _vars(self) -> dict[str, str]:
        return digests_of(self.definition)["vars"]

    @property
    def _started_at(self) -> str:
        return self.summary.started_at

    def conclude(self, reader: StoreReader, inspection: Inspection, *, is_partial: bool) -> None:
        """A run that `is_partial` by the user's wish says nothing of the site, but sends what is waiting."""
        summary, values = self.summary, run_values(self.run.started_at)
        with store.writing(self.run.path.parent) as kept:
            with kept.transaction():
                series = kept.series(self._vars)
                outbox = Outbox(kept, series.id, addresses_of(self.definition, values), summary.name, summary.run)
                if is_partial:
                    summary.watch_notes = ["Not compared: the run was cut short on purpose."]
                elif series.run > summary.run and series.started_at > self._started_at:
                    summary.watch_notes = [f"Not compared: run {series.run} is newer."]
                else:
                    self._note_health(kept, series, outbox)
                    summary.watch_notes = list(self._compare(kept, series, reader, inspection))
                    outbox.add_changes()
            # From the history, since a run that was killed after this point finds nothing more when it goes on.
            summary.changes = dict.fromkeys(CHANGES, 0) | kept.counts(series.id, self._started_at)
            try:
                if summary.healthy and not is_partial:
                    self._write_outputs(kept, values)
            except OutputError:
                summary.undelivered = list(outbox.deliver())
                raise
            summary.undelivered = list(outbox.deliver())

    def for_report(self) -> tuple[list[store.Change], list[Chart]]:
        with store.reading(self.run.path.parent) as kept:
            series_ids = kept.series_ids(self._vars)[:1]
            changes = list(islice(kept.changes(series_ids, "started_at = ?", self._started_at), _REPORTED))
            return changes, charts_of(kept, series_ids[0]) if series_ids else []

    def _note_health(self, kept: store.WatchStore, series: store.Series, outbox: Outbox) -> None:
        summary, lead = self.summary, f"{self.summary.name}: run {self.summary.run} is"
        if series.is_healthy and not summary.healthy:
            problems = summary.problems or [f"it ended early: {summary.ending}"]
            lines = [f"{lead} unhealthy, so no changes are reported.", *(f"- {one}" for one in problems)]
            outbox.add("unhealthy", "\n".join(map(printable, lines[:_MOST_PROBLEMS])), problems=problems)
        elif series.is_healthy == 0 and summary.healthy:
            outbox.add("recovered", f"{lead} healthy again.")
        is_healthy = summary.healthy or (None if series.is_healthy is None else False)
        sql = "UPDATE series SET run = ?, started_at = ?, is_healthy = ? WHERE id = ?"
        kept.execute(sql, (summary.run, self._started_at, is_healthy, series.id))

    def _compare(
        self, kept: store.WatchStore, series: store.Series, reader: StoreReader, inspection: Inspection
    ) -> Iterator[str]:
        """Gives what the summary should say of it."""
        definition, summary, now = self.definition, self.summary, rule_marks(self.definition)
        if not summary.healthy:
            return iter(["Not compared: the run is not healthy."])
        marks = Marks(**_mixed(self.run.facts.get("first_rules", now), now))
        types = {name: WatchedType(definition, name, table["filled"]) for name, table in summary.tables.items()}
        # Where most pages of a type are blank, that is how they are.
        lost = [one for one in inspection.blanks.values() if one.failed or 2 * len(one.outcomes) < one.pages]
        blank = {outcome.id for one in lost for outcome in one.outcomes}
        found = sightings(definition, types, default_type(self.run), reader, blank)
        comparison = Comparison(kept, series.id, summary.run, self._started_at, marks)
        return _notes(comparison.make(types.values(), found, is_complete=summary.complete), summary)

    def _write_outputs(self, kept: store.WatchStore, values: Mapping[str, str]) -> None:
        """Each is tried. One that has a var in its name holds only the changes of that value."""
        errors = []
        for output in self.definition.watch.outputs if self.definition.watch else ():
            named = {name.partition(".")[0] for name in placeholders(output.path.text)}
            series_ids = kept.series_ids({name: value for name, value in self._vars.items() if name in named})
            try:
                (target,) = targets_of([output], (), values)
                written = outputs.write(target.path, self.definition, partial(kept.changes, series_ids))
            except OutputError as error:
                errors.append(str(error))
            else:
                self.summary.outputs += written.paths
                self.summary.output_notes += written.notes
        if errors:
            raise OutputError("\n".join(errors))


def _mixed(first: Any, now: Any) -> Any:
    """A run that went on after an edit has values by both rules, and they can be compared with those of neither."""
    if isinstance(now, dict):
        return {name: _mixed((first or {}).get(name), mark) for name, mark in now.items()}
    return now if first == now else f"{first} {now}"


def _notes(left: Uncompared, summary: Summary) -> Iterator[str]:
    if left.starting:
        which = f" for {', '.join(left.starting)}" if len(summary.tables) > 1 else ""
        yield f"This run is the starting point{which}: later runs are compared with it."
    if left.edited:
        yield f"Not compared this time, as the rule was edited: {', '.join(dict.fromkeys(left.edited))}."
    if left.keyless:
        yield f"Not compared: {counted(left.keyless, 'item')} without a key (see watch.key)."
    if left.sharing:
        yield f"Not compared: {counted(left.sharing, 'item')} that share a key with another (see watch.key)."
    if left.put_off:
        yield f"Not reported yet: {counted(left.put_off, 'item')} whose detail page or file did not come."
    if left.missing:
        why = f"it ended at {summary.ending}" if summary.ending in LIMITS else "some pages failed"
        yield f"Not reported as gone: {counted(left.missing, 'missing item')}. The run is not complete, as {why}."
