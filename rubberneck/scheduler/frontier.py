"""The order in which pending requests are leased."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import TypeAlias

from rubberneck.model import Request

# Minus the priority, then the id: the least goes first.
Rank: TypeAlias = tuple[int, int]
# Gives a host's first so many unfinished requests from the store, but not those with the given ids.
Loader: TypeAlias = Callable[[str, int, set[int]], list[tuple[int, Request]]]

IN_MEMORY = 4096
_RELOAD = 256


class _Line:
    """One host's pending requests: the first few in `heap`, and the rest, none before `stored_from`, in the store."""

    __slots__ = ("count", "heap", "leased", "listed", "stored_from")

    def __init__(self) -> None:
        self.heap: list[tuple[Rank, Request]] = []
        self.stored_from: Rank | None = None
        self.count = 0
        self.leased: set[int] = set()
        self.listed: Rank | None = None  # its live entry among the frontier's heads

    def head(self) -> Rank | None:
        if self.heap and (self.stored_from is None or self.heap[0][0] < self.stored_from):
            return self.heap[0][0]
        return self.stored_from


class Frontier:
    """A priority queue that can pass over hosts. With a loader it keeps few requests in memory. Not thread-safe."""

    def __init__(self, load: Loader | None) -> None:
        self._load = load
        self._lines: dict[str, _Line] = {}
        self._heads: list[tuple[Rank, str]] = []
        self._held: set[str] = set()
        self._in_memory = 0
        self.pending = 0

    def restore(self, host: str, count: int, first: Rank) -> None:
        """Take note of a host's requests that are in the store."""
        line = self._lines[host] = _Line()
        line.count, line.stored_from = count, first
        self.pending += count
        self._list(host, line)

    def push(self, host: str, request_id: int, request: Request) -> None:
        line = self._lines.get(host) or self._lines.setdefault(host, _Line())
        rank = (-request.priority, request_id)
        if line.stored_from is None or rank < line.stored_from:
            if self._load is None or self._in_memory < IN_MEMORY:
                heappush(line.heap, (rank, request))
                self._in_memory += 1
            else:
                line.stored_from = rank
        line.count += 1
        self.pending += 1
        self._list(host, line)

    def pop(self) -> tuple[int, Request] | None:
        while self._heads:
            rank, host = heappop(self._heads)
            line = self._lines.get(host)
            if line is None or line.listed != rank:
                continue
            line.listed = None
            if host in self._held:
                continue
            if rank == line.stored_from:
                self._reload(host, line)
            (_, request_id), request = heappop(line.heap)
            line.leased.add(request_id)
            line.count -= 1
            self._in_memory -= 1
            self.pending -= 1
            self._list(host, line)
            return request_id, request
        return None

    def finish(self, host: str, request_id: int) -> None:
        """The store no longer has this leased request as pending."""
        if line := self._lines.get(host):
            line.leased.discard(request_id)
            if not (line.count or line.leased):
                del self._lines[host]

    def hold(self, host: str) -> None:
        self._held.add(host)

    def release(self, host: str) -> None:
        self._held.discard(host)
        if line := self._lines.get(host):
            self._list(host, line)

    def _list(self, host: str, line: _Line) -> None:
        if (head := line.head()) != line.listed and head is not None and host not in self._held:
            line.listed = head
            heappush(self._heads, (head, host))

    def _reload(self, host: str, line: _Line) -> None:
        assert self._load is not None
        self._in_memory -= len(line.heap)
        room = max(1, min(_RELOAD, (IN_MEMORY * 2 - self._in_memory) // len(self._lines)))
        found = [((-r.priority, request_id), r) for request_id, r in self._load(host, room + 1, line.leased)]
        line.heap = found[:room]
        line.stored_from = found[room][0] if len(found) > room else None
        self._in_memory += len(line.heap)
