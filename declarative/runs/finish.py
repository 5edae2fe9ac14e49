"""What follows a crawl: the verdict, the outputs, the changes, the stats and the report."""

import json
import signal
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from declarative.definition.template import run_values
from declarative.runs.findings import Ending, Finding
from declarative.runs.health import evidence, verdict
from declarative.runs.health.belief import believe
from declarative.runs.health.survey import Survey
from declarative.runs.incremental.collection import Collection
from declarative.runs.incremental.rules import Rules
from declarative.runs.options import RunOptions
from declarative.runs.outputs import targets
from declarative.runs.outputs.ledger import Content, Ledger
from declarative.runs.outputs.targets import Target
from declarative.runs.plan import Plan
from declarative.runs.storage.folder import Run, RunFolder, reading
from declarative.runs.storage.items import keep_collection, measure, read_dataset, read_own_items
from declarative.runs.summary import Summary, summarise
from declarative.runs.wording.stats import stats_of
from declarative.spider.files import HELD
from declarative.watch import store
from declarative.watch.comparison import Uncompared
from rubberneck import files
from rubberneck.downloader import errors
from rubberneck.engine import on_signals
from rubberneck.errors import OutputError, StoreError
from rubberneck.export import Dataset, shown
from rubberneck.store import StoreReader

if TYPE_CHECKING:
    from declarative.runs.watching import Watching

_NO_DISK = "files could not be saved; free some disk space or check the folder, or do without them with --accept"
_ITEMS_ARE_SAFE = "The items are safe in the store: mend this and run again, or use `export` with another -o."
_LARGE_STATE = 2**30


