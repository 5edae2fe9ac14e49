"""One run from start to end: choose its store, crawl, and finish it."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from declarative.definition.template import run_values
from declarative.runs import inputs, resume, upgrade
from declarative.runs.crawl import Judges, crawl
from declarative.runs.findings import Finding
from declarative.runs.finish import Finish
from declarative.runs.health.edits import rule_digests
from declarative.runs.health.evidence import reopen_suspects, surveying
from declarative.runs.health.second_look import SecondLook
from declarative.runs.incremental.progress import facts_of_new_run
from declarative.runs.incremental.rules import Rules
from declarative.runs.incremental.shedding import shed_old_runs
from declarative.runs.incremental.sieve import KnownSieve
from declarative.runs.options import RunOptions
from declarative.runs.outputs import targets
from declarative.runs.plan import Plan
from declarative.runs.result import Result
from declarative.runs.storage.cleaning import keep_only
from declarative.runs.storage.folder import Run, RunFolder, reading
from declarative.runs.storage.items import keep_collection
from declarative.runs.summary import Summary
from rubberneck.errors import StoreError
from rubberneck.spider import Spider


def execute(plan: Plan, replan: Callable[[datetime], Plan], spider: Spider | None, options: RunOptions) -> Result:
    """`replan` gives the plan for a run that began at another time, since settings may hold `${run.date}`."""
    folder = _own_folder(plan)
    with ExitStack() as stack:
        stack.enter_context(folder.owning(plan.signature))
        found_before = 0
        run = resume.earlier_run(folder, plan, options.mode, options.on_note, is_full=options.full)
        if options.number not in (None, run and run.number):
            raise StoreError(f"run {options.number} cannot go on, as a later run has taken its place; start over")
        if run:
            if run.signature != plan.signature:
                stack.enter_context(folder.owning(run.signature))
            found_before = _checked_count(run)
            run = _reopen(run, plan)
            plan = replan(run.started_at)
        else:
            now = datetime.now(UTC)
            facts = _facts(plan, now) | facts_of_new_run(plan.definition, folder.path, is_full=options.full)
            run = folder.create(now, limit=options.limit, **facts, first_rules=rule_digests(plan))

        wanted = targets.targets_of(plan.outputs, options.outputs, run_values(run.started_at))
        files = [target for target in wanted if not target.is_stream]
        streams = files != wanted
        upgrade.enter_outputs(folder, files)
        if found_before and streams:
            options.on_note(Finding("not-printed-again", items=found_before))
        finish = _finish(plan, folder, run, files, options, stack)
        # A sample is held to the record, but lacks too much for a second look to be of use.
        looks_twice = finish.survey.record.types and not (options.limit or plan.offline or run.queue == "custom")
        with ExitStack() as during_crawl:
            review = SecondLook(finish.survey, during_crawl) if looks_twice and plan.definition else None
            is_sample = options.limit is not None
            sieve = KnownSieve(finish.survey, finish.rules, is_sample=is_sample) if finish.rules else None
            judges = Judges(review, finish.releases_files, sieve)
            ending = crawl(plan, run, spider or plan.spider_class(), options, judges, streams=streams)
        summary, exit_status = finish.after(ending)
    return _result(finish, summary, exit_status)


def accept(plan: Plan, folder: RunFolder, run: Run, options: RunOptions) -> Result:
    """Take a finished run as healthy, and write its outputs. Nothing is fetched."""
    with ExitStack() as stack:
        stack.enter_context(folder.owning(run.signature))
        _checked_count(run)
        ending = run.ending
        # Without its verdict, or that would stand in for the new one.
        run = replace(run, facts={**run.facts, "verdict": None})
        wanted = targets.targets_of(plan.outputs, options.outputs, run_values(run.started_at))
        files = [target for target in wanted if not target.is_stream]
        finish = _finish(plan, folder, run, files, replace(options, accept=True), stack)
        summary, exit_status = finish.after(ending)
    return _result(finish, summary, exit_status)


def _finish(
    plan: Plan, folder: RunFolder, run: Run, files: list[targets.Target], options: RunOptions, stack: ExitStack
) -> Finish:
    notes = []

    def pass_over(number: int, error: StoreError) -> None:
        notes.append(Finding("baseline-unreadable", run=number, reason=str(error)))

    survey = stack.enter_context(surveying(plan, folder, run, pass_over))
    rules = Rules(plan.definition) if plan.definition and plan.definition.incremental else None
    return Finish(plan, folder, run, files, options, survey, rules, notes)


def _result(finish: Finish, summary: Summary, exit_status: int) -> Result:
    keep_runs = finish.plan.settings.keep_runs
    if summary.state != "unfinished" and keep_runs:
        replaced = [note.facts["run"] for note in summary.output_notes if note.id == "output-replaced"]
        keep_only(finish.folder, keep_runs, spared=replaced)
    elif summary.healthy and summary.incremental:
        shed_old_runs(finish.folder, finish.run, summary.incremental["known"])
    return Result(finish.run, finish.masked(summary), exit_status)


def _own_folder(plan: Plan) -> RunFolder:
    """Another definition of this name may take the folder first, and then the next one is tried."""
    while True:
        folder = upgrade.open_folder(plan.definition or plan)
        if folder.claim(plan.path):
            return folder


def _reopen(run: Run, plan: Plan) -> Run:
    run = run.update(**_facts(plan, run.started_at), verdict=None, failure=None)
    keep_collection(run, None)
    if run.facts.get("suspects"):
        reopen_suspects(run)
    return run


def _facts(plan: Plan, started_at: datetime) -> dict[str, Any]:
    facts = {name: getattr(plan, name) for name in ("name", "signature", "digests", "tables", "kinds", "queue")}
    return facts | {"inputs": inputs.input_digests(plan, run_values(started_at))}


def _checked_count(run: Run) -> int:
    """How many items a run has. Its store is checked by a reader, since a writer would change a damaged one."""
    try:
        with reading(run.path) as reader:
            reader.check()
            return reader.item_count()
    except StoreError as error:
        raise resume.beside(error) from error
