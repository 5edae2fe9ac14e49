"""Sends each value that a stage gave to where it belongs, and ends work orders when they are idle."""

import time
from dataclasses import dataclass
from typing import Any

from rubberneck.downloader.middlewares.redirect import Hops
from rubberneck.engine.components import Components
from rubberneck.engine.gate import Gate
from rubberneck.engine.log import Log
from rubberneck.engine.messages import Finished, Stop
from rubberneck.engine.pool import Pool, Post
from rubberneck.engine.prerequisites import Prerequisites
from rubberneck.engine.results import ResultWriter, is_page
from rubberneck.engine.sieve import Gains
from rubberneck.engine.stages import DOWNLOAD, PIPELINE, SPIDER, Stages
from rubberneck.engine.work_order import Job, Phase, WorkOrder, collect
from rubberneck.engine.workers import Downloaded, Parsed, Workers
from rubberneck.errors import RequestError, as_request_error
from rubberneck.model import EngineAction, EngineEvent, Failure, Item, Note, Request
from rubberneck.model.signals import Later, Pace, PageFacts, Saved, SlowDown, WaitFor, too_long_a_wait
from rubberneck.store.store import Store

# A wait of this many seconds is worth telling the user of.
_NOTABLE_WAIT = 10
# The section of the shared state with the time at which each host's pause ends.
_PAUSES = "pauses"


@dataclass(frozen=True, slots=True)
class Pools:
    """The threads that the router gives work to, other than the workers, and how they answer."""

    stages: Stages
    spiders: Pool
    pipelines: Pool
    post: Post


