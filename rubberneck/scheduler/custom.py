"""A user's scheduler, with a store beside it for what the contract does not cover."""

from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

from rubberneck.model import Request
from rubberneck.model.component import Context
from rubberneck.scheduler.base import Scheduler
from rubberneck.scheduler.stored import StoredScheduler
from rubberneck.store.schema import RequestState


class CustomScheduler(StoredScheduler):
    """`inner` alone decides what is a duplicate and what goes next. It cannot pass over busy hosts."""

    is_custom = True

    def __init__(self, inner: Scheduler, path: Path | None = None) -> None:
        super().__init__(path)
        self._inner = inner
        self._queued: defaultdict[str, deque[int]] = defaultdict(deque)

    def open_for(self, name: str) -> None:
        self._queued.clear()
        self.open()
        try:
            self._inner.bind(Context(name, self.store.state))
            self._inner.open()
        except BaseException:
            super().close()
            raise

    def close(self) -> None:
        try:
            self._inner.close()
        finally:
            super().close()

    @property
    def pending(self) -> int:
        return len(self._queued)

    def admit(self, requests: Sequence[Request]) -> tuple[list[int], int]:
        ids, new = [], 0
        for request in requests:
            fingerprint = request.fingerprint()
            request_id = self.store.requests.find([fingerprint]).get(fingerprint)
            if self._inner.enqueue(request):
                request_id = self._add(request, None if request_id else fingerprint)
                self._queued[fingerprint].append(request_id)
                new += 1
            elif request_id is None:
                request_id = self._add(request, fingerprint)
                self.store.requests.set_state(request_id, RequestState.SKIPPED)
            ids.append(request_id)
        return ids, new

    def lease(self) -> tuple[int, Request] | None:
        if (request := self._inner.dequeue()) is None:
            return None
        fingerprint = request.fingerprint()
        if fingerprint not in self._queued:
            # It came from elsewhere, such as the scheduler's own earlier run.
            request_id = self._add(request, None)
            self.store.requests.add_start(request_id)
            return request_id, request
        request_id = self._queued[fingerprint].popleft()
        if not self._queued[fingerprint]:
            del self._queued[fingerprint]
        return request_id, request

    def finish(
        self, request_id: int, request: Request, state: RequestState, exception: BaseException | None = None
    ) -> None:
        self.store.requests.set_state(request_id, state)
        if exception is not None:
            self._inner.mark_failed(request, exception)
        elif state is RequestState.DONE:
            self._inner.mark_done(request)

    def _add(self, request: Request, fingerprint: str | None) -> int:
        return self.store.requests.add(fingerprint, request.host, request.priority, None)
