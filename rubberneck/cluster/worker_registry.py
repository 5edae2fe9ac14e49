"""Which worker has which job, and what becomes of the jobs that are lost."""

import time
from dataclasses import dataclass, field
from typing import Any

from rubberneck.cluster.messages import UNREADABLE, Heartbeat
from rubberneck.engine.pool import Post
from rubberneck.engine.stages import DOWNLOAD
from rubberneck.engine.workers import Downloaded
from rubberneck.errors import RequestError
from rubberneck.model import Failure, Mark, Request
from rubberneck.model.signals import Later

# A request fails at so many deaths or losses. Its last try after deaths is alone on a worker, so the blame is its own.
_MOST_TRIES = 3
# Seconds before a job that no worker could take is tried again, and for which a worker is kept free for a last try.
_RETRY_AFTER = 0.1
_RESERVED_FOR = 2


@dataclass(frozen=True)
class LostTries(Mark):
    """How often a request's worker has died, and how often its message has gone missing."""

    deaths: int = 0
    losses: int = 0


@dataclass(slots=True)
class Assignment:
    request: Request
    worker: "RemoteWorker"
    batch: int | None = None  # the number of the one that it was sent in


@dataclass(eq=False)
class RemoteWorker:
    """One connection of a worker."""

    address: str
    name: str
    capacity: int = 0
    clock: float = 0.0
    seen_at: float = 0
    jobs: dict[int, Assignment] = field(default_factory=dict)
    last_batch: int = 0
    changed: set[str] = field(default_factory=set)  # sections of the state, since then
    isolated: int | None = None  # the ticket of a job that it does alone
    reserved_until: float = 0


class WorkerRegistry:
    """A job that is lost is posted to the engine as a retry, so it passes the host gate again.

    Only the thread of `RemoteWorkers` uses it, but `workers` is safe from any.
    """

    def __init__(self, post: Post, earlier: list[dict[str, Any]]) -> None:
        self._post = post
        self._jobs: dict[int, Assignment] = {}
        self._done: dict[str, int] = {worker["name"]: worker["done"] for worker in earlier}
        self.connected: dict[str, RemoteWorker] = {}

    def workers(self) -> list[dict[str, Any]]:
        active = {worker.name for worker in self.connected.copy().values()}
        return [{"name": name, "done": done, "active": name in active} for name, done in self._done.copy().items()]

    @property
    def capacity(self) -> int:
        return sum(max(limit, len(worker.jobs)) for worker, limit in self._job_limits().items())

    def update(self, heartbeat: Heartbeat) -> RemoteWorker:
        worker = self.connected.setdefault(heartbeat.address, RemoteWorker(heartbeat.address, heartbeat.name))
        self._done.setdefault(worker.name, 0)
        worker.clock = heartbeat.clock
        worker.seen_at = time.monotonic()
        # What it still does for an earlier connection takes a thread, too.
        worker.capacity = max(0, heartbeat.capacity - sum(ticket not in worker.jobs for ticket in heartbeat.held))
        held = set(heartbeat.held)
        for ticket, job in list(worker.jobs.items()):
            if ticket in heartbeat.declined:
                self._lose(ticket)
            elif job.batch is not None and job.batch <= heartbeat.last_batch and ticket not in held:
                self._lose(ticket, missing=True)
        return worker

    def remove(self, worker: RemoteWorker, *, died: bool) -> None:
        del self.connected[worker.address]
        for ticket in list(worker.jobs):
            self._lose(ticket, died=died)

    def assign(self, ticket: int, request: Request) -> None:
        """Give the job to the least busy worker, or back to the engine."""
        is_last_try = (LostTries.of(request) or LostTries()).deaths >= _MOST_TRIES - 1
        if (worker := self._idle_worker() if is_last_try else self._free_worker()) is None:
            self.give_back(ticket, request)
            return
        self._jobs[ticket] = worker.jobs[ticket] = Assignment(request, worker)
        if is_last_try:
            worker.isolated = ticket
            worker.reserved_until = 0

    def give_back(self, ticket: int, request: Request, *, fetched: bool = False) -> None:
        self._post(Downloaded(ticket, [Later(request=request, seconds=_RETRY_AFTER)], fetched, 0))

    def finish(self, ticket: int) -> Request | None:
        """The request that a result is for; None if it is no longer awaited."""
        if ticket not in self._jobs:
            return None
        job = self._unassign(ticket)
        self._done[job.worker.name] += 1
        return job.request

    def fail(self, ticket: int, error: RequestError) -> None:
        self._post(Downloaded(ticket, [Failure(self._unassign(ticket).request, error, DOWNLOAD)], True, 0))

    def _unassign(self, ticket: int) -> Assignment:
        job = self._jobs.pop(ticket)
        del job.worker.jobs[ticket]
        return job

    def _lose(self, ticket: int, *, died: bool = False, missing: bool = False) -> None:
        job = self._jobs[ticket]
        before = LostTries.of(job.request) or LostTries()
        lost = LostTries(before.deaths + died, before.losses + missing)
        if lost.deaths == _MOST_TRIES:
            detail = f"{_MOST_TRIES} died with it, and the last, {job.worker.name}, had no other request"
            self.fail(
                ticket, RequestError("it keeps killing workers", detail, id="kills-workers", hint="--retry-failed")
            )
        elif lost.losses == _MOST_TRIES:
            detail = f"the request or its result did not arrive whole, {_MOST_TRIES} times"
            self.fail(ticket, RequestError(UNREADABLE, detail, id="unreadable-message", hint="--retry-failed"))
        else:
            self._unassign(ticket)
            self.give_back(ticket, job.request.with_trail(lost), fetched=True)

    def _job_limits(self) -> dict[RemoteWorker, int]:
        """How many ordinary jobs each may have."""
        now = time.monotonic()
        connected = self.connected.values()
        apart = [worker for worker in connected if worker.isolated in worker.jobs or worker.reserved_until > now]
        limits = {worker: 0 if worker in apart else worker.capacity for worker in connected}
        if not any(limits.values()):
            # With no capacity at all, the engine would never hand over the job that needs a worker alone.
            limits |= {worker: min(1, worker.capacity) for worker in apart}
        return limits

    def _free_worker(self) -> RemoteWorker | None:
        loads = {worker: len(worker.jobs) / limit for worker, limit in self._job_limits().items() if limit}
        worker = min(loads, key=lambda one: (loads[one], one.last_batch), default=None)
        return worker if worker and loads[worker] < 1 else None

    def _idle_worker(self) -> RemoteWorker | None:
        """If there is none, one is given nothing new, so that it soon will be."""
        now = time.monotonic()
        able = [worker for worker in self.connected.values() if worker.capacity]
        worker = min(able, key=lambda one: (bool(one.jobs), one.reserved_until <= now, len(one.jobs)), default=None)
        if worker and worker.jobs:
            worker.reserved_until = now + _RESERVED_FOR
            return None
        return worker


def as_sent(request: Request) -> Request:
    """Without the counts, which would be passed on to its redirects and retries."""
    return request.replace(trail=tuple(mark for mark in request.trail if not isinstance(mark, LostTries)))
