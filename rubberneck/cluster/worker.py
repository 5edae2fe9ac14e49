"""A process that downloads and parses for a coordinator."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import closing
from queue import SimpleQueue

from rubberneck.cluster.broker import Delivery, Link, Undeliverable, receive
from rubberneck.cluster.messages import (
    BEAT,
    MISSHAPEN,
    SILENCE,
    UNREADABLE,
    Batch,
    Beat,
    Complaint,
    End,
    Hello,
    Offer,
    Unreadable,
    pack,
    unpack,
)
from rubberneck.cluster.run_choice import Offers, Prepare
from rubberneck.cluster.servers import PATIENCE, Servers, Unreachable
from rubberneck.cluster.state import StateUnavailable, WorkerState
from rubberneck.cluster.worker_session import Done, Kit, WorkerSession

_HELLO_EVERY = 0.2
# Seconds for which, after its run, a worker looks for another of the site that would otherwise have none.
_LAST_LOOK = 0.5


class Worker:
    """Waits for a run of `site`, works on it through any outage, and returns when it has ended.

    `say` gets remarks, and `trace` a line for each request, from any thread.
    """

    def __init__(
        self,
        servers: Servers,
        site: str,
        place: str,
        prepare: Prepare,
        *,
        say: Callable[[str], None],
        trace: Callable[[str], None] | None = None,
    ) -> None:
        self.name = f"{socket.gethostname()}-{os.getpid()}"
        self.done = 0
        self._servers = servers
        self._site = site
        self._say = say
        self._trace = trace
        self._events: SimpleQueue[object] = SimpleQueue()
        self._link = Link(servers, site, "downloads", self._events.put)
        self._offers = Offers(place, prepare, self._refuse)
        self._shift: WorkerSession | None = None
        self._coordinator: str | None = None  # its address, while it answers
        self._heard_at = self._tick_at = 0.0
        self._stateless_since: float | None = None
        self._exit_at: float | None = None
        self._in_outage = self._leaving = False

    def run(self) -> None:
        self._link.open()
        with closing(self._link), self._servers.connect_redis() as self._redis:
            self._say(f"Worker {self.name} is waiting for a run of {self._site}.")
            try:
                while not self._is_over():
                    began = time.monotonic()
                    self._hear(receive(self._events, self._tick_at))
                    if time.monotonic() >= self._tick_at:
                        self._tick(began)
                self._beat(gone=True)
            finally:
                self._end_shift()

    def stop(self, *, now: bool = False) -> None:
        """Take no more jobs, and finish those in hand unless `now`. Safe from any thread or signal handler."""
        self._leaving, self._tick_at = True, 0
        if now:
            self._exit_at = 0
        self._events.put(None)

    def _is_over(self) -> bool:
        if self._leaving and not (self._coordinator and self._shift and self._shift.held):
            return True
        return self._exit_at is not None and time.monotonic() >= self._exit_at

    def _hear(self, events: list[object]) -> None:
        last = None
        for event in events:
            if isinstance(event, BaseException):
                raise event
            if isinstance(event, Done) and event.shift is self._shift:
                event.shift.finish(event)
                if event.body and self._coordinator:
                    self._link.send(self._coordinator, event.body)
                    self.done += 1
            elif isinstance(event, Delivery):
                last = event
                self._read(event.body)
            elif isinstance(event, Undeliverable) and event.address == self._coordinator:
                self._lose("The coordinator is gone. Waiting for it to start again.")
        if last:
            # At once, since it is the coordinator that sends a lost job again, and not the broker.
            last.acknowledge()
        # The coordinator mends Redis before each of its beats, so this is the time to try it again.
        if self._shift and (self._shift.declined or (last and not self._shift.has_state)):
            self._beat()

    def _read(self, body: bytes) -> None:
        session = self._shift and self._shift.session
        try:
            message = unpack(body)
            if isinstance(message, Batch) and self._shift and message.session == session:
                self._heard_at = time.monotonic()
                self._shift.take(message, willing=bool(self._coordinator) and not self._leaving)
        except (Unreadable, *MISSHAPEN) as error:
            self._say(f"An {UNREADABLE} was dropped: {error}")
            if self._coordinator:
                self._complain(self._coordinator, f"an {UNREADABLE} was dropped", str(error))
            return
        if isinstance(message, Offer) and not self._coordinator:
            self._offers.add(message)
        elif isinstance(message, End):
            is_awaited = not self._coordinator and message.place == self._offers.place
            if message.session == session or is_awaited:
                self._say("The run has ended.")
                self._end_shift()
                self._offers.ended()
                self._exit_at, self._tick_at = time.monotonic() + _LAST_LOOK, 0

    def _tick(self, now: float) -> None:
        """All that came before `now` has been heard."""
        if not self._link.is_up:
            self._reconnect()
        elif self._coordinator and now - self._heard_at > SILENCE:
            self._lose(f"The coordinator has been silent for {SILENCE} s. Waiting for it.")
        if not self._coordinator and (chosen := self._offers.choose()):
            self._join(*chosen)
        if self._coordinator:
            self._beat()
        else:
            self._link.broadcast("results", pack(Hello(self._link.address)))
        self._tick_at = time.monotonic() + (BEAT if self._coordinator or self._in_outage else _HELLO_EVERY)

    def _reconnect(self) -> None:
        if not self._in_outage and self._exit_at is None:
            self._lose("The connection to RabbitMQ broke. Waiting for it to come back.")
        try:
            self._link.open()
        except Unreachable:
            self._in_outage = True
        else:
            self._in_outage = False
            self._offers.lost()

    def _lose(self, remark: str) -> None:
        self._coordinator = None
        self._offers.lost()
        self._say(remark)

    def _join(self, offer: Offer, kit: Kit) -> None:
        if not (self._shift and self._shift.session == offer.session):
            self._end_shift()
            if (shift := self._begin_shift(offer, kit)) is None:
                return
            self._shift = shift
        self._offers.joined(offer)
        self._coordinator, self._heard_at, self._exit_at = offer.address, time.monotonic(), None
        self._say(f"Working on {self._site}, with up to {kit.concurrency} requests at once.")

    def _begin_shift(self, offer: Offer, kit: Kit) -> WorkerSession | None:
        """None if Redis lacks the run's state just now."""
        state = WorkerState(self._redis, offer.session)
        try:
            if state.is_available():
                return WorkerSession(offer.session, kit, state, self._events.put, self._trace)
        except StateUnavailable:
            pass
        self._stateless_since = self._stateless_since or time.monotonic()
        if not self._offers.has_joined and time.monotonic() - self._stateless_since > PATIENCE:
            raise Unreachable("this worker's Redis does not have the run; give it the coordinator's redis_url")
        return None

    def _end_shift(self) -> None:
        shift, self._shift, self._coordinator = self._shift, None, None
        if shift:
            shift.close()

    def _beat(self, *, gone: bool = False) -> None:
        if not (self._coordinator and (shift := self._shift)):
            return
        declined, shift.declined = shift.declined, []
        beat = Beat(
            session=shift.session,
            address=self._link.address,
            name=self.name,
            room=0 if self._leaving else shift.room(),
            clock=time.monotonic(),
            heard=shift.heard,
            held=list(shift.held),
            declined=declined,
            writes=shift.state.take_loose_writes(),
            gone=gone,
        )
        self._link.send(self._coordinator, pack(beat))

    def _refuse(self, offer: Offer, how: str) -> None:
        if self._offers.has_joined:
            self._say(f"A run of {self._site} is passed over, since its definition {how}.")
        else:
            self._complain(offer.address, "a worker with another definition was refused", f"it {how}")

    def _complain(self, address: str, reason: str, example: str) -> None:
        self._link.send(address, pack(Complaint(reason, f"{self.name}: {example}")))
