"""A threaded crawler framework. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rubberneck.downloader.base import Downloader, DownloaderMiddleware
    from rubberneck.downloader.middlewares.challenge import ChallengeDownloaderMiddleware
    from rubberneck.downloader.middlewares.retry import RetryDownloaderMiddleware
    from rubberneck.engine.engine import Engine
    from rubberneck.errors import RubberneckError
    from rubberneck.logger.base import Logger
    from rubberneck.model import EngineAction, EngineEvent, Failure, Item, LogRecord, Request, Response
    from rubberneck.model.stats import EngineStats
    from rubberneck.pipeline.base import Pipeline, PipelineMiddleware
    from rubberneck.registry import ComponentSpec, register
    from rubberneck.scheduler.base import Scheduler
    from rubberneck.spider.base import Spider, SpiderMiddleware

__all__ = [
    "ChallengeDownloaderMiddleware",
    "ComponentSpec",
    "Downloader",
    "DownloaderMiddleware",
    "Engine",
    "EngineAction",
    "EngineEvent",
    "EngineStats",
    "Failure",
    "Item",
    "LogRecord",
    "Logger",
    "Pipeline",
    "PipelineMiddleware",
    "Request",
    "Response",
    "RetryDownloaderMiddleware",
    "RubberneckError",
    "Scheduler",
    "Spider",
    "SpiderMiddleware",
    "register",
]

# Searched in order for a name at its first use, so that `validate` does not pay for the engine.
_MODULES = (
    "errors", "model", "model.stats", "registry", "spider.base", "pipeline.base", "logger.base", "scheduler.base",
    "downloader.base", "downloader.middlewares.challenge", "downloader.middlewares.retry", "engine.engine",
)  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'rubberneck' has no attribute '{name}'")
    modules = (import_module(f"rubberneck.{module}") for module in _MODULES)
    value = globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
