"""One run that nobody watches: it is stopped if it hangs, and leaves no more runs behind than are kept."""

from contextlib import suppress
from dataclasses import asdict
from threading import Event

from declarative.app.misfires import record_misfire
from declarative.app.parallel import standing_after
from declarative.app.process import RunProcess
from declarative.app.site import Site
from declarative.app.standing import Standing
from declarative.definition import Definition
from declarative.runs.findings import Ending
from declarative.runs.storage import cleaning
from declarative.runs.storage.folder import Busy
from declarative.runs.upgrade import open_folder
from declarative.runs.wording.numbers import span
from rubberneck.errors import StoreError

KEPT_RUNS = 30
_SECONDS_TO_STOP = 8
_GLANCE = 0.2


def attend(site: Site, process: RunProcess, patience: float, stopping: Event) -> Standing:
    """Wait for a run's end. It is stopped at `stopping`, or after `patience` seconds without progress."""
    has_stalled = _wait(process, patience, stopping)
    standing = standing_after(site, process)
    outcome = process.result()
    assert outcome
    ending = None
    if has_stalled and standing.state == "unfinished":
        ending = Ending("aborted", f"the run made no progress for {span(patience)}, so it was stopped", cause="stalled")
    elif not process.was_stopped and outcome["error"] and outcome["error"]["id"] == "process-died":
        ending = Ending("aborted", outcome["error"]["message"], cause="process-died")
    if ending:
        _give_up(site.rules, ending)
        standing = Standing(file=site.path, name=site.name, state="unhealthy", problem=ending.detail, exit_status=1)
    elif standing.problem and not process.was_stopped:
        record_misfire(site.rules, standing.problem)
    _prune(site.rules)
    return standing


def _wait(process: RunProcess, patience: float, stopping: Event) -> bool:
    """Wait until the process has ended, and tell whether it had to be stopped for want of progress."""
    while process.is_running:
        has_stalled = process.idle_seconds > patience
        if has_stalled or stopping.is_set():
            process.stop(within=_SECONDS_TO_STOP)
            process.wait()
            return has_stalled
        process.wait(_GLANCE)
    return False


def _give_up(definition: Definition, ending: Ending) -> None:
    """Keep the reason for `status`, and tell those who watch, since the run itself could do neither."""
    folder = open_folder(definition)
    run = next(folder.runs(), None)
    if run and not run.verdict and not run.facts.get("limit"):
        with suppress(Busy, StoreError), folder.owning(run.signature):
            run.update(failure=asdict(ending))
    else:
        record_misfire(definition, ending.detail)
    if definition.watch and definition.watch.notify:
        from declarative.runs.outages import tell_of_fault

        tell_of_fault(definition, ending.detail)


def _prune(definition: Definition) -> None:
    """Remove old runs after any run, since a site that fails each night would otherwise fill the disk."""
    count = definition.settings.keep_runs if "keep_runs" in definition.written["settings"] else KEPT_RUNS
    folder = open_folder(definition)
    if count is None or len(folder.stores()) <= count:
        return
    runs = list(folder.runs())
    needed = cleaning.still_needed(runs)
    for run in runs[count:]:
        if run.number not in needed:
            cleaning.remove(folder, run)
