"""The coordinator's side: sends jobs to the workers, and hands their results to the engine."""

import logging
import threading
import time
from dataclasses import replace
from itertools import count
from typing import Any

from rubberneck.cluster import messages, values
from rubberneck.cluster.broker import BrokerConnection, Delivery, Undeliverable
from rubberneck.cluster.messages import SHAPE_ERRORS, UNREADABLE, Batch, Heartbeat, Hello, Notice, Result, RunInfo, pack
from rubberneck.cluster.servers import Unreachable
from rubberneck.cluster.state import CoordinatorState
from rubberneck.cluster.worker_registry import RemoteWorker, WorkerRegistry, as_sent
from rubberneck.engine.pool import Post
from rubberneck.engine.stages import DOWNLOAD
from rubberneck.engine.workers import Claim, Downloaded, Parsed, Receipt, Workers
from rubberneck.errors import RequestError
from rubberneck.model import EngineEvent, Failure, LogRecord, Note, Request

# Seconds without workers that are not worth a word, since waiting ones need a moment to join.
_ANNOUNCE_AFTER = 1


class RemoteWorkers(Workers):
    """Its own thread alone uses the broker connection and the registry."""

    def __init__(
        self,
        run: RunInfo,
        broker: BrokerConnection,
        state: CoordinatorState,
        registry: WorkerRegistry,
        post: Post,
        claim: Claim,
    ) -> None:
        self.capacity = 0
        self._run = run
        self._broker = broker
        self._state = state
        self._registry = registry
        self._post = post
        self._claim = claim
        self._batch_numbers = count(1)
        self._in_outage = False
        self._announce_at: float | None = time.monotonic() + _ANNOUNCE_AFTER
        self._stopped = False
        self._thread = threading.Thread(target=self._work, name="cluster", daemon=True)
        self._thread.start()

    def submit(self, ticket: int, request: Request) -> None:
        self._broker.events.put((ticket, request))

    def members(self) -> list[dict[str, Any]]:
        return self._registry.workers()

    def stop(self) -> None:
        self._stopped = True
        self._broker.events.put(None)
        self._thread.join()

    def _work(self) -> None:
        heartbeat_at = time.monotonic()
        try:
            while not self._stopped:
                began = time.monotonic()
                events = self._broker.receive(heartbeat_at)
                self._handle(events)
                if is_due := time.monotonic() >= heartbeat_at:
                    self._check_workers(began)
                    heartbeat_at = time.monotonic() + messages.HEARTBEAT
                self._dispatch([event for event in events if isinstance(event, tuple)], is_due)
                self._set_capacity()
        except BaseException as error:
            self._post(error)

    def _handle(self, events: list[object]) -> None:
        last = None
        for event in events:
            if isinstance(event, Delivery):
                last = event
                try:
                    self._read(event.body)
                except SHAPE_ERRORS as error:
                    self._post(
                        Note(
                            kind="notice",
                            id="unreadable-message",
                            reason=f"an {UNREADABLE} was dropped",
                            example=str(error),
                        )
                    )
            elif isinstance(event, Undeliverable) and (worker := self._registry.connected.get(event.address)):
                self._declare_dead(worker, "is gone")
        if last:
            self._post(Receipt(last.acknowledge))

    def _read(self, body: bytes) -> None:
        match message := messages.unpack(body):
            case Result(process_id=self._run.process_id):
                self._accept(message)
            case Heartbeat(process_id=self._run.process_id):
                self._apply(message.writes)
                if message.address not in self._registry.connected:
                    self._say(f"worker {message.name} joined", logging.INFO)
                worker = self._registry.update(message)
                if message.gone:
                    self._registry.remove(worker, died=False)
            case Hello() if not self._in_outage:
                run = replace(self._run, address=self._broker.address, workers=len(self._registry.connected))
                self._broker.send(message.address, pack(run))
            case Notice():
                self._post(Note(kind="notice", id="worker-notice", reason=message.reason, example=message.example))

    def _accept(self, result: Result) -> None:
        ticket = result.ticket
        if (request := self._registry.finish(ticket)) is None:
            return
        try:
            found = [values.decode(value, request) for value in result.values]
            parsed = [
                Parsed(ticket, [values.decode(value, request) for value in findings], int(status))
                for status, findings in result.parsed
            ]
            self._apply(result.writes)
        except SHAPE_ERRORS as error:
            unreadable = RequestError(UNREADABLE, f"in its result: {error}", id="unreadable-message")
            found = [Failure(request, unreadable, DOWNLOAD)]
            parsed = []
        # A worker cannot know whether another request has led to the same page, so it parses regardless.
        parsed = [report for report in parsed if not 200 <= report.status < 300 or self._claim(ticket)]
        self._post(Downloaded(ticket, found, result.fetched, len(parsed)))
        for report in parsed:
            self._post(report)

    def _apply(self, writes: list[Any]) -> None:
        for section, changes, durable in writes:
            self._state.write(str(section), dict(changes), durable=bool(durable))

    def _check_workers(self, now: float) -> None:
        """Every event from before `now` has been handled."""
        for worker in list(self._registry.connected.values()):
            if not self._broker.is_up:
                self._registry.remove(worker, died=False)
                self._broker.discard(worker.address)
            elif now - worker.seen_at > messages.HEARTBEAT_TIMEOUT:
                self._declare_dead(worker, f"has been silent for {messages.HEARTBEAT_TIMEOUT} s")
                self._broker.discard(worker.address)
        self._set_capacity()
        self._reach_servers()
        if self._registry.connected or self._in_outage:
            self._announce_at = now + _ANNOUNCE_AFTER
        elif self._announce_at and now >= self._announce_at:
            self._announce_at = None
            self._say("waiting for workers; start each with the command `worker` and the same site")

    def _reach_servers(self) -> None:
        try:
            if not self._broker.is_up:
                self._broker.open()
            changed = self._state.push()
        except Unreachable as error:
            if not self._in_outage:
                self._say(f"{error}. The run waits for it")
            self._in_outage = True
            return
        if self._in_outage:
            self._say("the servers are back, and the run goes on")
            self._in_outage = False
        for worker in self._registry.connected.values():
            worker.changed |= changed

    def _declare_dead(self, worker: RemoteWorker, why: str) -> None:
        self._say(f"worker {worker.name} {why}" + (", and its requests go to others" if worker.jobs else ""))
        self._registry.remove(worker, died=True)

    def _dispatch(self, submitted: list[tuple[int, Request]], is_due: bool) -> None:
        if not (submitted or is_due):
            return
        # A request must find the cookies of the page that led to it.
        if self._state.has_changes and self._broker.is_up and not self._in_outage:
            self._reach_servers()
        for ticket, request in submitted:
            if self._in_outage:
                self._registry.give_back(ticket, request)
            else:
                self._registry.assign(ticket, request)
        for worker in self._registry.connected.values():
            if (tickets := [ticket for ticket, job in worker.jobs.items() if job.batch is None]) or is_due:
                self._send(worker, tickets)

    def _send(self, worker: RemoteWorker, tickets: list[int]) -> None:
        jobs = [(ticket, as_sent(worker.jobs[ticket].request).to_json()) for ticket in tickets]
        number = next(self._batch_numbers)
        changed = list(worker.changed)
        batch = Batch(self._run.process_id, number, worker.last_batch, worker.clock, self._state.version, changed, jobs)
        try:
            body = pack(batch)
        except messages.Unsendable as error:
            if len(tickets) == 1:
                self._registry.fail(tickets[0], RequestError("cannot be sent to a worker", str(error), id="unsendable"))
            else:
                for ticket in tickets:
                    self._send(worker, [ticket])
            return
        worker.last_batch = number
        worker.changed.clear()
        for ticket in tickets:
            worker.jobs[ticket].batch = number
        self._broker.send(worker.address, body)

    def _set_capacity(self) -> None:
        before = self.capacity
        self.capacity = 0 if self._in_outage else self._registry.capacity
        if self.capacity != before:
            self._post(None)

    def _say(self, text: str, level: int = logging.WARNING) -> None:
        self._post(EngineEvent(log=LogRecord("engine", "event", {"kind": "cluster", "reason": text}, level)))
