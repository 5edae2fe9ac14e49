"""How far the earlier runs have come, and so what this one may leave unread."""

from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from declarative.definition import Definition
from declarative.definition.template import run_values
from declarative.runs.health.baseline import Baseline
from declarative.runs.health.survey import Survey
from declarative.runs.storage.digests import digests_of
from declarative.runs.summary import Summary
from declarative.spider.listed import uses_last_run
from declarative.watch import store
from declarative.watch.record import Record


@dataclass(frozen=True)
class Progress:
    """`last` is when the last healthy, complete run began.

    There `is_hole` if a list may have unknown items behind known ones, so that `until` must not end it.
    It is kept in the baseline, and is part of the record's format.
    """

    last: str | None = None
    is_hole: bool = True

    @classmethod
    def of(cls, survey: Survey) -> Self:
        """After an edit, the rules may find items that they passed over before."""
        stored = cls(**survey.baseline.progress)
        return cls(stored.last, stored.is_hole or survey.edits.before != survey.edits.now)

    def after(self, survey: Survey, summary: Summary) -> "Progress":
        """With this run, which is believed. A list whose first page failed has added nothing, and so no hole."""
        lost = [gap.page for gap in survey.gaps]
        is_new_hole = summary.ending is not None or any(page.is_paged or page.tally.gave for page in lost)
        is_still_hole = self.is_hole and bool(lost or survey.is_partial)
        last = summary.started_at if summary.complete else self.last
        return Progress(last, is_new_hole or is_still_hole)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def facts_of_new_run(definition: Definition | None, folder: Path, *, is_full: bool) -> dict[str, Any]:
    """`full`, and `last` with the value of `${run.last}` if the definition uses it."""
    if not (definition and definition.incremental):
        return {}
    if is_full or not uses_last_run(definition):
        return {"full": is_full}
    with store.naming_errors(folder), closing(store.connect(folder)) as connection:
        record = Record(store.WatchStore(connection), digests_of(definition)["vars"])
    last = Progress(**Baseline.of(record.baseline).progress).last
    return {"full": False, "last": last and as_written(last)}


def as_written(started_at: str) -> str:
    """A run's start as `${run.started_at}` has it."""
    return run_values(datetime.fromisoformat(started_at))["run.started_at"]
