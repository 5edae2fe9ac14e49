"""Whoever looks over a crawl before it ends, and may want some of its pages read again."""

from collections.abc import Sequence
from typing import Protocol

from rubberneck.model import Item, Request


class Review(Protocol):
    """It is called on the engine's own thread, which waits for it."""

    def requests(self) -> Sequence[Request]:
        """Give requests marked `Rereading`, or none to let the crawl end. All is committed, and nothing is left."""

    def keeps(self, request: Request, item: Item) -> bool:
        """Whether to keep an item that was found by a second look, or after one was asked for."""
