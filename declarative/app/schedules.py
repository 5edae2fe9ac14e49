"""Runs the definitions of the working folder as their schedules say."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Event

from filelock import FileLock, Timeout

from declarative.app.process import RunProcess
from declarative.app.site import Site
from declarative.app.standing import Standing
from declarative.app.timetable import Timetable
from declarative.app.unattended import attend
from rubberneck.engine import sharing_pace
from rubberneck.errors import RubberneckError, StoreError

AT_ONCE = 2
PATIENCE = 30 * 60
_LOCK = Path(".rubberneck", "serve.lock")
_TICK = 0.1
_SECONDS_BETWEEN_LOOKS = 1


class AlreadyServed(RubberneckError):
    """Another process runs this folder's schedules."""


class Schedules:
    """`on_end` hears of each run, and of each definition with a mistake. `load` and `start` may be a front end's own.

    A run is stopped once it has made no progress for `patience` seconds. A site waits while it `is_busy`.
    """

    def __init__(
        self,
        on_end: Callable[[Standing], None],
        *,
        at_once: int = AT_ONCE,
        patience: float = PATIENCE,
        load: Callable[[Path], Site] = Site,
        start: Callable[[Site], RunProcess] = Site.start,
        is_busy: Callable[[Path], bool] = lambda path: False,
    ) -> None:
        self.timetable = Timetable(load, on_end)
        self._on_end = on_end
        self._at_once = at_once
        self._patience = patience
        self._start = start
        self._is_busy = is_busy
        self._running: dict[Path, Future[Standing]] = {}

    @property
    def count(self) -> int:
        """How many definitions have a schedule."""
        return sum(bool(entry.site and entry.site.rules.schedule) for entry in self.timetable.entries.values())

    def keep(self, stopping: Event, on_ready: Callable[[], None] = lambda: None) -> None:
        """Go on until `stopping` is set, and leave the runs under way to be resumed. Raises `AlreadyServed`."""
        with ExitStack() as stack:
            stack.callback(_locked().release)
            stack.enter_context(sharing_pace())
            stack.callback(self._collect)
            attendants = stack.enter_context(ThreadPoolExecutor(self._at_once, "scheduled-run"))
            stack.callback(stopping.set)
            self.timetable.refresh()
            on_ready()
            looked_at = time.monotonic()
            while not stopping.is_set():
                if time.monotonic() > looked_at + _SECONDS_BETWEEN_LOOKS:
                    self.timetable.refresh()
                    looked_at = time.monotonic()
                self._collect()
                self._begin_due(attendants, stopping)
                # Not `stopping.wait`, whose lock a signal handler that sets it might find taken.
                time.sleep(_TICK)

    def _begin_due(self, attendants: ThreadPoolExecutor, stopping: Event) -> None:
        """The one that has waited longest goes first."""
        now = time.time()
        due = [entry for entry in self.timetable.entries.values() if entry.due <= now]
        for entry in sorted(due, key=lambda entry: entry.due):
            if len(self._running) >= self._at_once:
                return
            if entry.path in self._running or self._is_busy(entry.path) or not self.timetable.is_still_due(entry):
                continue
            assert entry.site
            entry.begin()
            self._running[entry.path] = attendants.submit(self._run, entry.site, stopping)

    def _run(self, site: Site, stopping: Event) -> Standing:
        try:
            return attend(site, self._start(site), self._patience, stopping)
        except Exception as error:
            return Standing.of_error(site.path, error, site)

    def _collect(self) -> None:
        for path, run in list(self._running.items()):
            if run.done():
                del self._running[path]
                if entry := self.timetable.entries.get(path):
                    entry.ended = time.time()
                self._on_end(run.result())


def _locked() -> FileLock:
    """The system frees the lock when its process ends, however that comes about."""
    lock = FileLock(_LOCK.absolute(), mode=0o600)
    try:
        _LOCK.parent.mkdir(exist_ok=True, mode=0o700)
        lock.acquire(timeout=0)
    except Timeout:
        raise AlreadyServed(
            f"another `serve`, or a studio, already runs the schedules of {Path.cwd()}; stop that one first"
        ) from None
    except OSError as error:
        raise StoreError(f"cannot write {_LOCK.absolute()}: {error.strerror}") from error
    return lock
