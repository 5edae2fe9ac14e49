"""A threaded crawler framework. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rubberneck.version import VERSION

if TYPE_CHECKING:
    from rubberneck.downloader import (
        ChallengeDownloaderMiddleware,
        Downloader,
        DownloaderMiddleware,
        RetryDownloaderMiddleware,
    )
    from rubberneck.engine import Engine
    from rubberneck.errors import RubberneckError
    from rubberneck.logger import Logger
    from rubberneck.model import EngineAction, EngineEvent, EngineStats, Failure, Item, LogRecord, Request, Response
    from rubberneck.pipeline import Pipeline, PipelineMiddleware
    from rubberneck.registry import ComponentSpec, register
    from rubberneck.scheduler import Scheduler
    from rubberneck.spider import Spider, SpiderMiddleware

__version__ = VERSION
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
_MODULES = ("errors", "model", "registry", "spider", "pipeline", "logger", "scheduler", "downloader", "engine")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'rubberneck' has no attribute '{name}'")
    modules = (import_module(f"rubberneck.{module}") for module in _MODULES)
    value = globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