class Router:
    """Only the engine's own thread calls it, with the store's lock held; `claim` is the exception."""

    def __init__(
        self, components: Components, pools: Pools, store: Store, gate: Gate, results: ResultWriter, log: Log
    ) -> None:
        self._pools = pools
        self._store = store
        self._gate = gate
        self._results = results
        self._log = log
        self._prerequisites = Prerequisites(gate, store.state)
        self._recovers = components.recovers
        self._delivers = components.pipeline is not None or bool(components.pipeline_middlewares)
        self._jobs: dict[int, Job] = {}
        self._ticket = 0
        self.stop: Stop | None = None
        self.orders = 0
        self._cancelled = 0
        self.reading = 0  # open orders that may yet count as pages
        self.parsing = 0
        self.delivering = 0
        gate.advance(time.monotonic())
        for host, end in store.state.read(_PAUSES).items():
            gate.pause(host, end - time.time())

    @property
    def idle(self) -> bool:
        return not (self.orders or self._prerequisites)

    @property
    def halted(self) -> bool:
        return self.stop is not None and self.stop.now

    @property
    def unfinished(self) -> int:
        return self.orders + self._cancelled

    def open(self, request_id: int, request: Request) -> None:
        order = self._open(request_id, request)
        answer = self._results.sieve.answer(request) if self._results.sieve else request
        if isinstance(answer, Gains):
            order.take(answer)
            self._settle(order)
        else:
            self._queue(order, answer)

    def leave_out(self, request_id: int, request: Request, note: Note) -> None:
        """End a request without downloading it, so that the items that wait for it go on."""
        order = self._open(request_id, request)
        order.notes.append(note)
        self._settle(order)

    def resume(self, order: WorkOrder, items: list[Item]) -> None:
        """Open an order of which only the pipeline is left."""
        self.orders += 1
        self._deliver(order, items)

    def begin(self, job: Job, workers: Workers) -> None:
        if seconds := self._gate.closed_for(job):
            self._gate.finish(job, fetched=False)
            self._end_task(job.order, [Failure(job.request, too_long_a_wait(seconds), DOWNLOAD)])
            return
        self._ticket += 1
        self._jobs[self._ticket] = job
        workers.submit(self._ticket, job.request)

    def cancel(self, job: Job) -> None:
        job.order.reach(Phase.CANCELLED)
        self._end_task(job.order, [])

    def claim(self, ticket: int) -> bool:
        """Of the requests that redirect to one page, only one parses it. A POST's answer is always its own."""
        job = self._jobs[ticket]
        first = job.order.request
        last = job.request
        if not Hops.of(last) or last.url == first.url:
            return True
        if first.method != "GET" or last.method != "GET" or first.role == "file":
            return True
        assert job.order.id is not None
        with self._store.lock:
            if self._store.requests.claim(job.order.id, last.fingerprint()):
                return True
        job.order.notes.append(
            Note(
                kind="skipped", id="redirects-to-known", reason="redirects to a page that is read anyway", url=first.url
            )
        )
        return False

    def downloaded(self, report: Downloaded) -> None:
        job = self._jobs[report.ticket] if report.parsing else self._jobs.pop(report.ticket)
        order = job.order
        succeeded = True
        if report.fetched:
            order.reach(Phase.STARTED)
        order.tasks += report.parsing
        job.parsing = report.parsing
        self.parsing += report.parsing
        rest = []
        for value in report.values:
            if isinstance(value, Request):
                self._queue(order, value, leads=job.leads)
            elif isinstance(value, Later):
                succeeded = False
                self._queue(order, value.request, value.seconds)
            elif isinstance(value, SlowDown):
                succeeded = False
                self._gate.slow_down(job, value.pause, value.ceiling)
                self._remember_pause(job.host, value.pause)
                self._tell_of_wait(job.host, value.pause, "asked for a long pause", job.request.url)
            elif isinstance(value, Pace):
                self._gate.pace(value.host, value.seconds)
                self._tell_of_wait(value.host, value.seconds, "has a long Crawl-delay", job.request.url, "robots")
            elif isinstance(value, WaitFor):
                try:
                    self._prerequisites.wait(order, value)
                except RequestError as error:
                    rest.append(Failure(job.request, error, DOWNLOAD))
            else:
                rest.append(value)
        self._gate.finish(job, fetched=report.fetched, succeeded=succeeded)
        self._end_task(order, rest)

    def parsed(self, report: Parsed) -> None:
        job = self._jobs[report.ticket]
        job.parsing -= 1
        self.parsing -= 1
        if not job.parsing:
            del self._jobs[report.ticket]
        job.order.status = report.status
        self._end_task(job.order, report.values)

    def finished(self, report: Finished) -> None:
        self.delivering -= report.items
        report.order.processed += report.processed
        self._end_task(report.order, report.values)

    def event(self, event: EngineEvent, order: WorkOrder | None = None) -> None:
        if event.log:
            self._log.emit(event.log)
        if isinstance(event, Note):
            if order and order.id is not None:
                order.notes.append(event)
            else:
                self._results.note(event)
        elif isinstance(event, PageFacts) and order:
            order.facts |= event.facts
        elif isinstance(event, Saved) and order:
            order.saved = event.path
        elif event.action is EngineAction.COLLECT:
            collect(order.payload if order else self._results.stats.collected, event.payload or {})
        elif event.action is not EngineAction.NONE:
            payload = event.payload or {}
            reason = payload.get("reason")
            now = event.action is EngineAction.STOP_NOW
            self.ask_to_stop(Stop("aborted" if now else "stopped", str(payload.get("cause", "stopped")), reason, now))
            if order and order.id is None:
                self._prerequisites.asker(order).reach(Phase.PROMISED)
            if now and order:
                error = RequestError("stopped", str(reason or ""), id="stopped")
                self._fail(order, Failure(order.request, error, _stage_of(order)))
                # It ends here, whatever of it still runs.
                order.tasks = 1

    def ask_to_stop(self, stop: Stop) -> None:
        """The first reason stands, unless a later stop is more urgent."""
        if self.stop is None or (stop.now and not self.stop.now):
            self.stop = stop

    def _open(self, request_id: int, request: Request) -> WorkOrder:
        self.orders += 1
        self.reading += is_page(request)
        return WorkOrder(request_id, request)

    def _queue(self, order: WorkOrder, request: Request, delay: float = 0, *, leads: bool = False) -> None:
        order.tasks += 1
        self._gate.add(Job(order, request, leads), delay)

    def _remember_pause(self, host: str, seconds: float) -> None:
        """Store a host's pause, so that it outlasts a restart."""
        if seconds and (end := time.time() + seconds) > self._store.state.read(_PAUSES).get(host, 0):
            self._store.state.write(_PAUSES, {host: end}, durable=True)

    def _tell_of_wait(self, host: str, seconds: float, reason: str, url: str, hint: str = "") -> None:
        if seconds >= _NOTABLE_WAIT:
            example = f"{host}: {seconds:.0f} s"
            self._results.note(
                Note(kind="notice", id="long-wait", reason=f"a host {reason}", url=url, example=example, hint=hint)
            )

    def _end_task(self, order: WorkOrder, values: list[Any]) -> None:
        for value in values:
            if isinstance(value, Request):
                order.links.append(value)
            elif isinstance(value, Item):
                order.items.append(value)
            elif isinstance(value, Failure):
                self._fail(order, value)
            else:
                self.event(value, order)
        order.tasks -= 1
        if not order.tasks:
            self._settle(order)

    def _fail(self, order: WorkOrder, failure: Failure) -> None:
        if order.failure is None:
            order.failure = failure
            return
        error = as_request_error(failure.exception)
        reason = f"a failed request also met {error.reason}"
        order.notes.append(
            Note(kind="notice", id="further-failure", reason=reason, url=order.request.url, example=error.detail)
        )
        if failure.stage == PIPELINE:
            # So that a later try delivers the items again.
            order.failure = Failure(order.failure.value, order.failure.exception, PIPELINE)

    def _settle(self, order: WorkOrder) -> None:
        if order.id is None:
            self._end_prerequisite(order)
        elif order.phase is Phase.STORED:
            self._close(order)
        elif order.phase is Phase.CANCELLED:
            self.orders -= 1
            self._cancelled += 1
            self.reading -= is_page(order.request)
        else:
            if order.failure and order.unkept is None:
                order.unkept = order.items
                order.items = []
                if self.halted:
                    order.links = []
                elif self._recovers:
                    order.tasks += 1
                    self._pools.spiders.submit(self._recover, order, order.failure)
                    return
            self.reading -= is_page(order.request)
            self._deliver(order, self._results.store(order))

    def _deliver(self, order: WorkOrder, items: list[Item]) -> None:
        if items and self._delivers:
            self._results.await_pipeline(order)
            if not self.halted:
                order.tasks += len(items)
                self.delivering += len(items)
                for item in items:
                    self._pools.pipelines.submit(self._process, order, item)
                return
            if not order.failure:
                return
            if order.request.is_part:
                # So that a later try delivers the items that waited for it.
                order.failure = Failure(order.failure.value, order.failure.exception, PIPELINE)
        self._close(order)

    def _close(self, order: WorkOrder) -> None:
        self.orders -= 1
        self._results.close(order)

    def _end_prerequisite(self, order: WorkOrder) -> None:
        prerequisite = self._prerequisites.end(order)
        if order.failure and prerequisite.signal.exclusive:
            error = as_request_error(order.failure.exception)
            self.ask_to_stop(Stop("aborted", error.id, f"{prerequisite.signal.name} failed: {error}", now=True))
            return
        first = prerequisite.waiting[0]
        first.leads = prerequisite.signal.exclusive and first.order.phase >= Phase.STARTED
        for job in prerequisite.waiting:
            if order.phase is Phase.CANCELLED:
                self.cancel(job)
            elif order.failure:
                self._end_task(job.order, [order.failure])
            else:
                self._gate.add(job)

    # These two run in the pools.

    def _recover(self, order: WorkOrder, failure: Failure) -> None:
        self._pools.post(Finished(order, self._pools.stages.recover(order.request, failure)))

    def _process(self, order: WorkOrder, item: Item) -> None:
        values, processed = self._pools.stages.deliver(item)
        self._pools.post(Finished(order, values, 1, processed))


def _stage_of(order: WorkOrder) -> str:
    if order.phase is Phase.STORED:
        return PIPELINE
    return DOWNLOAD if order.status is None else SPIDER
