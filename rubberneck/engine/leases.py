"""The engine's side of the scheduler's contract: it pairs each request with its row in the store."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from rubberneck.engine.components import open_all
from rubberneck.model import Request
from rubberneck.model.component import Context
from rubberneck.scheduler.base import Scheduler
from rubberneck.scheduler.stored import StoredScheduler
from rubberneck.store.requests import encode
from rubberneck.store.schema import RequestState
from rubberneck.store.store import Store


class Leases:
    """The scheduler alone decides what is a duplicate and what goes next. The caller holds the store's lock.

    A built-in scheduler shares its store. Any other gets one beside it, for what the contract does not cover.
    """

    def __init__(self, scheduler: Scheduler, name: str, path: Path | None, stack: ExitStack) -> None:
        self._scheduler = scheduler
        self._stored = scheduler if isinstance(scheduler, StoredScheduler) else None
        self.is_custom = self._stored is None
        self.hold, self.release = scheduler.hold, scheduler.release
        # The rows of the requests that the scheduler keeps outside the store.
        self._queued: defaultdict[str, deque[int]] = defaultdict(deque)
        if self._stored:
            self._stored.open_for(name, path)
            stack.callback(scheduler.close)
            self.store = self._stored.store
        else:
            self.store = Store(path)
            stack.callback(self.store.close)
            open_all([scheduler], Context(name, self.store.state), stack)

    @property
    def pending(self) -> int:
        return len(self._queued) + (self._stored.pending if self._stored else 0)

    def admit(self, requests: Sequence[Request]) -> Iterator[tuple[int, bool]]:
        """Each request's id, and whether it was new. Raises TypeError at one that can't be stored."""
        rows = self.store.requests
        fingerprints = [request.fingerprint() for request in requests]
        rows.find(fingerprints)  # one query for all
        for request, fingerprint in zip(requests, fingerprints, strict=True):
            before = len(rows.unlinked)
            is_new = bool(self._scheduler.enqueue(request))
            stored = len(rows.unlinked) > before
            yield rows.unlinked.pop() if stored else self._record(request, fingerprint, is_new), is_new

    def lease(self) -> tuple[int, Request] | None:
        if (request := self._scheduler.dequeue()) is None:
            return None
        fingerprint = request.fingerprint()
        if self._stored and fingerprint in self._stored.leased:
            return self._stored.leased[fingerprint], request
        if fingerprint not in self._queued:
            # It came from elsewhere, such as the scheduler's own earlier run.
            self.store.requests.unlinked.append(request_id := self._add(request, None))
            return request_id, request
        request_id = self._queued[fingerprint].popleft()
        if not self._queued[fingerprint]:
            del self._queued[fingerprint]
        return request_id, request

    def finish(
        self, request_id: int, request: Request, state: RequestState, error: BaseException | None = None
    ) -> None:
        self.store.requests.set_state(request_id, state)
        if error is not None:
            self._scheduler.mark_failed(request, error)
        elif state is RequestState.DONE:
            self._scheduler.mark_done(request)
        else:
            self._scheduler.mark_skipped(request)

    def _record(self, request: Request, fingerprint: str, is_new: bool) -> int:
        known = self.store.requests.find([fingerprint])[fingerprint]
        if is_new:
            self._queued[fingerprint].append(request_id := self._add(request, None if known else fingerprint))
            return request_id
        if known is None:
            # Without its fingerprint, as the scheduler may take it another time.
            self.store.requests.set_state(known := self._add(request, None), RequestState.SKIPPED)
        return known

    def _add(self, request: Request, fingerprint: str | None) -> int:
        encoded = None
        # Another scheduler may keep a `meta` that JSON cannot hold.
        with suppress(*(() if self._stored else (TypeError,))):
            encoded = encode(request) if self.store.path else None
        return self.store.requests.add(fingerprint, request.host, request.priority, encoded)
