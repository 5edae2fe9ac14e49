"""The contracts of the pipeline stage."""

from abc import ABC, abstractmethod

from rubberneck.model import Item
from rubberneck.model.component import Component, Middleware, Stream


class Pipeline(Component, ABC):
    """Receives each whole item. `pipeline_workers` threads call it at once, and `flush` comes from another."""

    @abstractmethod
    def process_item(self, item: Item) -> Stream | None:
        """Give nothing, a `Failure` or events."""

    def flush(self) -> None:
        """Make the items so far durable. Called before their work orders are committed as done."""


class PipelineMiddleware(Middleware[Item]):
    """Wraps `process_item`. One that does not read `output` keeps the item from the pipeline."""
