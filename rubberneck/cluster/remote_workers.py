"""The coordinator's crew: workers at the other end of RabbitMQ."""

import logging
import threading
import time
from dataclasses import dataclass, replace
from itertools import count
from queue import SimpleQueue
from typing import Any

from rubberneck.cluster import values
from rubberneck.cluster.broker import Delivery, Link, Undeliverable, receive
from rubberneck.cluster.messages import (
    BEAT,
    MISSHAPEN,
    SILENCE,
    UNREADABLE,
    Batch,
    Beat,
    Complaint,
    Hello,
    Offer,
    Result,
    Unreadable,
    Unsendable,
    pack,
    unpack,
)
from rubberneck.cluster.servers import Unreachable
from rubberneck.cluster.state import CoordinatorState
from rubberneck.cluster.worker_registry import Member, WorkerRegistry, as_sent
from rubberneck.engine.pool import Post
from rubberneck.engine.stages import DOWNLOAD
from rubberneck.engine.workers import Claim, Downloaded, Parsed, Receipt, Workers
from rubberneck.errors import RequestError
from rubberneck.model import EngineEvent, Failure, LogRecord, Note, Request

# Seconds without workers that are not worth a word, since waiting ones need a moment to join.
_QUIET_WAIT = 1


@dataclass(slots=True)
class _Submitted:
    ticket: int
    request: Request


