"""How a worker chooses among the runs of its site."""

import math
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from rubberneck.cluster.jobs import WorkerEngine
from rubberneck.cluster.messages import RunInfo
from rubberneck.errors import UsageError

# Builds a worker's components from a coordinator's config.
Prepare: TypeAlias = Callable[[Mapping[str, Any]], WorkerEngine]

# Seconds that a new worker waits for a run with its own definition, when only others answer.
_REFUSED_AFTER = 2
# Seconds that a worker waits for its own coordinator, before it turns to a run that has no workers.
_SWITCH_AFTER = 10


class RunChooser:
    """`run_key` is that of the run last joined, and at first that of a run in the worker's own folder.

    `on_mismatch` is told once of each coordinator with another definition, and how it differs.
    """

    def __init__(self, run_key: str, prepare: Prepare, on_mismatch: Callable[[RunInfo, str], None]) -> None:
        self.run_key = run_key
        self.has_joined = False
        self._prepare = prepare
        self._on_mismatch = on_mismatch
        self._candidates: list[RunInfo] = []
        self._engines: dict[str, WorkerEngine] = {}
        self._mismatched: set[str] = set()
        self._refusal: tuple[float, str] | None = None
        self._switch_at = -math.inf

    def add(self, run: RunInfo) -> None:
        if run.process_id not in self._engines and run.process_id not in self._mismatched:
            self._compare(run)
        if run.process_id in self._engines:
            self._candidates.append(run)
            self._refusal = None

    def choose(self) -> tuple[RunInfo, WorkerEngine] | None:
        """The best since the last call. Raises UsageError if a new worker finds only runs of another definition."""
        now, runs, self._candidates = time.monotonic(), self._candidates, []
        if self._refusal and not self.has_joined and now - self._refusal[0] >= _REFUSED_AFTER:
            advice = "give it the same files and --var values as the coordinator"
            raise UsageError(f"this worker is refused: its definition {self._refusal[1]} from the run's; {advice}")
        if self.has_joined:
            runs = [run for run in runs if run.run_key == self.run_key or (now >= self._switch_at and not run.workers)]
        best = min(runs, key=lambda run: (run.run_key != self.run_key, run.workers), default=None)
        return (best, self._engines[best.process_id]) if best else None

    def joined(self, run: RunInfo) -> None:
        self.run_key, self.has_joined = run.run_key, True
        self._engines = {run.process_id: self._engines[run.process_id]}

    def lost(self) -> None:
        self._switch_at = time.monotonic() + _SWITCH_AFTER

    def ended(self) -> None:
        self._candidates, self._engines, self._switch_at, self.has_joined = [], {}, -math.inf, True

    def _compare(self, run: RunInfo) -> None:
        engine = self._prepare(run.config)
        own, theirs = engine.checksums, run.checksums
        if different := [name for name in {**theirs, **own} if theirs.get(name) != own.get(name)]:
            self._mismatched.add(run.process_id)
            self._on_mismatch(run, how := f"differs in {', '.join(different)}")
            self._refusal = self._refusal or (time.monotonic(), how)
        else:
            self._engines[run.process_id] = engine
