"""The engine that keeps a cluster's run."""

import secrets
import time
from collections.abc import Mapping
from contextlib import ExitStack
from queue import SimpleQueue
from typing import Any

from rubberneck.cluster.broker import Link
from rubberneck.cluster.messages import End, Offer, pack
from rubberneck.cluster.remote_workers import RemoteWorkers
from rubberneck.cluster.servers import Servers
from rubberneck.cluster.state import CoordinatorState
from rubberneck.cluster.worker_registry import WorkerRegistry
from rubberneck.engine.components import open_all
from rubberneck.engine.engine import Engine
from rubberneck.engine.loop import Loop
from rubberneck.engine.router import Pools
from rubberneck.engine.workers import Claim, Workers
from rubberneck.model.component import Context
from rubberneck.spider.base import Spider

# Seconds that workers need to be back, after a break in the connection.
_RECONNECTING = 2


class Coordinator(Engine):
    """An `Engine` that leaves downloading and parsing to the workers of `site`.

    They set themselves up by `briefing`, and must come to the same `marks`. After a restart, they prefer the
    coordinator with the same `place`.
    """

    def __init__(
        self,
        spider: Spider,
        *,
        servers: Servers,
        site: str,
        place: str,
        briefing: Mapping[str, Any],
        marks: Mapping[str, str],
        **options: Any,
    ) -> None:
        super().__init__(spider, **options)
        self._servers = servers
        self._site = site
        self._offer = Offer("", "", place, 0, dict(briefing), dict(marks))

    def _set_up(self, stack: ExitStack) -> Loop:
        self._offer.session = secrets.token_hex(12)
        self._events: SimpleQueue[object] = SimpleQueue()
        self._link = Link(self._servers, self._site, "results", self._events.put)
        self._link.open()
        stack.callback(self._link.close)
        first_address = self._link.address
        loop: Loop | None = None

        @stack.push
        def dismiss_workers(error: type[BaseException] | None, *rest: object) -> None:
            """Those of a run that was cut short wait for it to go on."""
            if loop and not error and loop.results.stats.ending != "interrupted":
                if self._link.address != first_address:
                    time.sleep(max(0, self._link.opened_at + _RECONNECTING - time.monotonic()))
                self._link.broadcast("downloads", pack(End(self._offer.session, self._offer.place)))

        loop = super()._set_up(stack)
        return loop

    def _open(self, context: Context, stack: ExitStack) -> None:
        store, session = self._scheduler.store, self._offer.session
        self._state = CoordinatorState(context.state, self._scheduler.path, self._servers, session)
        stack.callback(self._state.close)
        with store.lock:
            if killed := store.run_log.fact("session"):
                self._state.remove(killed)
            store.run_log.set_fact("session", session)
            store.commit()
        parts = self._components
        # Not the downloader, so that this machine needs no browser.
        own = (parts.logger, parts.pipeline, parts.spider, *parts.pipeline_middlewares)
        open_all((part for part in own if part is not None), Context(context.name, self._state), stack)

    def _start_workers(self, pools: Pools, claim: Claim) -> Workers:
        store = self._scheduler.store
        with store.lock:
            roster = WorkerRegistry(pools.post, store.run_log.fact("workers") or [])
        return RemoteWorkers(self._offer, self._link, self._events, self._state, roster, pools.post, claim)
