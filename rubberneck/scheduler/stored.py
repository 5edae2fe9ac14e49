"""The built-in schedulers. Both are a store with a frontier before it; only one outlives the process."""

import re
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from rubberneck.errors import StoreError, as_request_error
from rubberneck.model import Request
from rubberneck.scheduler.base import Scheduler
from rubberneck.scheduler.frontier import Frontier
from rubberneck.store import requests as stored_requests
from rubberneck.store.schema import RequestState
from rubberneck.store.store import Store


class StoredScheduler(Scheduler):
    """Beyond the contract, it lets the engine name requests by id and store what came of them.

    The store's lock guards the frontier too. With no `path`, nothing is kept that the crawl itself does not need.
    """

    store: Store
    is_custom = False

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.failed_before: set[int] = set()
        self._frontier = Frontier(self._load if path else None)
        self._leases: dict[str, int] = {}

    def open_for(self, name: str) -> None:
        """Takes the place of `bind` and `open`, since the other components' context is in this one's store."""
        self.open()

    def open(self) -> None:
        self.store = Store(self.path)
        try:
            self.store.state.reopen()
            self.failed_before = self.store.requests.reopen()
            self._frontier = Frontier(self._load if self.path else None)
            for host, count, priority, request_id in self.store.requests.pending_hosts():
                self._frontier.restore(host, count, (-priority, request_id))
        except BaseException:
            self.store.close()
            raise

    def close(self) -> None:
        self.store.close()

    def enqueue(self, request: Request) -> bool:
        with self.store.lock:
            (request_id,), new = self.admit([request])
            self.store.requests.add_start(request_id)
            self.store.commit()
        return bool(new)

    def dequeue(self) -> Request | None:
        with self.store.lock:
            if (lease := self.lease()) is None:
                return None
            self._leases[lease[1].fingerprint()] = lease[0]
            return lease[1]

    def mark_done(self, request: Request) -> None:
        self._mark(request, None)

    def mark_failed(self, request: Request, exception: BaseException) -> None:
        self._mark(request, exception)

    def _mark(self, request: Request, exception: BaseException | None) -> None:
        with self.store.lock:
            request_id = self._leases.pop(request.fingerprint())
            self.store.run_log.forget_failure(request_id)
            if exception is not None:
                self.store.run_log.fail(request_id, request.url, "", as_request_error(exception))
            self.finish(request_id, request, RequestState.DONE if exception is None else RequestState.FAILED, exception)
            self.store.commit()

    # The engine calls the rest with the store's lock held.

    @property
    def pending(self) -> int:
        return self._frontier.pending

    def admit(self, requests: Sequence[Request]) -> tuple[list[int], int]:
        """Each request's id, and how many were new. Raises TypeError, and changes nothing, if one can't be stored."""
        fingerprints = [request.fingerprint() for request in requests]
        known = self.store.requests.find(fingerprints)
        new: dict[str, tuple[Request, str | None]] = {}
        for fingerprint, request in zip(fingerprints, requests, strict=True):
            if fingerprint not in known and fingerprint not in new:
                new[fingerprint] = (request, stored_requests.encode(request) if self.path else None)
        for fingerprint, (request, encoded) in new.items():
            host = request.host
            self._frontier.push(host, self.store.requests.add(fingerprint, host, request.priority, encoded), request)
        return [known[fingerprint] for fingerprint in fingerprints], len(new)

    def lease(self) -> tuple[int, Request] | None:
        return self._frontier.pop()

    def finish(
        self, request_id: int, request: Request, state: RequestState, exception: BaseException | None = None
    ) -> None:
        self.store.requests.set_state(request_id, state)
        self._frontier.finish(request.host, request_id)

    def hold(self, host: str) -> None:
        """Pass over this host until it is released."""
        self._frontier.hold(host)

    def release(self, host: str) -> None:
        self._frontier.release(host)

    def _load(self, host: str, count: int, leased: set[int]) -> list[tuple[int, Request]]:
        rows = self.store.requests.pending(host, count + len(leased))
        return [(row_id, stored_requests.decode(text)) for row_id, text in rows if row_id not in leased][:count]


class MemoryScheduler(StoredScheduler):
    """Forgets everything when the crawl ends."""

    def __init__(self) -> None:
        super().__init__(None)


class SQLiteScheduler(StoredScheduler):
    """Keeps the crawl in a file, `.rubberneck/NAME.db` by default. On restart, leased and failed requests go again."""

    def __init__(self, *, path: str | Path | None = None) -> None:
        super().__init__(Path(path or ".rubberneck/crawl.db"))
        self._named = path is not None

    def open_for(self, name: str) -> None:
        if not self._named:
            self.path = Path(".rubberneck", re.sub(r"[^\w-]", "_", name) + ".db")
        self.open()

    def open(self) -> None:
        self._owner = FileLock(f"{self.path}.lock", mode=0o600, thread_local=False)
        try:
            self._owner.acquire(timeout=0)
        except Timeout:
            raise StoreError(f"{self.path} is in use by another crawl; wait for it, or give another path") from None
        except OSError as error:
            raise StoreError(f"cannot write {self.path}: {error}") from error
        try:
            super().open()
        except BaseException:
            self._owner.release()
            raise

    def close(self) -> None:
        super().close()
        self._owner.release()
