"""What the engine's own thread is told, besides the workers' reports."""

from dataclasses import dataclass
from typing import Any, Literal

from rubberneck.engine.work_order import WorkOrder


@dataclass(slots=True)
class Stop:
    """Ends the crawl early, with these values for `EngineStats`. With `now`, work in flight is left pending."""

    ending: Literal["limit", "stopped", "aborted", "interrupted"]
    cause: str
    reason: str | None = None
    now: bool = False


@dataclass(slots=True)
class Finished:
    """A task of the engine's own pools: `on_failure`, or the pipeline with so many `items`."""

    order: WorkOrder
    values: list[Any]
    items: int = 0
    processed: int = 0
