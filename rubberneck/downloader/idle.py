"""A bound on the connections that are kept open between exchanges, over all hosts."""

import sys
import threading
from time import monotonic
from typing import Generic, Protocol, TypeVar

# Routers forget a silent connection without telling either end.
STALE_SECONDS = 60


def _share_of_descriptors() -> int:
    if sys.platform == "win32":
        return 256
    import resource

    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return 256 if allowed < 0 else min(256, allowed // 4)


MAX_IDLE = _share_of_descriptors()


class Closable(Protocol):
    def close(self) -> None: ...


Kept = TypeVar("Kept", bound=Closable)


class Idle(Generic[Kept]):
    """Closes the longest unused connection when there are too many. Safe to use from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # guards both
        self._since: dict[Kept, float] = {}
        self._closed = False

    def add(self, connection: Kept) -> None:
        with self._lock:
            self._since[connection] = monotonic()
            if len(self._since) <= MAX_IDLE and not self._closed:
                return
            oldest = next(iter(self._since))
            del self._since[oldest]
        oldest.close()

    def claim(self, connection: Kept) -> float | None:
        """Take a connection back. Gives the seconds that it was idle, or None if it has been closed."""
        with self._lock:
            since = self._since.pop(connection, None)
        return None if since is None else monotonic() - since

    def close(self) -> None:
        with self._lock:
            self._closed = True
            connections, self._since = self._since, {}
        for connection in connections:
            connection.close()
