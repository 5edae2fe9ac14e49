"""The engine that keeps a cluster's run."""

import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

from rubberneck.cluster.broker import BrokerConnection
from rubberneck.cluster.messages import RunEnded, RunInfo, pack
from rubberneck.cluster.remote_workers import RemoteWorkers
from rubberneck.cluster.servers import Servers
from rubberneck.cluster.state import CoordinatorState
from rubberneck.cluster.worker_registry import WorkerRegistry
from rubberneck.engine.components import open_all
from rubberneck.engine.engine import Engine
from rubberneck.engine.loop import Loop
from rubberneck.engine.router import Pools
from rubberneck.engine.workers import Claim, Workers
from rubberneck.model import EngineStats
from rubberneck.model.component import Context
from rubberneck.spider.base import Spider

# Seconds that workers need to be back, after a break in the connection.
_RECONNECTING = 2


class Coordinator(Engine):
    """An `Engine` that leaves downloading and parsing to the workers of `site`.

    They set themselves up by `config`, and must come to the same `checksums`. After a restart, they prefer the
    coordinator with the same `run_key`. At the end they hear the `verdict`, which is reached with the store closed.
    """

    def __init__(
        self,
        spider: Spider,
        *,
        servers: Servers,
        site: str,
        run_key: str,
        config: Mapping[str, Any],
        checksums: Mapping[str, str],
        verdict: Callable[[EngineStats], bool] = lambda stats: False,
        **options: Any,
    ) -> None:
        super().__init__(spider, **options)
        self._verdict = verdict
        self._servers = servers
        self._site = site
        self._run = RunInfo("", "", run_key, 0, dict(config), dict(checksums))

    def _set_up(self, stack: ExitStack) -> Loop:
        self._run.process_id = secrets.token_hex(12)
        self._broker = BrokerConnection(self._servers, self._site, "results")
        self._broker.open()
        stack.callback(self._broker.close)
        first_address = self._broker.address
        loop: Loop | None = None

        @stack.push
        def announce_end(error: type[BaseException] | None, *rest: object) -> None:
            """Those of a run that was cut short wait for it to go on."""
            if loop and not error and loop.results.stats.ending != "interrupted":
                if self._broker.address != first_address:
                    time.sleep(max(0, self._broker.opened_at + _RECONNECTING - time.monotonic()))
                ended = RunEnded(self._run.process_id, self._run.run_key)
                try:
                    ended.is_approved = self._verdict(loop.results.stats)
                finally:
                    self._broker.broadcast("downloads", pack(ended))

        loop = super()._set_up(stack)
        return loop

    def _open(self, context: Context, stack: ExitStack) -> None:
        store, process_id = self._store, self._run.process_id
        self._state = CoordinatorState(context.state, store.path, self._servers, process_id)
        stack.callback(self._state.close)
        with store.lock:
            if killed := store.run_log.fact("session"):
                self._state.remove(killed)
            store.run_log.set_fact("session", process_id)
            store.commit()
        parts = self._components
        # Not the downloader, so that this machine needs no browser.
        own = (parts.logger, parts.pipeline, parts.spider, *parts.pipeline_middlewares)
        open_all((part for part in own if part is not None), Context(context.name, self._state), stack)

    def _start_workers(self, pools: Pools, claim: Claim) -> Workers:
        with self._store.lock:
            registry = WorkerRegistry(pools.post, self._store.run_log.fact("workers") or [])
        return RemoteWorkers(self._run, self._broker, self._state, registry, pools.post, claim)
