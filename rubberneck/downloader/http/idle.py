"""The connections that are kept open between exchanges, within one bound for all hosts."""

import sys
import threading
from collections.abc import Hashable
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
    """Connections by route. When there are too many, the longest unused is closed. Safe to use from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # guards all three
        self._by_route: dict[Hashable, list[Kept]] = {}
        self._since: dict[Kept, tuple[Hashable, float]] = {}
        self._closed = False

    def give(self, route: Hashable, connection: Kept) -> None:
        with self._lock:
            self._by_route.setdefault(route, []).append(connection)
            self._since[connection] = route, monotonic()
            if len(self._since) <= MAX_IDLE and not self._closed:
                return
            oldest, _ = self._remove(next(iter(self._since.values()))[0], 0)
        oldest.close()

    def take(self, route: Hashable) -> Kept | None:
        """The route's last used connection that is not stale."""
        while True:
            with self._lock:
                if route not in self._by_route:
                    return None
                connection, seconds = self._remove(route, -1)
            if seconds < STALE_SECONDS:
                return connection
            connection.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            connections, self._since, self._by_route = self._since, {}, {}
        for connection in connections:
            connection.close()

    def _remove(self, route: Hashable, place: int) -> tuple[Kept, float]:
        connection = self._by_route[route].pop(place)
        if not self._by_route[route]:
            del self._by_route[route]
        return connection, monotonic() - self._since.pop(connection)[1]
