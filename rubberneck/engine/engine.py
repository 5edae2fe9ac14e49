"""The public face of a crawl: its options and its lifecycle."""

import signal
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue

from rubberneck.downloader.base import Downloader, DownloaderMiddleware
from rubberneck.engine.components import DEFAULT_MIDDLEWARES, Components, Given, build, build_middlewares, open_all
from rubberneck.engine.feeder import Feeder
from rubberneck.engine.gate import Gate
from rubberneck.engine.intake import Intake
from rubberneck.engine.interrupts import on_signals
from rubberneck.engine.leases import Leases
from rubberneck.engine.log import Log
from rubberneck.engine.loop import Loop
from rubberneck.engine.messages import Stop
from rubberneck.engine.pool import Pool
from rubberneck.engine.results import Limits, ResultWriter
from rubberneck.engine.review import Review
from rubberneck.engine.router import Pools, Router
from rubberneck.engine.sieve import Sieve
from rubberneck.engine.stages import Stages
from rubberneck.engine.workers import Claim, LocalWorkers, Workers
from rubberneck.errors import UsageError
from rubberneck.logger.base import Logger
from rubberneck.model.component import Context
from rubberneck.model.secrets import Secrets
from rubberneck.model.stats import EngineStats
from rubberneck.pipeline.base import Pipeline, PipelineMiddleware
from rubberneck.registry import ComponentSpec
from rubberneck.registry.adapt import adapt
from rubberneck.scheduler.base import Scheduler
from rubberneck.spider.base import Spider, SpiderMiddleware
from rubberneck.system import parallel_cores

# How long the user's code gets to return, when a crawl is stopped at once, before its components are closed.
_GRACE = 0.5