@dataclass(frozen=True)
class Finish:
    """`files` are the outputs other than standard output, and `notes` are remarks from before the crawl.

    It has `rules` if the definition is incremental.
    """

    plan: Plan
    folder: RunFolder
    run: Run
    files: Sequence[Target]
    options: RunOptions
    survey: Survey
    rules: Rules | None
    notes: Sequence[Finding] = ()

    def after(self, ending: Ending | None) -> tuple[Summary, int]:
        """Gives the summary and the exit status. A signal leaves the run unfinished, for the next one to finish."""
        with on_signals([signal.SIGINT, signal.SIGTERM], _interrupt) as received:
            try:
                summary = self._settle(ending)
            except KeyboardInterrupt:
                if not received:
                    raise
                summary = self._glance(Ending("interrupted", signal=received[0]))
        return summary, self._exit_status(summary)

    def masked(self, summary: Summary) -> Summary:
        return summary.masked(self.plan.secrets, in_file_names=targets.may_name_secret(self.plan.definition))

    def releases_files(self, ending: Ending | None) -> bool:
        """Whether downloads are waiting for the verdict, and it will be healthy."""
        with reading(self.run.path) as reader:
            if (ending and ending.id == "aborted") or next(reader.outcomes.having(HELD), None) is None:
                return False
        if self._lacks_disk():
            return False
        self._withdraw_items(ending)
        with reading(self.run.path) as reader:
            summary, _ = self._measure(reader, ending)
            self._judge(summary, reader)
        return summary.healthy

    @property
    def _is_accepted(self) -> bool:
        return self.options.accept or bool(self.run.facts.get("accepted"))

    def _exit_status(self, summary: Summary) -> int:
        if summary.ending and summary.ending.signal:
            return 128 + summary.ending.signal
        # A reader such as `head` has all that it asked for.
        is_well = summary.healthy or (summary.ended_by("reader_left") and not self.files)
        return 0 if is_well and not summary.undelivered else 1

    def _settle(self, ending: Ending | None) -> Summary:
        if ending and ending.id == "interrupted":
            return self._leave(ending, has_failed=False)
        if ending and ending.id == "aborted":
            return self._leave(ending, has_failed=True)
        if self._lacks_disk():
            return self._leave(Ending("files_unsaved", _NO_DISK), has_failed=True)
        return self._finish(ending)

    def _lacks_disk(self) -> bool:
        """That is this machine's fault and not the site's, so the run waits for it to be mended."""
        with reading(self.run.path) as reader:
            return not self._is_accepted and errors.DISK in reader.failure_ids()

    def _glance(self, ending: Ending) -> Summary:
        """The items are only counted, since someone is waiting to get out."""
        with reading(self.run.path) as reader:
            summary = summarise(self.run, reader, {})
            summary.items = reader.item_count()
        summary.ending = ending
        return summary

    def _leave(self, ending: Ending, *, has_failed: bool) -> Summary:
        """Those who watch must hear that it `has_failed`, or a refused login would pass for a site with no news."""
        if has_failed:
            self._keep_failure(ending)
        must_tell = has_failed and self.plan.is_watched
        if not (self.options.reports or must_tell):
            return self._glance(ending)
        with reading(self.run.path) as reader:
            summary, dataset = self._measure(reader, ending)
            if must_tell:
                self._record(summary)
            self._write_reports(summary, reader, dataset)
        return summary

    def _finish(self, ending: Ending | None) -> Summary:
        self._withdraw_items(ending)
        with reading(self.run.path) as reader, ExitStack() as stack:
            summary, dataset = self._measure(reader, ending)
            suspects, collection = self._judge(summary, reader)
            if self._keep_entries(summary, reader, collection):
                dataset = read_dataset(self.run, stack.enter_context(reading(self.run.path)))
            if collection:
                summary.incremental = collection.counts | {"known": _count(dataset)}
            try:
                if summary.healthy:
                    evidence.release_files(reader.outcomes)
                self._write_outputs(summary, dataset)
                self._record(summary, collection)
            except OutputError as error:
                # Or the last run's stats would stand, and say that all is well.
                summary.state = "unfinished"
                summary.ending = Ending("output_failed", str(error))
                self._keep_failure(summary.ending)
                with suppress(OutputError):
                    self._write_reports(summary, reader, dataset)
                raise OutputError(f"{error}\n{_ITEMS_ARE_SAFE}") from error
            evidence.expire_suspects(self.plan, reader.outcomes, suspects)
            size = self.folder.size()
            if size > _LARGE_STATE:
                summary.output_notes.append(Finding("large-state", path=str(self.folder.path), size=size))
            self._write_reports(summary, reader, dataset)
        # Only now, so that a run killed while it writes its outputs is resumed, and writes them.
        self.run.update(
            # Masked, since a later command may not know today's secrets.
            verdict=self.masked(summary).verdict(),
            accepted=self._is_accepted,
            suspects=suspects,
        )
        return summary

    def _keep_failure(self, ending: Ending) -> None:
        """Keep it for `status`, if the disk has room."""
        with suppress(StoreError):
            self.run.update(failure=asdict(ending.masked(self.plan.secrets)))

    def _withdraw_items(self, ending: Ending | None) -> None:
        if not (ending and ending.id == "reader_left"):
            with reading(self.run.path) as reader, store.naming_errors(self.folder.path):
                self.survey.read(reader, ending)
                evidence.withdraw_items(self.survey, is_accepted=self._is_accepted)

    def _measure(self, reader: StoreReader, ending: Ending | None) -> tuple[Summary, Dataset]:
        dataset = read_own_items(self.run, reader)
        summary = summarise(self.run, reader, measure(dataset))
        summary.ending = ending
        summary.baseline = self.survey.baseline.tables
        summary.output_notes += self.notes
        return summary, dataset

    def _judge(self, summary: Summary, reader: StoreReader) -> tuple[list[int], Collection | None]:
        """Gives the requests that count against the run, though they did not fail, and all the known items."""
        if summary.ended_by("reader_left"):
            summary.state = "unhealthy"
            summary.findings = [Finding("reader-left")]
            return [], None
        survey = self.survey
        with store.naming_errors(self.folder.path):
            survey.read(reader, summary.ending)
            survey.settle(has_failures=bool(summary.failed), has_ended_early=summary.ending is not None)
            evidence.add_to(summary, survey)
            collection = Collection(survey, self.rules, summary, reader) if self.rules else None
            summary.findings = verdict.problems(
                self.plan, summary, survey, collection.uncounted_pages if collection else 0
            )
            if collection:
                summary.findings += collection.problems(summary.findings)
            suspects = evidence.suspects_of(survey)
        summary.duplicates = reader.duplicate_items()
        summary.state = "unhealthy" if summary.findings and not self._is_accepted else "healthy"
        return suspects, collection

    def _keep_entries(self, summary: Summary, reader: StoreReader, collection: Collection | None) -> bool:
        """Store what the outputs get, if that is more than the run's items. Gives whether it is."""
        with store.naming_errors(self.folder.path):
            if collection:
                entries = collection.entries(with_rest=summary.healthy and self.options.limit is None)
            elif any(output.merge for output in self.plan.outputs) and evidence.has_unread_fields(summary, self.survey):
                entries = evidence.with_unread_fields(self.survey, reader)
            else:
                return False
            keep_collection(self.run, entries)
        return True

    def _write_outputs(self, summary: Summary, dataset: Dataset) -> None:
        paths = [target.path for target in self.files] + self.options.reports
        paths += targets.watch_paths(self.plan.definition, run_values(self.run.started_at))
        targets.check_closed(paths, dataset.tables)
        ledger = Ledger(self.folder.path)
        spared = self._spared(summary, _count(dataset), ledger) if summary.healthy else self.files
        prunes = self.options.limit is None
        targets.write_outputs(
            self.files, dataset, summary, self.folder.path, spared=spared, prunes=prunes, others=paths
        )
        whole = [target for target in self.files if target not in spared]
        ledger.record(whole, Content(self.run.number, _count(dataset)), dataset.tables)
        targets.discard_partial(whole, dataset, self.folder.path)

    def _spared(self, summary: Summary, items: int, ledger: Ledger) -> list[Target]:
        """The outputs of larger runs, if this is a trial. Otherwise the summary says how to bring them back."""
        spared = []
        for target in self.files:
            held = ledger.content(target, self.run)
            if held is None or held.run == self.run.number:
                continue
            # A sample lacks the known items that it did not reach, however many it has.
            if held.items <= items and not (self.rules and self.options.is_trial and self.survey.baseline.progress):
                continue
            facts = {"path": shown(target.path), "run": held.run, "items": held.items}
            is_compared = self.survey.has_counted(held.run)
            if self.options.is_trial:
                spared.append(target)
                summary.output_notes.append(Finding("output-spared", **facts))
            elif held.items > 2 * items and not is_compared and held.run in dict(self.folder.stores()):
                summary.output_notes.append(Finding("output-replaced", **facts))
        return spared

    def _watching(self, summary: Summary) -> "Watching | None":
        if not (self.plan.definition and self.plan.is_watched):
            return None
        from declarative.runs.watching import Watching

        return Watching(self.plan.definition, self.run, summary, self.plan.secrets)

    def _record(self, summary: Summary, collection: Collection | None = None) -> None:
        """Enter a healthy run in the record, and tell those who watch. A sample says nothing of the site."""
        is_partial = self.options.limit is not None or summary.ended_by("reader_left")
        kept = self.survey.record.store

        def enter() -> Uncompared:
            uncompared = believe(self.survey, summary, is_accepted=self._is_accepted)
            if collection:
                collection.enter()
            return uncompared

        with store.naming_errors(self.folder.path), store.lock(self.folder.path):
            if watching := self._watching(summary):
                watching.conclude(kept, enter, is_partial=is_partial, writes=not self.options.writes_nothing)
            elif summary.healthy and not (is_partial or self.survey.is_overtaken):
                with kept.transaction():
                    enter()

    def _write_reports(self, summary: Summary, reader: StoreReader, dataset: Dataset) -> None:
        masked = self.masked(summary)
        if self.options.stats:
            files.write_text(self.options.stats, json.dumps(stats_of(masked), indent=2) + "\n")
        if self.options.report:
            from declarative.runs.wording.report import render_report

            watching = self._watching(summary)
            changes, charts = watching.for_report() if watching else ([], [])
            page = render_report(masked, reader.timeline(), dataset, self.plan.secrets, changes, charts)
            files.write_text(self.options.report, page)


def _count(dataset: Dataset) -> int:
    return sum(table.count for table in dataset.tables.values())


def _interrupt(received: list[int]) -> None:
    """For SIGTERM too, so that drafts are removed and a database's transaction is rolled back."""
    raise KeyboardInterrupt
