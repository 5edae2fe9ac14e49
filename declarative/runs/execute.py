"""One run from start to end: choose its store, crawl, judge it, write its outputs."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from declarative.compiler import site_folder
from declarative.definition.template import run_values
from declarative.navigate.session import LoginMarkers
from declarative.navigate.starts import requests_of, seed_file
from declarative.runs import health, targets
from declarative.runs.crawl import Crawled, crawl, queue_of
from declarative.runs.folder import Run, RunFolder
from declarative.runs.items import measure, read_dataset
from declarative.runs.options import RunOptions
from declarative.runs.plan import Plan
from declarative.runs.resume import earlier_run
from declarative.runs.summary import Summary, summarise
from declarative.runs.targets import Target
from rubberneck.errors import OutputError, UsageError
from rubberneck.model.secrets import Secrets
from rubberneck.pipeline.stream import READER_LEFT
from rubberneck.spider.base import Spider
from rubberneck.store.reader import StoreReader


@dataclass(frozen=True)
class Outcome:
    summary: Summary
    exit_status: int


def check_ready(plan: Plan, options: RunOptions) -> None:
    """Raise for whatever is bound to stop the run, before any request."""
    values = run_values(datetime.now(UTC))
    wanted = targets.targets_of(plan.outputs, options.outputs, values)
    reads = [plan.path, *_checked_inputs(plan, values)]
    extras = [str(path) for path in (options.stats, options.report, options.log) if path]
    targets.refuse_clashes(reads, [target.path for target in wanted] + extras)
    targets.prepare(wanted, plan.tables or {plan.name: []}, options)


def execute(plan: Plan, replan: Callable[[datetime], Plan], spider: Spider | None, options: RunOptions) -> Outcome:
    """`replan` gives the plan for a run that began at another time, since settings may hold `${run.date}`."""
    folder = RunFolder(site_folder(plan.name, plan.settings))
    with ExitStack() as stack:
        stack.enter_context(folder.owning(plan.marks))
        if run := earlier_run(folder, plan, options.mode, options.say):
            if run.marks != plan.marks:
                stack.enter_context(folder.owning(run.marks))
            with StoreReader(run.path) as reader:
                reader.check()
            run, plan = run.update(marks=plan.marks, tables=plan.tables, verdict=None), replan(run.started_at)
        else:
            facts = {"name": plan.name, "marks": plan.marks, "tables": plan.tables, "queue": queue_of(plan)}
            run = folder.create(datetime.now(UTC), **facts)
        wanted = targets.targets_of(plan.outputs, options.outputs, run_values(run.started_at))
        files = [target for target in wanted if not target.is_stream]
        crawled = crawl(plan, run, spider or plan.spider_class(), options, streams=files != wanted)
        return _conclude(plan, run, folder.last_healthy(plan.marks, run.number), crawled, files, options)


def _conclude(
    plan: Plan, run: Run, baseline: Run | None, crawled: Crawled, files: Sequence[Target], options: RunOptions
) -> Outcome:
    stats, secrets = crawled.stats, Secrets(plan.components["secrets"])
    is_finished = not crawled.signal and stats.ending not in ("aborted", "interrupted")
    with StoreReader(run.path) as reader:
        if not (is_finished or options.stats or options.report):
            # Someone is waiting to get out, so the items are only counted.
            summary = summarise(run, reader, {})
            summary.items, summary.ending = reader.item_count(), secrets.mask(str(stats.reason or stats.ending))
            return Outcome(summary, 128 + crawled.signal if crawled.signal else 1)
        dataset = read_dataset(run, reader)
        summary = summarise(run, reader, measure(dataset))
        summary.baseline = baseline.verdict["tables"] if baseline and baseline.verdict else {}
        if stats.ending != "complete":
            summary.ending = secrets.mask(str(stats.reason or stats.ending))
        status = 128 + crawled.signal if crawled.signal else 1
        if is_finished:
            cut_off = stats.reason == READER_LEFT
            summary.problems = [READER_LEFT] if cut_off else health.problems(plan, summary)
            summary.state = "unhealthy" if cut_off or (summary.problems and not options.accept) else "healthy"
            status = 0 if summary.healthy or (cut_off and not files) else 1
            try:
                targets.write_outputs(files, dataset, summary, partial=not summary.healthy)
            except OutputError as error:
                advice = "The items are safe in the store: mend this and run again, or use `export` with another -o."
                raise OutputError(f"{error}\n{advice}") from error
        if options.stats:
            targets.write_stats(options.stats, summary)
        if options.report:
            from declarative.runs.report import render_report

            targets.write_text(options.report, render_report(summary, reader.timeline(), dataset, secrets.mask_all))
    if is_finished:
        # Only now, so that a run killed while it writes its outputs is resumed, and writes them.
        verdict = {"healthy": summary.healthy, "problems": summary.problems, "ending": summary.ending}
        run.update(verdict=verdict | {"tables": summary.tables})
    return Outcome(summary, status)


def _checked_inputs(plan: Plan, values: Mapping[str, str]) -> list[Path]:
    """The files that a definition reads. Each is opened, and the environment is checked."""
    if (definition := plan.definition) is None:
        return []
    if unset := [name for name, value in definition.environment.items() if value is None]:
        raise UsageError(f"{plan.path} needs the environment variable {' and '.join(unset)}; set it, then run again")
    paths = []
    for index, start in enumerate(definition.start_urls):
        if path := seed_file(definition, start, values):
            paths.append(path)
            with suppress(StopIteration):
                next(requests_of(definition, index, ChainMap(LoginMarkers(""), values)))  # type: ignore[arg-type]
    return paths
