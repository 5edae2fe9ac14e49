"""Runs a worker's jobs. A job is one try at a request: its download, and the parsing of the answer."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from traceback import format_exception
from typing import Any

from rubberneck.cluster import values
from rubberneck.cluster.messages import SHAPE_ERRORS, UNREADABLE, Batch, Result, Unsendable, pack
from rubberneck.cluster.state import StateUnavailable, WorkerState
from rubberneck.engine.components import open_all
from rubberneck.engine.engine import Engine
from rubberneck.engine.pool import Pool, Post
from rubberneck.engine.stages import DOWNLOAD, SPIDER, Stages
from rubberneck.errors import RequestError, RubberneckError, as_request_error
from rubberneck.logger.lines import printable
from rubberneck.model import Failure, Request, Response, parsing
from rubberneck.model.component import Context, SharedState
from rubberneck.spider.base import Spider

# A batch that answers a heartbeat older than this, in seconds, was held up. Fetching it now could break the rate.
_TOO_LATE = 3
_GRACE = 0.2


class WorkerEngine(Engine):
    """The half of an `Engine` that downloads and parses. It takes the same options, and so builds the same parts."""

    def __init__(
        self,
        spider: Spider,
        *,
        checksums: Mapping[str, str],
        on_approval: Callable[[], None] = lambda: None,
        **options: Any,
    ) -> None:
        self.on_approval = on_approval
        options |= {"scheduler": "memory", "pipeline": None, "pipeline_middlewares": (), "logger": None}
        super().__init__(spider, **options)
        self.checksums = checksums
        self.concurrency = self._downloader_workers
        self.parsers = self._spider_workers
        self.recovers = self._components.recovers
        self.mask = self._secrets.mask

    def open(self, state: SharedState, stack: ExitStack) -> Stages:
        open_all(self._components, Context(self._components.spider.name, state), stack)
        return Stages(self._components)


@dataclass(slots=True)
class Done:
    """Without a `body`, the job could not be done here."""

    runner: "JobRunner"
    ticket: int
    body: bytes | None


class JobRunner:
    """Works for one process of a coordinator. Posts a `Done` for each job, which the worker passes to `finish`."""

    def __init__(
        self, process_id: str, engine: WorkerEngine, state: WorkerState, post: Post, trace: Callable[[str], None] | None
    ) -> None:
        self.process_id = process_id
        self.state = state
        self.last_batch = 0
        self.held: set[int] = set()
        self.declined: list[int] = []
        self._engine = engine
        self._post = post
        self._trace = trace
        self.has_state = True
        self._parsers = threading.Semaphore(engine.parsers)
        with ExitStack() as stack:
            self._stages = engine.open(state, stack)
            self._pool = Pool("download", engine.concurrency, post)
            stack.callback(self._pool.stop, _GRACE)
            self.close = stack.pop_all().close

    def capacity(self) -> int:
        """How many jobs it takes at once: 0 while Redis fails it."""
        self.has_state = self.has_state or self.state.is_available()
        return self._engine.concurrency if self.has_state else 0

    def take(self, batch: Batch, *, accept: bool) -> None:
        self.state.invalidate(batch.changed if batch.previous == self.last_batch else None, batch.version)
        self.last_batch = batch.number
        for ticket, request in batch.jobs:
            if accept and time.monotonic() - batch.clock < _TOO_LATE:
                self.held.add(int(ticket))
                self._pool.submit(self._work, int(ticket), request)
            else:
                self.declined.append(int(ticket))

    def finish(self, done: Done) -> None:
        self.held.discard(done.ticket)
        if done.body is None:
            self.has_state = False
            self.declined.append(done.ticket)

    # The rest runs in the pool.

    def _work(self, ticket: int, encoded: Any) -> None:
        try:
            request = Request.from_json(encoded)
        except SHAPE_ERRORS as error:
            self._post(
                Done(
                    self,
                    ticket,
                    self._failed(ticket, RequestError(UNREADABLE, f"in its request: {error}", id="unreadable-message")),
                )
            )
            return
        try:
            self._post(Done(self, ticket, self._pack(self._attempt(ticket, request))))
        except StateUnavailable:
            self._post(Done(self, ticket, None))

    def _attempt(self, ticket: int, request: Request) -> Result:
        with self.state.recording() as writes:
            output, fetched = self._stages.download(request)
            found = []
            parsed = []
            for value in output:
                if not isinstance(value, Response):
                    found.append(self._encode(request, value))
                elif not request.is_prerequisite:
                    with self._parsers, parsing(value):
                        findings = self._stages.parse(value)
                    parsed.append((value.status, [self._encode(request, finding) for finding in findings]))
        if self._trace:
            self._tell(self._trace, [" ".join([request.method, request.url, *(str(status) for status, _ in parsed)])])
        return Result(self.process_id, ticket, fetched, found, parsed, writes)

    def _encode(self, request: Request, value: Any) -> list[Any]:
        if isinstance(value, Failure):
            if self._trace:
                ours = isinstance(value.exception, RubberneckError)
                lines = [] if ours else "".join(format_exception(value.exception)).splitlines()
                self._tell(self._trace, [f"failed: {request.url}: {as_request_error(value.exception)}", *lines])
            if not self._engine.recovers:
                # Nobody would read the response.
                value = replace(value, value=None)
        try:
            return values.encode(value)
        except SHAPE_ERRORS as error:
            return values.encode(Failure(None, error, SPIDER))

    def _tell(self, trace: Callable[[str], None], lines: list[str]) -> None:
        trace("\n".join(printable(self._engine.mask(line)) for line in lines))

    def _pack(self, result: Result) -> bytes:
        try:
            return pack(result)
        except Unsendable:
            found = [values.storable(value, DOWNLOAD) for value in result.values]
            parsed = [
                (status, [values.storable(finding, SPIDER) for finding in findings])
                for status, findings in result.parsed
            ]
        try:
            return pack(replace(result, values=found, parsed=parsed))
        except Unsendable as error:
            return self._failed(result.ticket, RequestError("its result cannot be sent", str(error), id="unsendable"))

    def _failed(self, ticket: int, error: RequestError) -> bytes:
        return pack(Result(self.process_id, ticket, True, [values.encode(Failure(None, error, DOWNLOAD))], [], []))
