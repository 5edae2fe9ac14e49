"""Whoever knows a site from earlier crawls, and spares this one the requests that would bring nothing new."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from rubberneck.model import Item, Request


@dataclass(slots=True)
class Gains:
    """What one request gave."""

    items: list[Item]
    links: list[Request]
    facts: dict[str, Any]


class Sieve(Protocol):
    """It is called on the engine's own thread, so it serves a cluster's workers too."""

    def answer(self, request: Request) -> Request | Gains:
        """Give the request as it is to be made, or what it is known to give."""

    def sift(self, request: Request, gains: Gains) -> Gains:
        """Give what is to be stored of a page that was read."""

    def requests(self) -> Sequence[Request]:
        """Give further start requests, or none to let the crawl end. All is committed, and nothing is left."""
