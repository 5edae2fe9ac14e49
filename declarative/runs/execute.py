"""One run from start to end: check it, choose its store, crawl, conclude."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from declarative.definition.template import run_values
from declarative.folders import site_folder
from declarative.runs import inputs, resume
from declarative.runs.conclusion import Conclusion
from declarative.runs.crawl import crawl
from declarative.runs.health.inspection import reopen_suspects
from declarative.runs.options import RunOptions
from declarative.runs.outputs import targets
from declarative.runs.plan import Plan
from declarative.runs.storage.cleaning import keep_only
from declarative.runs.storage.folder import Run, RunFolder, reading
from declarative.runs.summary import Summary
from declarative.runs.wording.numbers import counted
from rubberneck.downloader import read_cookie_file
from rubberneck.errors import StoreError, UsageError
from rubberneck.spider import Spider


@dataclass(frozen=True)
class Outcome:
    """`way_on` says how to go on, should the run be unfinished."""

    summary: Summary
    exit_status: int
    way_on: str = ""


def check_ready(plan: Plan, options: RunOptions) -> None:
    """Raise for whatever is bound to stop the run, before any request."""
    values = run_values(datetime.now(UTC))
    wanted = targets.targets_of(plan.outputs, options.outputs, values)
    reads = [plan.path]
    if plan.definition:
        inputs.check_inputs(plan.definition, values)
        reads += inputs.files_read(plan.definition, values)
    if cookie_file := plan.settings.cookie_file:
        read_cookie_file(cookie_file)
        reads.append(cookie_file)
    extras = options.accounts + ([str(options.log)] if options.log else [])
    if "-" in extras:
        raise UsageError("--stats, --report and --log need the name of a file: only items go to standard output")
    folder, of_watch = site_folder(plan.name, plan.settings, plan.path), targets.watch_paths(plan.definition, values)
    targets.refuse_clashes(reads, [target.path for target in wanted] + of_watch + extras, folder)
    targets.check_closed([target.path for target in wanted] + of_watch + options.accounts, plan.tables or ())
    targets.prepare(wanted, plan.tables or {plan.name: []}, options)
    if plan.definition and plan.definition.watch:
        from declarative.runs import watching

        watching.check_ready(plan.definition, folder, of_watch, values)


def execute(plan: Plan, replan: Callable[[datetime], Plan], spider: Spider | None, options: RunOptions) -> Outcome:
    """`replan` gives the plan for a run that began at another time, since settings may hold `${run.date}`."""
    while not (folder := RunFolder.of(plan.name, plan.settings, plan.path, plan.rules)).claim(plan.path):
        continue
    with ExitStack() as stack:
        stack.enter_context(folder.owning(plan.marks))
        if run := resume.earlier_run(folder, plan, options.mode, options.say):
            if run.marks != plan.marks:
                stack.enter_context(folder.owning(run.marks))
            found_before = _checked_count(run)
            run, plan = run.update(**_facts(plan, run.started_at), verdict=None), replan(run.started_at)
            if run.facts.get("suspects"):
                reopen_suspects(run)
        else:
            now = datetime.now(UTC)
            run, found_before = folder.create(now, **_facts(plan, now), **_first_rules(plan)), 0
        wanted = targets.targets_of(plan.outputs, options.outputs, run_values(run.started_at))
        files = [target for target in wanted if not target.is_stream]
        if found_before and files != wanted:
            options.say(f"Not printed again: {counted(found_before, 'item')} found before. `export -o -` prints all.")
        crawled = crawl(plan, run, spider or plan.spider_class(), options, streams=files != wanted)
        summary, status = Conclusion(plan, folder, run, files, options).reach(crawled)
    if summary.healthy and plan.settings.keep_runs:
        keep_only(folder, plan.settings.keep_runs, spared=[one.run for one in summary.replaced])
    return Outcome(summary, status, resume.way_on(run, options.mode))


def _facts(plan: Plan, started_at: datetime) -> dict[str, Any]:
    facts = {name: getattr(plan, name) for name in ("name", "marks", "digests", "tables", "queue")}
    return facts | {"inputs": inputs.input_marks(plan, run_values(started_at))}


def _first_rules(plan: Plan) -> dict[str, Any]:
    if not (plan.definition and plan.definition.watch):
        return {}
    from declarative.runs.watching import rule_marks

    return {"first_rules": rule_marks(plan.definition)}


def _checked_count(run: Run) -> int:
    """How many items a run has. Its store is checked by a reader, since a writer would change a damaged one."""
    try:
        with reading(run.path) as reader:
            reader.check()
            return reader.item_count()
    except StoreError as error:
        raise resume.beside(error) from error
