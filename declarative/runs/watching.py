"""A run's part in `watch`: what is checked before it, and what is compared, written and sent after it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from declarative.definition import Definition
from declarative.definition.model import CHANGES
from declarative.definition.template import placeholders, run_values
from declarative.runs.findings import Finding
from declarative.runs.health.evidence import Evidence
from declarative.runs.inputs import file_checksum
from declarative.runs.outages import unrecorded_outage
from declarative.runs.outputs.targets import note_written, targets_of
from declarative.runs.storage.digests import digests_of
from declarative.runs.storage.folder import Run
from declarative.runs.storage.items import default_type
from declarative.runs.summary import Summary
from declarative.runs.wording.sentences import ending_reason, message
from declarative.watch import outputs, store
from declarative.watch.addresses import addresses_of
from declarative.watch.charts import Chart, charts_of
from declarative.watch.comparison import Comparison, Uncompared
from declarative.watch.notify import Outbox
from declarative.watch.rules import RuleDigests, WatchedType
from declarative.watch.sightings import sightings
from rubberneck.errors import OutputError, UsageError
from rubberneck.logger import printable
from rubberneck.model import Secrets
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


def rule_digests(definition: Definition) -> dict[str, Any]:
    digests = digests_of(definition)
    python = file_checksum(definition.python) if definition.python else None
    return {"crawl": digests["crawl"], "fields": digests["fields"], "python": python}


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

    def conclude(self, reader: StoreReader, evidence: Evidence, *, is_partial: bool, writes: bool) -> None:
        """A run that `is_partial` by the user's wish says nothing of the site, but sends what is waiting."""
        summary = self.summary
        values = run_values(self.run.started_at)
        with store.writing(self.run.path.parent) as kept:
            with kept.transaction():
                series = kept.series(self._vars)
                outbox = Outbox(kept, series.id, addresses_of(self.definition, values), summary.name, summary.run)
                if is_partial:
                    summary.watch_notes = [Finding("watch-cut-short")]
                elif series.run > summary.run and series.started_at > self._started_at:
                    summary.watch_notes = [Finding("watch-overtaken", run=series.run)]
                else:
                    self._note_health(kept, series, outbox)
                    summary.watch_notes = list(self._compare(kept, series, reader, evidence))
                    outbox.add_changes()
            if summary.healthy and not is_partial:
                self._outage.unlink(missing_ok=True)
            # From the history, since a run that was killed after this point finds nothing more when it goes on.
            summary.changes = dict.fromkeys(CHANGES, 0) | kept.counts(series.id, self._started_at)
            try:
                if summary.healthy and writes and not is_partial:
                    self._write_outputs(kept, values)
            except OutputError:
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

    def _compare(
        self, kept: store.WatchStore, series: store.Series, reader: StoreReader, evidence: Evidence
    ) -> Iterator[Finding]:
        """Record the changes, and give what the summary should say of the comparison."""
        definition = self.definition
        summary = self.summary
        if not summary.healthy:
            return iter([Finding("watch-unhealthy")])
        now = rule_digests(definition)
        digests = RuleDigests(**_mixed(self.run.facts.get("first_rules", now), now))
        types = {name: WatchedType(definition, name, table["filled"]) for name, table in summary.tables.items()}
        blank: set[int] = set()
        for blanks in evidence.blanks.values():
            # Where most pages of a type are blank, that is how they are.
            if blanks.failed or 2 * len(blanks.outcomes) < blanks.pages:
                blank.update(outcome.id for outcome in blanks.outcomes)
        found = sightings(definition, types, default_type(self.run), reader, blank)
        comparison = Comparison(kept, series.id, summary.run, self._started_at, digests)
        return _notes(comparison.make(types.values(), found, is_complete=summary.complete), summary)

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


def _mixed(first: Any, now: Any) -> Any:
    """A run that went on after an edit has values by both rules, and they can be compared with those of neither."""
    if isinstance(now, dict):
        return {name: _mixed((first or {}).get(name), digest) for name, digest in now.items()}
    return now if first == now else f"{first} {now}"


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
