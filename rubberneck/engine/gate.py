"""Decides when each download may begin, host by host."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from itertools import count

from rubberneck import confinement
from rubberneck.engine.leases import Leases
from rubberneck.engine.shared_pace import SharedPace
from rubberneck.engine.work_order import Job
from rubberneck.model.signals import DEFAULT_RATE, LONGEST_WAIT
from rubberneck.web.http import addresses

# With this many retries waiting, a host gets no new requests, so that a failing one cannot take every lease.
_MOST_DELAYED = 64
_CONFINED_PER_HOST = 4
# An overloaded host's requests are first spaced this far apart. Each success takes a share off again.
_FIRST_SLOWDOWN, _LAST_SLOWDOWN, _RECOVERY = 0.1, 0.02, 0.8


@dataclass(slots=True, eq=False)
class _Host:
    name: str
    interval: float
    paced: bool = False
    held: bool = False
    has_booked: bool = False
    waiting: deque[Job] = field(default_factory=deque)
    urgent: deque[Job] = field(default_factory=deque)
    active: int = 0
    delayed: int = 0
    blocked: int = 0
    turns: int = 0
    slowed_at: int = 0
    slowdown: float = 0
    last_start: float = -math.inf
    start_before: float = -math.inf
    paused_until: float = -math.inf
    closed_until: float = -math.inf
    alarm: float = -math.inf

    @property
    def opens_at(self) -> float:
        return max(self.last_start + max(self.interval, self.slowdown), self.paused_until)


class Gate:
    """Jobs wait here, not in threads. While a host can take no more, the scheduler is told to pass over it.

    The engine's own thread sets `now` with `advance` before it calls anything else.
    """

    def __init__(self, leases: Leases, per_host: int, rate: float | None) -> None:
        self._leases = leases
        self._per_host = min(per_host, _CONFINED_PER_HOST) if confinement.current else per_host
        self._rate = rate
        self._shared = SharedPace()
        self._hosts: dict[str, _Host] = {}
        self._ready: dict[str, _Host] = {}
        self._timers: list[tuple[float, int, _Host | Job]] = []
        self._serial = count()
        self._ordinary = 0  # in flight, and not urgent
        self.now = 0.0
        self.active = 0
        self.held = 0
        # While above 0, only urgent jobs begin, and only once all else has ended.
        self.exclusive = 0

    @property
    def next_alarm(self) -> float:
        return self._timers[0][0] if self._timers else math.inf

    def advance(self, now: float) -> None:
        self.now = now
        while self._timers and self._timers[0][0] <= now:
            due = heappop(self._timers)[2]
            if isinstance(due, Job):
                self._hosts[due.host].delayed -= 1
                self.add(due)
            elif self._hosts.get(due.name) is due:
                self._review(due)

    def add(self, job: Job, delay: float = 0) -> None:
        job.host = job.request.host
        host = self._host(job.host)
        if delay > 0:
            job.due = self.now + delay
            host.delayed += 1
            heappush(self._timers, (job.due, next(self._serial), job))
        else:
            self.exclusive += job.leads
            (host.urgent if job.is_urgent else host.waiting).append(job)
        self._review(host)

    def take(self) -> Job | None:
        """A job that may begin now. Call `finish` when its download has ended."""
        while (host := self._next_ready()) and not self._has_turn(host):
            self._review(host)
        if host is None:
            return None
        host.has_booked = False
        job = (host.urgent or host.waiting).popleft()
        self._count(host, job, 1)
        host.start_before, host.last_start = host.last_start, self.now
        job.turn = host.turns = host.turns + 1
        # To the back, so that hosts take turns.
        del self._ready[host.name]
        self._review(host)
        return job

    def finish(self, job: Job, *, fetched: bool, succeeded: bool = False) -> None:
        """A job that was not `fetched`, such as one answered from the cache, gives its turn back."""
        host = self._hosts[job.host]
        self._count(host, job, -1)
        self.exclusive -= job.leads
        if not fetched and job.turn == host.turns:
            host.last_start = host.start_before
            if not host.has_booked:
                self._shared.give_back(host.name, host.interval)
        if fetched and succeeded and host.slowdown:
            host.slowdown = host.slowdown * _RECOVERY if host.slowdown > _LAST_SLOWDOWN else 0
        self._review(host)

    def slow_down(self, job: Job, pause: float, ceiling: float) -> None:
        """Call it before `finish`. Refusals of requests that were in flight together count as one."""
        host = self._hosts[job.host]
        self.pause(job.host, pause)
        if pause <= LONGEST_WAIT and job.turn > host.slowed_at:
            host.slowed_at = host.turns
            wider = max(host.slowdown * 2, host.interval * 2, _FIRST_SLOWDOWN)
            host.slowdown = max(host.slowdown, min(wider, ceiling))

    def pause(self, name: str, seconds: float) -> None:
        host = self._host(name)
        if seconds > LONGEST_WAIT:
            host.closed_until = self.now + seconds
        else:
            host.paused_until = max(host.paused_until, self.now + seconds)
        self._review(host)

    def closed_for(self, job: Job) -> float:
        """The seconds left, if the job's host has asked for a wait too long to keep."""
        return max(0, self._hosts[job.host].closed_until - self.now)

    def pace(self, name: str, seconds: float) -> None:
        host = self._host(name)
        if seconds > host.interval:
            host.interval, host.paced = seconds, True
        self._review(host)

    def block(self, name: str, change: int) -> None:
        """While a host's count is above 0, only urgent jobs go to it."""
        host = self._host(name)
        host.blocked += change
        self._review(host)

    def drop(self, unwanted: Callable[[Job, float], bool]) -> list[Job]:
        """Remove waiting jobs, each judged with the least time that it would still wait."""
        dropped, timers = [], []
        for timer in self._timers:
            if isinstance(job := timer[2], Job) and unwanted(job, job.due - self.now):
                self._hosts[job.host].delayed -= 1
                dropped.append(job)
            else:
                timers.append(timer)
        heapify(timers)
        self._timers = timers
        for host in list(self._hosts.values()):
            for line in (host.urgent, host.waiting):
                first = max(0, host.opens_at - self.now)
                for job in [job for place, job in enumerate(line) if unwanted(job, first + place * host.interval)]:
                    line.remove(job)
                    self.exclusive -= job.leads
                    dropped.append(job)
            self._review(host)
        return dropped

    def _next_ready(self) -> _Host | None:
        if self.exclusive:
            return None if self._ordinary else next((host for host in self._ready.values() if host.urgent), None)
        return next(iter(self._ready.values()), None)

    def _has_turn(self, host: _Host) -> bool:
        """Book a turn among the crawls that share the pace. The host is paused until a later one comes."""
        if host.has_booked:
            return True
        host.has_booked = True
        wait = self._shared.book(host.name, max(host.interval, host.slowdown))
        if wait > 0:
            host.paused_until = self.now + wait
        return wait <= 0

    def _count(self, host: _Host, job: Job, change: int) -> None:
        host.active += change
        self.active += change
        if not job.is_urgent:
            self._ordinary += change

    def _host(self, name: str) -> _Host:
        if (host := self._hosts.get(name)) is None:
            rate = self._rate
            if rate is None or confinement.current:
                hostname = name[1:].partition("]")[0] if name.startswith("[") else name.partition(":")[0]
                usual = math.inf if addresses.is_loopback(hostname) else DEFAULT_RATE
                rate = min(rate or usual, usual)
            host = self._hosts[name] = _Host(name, 1 / rate)
        return host

    def _review(self, host: _Host) -> None:
        """Bring all that follows from a host's state up to date."""
        opens_at = host.opens_at
        early = opens_at > self.now
        if early and host.alarm != opens_at:
            host.alarm = opens_at
            heappush(self._timers, (opens_at, next(self._serial), host))
        free = not early and host.active < self._per_host
        if free and (host.urgent or (host.waiting and not host.blocked)):
            self._ready[host.name] = host
        else:
            self._ready.pop(host.name, None)
        held = not free or bool(host.blocked or host.waiting or host.urgent) or host.delayed >= _MOST_DELAYED
        if held != host.held:
            host.held = held
            self.held += 1 if held else -1
            (self._leases.hold if held else self._leases.release)(host.name)
        if not (held or host.active or host.delayed or host.paced or host.slowdown or host.closed_until > self.now):
            del self._hosts[host.name]
