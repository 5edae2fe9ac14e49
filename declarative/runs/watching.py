"""A run's part in `watch`: what is checked before it, and what is compared, written and sent after it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from declarative.definition import Definition
from declarative.definition.model import CHANGES
from declarative.definition.template import placeholders, run_values
from declarative.runs.findings import Finding
from declarative.runs.outages import unrecorded_outage
from declarative.runs.outputs.targets import note_written, targets_of
from declarative.runs.storage.digests import digests_of
from declarative.runs.storage.folder import Run
from declarative.runs.summary import Summary
from declarative.runs.wording.sentences import ending_reason, message
from declarative.watch import outputs, store
from declarative.watch.addresses import addresses_of
from declarative.watch.charts import Chart, charts_of
from declarative.watch.comparison import Uncompared
from declarative.watch.notify import Outbox
from rubberneck.errors import OutputError, UsageError
from rubberneck.logger import printable
from rubberneck.model import Secrets

_REPORTED, _MOST_PROBLEMS = 200, 20


def check_ready(definition: Definition, paths: Sequence[str], values: Mapping[str, str]) -> None:
    for address in addresses_of(definition, values):
        if fault := address.fault():
            raise UsageError(f"cannot send to {address.label}: {fault}")
    for path in paths:
        outputs.prepare(path, definition)


@dataclass(frozen=True)
class Watching:
    definition: Definition
    run: Run
    summary: Summary
    secrets: Secrets

    @property
    def _vars(self) -> dict[str, str]:
        return digests_of(self.definition)["vars"]

    @property
    def _outage(self) -> Path:
        return unrecorded_outage(self.definition, self.run.path.parent)

    @property
    def _started_at(self) -> str:
        return self.summary.started_at

    def conclude(
        self, kept: store.WatchStore, believe: Callable[[], Uncompared], *, is_partial: bool, writes: bool
    ) -> None:
        """`believe` enters the run in the record. The caller holds the store's lock.

        A run that `is_partial` by the user's wish says nothing of the site, but sends what is waiting.
        """
        summary = self.summary
        values = run_values(self.run.started_at)
        with kept.transaction():
            series = kept.series(self._vars)
            outbox = Outbox(kept, series.id, addresses_of(self.definition, values), summary.name, summary.run)
            if is_partial:
                summary.watch_notes = [Finding("watch-cut-short")]
            elif series.run > summary.run and series.started_at > self._started_at:
                summary.watch_notes = [Finding("watch-overtaken", run=series.run)]
            elif summary.healthy:
                self._note_health(kept, series, outbox)
                summary.watch_notes = list(_notes(believe(), summary))
                outbox.add_changes()
            else:
                self._note_health(kept, series, outbox)
                summary.watch_notes = [Finding("watch-unhealthy")]
        if summary.healthy and not is_partial:
            self._outage.unlink(missing_ok=True)
        # From the history, since a run that was killed after this point finds nothing more when it goes on.
        summary.changes = dict.fromkeys(CHANGES, 0) | kept.counts(series.id, self._started_at)
        try:
            if summary.healthy and writes and not is_partial:
                self._write_outputs(kept, values)
        except OutputError:
            with kept.transaction():
                if outbox.withdraw("recovered"):
                    kept.note_run(series.id, summary.run, self._started_at, False)
            self._deliver(outbox)
            raise
        self._deliver(outbox)

    def for_report(self) -> tuple[list[store.Change], list[Chart]]:
        with store.reading(self.run.path.parent) as kept:
            series_ids = kept.series_ids(self._vars)[:1]
            changes = list(islice(kept.changes(series_ids, "started_at = ?", self._started_at), _REPORTED))
            return changes, charts_of(kept, series_ids[0]) if series_ids else []

    def _deliver(self, outbox: Outbox) -> None:
        missed = list(outbox.deliver())
        aside = Counter((miss.address.label, miss.refusal.reason) for miss in missed if miss.refusal.is_for_good)
        self.summary.undelivered = [
            Finding("set-aside", address=address, reason=reason, messages=count)
            for (address, reason), count in aside.most_common(_MOST_PROBLEMS)
        ]
        self.summary.undelivered += [
            Finding("undelivered", address=miss.address.label, reason=miss.refusal.reason)
            for miss in missed
            if not miss.refusal.is_for_good
        ]
        if stranded := outbox.stranded():
            self.summary.watch_notes.append(Finding("stranded", messages=stranded))

    def _note_health(self, kept: store.WatchStore, series: store.Series, outbox: Outbox) -> None:
        summary = self.summary.masked(self.secrets)
        lead = f"{summary.name}: run {summary.run} is"
        if series.is_healthy and not summary.healthy:
            problems = [message(finding) for finding in summary.findings]
            if summary.ending and not problems:
                problems = [f"it ended early: {ending_reason(summary.ending)}"]
            lines = [f"{lead} unhealthy, so no changes are reported.", *(f"- {problem}" for problem in problems)]
            outbox.add("unhealthy", "\n".join(map(printable, lines[:_MOST_PROBLEMS])), problems=problems)
        elif summary.healthy and (series.is_healthy == 0 or self._outage.exists()):
            outbox.add("recovered", f"{lead} healthy again.")
        # It stays unknown until a run has been healthy.
        is_healthy = None if series.is_healthy is None and not summary.healthy else summary.healthy
        kept.note_run(series.id, summary.run, self._started_at, is_healthy)

    def _write_outputs(self, kept: store.WatchStore, values: Mapping[str, str]) -> None:
        """Each is tried. One that has a var in its name holds only the changes of that value."""
        assert self.definition.watch
        errors = []
        for output in self.definition.watch.outputs:
            named = {name.partition(".")[0] for name in placeholders(output.path.text)}
            series_ids = kept.series_ids({name: value for name, value in self._vars.items() if name in named})
            try:
                (target,) = targets_of([output], None, values)
                written = outputs.write(target.path, self.definition, partial(kept.changes, series_ids))
            except OutputError as error:
                errors.append(str(error))
            else:
                note_written(written, self.summary)
        if errors:
            raise OutputError("\n".join(errors))


def _notes(left: Uncompared, summary: Summary) -> Iterator[Finding]:
    if left.starting:
        yield Finding("watch-started", item_types=left.starting if len(summary.tables) > 1 else [])
    if left.edited:
        yield Finding("watch-edited", fields=list(dict.fromkeys(left.edited)))
    if left.keyless:
        yield Finding("watch-keyless", items=left.keyless)
    if left.sharing:
        yield Finding("watch-shared-key", items=left.sharing)
    if left.put_off:
        yield Finding("watch-put-off", items=left.put_off)
    if left.missing:
        limit = summary.ending.id if summary.ending and summary.is_at_limit else None
        yield Finding("watch-missing", items=left.missing, limit=limit)
