"""Removing old runs, but for those that are still needed."""

from collections.abc import Container, Sequence

from declarative.runs.findings import Finding
from declarative.runs.storage.digests import digest
from declarative.runs.storage.folder import Busy, Run, RunFolder, remove_store


def still_needed(runs: Sequence[Run]) -> dict[int, Finding]:
    """The runs that must stay, by number, each with why.

    They are the last run and, for each set of vars and limits, the last healthy one and the last if it can be resumed.
    """
    needed = {run.number: Finding("kept-last", run=run.number) for run in runs[:1]}
    jobs = set()
    healthy_jobs = set()
    for run in runs:
        job = (run.signature["vars"], run.signature["limits"])
        if job not in jobs and not run.verdict:
            needed.setdefault(run.number, Finding("kept-unfinished", run=run.number))
        jobs.add(job)
        # Without the vars that it ignores, or a job that has the day in a var would keep every run.
        compared = (digest(run.digests["vars"]), run.signature["limits"])
        if compared not in healthy_jobs and run.is_healthy:
            needed.setdefault(run.number, Finding("kept-healthy", run=run.number))
            healthy_jobs.add(compared)
    return needed


def remove(folder: RunFolder, run: Run) -> bool:
    """Remove a run, and say whether it could be: another process may own it."""
    try:
        with folder.owning(run.signature, 0):
            remove_store(run.path)
    except Busy:
        return False
    return True


def keep_only(folder: RunFolder, count: int, spared: Container[int]) -> None:
    """Remove the finished runs beyond the newest so many, as `keep_runs` asks."""
    runs = list(folder.runs())
    needed = still_needed(runs)
    for run in [run for run in runs if run.verdict][count:]:
        if run.number not in needed and run.number not in spared:
            remove(folder, run)
