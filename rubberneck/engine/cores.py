"""Keeps a fast crawl's threads on one core, for as long as that proves faster.

Threads take turns at the GIL several times per page, and each turn on another core drags the interpreter's state from
one cache to the other. On small pages that costs more than a second core gives; on large ones, where parsing needs no
GIL, it does not. So both ways are timed in turn. Only Linux allows this.
"""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from rubberneck.engine.pool import Pool

# Requests a second below which the turns cost too little to matter.
_FAST = 300
# Seconds to try the other way, and then to keep the better one.
_TRIAL, _KEEP = 0.2, 4
# Spreading out must win clearly, as a short trial is noisy.
_MARGIN = 1.1


class Cores:
    """For the engine's own thread. Call `spread` at the end, to leave the threads as they were.

    On one core, one of the `spiders` parses: two would only push each other's page out of the cache.
    """

    def __init__(self, now: float, spiders: Pool) -> None:
        self._spiders = spiders
        self._since, self._due, self._ended = now, now + _TRIAL, 0
        self._to_beat: float | None = None  # during a trial
        self._core: int | None = None
        self._allowed: set[int] = set()
        # Whoever has chosen another policy has their reasons.
        if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
            self._allowed = os.sched_getaffinity(0)

    def review(self, now: float, ended: int) -> None:
        """`ended` is how many requests have ended so far."""
        if now < self._due or len(self._allowed) < 2:
            return
        rate = (ended - self._ended) / (now - self._since)
        score, wait = rate if self._core is None else rate * _MARGIN, _TRIAL
        if self._to_beat is not None:
            if score < self._to_beat:
                self._switch()
            self._to_beat, wait = None, _KEEP
        elif rate >= _FAST:
            self._to_beat = score
            self._switch()
        else:
            self.spread()
        self._since, self._due, self._ended = now, now + wait, ended

    def spread(self) -> None:
        if self._core is not None:
            _move({self._core}, self._allowed)
            self._core = None
            self._spiders.narrow(False)

    def _switch(self) -> None:
        if self._core is not None:
            self.spread()
            return
        # The kernel has chosen where this thread runs, so two crawls are unlikely to pick the same core.
        with suppress(OSError):
            self._core = int(Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()[36])
            _move(self._allowed, {self._core})
            self._spiders.narrow(True)


def _move(before: set[int], after: set[int]) -> None:
    """On one core, a thread that wakes should not interrupt the one that holds the GIL: hence the batch policy."""
    if sys.platform == "linux":
        policy = os.SCHED_BATCH if len(after) == 1 else os.SCHED_OTHER
        for thread in threading.enumerate():
            with suppress(OSError):
                if thread.native_id and os.sched_getaffinity(thread.native_id) == before:
                    os.sched_setaffinity(thread.native_id, after)
                    os.sched_setscheduler(thread.native_id, policy, os.sched_param(0))
