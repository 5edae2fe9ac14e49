"""Which worker has which job, and what becomes of the jobs that are lost."""

import time
from dataclasses import dataclass, field
from typing import Any

from rubberneck.cluster.messages import UNREADABLE, Beat
from rubberneck.engine.pool import Post
from rubberneck.engine.stages import DOWNLOAD
from rubberneck.engine.workers import Downloaded
from rubberneck.errors import RequestError
from rubberneck.model import Failure, Mark, Request
from rubberneck.model.signals import Later

# A request fails at so many deaths or losses. Its last try after deaths is alone on a worker, so the blame is its own.
_MOST_TRIES = 3
# Seconds before a job that no worker could take is tried again, and for which a worker is kept free for a suspect.
_RETRY_AFTER, _RESERVED_FOR = 0.1, 2


@dataclass(frozen=True)
class Mishaps(Mark):
    """How often a request's worker has died, and how often its message has gone missing."""

    deaths: int = 0
    losses: int = 0


@dataclass(slots=True)
class Job:
    request: Request
    member: "Member"
    serial: int | None = None  # of the batch that it was sent in


@dataclass(eq=False)
class Member:
    """One connection of a worker."""

    address: str
    name: str
    room: int = 0
    clock: float = 0.0
    heard_at: float = 0
    jobs: dict[int, Job] = field(default_factory=dict)
    serial: int = 0  # of the last batch
    changed: set[str] = field(default_factory=set)  # sections of the state, since then
    suspect: int | None = None  # the ticket of a job that it does alone
    reserved_until: float = 0


class WorkerRegistry:
    """A job that is lost is posted to the engine as a retry, so it passes the host gate again.

    The crew's thread keeps it; `workers` is safe from any.
    """

    def __init__(self, post: Post, earlier: list[dict[str, Any]]) -> None:
        self._post = post
        self._jobs: dict[int, Job] = {}
        self._done: dict[str, int] = {worker["name"]: worker["done"] for worker in earlier}
        self.members: dict[str, Member] = {}

    def workers(self) -> list[dict[str, Any]]:
        active = {member.name for member in self.members.copy().values()}
        return [{"name": name, "done": done, "active": name in active} for name, done in self._done.copy().items()]

    @property
    def capacity(self) -> int:
        return sum(max(limit, len(member.jobs)) for member, limit in self._limits().items())

    def hear(self, beat: Beat) -> Member:
        member = self.members.setdefault(beat.address, Member(beat.address, beat.name))
        self._done.setdefault(member.name, 0)
        member.clock, member.heard_at = beat.clock, time.monotonic()
        # What it still does for an earlier connection takes a thread, too.
        member.room = max(0, beat.room - sum(ticket not in member.jobs for ticket in beat.held))
        held = set(beat.held)
        for ticket, job in list(member.jobs.items()):
            if ticket in beat.declined:
                self._lose(ticket)
            elif job.serial is not None and job.serial <= beat.heard and ticket not in held:
                self._lose(ticket, missing=True)
        return member

    def dismiss(self, member: Member, *, died: bool) -> None:
        del self.members[member.address]
        for ticket in list(member.jobs):
            self._lose(ticket, died=died)

    def assign(self, ticket: int, request: Request) -> None:
        """Give the job to the least busy worker, or back to the engine."""
        is_suspect = (Mishaps.of(request) or Mishaps()).deaths >= _MOST_TRIES - 1
        if (member := self._idle_member() if is_suspect else self._free_member()) is None:
            self.give_back(ticket, request)
            return
        self._jobs[ticket] = member.jobs[ticket] = Job(request, member)
        if is_suspect:
            member.suspect, member.reserved_until = ticket, 0

    def give_back(self, ticket: int, request: Request, *, fetched: bool = False) -> None:
        self._post(Downloaded(ticket, [Later(request=request, seconds=_RETRY_AFTER)], fetched, 0))

    def finish(self, ticket: int) -> Request | None:
        """The request that a result is for; None if it is no longer awaited."""
        if ticket not in self._jobs:
            return None
        job = self._remove(ticket)
        self._done[job.member.name] += 1
        return job.request

    def fail(self, ticket: int, error: RequestError) -> None:
        self._post(Downloaded(ticket, [Failure(self._remove(ticket).request, error, DOWNLOAD)], True, 0))

    def _remove(self, ticket: int) -> Job:
        job = self._jobs.pop(ticket)
        del job.member.jobs[ticket]
        return job

    def _lose(self, ticket: int, *, died: bool = False, missing: bool = False) -> None:
        job = self._jobs[ticket]
        before = Mishaps.of(job.request) or Mishaps()
        mishaps = Mishaps(before.deaths + died, before.losses + missing)
        if mishaps.deaths == _MOST_TRIES:
            detail = f"{_MOST_TRIES} died with it, and the last, {job.member.name}, had no other request"
            self.fail(ticket, RequestError("it keeps killing workers", detail, hint="--retry-failed"))
        elif mishaps.losses == _MOST_TRIES:
            detail = f"the request or its result did not arrive whole, {_MOST_TRIES} times"
            self.fail(ticket, RequestError(UNREADABLE, detail, hint="--retry-failed"))
        else:
            self._remove(ticket)
            self.give_back(ticket, job.request.with_trail(mishaps), fetched=True)

    def _limits(self) -> dict[Member, int]:
        """How many ordinary jobs each may have."""
        now, members = time.monotonic(), self.members.values()
        apart = [member for member in members if member.suspect in member.jobs or member.reserved_until > now]
        limits = {member: 0 if member in apart else member.room for member in members}
        if not any(limits.values()):
            # With no capacity at all, the engine would never hand over the suspect.
            limits |= {member: min(1, member.room) for member in apart}
        return limits

    def _free_member(self) -> Member | None:
        loads = {member: len(member.jobs) / limit for member, limit in self._limits().items() if limit}
        member = min(loads, key=lambda one: (loads[one], one.serial), default=None)
        return member if member and loads[member] < 1 else None

    def _idle_member(self) -> Member | None:
        """If there is none, one is given nothing new, so that it soon will be."""
        now, able = time.monotonic(), [member for member in self.members.values() if member.room]
        member = min(able, key=lambda one: (bool(one.jobs), one.reserved_until <= now, len(one.jobs)), default=None)
        if member and member.jobs:
            member.reserved_until = now + _RESERVED_FOR
            return None
        return member


def as_sent(request: Request) -> Request:
    """Without the counts, which would be passed on to its redirects and retries."""
    return request.replace(trail=tuple(mark for mark in request.trail if not isinstance(mark, Mishaps)))
