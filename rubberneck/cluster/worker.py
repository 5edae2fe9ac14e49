"""A worker's loop: finds a run, takes its batches, and sends back results and heartbeats."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress

from rubberneck.cluster import messages
from rubberneck.cluster.broker import BrokerConnection, Delivery, Undeliverable
from rubberneck.cluster.jobs import Done, JobRunner, WorkerEngine
from rubberneck.cluster.messages import HEARTBEAT, HEARTBEAT_TIMEOUT, UNREADABLE, Batch, RunInfo, pack
from rubberneck.cluster.run_choice import Prepare, RunChooser
from rubberneck.cluster.servers import TIMEOUT, Servers, Unreachable
from rubberneck.cluster.state import StateUnavailable, WorkerState

_HELLO_EVERY = 0.2
# Seconds for which, after its run, a worker looks for another of the site that would otherwise have none.
_LINGER = 0.5


class Worker:
    """Waits for a run of `site`, works on it through any outage, and returns when it has ended.

    `say` gets remarks, and `trace` a line for each request, from any thread.
    """

    def __init__(
        self,
        servers: Servers,
        site: str,
        run_key: str,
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
        self._broker = BrokerConnection(servers, site, "downloads")
        self._chooser = RunChooser(run_key, prepare, self._report_mismatch)
        self._runner: JobRunner | None = None
        self._on_approval: Callable[[], None] = lambda: None
        self._coordinator: str | None = None  # its address, while it answers
        self._seen_at = self._tick_at = 0.0
        self._stateless_since: float | None = None
        self._exit_at: float | None = None
        self._in_outage = self._leaving = False

    def run(self) -> None:
        self._broker.open()
        with closing(self._broker), self._servers.connect_redis() as self._redis:
            self._say(f"Worker {self.name} is waiting for a run of {self._site}.")
            try:
                while not self._is_over():
                    began = time.monotonic()
                    self._handle(self._broker.receive(self._tick_at))
                    if time.monotonic() >= self._tick_at:
                        self._tick(began)
                self._send_heartbeat(gone=True)
            finally:
                self._close_runner()

    def stop(self, *, now: bool = False) -> None:
        """Take no more jobs, and finish those in hand unless `now`. Safe from any thread or signal handler."""
        self._leaving, self._tick_at = True, 0
        if now:
            self._exit_at = 0
        self._broker.events.put(None)

    def _is_over(self) -> bool:
        if self._leaving and not (self._coordinator and self._runner and self._runner.held):
            return True
        return self._exit_at is not None and time.monotonic() >= self._exit_at

    def _handle(self, events: list[object]) -> None:
        last = None
        for event in events:
            if isinstance(event, BaseException):
                raise event
            if isinstance(event, Done) and event.runner is self._runner:
                event.runner.finish(event)
                if event.body and self._coordinator:
                    self._broker.send(self._coordinator, event.body)
                    self.done += 1
            elif isinstance(event, Delivery):
                last = event
                self._read(event.body)
            elif isinstance(event, Undeliverable) and event.address == self._coordinator:
                self._lose_coordinator("The coordinator is gone. Waiting for it to start again.")
        if last:
            # At once, since it is the coordinator that sends a lost job again, and not the broker.
            last.acknowledge()
        # The coordinator refills Redis before each of its heartbeats, so this is the time to try it again.
        if self._runner and (self._runner.declined or (last and not self._runner.has_state)):
            self._send_heartbeat()

    def _read(self, body: bytes) -> None:
        process_id = self._runner and self._runner.process_id
        try:
            message = messages.unpack(body)
            if isinstance(message, Batch) and self._runner and message.process_id == process_id:
                self._seen_at = time.monotonic()
                self._runner.take(message, accept=bool(self._coordinator) and not self._leaving)
        except messages.SHAPE_ERRORS as error:
            self._say(f"An {UNREADABLE} was dropped: {error}")
            if self._coordinator:
                self._send_notice(self._coordinator, f"an {UNREADABLE} was dropped", str(error))
            return
        if isinstance(message, RunInfo) and not self._coordinator:
            self._chooser.add(message)
        elif isinstance(message, messages.RunEnded):
            is_awaited = not self._coordinator and message.run_key == self._chooser.run_key
            if message.process_id == process_id or is_awaited:
                self._say("The run has ended.")
                if message.is_approved and message.process_id == process_id:
                    self._on_approval()
                self._close_runner()
                self._chooser.ended()
                self._exit_at, self._tick_at = time.monotonic() + _LINGER, 0

    def _tick(self, now: float) -> None:
        """Every event from before `now` has been handled."""
        if not self._broker.is_up:
            self._reconnect()
        elif self._coordinator and now - self._seen_at > HEARTBEAT_TIMEOUT:
            self._lose_coordinator(f"The coordinator has been silent for {HEARTBEAT_TIMEOUT} s. Waiting for it.")
        if not self._coordinator and (chosen := self._chooser.choose()):
            self._join(*chosen)
        if self._coordinator:
            self._send_heartbeat()
        else:
            self._broker.broadcast("results", pack(messages.Hello(self._broker.address)))
        self._tick_at = time.monotonic() + (HEARTBEAT if self._coordinator or self._in_outage else _HELLO_EVERY)

    def _reconnect(self) -> None:
        if not self._in_outage and self._exit_at is None:
            self._lose_coordinator("The connection to RabbitMQ broke. Waiting for it to come back.")
        try:
            self._broker.open()
        except Unreachable:
            self._in_outage = True
        else:
            self._in_outage = False
            self._chooser.lost()

    def _lose_coordinator(self, remark: str) -> None:
        self._coordinator = None
        self._chooser.lost()
        self._say(remark)

    def _join(self, run: RunInfo, engine: WorkerEngine) -> None:
        if not (self._runner and self._runner.process_id == run.process_id):
            self._close_runner()
            if (runner := self._open_runner(run, engine)) is None:
                return
            self._runner = runner
            self._on_approval = engine.on_approval
        self._chooser.joined(run)
        self._coordinator, self._seen_at, self._exit_at = run.address, time.monotonic(), None
        self._say(f"Working on {self._site}, with up to {engine.concurrency} requests at once.")

    def _open_runner(self, run: RunInfo, engine: WorkerEngine) -> JobRunner | None:
        """None if Redis lacks the run's state just now."""
        state = WorkerState(self._redis, run.process_id)
        with suppress(StateUnavailable):
            if state.is_available():
                return JobRunner(run.process_id, engine, state, self._broker.events.put, self._trace)
        self._stateless_since = self._stateless_since or time.monotonic()
        if not self._chooser.has_joined and time.monotonic() - self._stateless_since > TIMEOUT:
            raise Unreachable("this worker's Redis does not have the run; give it the coordinator's redis_url")
        return None

    def _close_runner(self) -> None:
        runner, self._runner, self._coordinator = self._runner, None, None
        if runner:
            runner.close()

    def _send_heartbeat(self, *, gone: bool = False) -> None:
        if not (self._coordinator and (runner := self._runner)):
            return
        declined, runner.declined = runner.declined, []
        heartbeat = messages.Heartbeat(
            process_id=runner.process_id,
            address=self._broker.address,
            name=self.name,
            capacity=0 if self._leaving else runner.capacity(),
            clock=time.monotonic(),
            last_batch=runner.last_batch,
            held=list(runner.held),
            declined=declined,
            writes=runner.state.take_unowned_writes(),
            gone=gone,
        )
        self._broker.send(self._coordinator, pack(heartbeat))

    def _report_mismatch(self, run: RunInfo, how: str) -> None:
        if self._chooser.has_joined:
            self._say(f"A run of {self._site} is passed over, since its definition {how}.")
        else:
            self._send_notice(run.address, "a worker with another definition was refused", f"it {how}")

    def _send_notice(self, address: str, reason: str, example: str) -> None:
        self._broker.send(address, pack(messages.Notice(reason, f"{self.name}: {example}")))
