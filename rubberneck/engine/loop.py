"""The engine's own thread, which alone owns the gate, the work orders and the logger."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from queue import Empty, SimpleQueue
from typing import Any

from rubberneck.engine.gate import Gate
from rubberneck.engine.intake import Intake
from rubberneck.engine.leases import Leases
from rubberneck.engine.log import Log
from rubberneck.engine.messages import Finished, Stop
from rubberneck.engine.results import ResultWriter
from rubberneck.engine.router import Router
from rubberneck.engine.work_order import Job, Phase
from rubberneck.engine.workers import Downloaded, Parsed, Receipt, Workers
from rubberneck.model import EngineEvent

STOPPING = "finishing the requests in flight; Ctrl-C again stops at once"
_COMMIT_WITHIN = 0.15
_SUMMARY_EVERY = 0.5
# What may be open at once, besides the downloads. These keep memory flat, and let a slow pipeline slow the crawl.
_MOST_ORDERS = 2000
_MOST_DELIVERING = 128
# A graceful stop still waits for a redirect or retry that is due within this many seconds.
_LAST_WAIT = 1
# Leases in one go, so that a long run of skipped requests leaves time for commits and signals.
_MOST_STEPS = 1000


@dataclass
class Loop:
    inbox: SimpleQueue[object]
    leases: Leases
    gate: Gate
    workers: Workers
    intake: Intake
    router: Router
    results: ResultWriter
    log: Log
    flush: Callable[[], None]  # makes the pipeline's items durable

    def run(self) -> None:
        """Return when the crawl has ended and is committed. After an exception, the last commit stands."""
        self._began = self._commit_at = self._summary_at = time.monotonic()
        self._changed = False
        self._receipt: Receipt | None = None
        store = self.leases.store
        with store.lock:
            for order, items in self.results.undelivered():
                self.router.resume(order, items)
        messages: list[object] = []
        while True:
            with store.lock:
                now = time.monotonic()
                self.gate.advance(now)
                for message in messages:
                    self._handle(message)
                more = self._advance(on_tick=now >= self._summary_at)
                self._changed |= more or bool(messages)
                if self._is_over(more):
                    more = self._looks_again()
                    if not more:
                        self._conclude()
                        return
                self._keep_time(now)
            messages = self._receive(wait=not more)

    def _receive(self, *, wait: bool) -> list[object]:
        messages = []
        with suppress(Empty):
            if wait:
                wake = min(self.gate.next_alarm, self._commit_at if self._changed else self._summary_at)
                messages.append(self.inbox.get(timeout=max(0, wake - time.monotonic())))
            messages += [self.inbox.get_nowait() for _ in range(self.inbox.qsize())]
        return messages

    def _handle(self, message: object) -> None:
        if isinstance(message, BaseException):
            raise message
        if isinstance(message, Stop):
            if not (self.router.stop or message.now):
                self.log.say("event", {"kind": "stopping", "reason": STOPPING}, logging.WARNING)
            self.router.ask_to_stop(message)
        elif self.router.halted:
            pass
        elif isinstance(message, Downloaded):
            self.router.downloaded(message)
        elif isinstance(message, Parsed):
            self.router.parsed(message)
        elif isinstance(message, Finished):
            self.router.finished(message)
        elif isinstance(message, Receipt):
            self._receipt = message
        elif isinstance(message, EngineEvent):
            self.router.event(message)

    def _advance(self, *, on_tick: bool) -> bool:
        """Begin all that may begin. True if there may be more to do without waiting."""
        router = self.router
        gate = self.gate
        # Read once, since another thread may change it, and `_is_over` must judge by the same value.
        capacity = self._capacity = self.workers.capacity
        if self.leases.store.items.full:
            router.ask_to_stop(Stop("limit", cause="max_items", reason="max_items"))
        if router.stop:
            if router.stop.now:
                return False
            for unwanted in gate.drop(self._is_unwanted):
                router.cancel(unwanted)
        starved = False
        for _ in range(_MOST_STEPS):
            if gate.active >= capacity or router.parsing >= capacity or router.delivering >= _MOST_DELIVERING:
                break
            if job := gate.take():
                router.begin(job, self.workers)
            elif router.stop or gate.exclusive or router.orders >= self._most_orders():
                break
            elif not self.intake.lease():
                # Hosts that are only at `per_host` will soon be free, so there is no hurry to look past them.
                starved = gate.held > 0 and (on_tick or not (gate.active or router.parsing))
                break
        else:
            return True
        return not router.stop and self.intake.feed(starved=starved)

    def _most_orders(self) -> int:
        """A user's scheduler cannot pass over a busy host, so it is leased far ahead only while all work waits."""
        if self.leases.is_custom and (self.gate.active or self.router.parsing):
            return self._capacity * 2
        return self._capacity + _MOST_ORDERS

    def _is_unwanted(self, job: Job, wait: float) -> bool:
        """Whether a graceful stop leaves it pending. A user's scheduler has no way to take a lease back."""
        owed = job.order.phase > Phase.WAITING or self.leases.is_custom
        return wait > _LAST_WAIT or not (owed and self._capacity) or self.leases.store.items.full

    def _is_over(self, more: bool) -> bool:
        if stop := self.router.stop:
            return stop.now or self.router.idle
        waits = self.leases.pending and (self.gate.held or not self._capacity)
        return self.router.idle and self.intake.exhausted and not (more or waits)

    def _looks_again(self) -> bool:
        results = self.results
        if self.router.stop or self.intake.is_at_max_pages or not (results.review or results.sieve):
            return False
        self._commit()
        if results.review and results.reread(results.review.requests()):
            return True
        return results.sieve is not None and results.start(results.sieve.requests())

    def _keep_time(self, now: float) -> None:
        if self._changed and now >= self._commit_at:
            self._commit()
            self._changed = False
            self._commit_at = now + _COMMIT_WITHIN
        if now >= self._summary_at:
            self._summary_at = now + _SUMMARY_EVERY
            self.log.say("summary", self._progress())

    def _commit(self) -> None:
        self.flush()
        if workers := self.workers.members():
            self.leases.store.run_log.set_fact("workers", workers)
        self.leases.store.commit()
        if self._receipt:
            self._receipt.acknowledge()
            self._receipt = None

    def _progress(self) -> dict[str, Any]:
        stats = self.results.stats
        workers = self.workers.members()
        return {
            "pages": self.results.pages,
            "items": self.leases.store.items.count,
            "done": stats.done,
            "failed": stats.failed,
            "pending": self.leases.pending + self.router.orders,
            "seconds": round(time.monotonic() - self._began, 3),
            **({} if workers is None else {"workers": sum(worker["active"] for worker in workers)}),
        }

    def _conclude(self) -> None:
        stats = self.results.stats
        stop = self.router.stop
        stats.pending = self.leases.pending + self.router.unfinished
        if stop:
            stats.ending = stop.ending
            stats.cause = stop.cause
            stats.reason = stop.reason
        elif self.intake.cut_short:
            stats.ending = "limit"
            stats.cause = stats.reason = "max_pages"
        if stop and stop.ending == "limit":
            self.results.end_at_max_items(stats.pending)
        self._commit()
        stats.seconds = time.monotonic() - self._began
        self.log.say("summary", self._progress())
        if stop and stop.ending != "limit":
            self.log.say("stopped", {"reason": stop.reason}, logging.WARNING)
        self.log.say("finish", {field.name: getattr(stats, field.name) for field in fields(stats)})
