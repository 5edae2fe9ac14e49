"""Whether to go on with an earlier run, and which."""

import time
from collections.abc import Callable

from declarative.definition.template import run_values
from declarative.runs.findings import Finding
from declarative.runs.inputs import input_digests
from declarative.runs.options import Mode, OnNote
from declarative.runs.plan import Plan
from declarative.runs.storage.folder import Run, RunFolder
from declarative.runs.wording.sentences.resuming import changes
from rubberneck.errors import RubberneckError, StoreError


def earlier_run(folder: RunFolder, plan: Plan, mode: Mode, on_note: OnNote, *, is_full: bool = False) -> Run | None:
    """The run to go on with, or None for a new one. Only the newest with the plan's signature is resumed unasked.

    One that `is_full` does not go on with an incremental run that was not.
    """
    if mode == "fresh":
        return None
    if mode == "retry_failed":
        return _to_retry(folder, plan, on_note)
    last, alike = _candidates(folder, lambda run: run.signature == plan.signature)
    run = next((run for run in (alike, last) if run and not run.verdict), None)
    if run is None or (is_full and run.facts.get("full") is False):
        if mode == "resume":
            on_note(Finding("nothing-to-resume"))
        return None
    objection = None if mode == "resume" else _objection(run, plan)
    if objection is None:
        _refuse_custom(run, plan)
        on_note(Finding("resumed", run=run.number, idle=_idle_seconds(run), changed=_changed(run, plan)))
        return run
    if run.signature == plan.signature or not folder.is_running(run):
        on_note(objection)
    return None


def beside(error: StoreError) -> StoreError:
    return StoreError(f"{error} To start a new run beside it, use --fresh.")


def _objection(run: Run, plan: Plan) -> Finding | None:
    """Why an unfinished run is not resumed unasked."""
    if "custom" in (run.queue, plan.queue):
        return Finding("unfinished-scheduler", run=run.number, scheduler="custom")
    if changed := _changed(run, plan):
        return Finding("unfinished-changed", run=run.number, changed=changed)
    if "memory" in (run.queue, plan.queue):
        return Finding("unfinished-scheduler", run=run.number, scheduler="memory")
    idle = _idle_seconds(run)
    if idle > plan.settings.resume_within:
        return Finding("unfinished-old", run=run.number, idle=idle)
    return None


def _idle_seconds(run: Run) -> float:
    """The time since its last page was read. An attempt that read none does not make its pages any younger."""
    read_at: float = run.facts.get("read_at", run.facts["active_at"])
    return time.time() - read_at


def _to_retry(folder: RunFolder, plan: Plan, on_note: OnNote) -> Run:
    """The rules may have been mended since. Other vars or limits would mix two crawls in one output."""
    last, run = _candidates(folder, lambda run: {**run.signature, "rules": plan.rules} == plan.signature)
    if last is None:
        raise RubberneckError(f"{plan.name} has no run yet, so nothing has failed; leave out --retry-failed")
    if run is None:
        raise RubberneckError(
            f"cannot reopen run {last.number}: {changes(_changed(last, plan))}. "
            "Give --retry-failed the same --var, --set and --limit as that run had"
        )
    if run.ending and run.ending.is_limit:
        raise RubberneckError(
            f"run {run.number} has reached {run.ending.id}, and takes no more; leave out --retry-failed"
        )
    _refuse_custom(run, plan)
    on_note(Finding("retrying", run=run.number, changed=_changed(run, plan)))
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


def _changed(run: Run, plan: Plan) -> list[str]:
    """The names of what differs between the run and the plan."""
    changed = []
    if parts := [name for name, digest in plan.signature.items() if run.signature[name] != digest]:
        changed.append(f"the {' and '.join(parts)}")
    earlier = run.facts["inputs"]
    for name, digest in input_digests(plan, run_values(run.started_at)).items():
        if earlier.get(name, digest) != digest:
            changed.append(name)
    return changed


def _refuse_custom(run: Run, plan: Plan) -> None:
    if "custom" in (run.queue, plan.queue):
        raise RubberneckError(f"cannot reopen run {run.number}: only the schedulers sqlite and memory can do that")
