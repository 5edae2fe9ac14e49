"""Each run's store has a copy of all the known items. Old runs give up those that they did not see."""

from contextlib import closing, suppress
from itertools import islice, takewhile

from declarative.runs.incremental.progress import as_written
from declarative.runs.storage.folder import Busy, Run, RunFolder, reading
from declarative.spider.columns import LAST_SEEN
from rubberneck.errors import StoreError
from rubberneck.store import Store

# The last so many healthy runs stay whole, so that a bad day can be undone with `export`.
WHOLE_RUNS = 7


def shed_old_runs(folder: RunFolder, latest: Run, known: int) -> None:
    """The `latest` run has so many `known` items. A run that had more may have their only copy, and stays whole."""
    alike = (run for run in folder.runs() if _known(run) and run.digests["vars"] == latest.digests["vars"])
    for run in takewhile(lambda run: "shed" not in run.facts, islice(alike, WHOLE_RUNS, None)):
        if _known(run) <= known:
            # It only saves space, so a store that is in use or damaged is left as it is.
            with suppress(Busy, StoreError), folder.owning(run.signature, 0):
                _shed(run)


def _known(run: Run) -> int:
    """Zero unless it is a healthy incremental run, and no sample."""
    is_whole = run.is_healthy and run.facts.get("limit") is None
    counts = run.verdict.get("incremental") if run.verdict and is_whole else None
    return counts["known"] if counts else 0


def _shed(run: Run) -> None:
    """Its own items stand first. Those that it only fetched again stand among the rest."""
    began = as_written(run.facts["started_at"])
    with reading(run.path) as reader:
        seen = sum(item[LAST_SEEN] == began for _, item, _ in islice(reader.collection(), run.items))
    with closing(Store(run.path, check=False)) as store:
        store.run_log.set_fact("shed", _known(run) - seen)
        store.shorten_collection(seen)