class RemoteWorkers(Workers):
    """Its own thread takes `events`, from the engine and the link, and alone uses the link and the roster."""

    def __init__(
        self,
        offer: Offer,
        link: Link,
        events: SimpleQueue[object],
        state: CoordinatorState,
        roster: WorkerRegistry,
        post: Post,
        claim: Claim,
    ) -> None:
        self.capacity = 0
        self._offer = offer
        self._link = link
        self._events = events
        self._state = state
        self._roster = roster
        self._post = post
        self._claim = claim
        self._serials = count(1)
        self._outage: str | None = None
        self._announce_at: float | None = time.monotonic() + _QUIET_WAIT
        self._stopped = False
        self._thread = threading.Thread(target=self._work, name="cluster", daemon=True)
        self._thread.start()

    def submit(self, ticket: int, request: Request) -> None:
        self._events.put(_Submitted(ticket, request))

    def workers(self) -> list[dict[str, Any]]:
        return self._roster.workers()

    def stop(self) -> None:
        self._stopped = True
        self._events.put(None)
        self._thread.join()

    def _work(self) -> None:
        beat_at = time.monotonic()
        try:
            while not self._stopped:
                began = time.monotonic()
                events = receive(self._events, beat_at)
                self._hear(events)
                if is_beat := time.monotonic() >= beat_at:
                    self._tend(began)
                    beat_at = time.monotonic() + BEAT
                self._dispatch([event for event in events if isinstance(event, _Submitted)], is_beat)
                self._set_capacity()
        except BaseException as error:
            self._post(error)

    def _hear(self, events: list[object]) -> None:
        last = None
        for event in events:
            if isinstance(event, Delivery):
                last = event
                try:
                    self._read(event.body)
                except (Unreadable, *MISSHAPEN) as error:
                    self._post(Note(kind="notice", reason=f"an {UNREADABLE} was dropped", example=str(error)))
            elif isinstance(event, Undeliverable) and (member := self._roster.members.get(event.address)):
                self._give_up(member, "is gone")
        if last:
            self._post(Receipt(last.acknowledge))

    def _read(self, body: bytes) -> None:
        match message := unpack(body):
            case Result(session=self._offer.session):
                self._accept(message)
            case Beat(session=self._offer.session):
                self._apply(message.writes)
                if message.address not in self._roster.members:
                    self._say(f"worker {message.name} joined", logging.INFO)
                member = self._roster.hear(message)
                if message.gone:
                    self._roster.dismiss(member, died=False)
            case Hello() if not self._outage:
                offer = replace(self._offer, address=self._link.address, workers=len(self._roster.members))
                self._link.send(message.address, pack(offer))
            case Complaint():
                self._post(Note(kind="notice", reason=message.reason, example=message.example))

    def _accept(self, result: Result) -> None:
        if (request := self._roster.finish(ticket := result.ticket)) is None:
            return
        try:
            found = [values.decode(value, request) for value in result.values]
            parsed = [
                Parsed(ticket, [values.decode(value, request) for value in findings], int(status))
                for status, findings in result.parsed
            ]
            self._apply(result.writes)
        except MISSHAPEN as error:
            found, parsed = [Failure(request, RequestError(UNREADABLE, f"in its result: {error}"), DOWNLOAD)], []
        # A worker cannot know whether another request has led to the same page, so it parses regardless.
        parsed = [report for report in parsed if not 200 <= report.status < 300 or self._claim(ticket)]
        self._post(Downloaded(ticket, found, result.fetched, len(parsed)))
        for report in parsed:
            self._post(report)

    def _apply(self, writes: list[Any]) -> None:
        for section, changes, durable in writes:
            self._state.write(str(section), dict(changes), durable=bool(durable))

    def _tend(self, now: float) -> None:
        """All that came before `now` has been heard."""
        for member in list(self._roster.members.values()):
            if not self._link.is_up:
                self._roster.dismiss(member, died=False)
                self._link.discard(member.address)
            elif now - member.heard_at > SILENCE:
                self._give_up(member, f"has been silent for {SILENCE} s")
                self._link.discard(member.address)
        self._set_capacity()
        self._reach_servers()
        if self._roster.members or self._outage:
            self._announce_at = now + _QUIET_WAIT
        elif self._announce_at and now >= self._announce_at:
            self._announce_at = None
            self._say("waiting for workers; start each with the command `worker` and the same site")

    def _reach_servers(self) -> None:
        try:
            if not self._link.is_up:
                self._link.open()
            changed = self._state.push()
        except Unreachable as error:
            if not self._outage:
                self._say(f"{error}. The run waits for it")
            self._outage = str(error)
            return
        if self._outage:
            self._say("the servers are back, and the run goes on")
            self._outage = None
        for member in self._roster.members.values():
            member.changed |= changed

    def _give_up(self, member: Member, why: str) -> None:
        self._say(f"worker {member.name} {why}" + (", and its requests go to others" if member.jobs else ""))
        self._roster.dismiss(member, died=True)

    def _dispatch(self, submitted: list[_Submitted], is_beat: bool) -> None:
        if not (submitted or is_beat):
            return
        # A request must find the cookies of the page that led to it.
        if self._state.has_news and self._link.is_up and not self._outage:
            self._reach_servers()
        for job in submitted:
            if self._outage:
                self._roster.give_back(job.ticket, job.request)
            else:
                self._roster.assign(job.ticket, job.request)
        for member in self._roster.members.values():
            if (tickets := [ticket for ticket, job in member.jobs.items() if job.serial is None]) or is_beat:
                self._send(member, tickets)

    def _send(self, member: Member, tickets: list[int]) -> None:
        jobs = [(ticket, as_sent(member.jobs[ticket].request).to_json()) for ticket in tickets]
        serial, changed = next(self._serials), list(member.changed)
        try:
            body = pack(
                Batch(self._offer.session, serial, member.serial, member.clock, self._state.version, changed, jobs)
            )
        except Unsendable as error:
            if len(tickets) == 1:
                self._roster.fail(tickets[0], RequestError("cannot be sent to a worker", str(error)))
            else:
                for ticket in tickets:
                    self._send(member, [ticket])
            return
        member.serial = serial
        member.changed.clear()
        for ticket in tickets:
            member.jobs[ticket].serial = serial
        self._link.send(member.address, body)

    def _set_capacity(self) -> None:
        before, self.capacity = self.capacity, 0 if self._outage else self._roster.capacity
        if self.capacity != before:
            self._post(None)

    def _say(self, text: str, level: int = logging.WARNING) -> None:
        self._post(EngineEvent(log=LogRecord("engine", "event", {"kind": "cluster", "reason": text}, level)))
