"""When a site's schedule is due, going by the runs that it has stored."""

import time
from dataclasses import dataclass

from declarative.app.misfires import last_misfire
from declarative.definition import Definition
from declarative.runs.storage.digests import digests_of
from declarative.runs.upgrade import open_folder

# The causes of an ending by which `serve` gives up on a run.
STOPPED = ("stalled", "process-died")


@dataclass(frozen=True)
class LastRun:
    """`began` is in seconds since 1970. It `was_interrupted` if nothing but a signal or a kill left it unfinished."""

    began: float
    is_running: bool
    was_interrupted: bool


def last_run(definition: Definition) -> LastRun | None:
    """Find the newest run that did the schedule's job, which a sample or a run with other vars does not."""
    folder = open_folder(definition)
    ours = digests_of(definition)["vars"]
    for run in folder.runs():
        theirs = run.digests["vars"]
        if run.facts.get("limit") or any(theirs[name] != ours[name] for name in theirs.keys() & ours.keys()):
            continue
        is_running = folder.is_running(run)
        # For a run that was resumed, the time in which it lay still does not count.
        began = max(run.started_at.timestamp(), run.facts.get("active_at", 0) - run.facts.get("seconds", 0))
        is_left = not (run.verdict or run.facts.get("failure") or is_running)
        return LastRun(min(began, time.time()), is_running, is_left)
    return None


def next_run(definition: Definition) -> float | None:
    """Give the time at which its schedule is due, if it has one. That is now for a run that is overdue."""
    if definition.schedule is None:
        return None
    if misfire := last_misfire(definition):
        return max(definition.schedule.after(misfire.at), time.time())
    last = last_run(definition)
    if last is None or last.was_interrupted:
        return time.time()
    return max(definition.schedule.after(last.began), time.time())
