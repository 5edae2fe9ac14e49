"""Whether to go on with an earlier run, and which."""

import time
from collections.abc import Callable
from typing import Literal, TypeAlias

from declarative.definition.template import run_values
from declarative.runs.inputs import input_marks
from declarative.runs.plan import Plan
from declarative.runs.storage.folder import Run, RunFolder
from declarative.runs.summary import LIMITS
from declarative.runs.wording.numbers import span
from rubberneck.errors import RubberneckError, StoreError

Mode: TypeAlias = Literal["auto", "fresh", "resume", "retry_failed"]
Say: TypeAlias = Callable[[str], None]

_OR_RESUME = "(--resume would have gone on with it.)"


def earlier_run(folder: RunFolder, plan: Plan, mode: Mode, say: Say) -> Run | None:
    """None means a new run. Only the newest run with the plan's marks is resumed unasked."""
    if mode == "fresh":
        return None
    if mode == "retry_failed":
        return _to_retry(folder, plan, say)
    last, alike = _candidates(folder, lambda run: run.marks == plan.marks)
    run = next((run for run in (alike, last) if run and not run.verdict), None)
    if run is None:
        if mode == "resume":
            say("Starting anew: there is no unfinished run.")
        return None
    idle, changed = span(time.time() - run.facts["active_at"]), _changed(run, plan)
    if mode == "resume" or not (objection := _objection(run, plan)):
        _refuse_custom(run, plan)
        say(f"Going on with run {run.number}, which stopped {idle} ago" + (f", though {changed}." if changed else "."))
        return run
    if run.marks == plan.marks or not folder.is_running(run):
        say(f"Starting anew, though run {run.number} is unfinished: {objection}")
    return None


def way_on(run: Run, mode: Mode) -> str:
    """How to go on with a run that has stopped."""
    if run.facts["queue"] == "custom":
        return "With this scheduler it cannot be resumed; `rubberneck-yaml export` writes what it found."
    changes = ["without --fresh"] if mode == "fresh" else []
    changes += ["with --resume"] if run.facts["queue"] == "memory" and mode != "resume" else []
    but = f", but {' and '.join(changes)}" if changes else ""
    return f"The run is unfinished, and what it found is saved. To go on, run the same command{but}."


def _objection(run: Run, plan: Plan) -> str | None:
    """Why an unfinished run is not resumed unasked."""
    if "custom" in (run.facts["queue"], plan.queue):
        return "only the schedulers sqlite and memory can resume."
    if changed := _changed(run, plan):
        return f"{changed}. {_OR_RESUME}"
    if "memory" in (run.facts["queue"], plan.queue):
        return f"the scheduler is memory. {_OR_RESUME}"
    if (idle := time.time() - run.facts["active_at"]) > plan.settings.resume_within:
        return f"it stopped {span(idle)} ago, longer than resume_within. {_OR_RESUME}"
    return None


def _to_retry(folder: RunFolder, plan: Plan, say: Say) -> Run:
    """The rules may have been mended since. Other vars or limits would mix two crawls in one output."""
    last, run = _candidates(folder, lambda run: {**run.marks, "rules": plan.rules} == plan.marks)
    if last is None:
        raise RubberneckError(f"{plan.name} has no run yet, so nothing has failed; leave out --retry-failed")
    if run is None:
        raise RubberneckError(
            f"cannot reopen run {last.number}: {_changed(last, plan)}. "
            "Give --retry-failed the same --var, --set and --limit as that run had"
        )
    if run.verdict and (limit := run.verdict["ending"]) in LIMITS:
        raise RubberneckError(f"run {run.number} has reached {limit}, and takes no more; leave out --retry-failed")
    _refuse_custom(run, plan)
    changed = _changed(run, plan)
    say(
        f"Trying the failed requests and the gaps of run {run.number} again"
        + (f", though {changed}." if changed else ".")
    )
    return run


def _candidates(folder: RunFolder, suits: Callable[[Run], bool]) -> tuple[Run | None, Run | None]:
    """The newest run, and the newest that suits. If the newest cannot be read, it might be either."""
    last = None

    def refuse(number: int, error: StoreError) -> None:
        if last is None:
            raise beside(error)

    for run in folder.runs(refuse):
        last = last or run
        if suits(run):
            return last, run
    return last, None


def beside(error: StoreError) -> StoreError:
    return StoreError(f"{error} To start a new run beside it, use --fresh.")


def _changed(run: Run, plan: Plan) -> str:
    names = [name for name, mark in plan.marks.items() if run.marks[name] != mark]
    changes = [f"the {' and '.join(names)}"] if names else []
    earlier = run.facts.get("inputs", {})
    changes += [
        name for name, mark in input_marks(plan, run_values(run.started_at)).items() if earlier.get(name, mark) != mark
    ]
    return f"{' and '.join(changes)} changed" if changes else ""


def _refuse_custom(run: Run, plan: Plan) -> None:
    if "custom" in (run.facts["queue"], plan.queue):
        raise RubberneckError(f"cannot reopen run {run.number}: only the schedulers sqlite and memory can do that")
