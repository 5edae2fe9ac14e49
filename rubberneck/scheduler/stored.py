"""The built-in schedulers. Both are a store with a frontier before it; only one outlives the process."""

import re
from contextlib import ExitStack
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
    """Keeps its requests in the store where an engine keeps what came of them, so that one commit covers both.

    The store's lock guards the frontier too. With no `path`, nothing is kept that the crawl itself does not need.
    """

    store: Store
    path: Path | None = None
    # An engine records how each request ended, and commits. A scheduler that is used alone does both at each call.
    _in_engine = False

    def open_for(self, name: str, path: Path | None) -> None:
        """An engine's call in place of `bind`, whose context is in this one's store. `path` overrules its own."""
        self.path = path or self.path
        self._in_engine = True
        self.open()

    def open(self) -> None:
        self.store = Store(self.path)
        self.leased: dict[str, int] = {}  # ids by fingerprint
        self._frontier = Frontier(self._load if self.path else None)
        try:
            self.store.state.reopen()
            self.store.requests.reopen()
            for host, count, priority, request_id in self.store.requests.pending_hosts():
                self._frontier.restore(host, count, (-priority, request_id))
        except BaseException:
            self.store.close()
            raise

    def close(self) -> None:
        self._in_engine = False
        self.store.close()

    @property
    def pending(self) -> int:
        return self._frontier.pending

    def enqueue(self, request: Request) -> bool:
        rows = self.store.requests
        fingerprint = request.fingerprint()
        with self.store.lock:
            known = request_id = rows.find([fingerprint])[fingerprint]
            if request_id is None:
                encoded = stored_requests.encode(request) if self.path else None
                request_id = rows.add(fingerprint, request.host, request.priority, encoded)
                self._frontier.push(request.host, request_id, request)
            rows.unlinked.append(request_id)
            if not self._in_engine:
                self.store.commit()
        return known is None

    def dequeue(self) -> Request | None:
        with self.store.lock:
            if (lease := self._frontier.pop()) is None:
                return None
            request_id, request = lease
            self.leased[request.fingerprint()] = request_id
            return request

    def mark_done(self, request: Request) -> None:
        self._end_lease(request, RequestState.DONE)

    def mark_failed(self, request: Request, error: BaseException) -> None:
        self._end_lease(request, RequestState.FAILED, error)

    def mark_skipped(self, request: Request) -> None:
        self._end_lease(request, RequestState.SKIPPED)

    def hold(self, host: str) -> None:
        self._frontier.hold(host)

    def release(self, host: str) -> None:
        self._frontier.release(host)

    def _end_lease(self, request: Request, state: RequestState, error: BaseException | None = None) -> None:
        with self.store.lock:
            if (request_id := self.leased.pop(request.fingerprint(), None)) is None:
                return  # an earlier process leased it
            self._frontier.finish(request.host, request_id)
            if not self._in_engine:
                self.store.run_log.forget_failure(request_id)
                if error is not None:
                    self.store.run_log.fail(request_id, request.url, "", as_request_error(error))
                self.store.requests.set_state(request_id, state)
                self.store.commit()

    def _load(self, host: str, count: int, leased: set[int]) -> list[tuple[int, Request]]:
        rows = self.store.requests.pending(host, count + len(leased))
        return [(row_id, stored_requests.decode(text)) for row_id, text in rows if row_id not in leased][:count]


class MemoryScheduler(StoredScheduler):
    """Forgets everything when the crawl ends."""


class SQLiteScheduler(StoredScheduler):
    """Keeps the crawl in a file, `.rubberneck/NAME.db` by default. On restart, leased and failed requests go again."""

    def __init__(self, *, path: str | Path | None = None) -> None:
        self.path = Path(path or ".rubberneck/crawl.db")
        self._named = path is not None
        self._locks = True

    def open_for(self, name: str, path: Path | None) -> None:
        if not self._named:
            self.path = Path(".rubberneck", re.sub(r"[^\w-]", "_", name) + ".db")
        self._locks = path is None  # whoever gives a path sees that it has one user
        super().open_for(name, path)

    def open(self) -> None:
        with ExitStack() as stack:
            try:
                if self._locks:
                    stack.enter_context(FileLock(f"{self.path}.lock", timeout=0, mode=0o600, thread_local=False))
            except Timeout:
                raise StoreError(f"{self.path} is in use by another crawl; wait for it, or give another path") from None
            except OSError as error:
                raise StoreError(f"cannot write {self.path}: {error}") from error
            super().open()
            self._unlock = stack.pop_all().close

    def close(self) -> None:
        super().close()
        self._unlock()
