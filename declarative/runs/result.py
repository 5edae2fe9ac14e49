"""A run as those outside see it: its stats, and its items."""

from collections.abc import Iterator
from typing import Any

from declarative.runs.storage.folder import Run, reading
from declarative.runs.storage.items import read_dataset
from declarative.runs.summary import Summary
from declarative.runs.wording.stats import every_stat, stats_of
from rubberneck.errors import StoreError
from rubberneck.export import Notes, json_rows


class Result:
    """Each key of `--stats` is an attribute. `summary` has the same as typed data, with its secrets masked."""

    def __init__(self, run: Run, summary: Summary, exit_status: int = 0) -> None:
        self.summary = summary
        self.exit_status = exit_status
        self.scheduler = run.queue
        self._run = run
        # The working folder may change before the rows are read.
        self._path = run.path.resolve()
        self._stats = every_stat(summary)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._stats:
            raise AttributeError(f"a run's result has no attribute '{name}'")
        return self._stats[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._stats]

    def __repr__(self) -> str:
        summary = self.summary
        return f"<{summary.name}, run {summary.run}: {summary.items} items, {summary.state}>"

    def to_json(self) -> dict[str, Any]:
        return stats_of(self.summary)

    def rows(self, item_type: str | None = None) -> Iterator[dict[str, Any]]:
        """The run's items in site order, as JSON Lines would have them. Those of one `item_type` have no `_type`."""
        removed = StoreError(f"run {self.summary.run} has been removed, by `clean` or keep_runs, and its items with it")
        if not self._path.exists():
            raise removed
        with reading(self._path) as reader:
            # After `clean --all`, a later run takes the number.
            if reader.facts()["started_at"] != self.summary.started_at:
                raise removed
            yield from json_rows(read_dataset(self._run, reader, item_type), Notes())
