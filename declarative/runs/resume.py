"""Whether to go on with an earlier run, and which."""

import time
from collections.abc import Callable
from typing import Literal, TypeAlias

from declarative.runs.folder import Run, RunFolder
from declarative.runs.plan import Plan
from declarative.runs.wording import span
from rubberneck.errors import RubberneckError, StoreError

Mode: TypeAlias = Literal["auto", "fresh", "resume", "retry_failed"]
Say: TypeAlias = Callable[[str], None]


def earlier_run(folder: RunFolder, plan: Plan, mode: Mode, say: Say) -> Run | None:
    """None means a new run. Only the newest run with the plan's marks is resumed unasked."""
    if mode == "fresh":
        return None
    last, alike = _candidates(folder, plan)
    if mode == "retry_failed":
        if (run := alike or last) is None:
            raise RubberneckError(f"{plan.name} has no run yet, so nothing has failed; leave out --retry-failed")
        return _reopened(run, f"Trying the failed requests of run {run.number} again.", say)
    if alike and not alike.verdict:
        idle = time.time() - alike.facts.get("active_at", time.time())
        if mode == "resume" or (alike.facts["queue"] == "sqlite" and idle <= plan.settings.resume_within):
            return _reopened(alike, f"Going on with run {alike.number}, which stopped {span(idle)} ago.", say)
        if alike.facts["queue"] == "sqlite":
            say(f"Starting anew: run {alike.number} stopped {span(idle)} ago, longer than resume_within. {_OR_RESUME}")
    elif last and not last.verdict and not folder.is_running(last):
        changed = " and ".join(name for name, mark in plan.marks.items() if last.marks[name] != mark)
        if mode == "resume":
            return _reopened(last, f"Going on with run {last.number}, though the {changed} changed.", say)
        say(f"Starting anew: the {changed} changed since the unfinished run {last.number}. {_OR_RESUME}")
    elif mode == "resume":
        say("Starting anew: there is no unfinished run.")
    return None


_OR_RESUME = "(--resume would have gone on with it.)"


def _candidates(folder: RunFolder, plan: Plan) -> tuple[Run | None, Run | None]:
    """The newest run, and the newest with the plan's marks. If the newest cannot be read, it might be either."""
    last = None

    def refuse(number: int, error: StoreError) -> None:
        if last is None:
            raise StoreError(f"{error} To start a new run beside it, use --fresh.")

    for run in folder.runs(refuse):
        last = last or run
        if run.marks == plan.marks:
            return last, run
    return last, None


def _reopened(run: Run, message: str, say: Say) -> Run:
    if run.facts["queue"] == "custom":
        raise RubberneckError(f"run {run.number} cannot be reopened, since its requests were in another scheduler")
    say(message)
    return run