class Engine:
    """Runs one spider. Each component is an instance, a registry name or a `ComponentSpec`.

    `downloader_workers` is the number of requests in flight. `rate` is per host and second: None means 4, but no
    limit on loopback. `secrets` are masked in logs and in the store's record of failures. `store` is a file for
    the crawl's items and failures, and for a built-in scheduler's requests, that no other crawl uses meanwhile.
    A `review` may have some of the pages in that store read again before the crawl ends, and a `sieve` may spare it
    requests.
    `spider_workers` is by default 2, or one for each core if the GIL is off.
    """

    def __init__(
        self,
        spider: Spider,
        *,
        scheduler: Given[Scheduler] = "memory",
        downloader: Given[Downloader] = "session_pool",
        pipeline: Given[Pipeline] | None = "sqlite",
        logger: Given[Logger] | None = "standard",
        downloader_middlewares: Iterable[Given[DownloaderMiddleware]] = (),
        spider_middlewares: Iterable[Given[SpiderMiddleware]] = (),
        pipeline_middlewares: Iterable[Given[PipelineMiddleware]] = (),
        downloader_workers: int = 16,
        spider_workers: int | None = None,
        pipeline_workers: int = 1,
        per_host: int = 4,
        rate: float | None = None,
        max_depth: int | None = None,
        max_pages: int | None = None,
        max_items: int | None = None,
        secrets: Iterable[str] = (),
        store: Path | None = None,
        review: Review | None = None,
        sieve: Sieve | None = None,
    ) -> None:
        if (adapted := adapt(spider, Spider)) is None:
            raise UsageError(f"Engine takes an instance of a Spider subclass, as in Engine(MySpider()), not {spider!r}")
        self._downloader_workers = _positive("downloader_workers", downloader_workers)
        if spider_workers is None:
            spider_workers = max(2, min(parallel_cores(), downloader_workers))
        self._spider_workers = _positive("spider_workers", spider_workers)
        self._pipeline_workers = _positive("pipeline_workers", pipeline_workers)
        self._per_host = _positive("per_host", per_host)
        if rate is not None and not (isinstance(rate, int | float) and rate > 0):
            raise UsageError(f"rate must be a number above 0, or math.inf for no limit, not {rate!r}")
        self._rate = rate
        for name, limit in (("max_depth", max_depth), ("max_pages", max_pages), ("max_items", max_items)):
            if limit is not None and not (isinstance(limit, int) and limit >= 0):
                raise UsageError(f"{name} must be a whole number, or None for no limit, not {limit!r}")
        self._limits = Limits(max_depth, max_pages, max_items)
        self._secrets = Secrets(secrets)
        self._inbox: SimpleQueue[object] = SimpleQueue()
        self._scheduler: Scheduler = build("scheduler", scheduler)
        self._store_path = store
        self._review = review
        self._sieve = sieve
        built: Downloader = build("downloader", downloader)
        named = downloader.options if isinstance(downloader, ComponentSpec) else {}
        robots = ComponentSpec("robots", {"user_agent": named.get("user_agent") or built.user_agent})
        defaults = [*DEFAULT_MIDDLEWARES, robots]
        self._components = Components(
            spider=adapted,
            downloader=built,
            pipeline=build("pipeline", pipeline),
            logger=build("logger", logger),
            downloader_middlewares=build_middlewares("downloader_middleware", defaults, downloader_middlewares),
            spider_middlewares=build_middlewares("spider_middleware", (), spider_middlewares),
            pipeline_middlewares=build_middlewares("pipeline_middleware", (), pipeline_middlewares),
        )

    def run(self) -> EngineStats:
        """Crawl until nothing is left, or until stopped. After Ctrl-C it stops as `stop` does, and then raises."""
        with on_signals([signal.SIGINT], lambda received: self.stop(now=len(received) > 1)) as received:
            try:
                with ExitStack() as stack:
                    loop = self._set_up(stack)
                    loop.run()
            finally:
                self._inbox = SimpleQueue()
        if received:
            raise KeyboardInterrupt
        if loop.intake.error:
            raise loop.intake.error
        return loop.results.stats

    def stop(self, *, now: bool = False) -> None:
        """Take no more requests, and finish those in flight unless `now`. Safe from any thread or signal handler."""
        self._inbox.put(Stop("interrupted", cause="interrupted", reason="interrupted", now=now))

    def _set_up(self, stack: ExitStack) -> Loop:
        components = self._components
        post = self._inbox.put
        name = self._components.spider.name
        leases = Leases(self._scheduler, name, self._store_path, stack)
        self._store = leases.store
        self._store.run_log.secrets = self._secrets
        self._open(Context(name, self._store.state), stack)
        log = Log(components.logger, self._secrets)
        log.say("start", {"spider": name})

        spiders = Pool("spider", self._spider_workers, post)
        stack.callback(spiders.stop, _GRACE)
        pipelines = Pool("pipeline", self._pipeline_workers, post)
        stack.callback(pipelines.stop, _GRACE)
        pools = Pools(Stages(components), spiders, pipelines, post)
        gate = Gate(leases, self._per_host, self._rate)
        results = ResultWriter(leases, self._limits, log, self._review, self._sieve)
        router = Router(components, pools, self._store, gate, results, log)
        workers = self._start_workers(pools, router.claim)
        stack.callback(workers.stop)
        feeder = Feeder(components.spider, post)
        stack.callback(feeder.stop)
        feeder.start()
        intake = Intake(leases, feeder, router, results, self._limits.max_pages)
        flush = (lambda: None) if components.pipeline is None else components.pipeline.flush
        return Loop(self._inbox, leases, gate, workers, intake, router, results, log, flush)

    def _open(self, context: Context, stack: ExitStack) -> None:
        open_all(self._components, context, stack)

    def _start_workers(self, pools: Pools, claim: Claim) -> Workers:
        return LocalWorkers(pools.stages, self._downloader_workers, pools.spiders, pools.post, claim)


def _positive(name: str, value: int) -> int:
    if not isinstance(value, int) or value < 1:
        raise UsageError(f"{name} must be a whole number above 0, not {value!r}")
    return value
