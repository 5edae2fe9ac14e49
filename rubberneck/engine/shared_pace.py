"""Lets the crawls of several processes keep one pace for each host."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic

# It names the file of the turns, so that child processes find it too.
_VARIABLE = "RUBBERNECK_SHARED_PACE"


@contextmanager
def sharing_pace() -> Iterator[None]:
    """Make the crawls that begin meanwhile, in this process and in its children, take turns at each host."""
    if _VARIABLE in os.environ:
        yield
        return
    with tempfile.TemporaryDirectory(prefix="rubberneck-pace-", ignore_cleanup_errors=True) as folder:
        os.environ[_VARIABLE] = str(Path(folder, "turns.db"))
        try:
            yield
        finally:
            del os.environ[_VARIABLE]


class SharedPace:
    """The latest turn that was booked at each host. The monotonic clock is the same in all processes."""

    def __init__(self) -> None:
        self._path = os.environ.get(_VARIABLE)

    def book(self, host: str, interval: float) -> float:
        """Take the next free turn, and give the seconds until then. The slower of two neighbours sets their gap."""
        if not (self._path and interval):
            return 0
        with _turns(self._path) as turns:
            now = monotonic()
            turns.execute("DELETE FROM turns WHERE start + interval + 3600 < ?", (now,))
            latest = turns.execute("SELECT start, interval FROM turns WHERE host = ?", (host,)).fetchone()
            start = max(now, latest[0] + max(latest[1], interval)) if latest else now
            turns.execute("REPLACE INTO turns VALUES (?, ?, ?, ?)", (host, start, interval, os.getpid()))
        return float(start - now)

    def give_back(self, host: str, interval: float) -> None:
        """Free a turn that needed no request, unless another process has booked one since."""
        if self._path and interval:
            with _turns(self._path) as turns:
                turns.execute(
                    "UPDATE turns SET start = start - interval WHERE host = ? AND pid = ?", (host, os.getpid())
                )


@contextmanager
def _turns(path: str) -> Iterator[sqlite3.Connection]:
    # The system may have swept its temporary files since the last turn.
    Path(path).parent.mkdir(exist_ok=True, mode=0o700)
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute("BEGIN IMMEDIATE")
        connection.execute("CREATE TABLE IF NOT EXISTS turns (host PRIMARY KEY, start, interval, pid)")
        yield connection
        connection.execute("COMMIT")
