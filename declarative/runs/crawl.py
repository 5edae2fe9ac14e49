"""Runs the engine on a run's store."""

import signal
from collections.abc import Callable
from typing import Any, NamedTuple

from declarative.middlewares.files import FilesDownloaderMiddleware, holding_files
from declarative.runs.findings import Ending
from declarative.runs.options import OnProgress, RunOptions
from declarative.runs.plan import Plan
from declarative.runs.several import Loggers, Pipelines
from declarative.runs.storage.folder import Run
from rubberneck.engine import Engine, Review, Sieve, build, on_signals
from rubberneck.logger import JsonLogger, Logger
from rubberneck.model import EngineStats, LogRecord
from rubberneck.pipeline import Pipeline, StreamPipeline
from rubberneck.spider import Spider


class Judges(NamedTuple):
    """What health and `incremental` do while the engine still runs.

    A cluster's workers must hear whether the run `releases_files`.
    """

    review: Review | None
    releases_files: Callable[[Ending | None], bool]
    sieve: Sieve | None


def crawl(plan: Plan, run: Run, spider: Spider, options: RunOptions, judges: Judges, *, streams: bool) -> Ending | None:
    """Gives why it ended early, if it did. With `streams`, items go to standard output as they are found."""
    components: dict[str, Any] = plan.components | {
        "store": run.path,
        "review": judges.review,
        "sieve": judges.sieve,
        "pipeline": _pipeline(plan, streams),
        "logger": _logger(plan, options),
    }
    if options.cluster:
        from declarative.runs.cluster import coordinator

        components["verdict"] = lambda stats: judges.releases_files(_ending(stats))
        engine: Engine = coordinator(plan, run, spider, components)
    else:
        components["downloader_middlewares"] = holding_files(
            components["downloader_middlewares"], FilesDownloaderMiddleware(holds=True)
        )
        engine = Engine(spider, **components)

    def stop(received: list[int]) -> None:
        engine.stop(now=len(received) > 1)

    with on_signals([signal.SIGINT, signal.SIGTERM], stop) as received:
        stats = engine.run()
    return Ending("interrupted", signal=received[0]) if received else _ending(stats)


def _ending(stats: EngineStats) -> Ending | None:
    if stats.ending == "complete":
        return None
    if stats.ending == "aborted":
        return Ending("aborted", str(stats.reason or ""), cause=stats.cause or "")
    return Ending(stats.cause or stats.ending, str(stats.reason or "") if stats.ending == "stopped" else "")


def _pipeline(plan: Plan, streams: bool) -> Pipeline | None:
    pipelines = []
    if "pipeline" in plan.components:
        pipelines.append(build("pipeline", plan.components["pipeline"]))
    if streams:
        pipelines.append(StreamPipeline(columns=plan.tables))
    return Pipelines(pipelines) if pipelines else None


def _logger(plan: Plan, options: RunOptions) -> Logger | None:
    loggers = []
    if given := plan.components.get("logger", options.logger):
        loggers.append(build("logger", given))
    if options.log:
        loggers.append(JsonLogger(path=options.log))
    if options.on_progress:
        loggers.append(_Progress(options.on_progress))
    return Loggers(loggers) if loggers else None


class _Progress(Logger):
    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress

    def emit(self, record: LogRecord) -> None:
        if (record.source, record.action) == ("engine", "summary"):
            self._on_progress(record.payload)
