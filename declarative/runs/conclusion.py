"""What follows a crawl: the verdict, the outputs, the changes, the stats and the report."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from declarative.definition import Definition
from declarative.definition.template import run_values
from declarative.runs.crawl import Crawled
from declarative.runs.health import verdict as health
from declarative.runs.health.baseline import RECENT, Baseline, find_baseline
from declarative.runs.health.inspection import Inspection, expire_suspects, inspect, release_files
from declarative.runs.options import RunOptions
from declarative.runs.outputs import targets
from declarative.runs.outputs.ledger import Content, Ledger
from declarative.runs.outputs.targets import Target
from declarative.runs.plan import Plan
from declarative.runs.storage.folder import Run, RunFolder, reading
from declarative.runs.storage.items import measure, read_dataset
from declarative.runs.summary import OF_THE_VERDICT, Replaced, Summary, summarise
from rubberneck.downloader import errors
from rubberneck.engine import on_signals
from rubberneck.errors import OutputError, StoreError
from rubberneck.export import Dataset, shown
from rubberneck.pipeline import READER_LEFT
from rubberneck.store import StoreReader

_NO_DISK = "files could not be saved; free some disk space or check the folder, or do without them with --accept"
_ITEMS_ARE_SAFE = "The items are safe in the store: mend this and run again, or use `export` with another -o."
_LARGE_STATE = 2**30


@dataclass(frozen=True)
class Conclusion:
    """`files` are the outputs other than standard output."""

    plan: Plan
    folder: RunFolder
    run: Run
    files: Sequence[Target]
    options: RunOptions

    @property
    def _is_accepted(self) -> bool:
        return self.options.accept or bool(self.run.facts.get("accepted"))

    @property
    def _watched(self) -> Definition | None:
        return self.plan.definition if self.plan.definition and self.plan.definition.watch else None

    def reach(self, crawled: Crawled) -> tuple[Summary, int]:
        """Gives the exit status too. A signal leaves the run unfinished, so that the next one writes its outputs."""
        stats = crawled.stats
        ending = None if stats.ending == "complete" else self.plan.secrets.mask(str(stats.reason or stats.ending))
        with on_signals([signal.SIGINT, signal.SIGTERM], _interrupt) as received:
            try:
                if crawled.signal or stats.ending == "interrupted":
                    return self._leave(ending), 128 + crawled.signal if crawled.signal else 1
                if stats.ending == "aborted" or self._lacks_disk():
                    return self._leave(ending if stats.ending == "aborted" else _NO_DISK, has_failed=True), 1
                summary = self._finish(ending)
            except KeyboardInterrupt:
                if not received:
                    raise
                return self._glance("interrupted"), 128 + received[0]
        # A reader such as `head` has all that it asked for.
        is_well = summary.healthy or (ending == READER_LEFT and not self.files)
        return summary, 0 if is_well and not summary.undelivered else 1

    def _lacks_disk(self) -> bool:
        """That is this machine's fault and not the site's, so the run waits for it to be mended."""
        with reading(self.run.path) as reader:
            return not self._is_accepted and bool(reader.failures_with_id(errors.DISK, 1))

    def _glance(self, ending: str | None) -> Summary:
        """The items are only counted, since someone is waiting to get out."""
        with reading(self.run.path) as reader:
            summary = summarise(self.run, reader, {})
            summary.items, summary.ending = reader.item_count(), ending
        return summary

    def _leave(self, ending: str | None, *, has_failed: bool = False) -> Summary:
        """Those who watch must hear that it `has_failed`, or a refused login would pass for a site with no news."""
        if not (self.options.accounts or (has_failed and self._watched)):
            return self._glance(ending)
        with reading(self.run.path) as reader:
            summary, dataset, _ = self._measure(reader, ending)
            if has_failed:
                self._watch(summary, reader, Inspection())
            self._write_accounts(summary, reader, dataset)
        return summary

    def _finish(self, ending: str | None) -> Summary:
        with reading(self.run.path) as reader:
            summary, dataset, baseline = self._measure(reader, ending)
            inspection = self._judge(summary, reader, baseline)
            try:
                if summary.healthy:
                    release_files(reader.outcomes)
                self._write_outputs(summary, dataset, baseline)
                self._watch(summary, reader, inspection)
            except OutputError as error:
                # Or the last run's stats would stand, and say that all is well.
                summary.state, summary.ending = "unfinished", self.plan.secrets.mask(str(error))
                with suppress(OutputError):
                    self._write_accounts(summary, reader, dataset)
                raise OutputError(f"{error}\n{_ITEMS_ARE_SAFE}") from error
            expire_suspects(self.plan, reader.outcomes, inspection)
            if (size := self.folder.size()) > _LARGE_STATE:
                summary.output_notes.append(
                    f"The runs in {self.folder.path} take {size / 2**30:.1f} GB. "
                    "To free space, use `rubberneck-yaml clean`, or the setting keep_runs."
                )
            self._write_accounts(summary, reader, dataset)
        verdict = {name: getattr(summary, name) for name in ("healthy", "tables", *OF_THE_VERDICT)}
        verdict["recent"] = [summary.items, *(baseline.recent if baseline and not self._is_accepted else ())][:RECENT]
        # Only now, so that a run killed while it writes its outputs is resumed, and writes them.
        self.run.update(verdict=verdict, accepted=self._is_accepted, suspects=[one.id for one in inspection.suspects])
        return summary

    def _measure(self, reader: StoreReader, ending: str | None) -> tuple[Summary, Dataset, Baseline | None]:
        dataset = read_dataset(self.run, reader)
        summary = summarise(self.run, reader, measure(dataset))
        summary.ending = ending
        baseline = find_baseline(self.folder, self.run, partial(_pass_over, summary))
        summary.baseline = baseline.verdict["tables"] if baseline else {}
        return summary, dataset, baseline

    def _judge(self, summary: Summary, reader: StoreReader, baseline: Baseline | None) -> Inspection:
        if summary.ending == READER_LEFT:
            summary.state, summary.problems = "unhealthy", [READER_LEFT]
            return Inspection()
        try:
            inspection = inspect(self.plan, reader, summary, baseline)
        except StoreError as error:
            # If the damage is in this run's store and not the baseline's, this raises it again.
            inspection = inspect(self.plan, reader, summary, None)
            summary.output_notes.append(f"Not compared page by page: {error}")
        inspection.add_to(summary, self.plan)
        summary.duplicates = reader.duplicate_items()
        health.judge(self.plan, summary, baseline)
        summary.state = "unhealthy" if summary.problems and not self._is_accepted else "healthy"
        return inspection

    def _write_outputs(self, summary: Summary, dataset: Dataset, baseline: Baseline | None) -> None:
        of_watch = targets.watch_paths(self.plan.definition, run_values(self.run.started_at))
        targets.check_closed([one.path for one in self.files] + of_watch + self.options.accounts, dataset.tables)
        ledger = Ledger(self.folder)
        spared = self._spared(summary, ledger, baseline) if summary.healthy else self.files
        with self._masking(summary):
            targets.write_outputs(self.files, dataset, summary, spared=spared)
        whole = [target for target in self.files if target not in spared]
        ledger.record(whole, Content(self.run.number, summary.items))
        targets.discard_partial(whole, dataset)

    def _watch(self, summary: Summary, reader: StoreReader, inspection: Inspection) -> None:
        if self._watched:
            from declarative.runs.watching import Watching

            is_partial = self.options.is_limited or summary.ending == READER_LEFT
            with self._masking(summary):
                Watching(self._watched, self.run, summary).conclude(reader, inspection, is_partial=is_partial)

    @contextmanager
    def _masking(self, summary: Summary) -> Iterator[None]:
        try:
            yield
        finally:
            summary.outputs = self.plan.secrets.mask_all(summary.outputs)
            summary.output_notes = self.plan.secrets.mask_all(summary.output_notes)

    def _spared(self, summary: Summary, ledger: Ledger, baseline: Baseline | None) -> list[Target]:
        """The outputs of larger runs, if this is a trial. Otherwise the summary says how to bring them back."""
        spared = []
        for target in self.files:
            held, path = ledger.content(target, self.run), shown(target.path)
            if held is None or held.items <= summary.items or held.run == self.run.number:
                continue
            is_compared = baseline and baseline.has_counted(held.run)
            if self.options.is_trial:
                spared.append(target)
                has = f"{path} has the {held.items:,} items of run {held.run}"
                summary.output_notes.append(f"{has}, so --limit left it as it was. To replace it, name it with -o.")
            elif held.items > 2 * summary.items and not is_compared and held.run in dict(self.folder.stores()):
                summary.replaced.append(Replaced(path, *held))
        return spared

    def _write_accounts(self, summary: Summary, reader: StoreReader, dataset: Dataset) -> None:
        if self.options.stats:
            targets.write_stats(self.options.stats, summary)
        if self.options.report:
            from declarative.runs.watching import Watching
            from declarative.runs.wording.report import render_report

            watched = Watching(self._watched, self.run, summary).for_report() if self._watched else ([], [])
            page = render_report(summary, reader.timeline(), dataset, self.plan.secrets, *watched)
            targets.write_text(self.options.report, page)


def _pass_over(summary: Summary, number: int, error: StoreError) -> None:
    summary.output_notes.append(f"Not compared with run {number}: {error}")


def _interrupt(received: list[int]) -> None:
    """For SIGTERM too, so that drafts are removed and a database's transaction is rolled back."""
    raise KeyboardInterrupt
