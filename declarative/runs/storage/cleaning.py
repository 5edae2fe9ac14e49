"""Removing old runs, but for those that are still needed."""

from collections.abc import Container, Sequence

from declarative.runs.storage.digests import digest
from declarative.runs.storage.folder import Busy, Run, RunFolder, remove_store


def still_needed(runs: Sequence[Run]) -> dict[int, str]:
    """For each set of vars and limits, the last healthy run, and the last run if it can be resumed. Each with why."""
    needed = {run.number: "it is the last" for run in runs[:1]}
    seen, healthy = set(), set()
    for run in runs:
        job = (run.marks["vars"], run.marks["limits"])
        if job not in seen and not run.verdict:
            needed.setdefault(run.number, "it is unfinished")
        # Without the vars that it ignores, or a job that has the day in a var would keep every run.
        compared = (digest(run.digests["vars"]) if run.digests else run.marks["vars"], run.marks["limits"])
        if compared not in healthy and run.is_healthy:
            needed.setdefault(run.number, "it is the last healthy one, which the next is compared with")
            healthy.add(compared)
        seen.add(job)
    return needed


def remove(folder: RunFolder, run: Run) -> bool:
    """False if another process owns it."""
    try:
        with folder.owning(run.marks, 0):
            remove_store(run.path)
    except Busy:
        return False
    return True


def keep_only(folder: RunFolder, count: int, spared: Container[int]) -> None:
    """For `keep_runs`."""
    runs = list(folder.runs())
    needed = still_needed(runs)
    for run in [run for run in runs if run.verdict][count:]:
        if run.number not in needed and run.number not in spared:
            remove(folder, run)
