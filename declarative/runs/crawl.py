"""Runs the engine on a run's store."""

import signal
from dataclasses import dataclass
from typing import Any

from declarative.middlewares.files import FilesDownloaderMiddleware
from declarative.runs.options import RunOptions
from declarative.runs.plan import Plan
from declarative.runs.several import Loggers, Pipelines
from declarative.runs.storage.folder import Run
from rubberneck.engine import Engine, build, on_signals
from rubberneck.logger import JsonLogger
from rubberneck.model import EngineStats
from rubberneck.pipeline import StreamPipeline
from rubberneck.spider import Spider


@dataclass(frozen=True)
class Crawled:
    stats: EngineStats
    signal: int | None


def crawl(plan: Plan, run: Run, spider: Spider, options: RunOptions, *, streams: bool) -> Crawled:
    """With `streams`, items go to standard output as they are found."""
    components: dict[str, Any] = plan.components | {"store": run.path}
    pipelines = [build("pipeline", components["pipeline"])] if "pipeline" in components else []
    pipelines += [StreamPipeline(columns=plan.tables)] if streams else []
    loggers = [build("logger", given)] if (given := components.get("logger", options.logger)) else []
    loggers += [JsonLogger(path=options.log)] if options.log else []
    components["pipeline"] = Pipelines(pipelines) if pipelines else None
    components["logger"] = Loggers(loggers) if loggers else None
    if options.cluster:
        from declarative.runs.cluster import coordinator

        engine: Engine = coordinator(plan, run, options.cluster, spider, components)
    else:
        # The verdict is reached on this machine, so downloads can wait for it.
        components["downloader_middlewares"] = [
            FilesDownloaderMiddleware(holds=True) if isinstance(one, FilesDownloaderMiddleware) else one
            for one in components["downloader_middlewares"]
        ]
        engine = Engine(spider, **components)

    def stop(received: list[int]) -> None:
        engine.stop(now=len(received) > 1)

    with on_signals([signal.SIGINT, signal.SIGTERM], stop) as received:
        stats = engine.run()
    return Crawled(stats, received[0] if received else None)
