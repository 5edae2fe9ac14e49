"""The contracts of the parse stage."""

from abc import ABC, abstractmethod

from rubberneck.model import Failure, Request, Response
from rubberneck.model.component import Component, Middleware, Stream


class Spider(Component, ABC):
    """`spider_workers` threads call `parse` and `on_failure` at once.

    Each method gives `Request`s for the scheduler, `Item`s (or dicts) for the pipeline, a `Failure`, or events.
    """

    name: str = "spider"

    @abstractmethod
    def start_requests(self) -> Stream | None:
        """Gives requests and events. Read lazily, and from the beginning again on a restart."""

    @abstractmethod
    def parse(self, response: Response) -> Stream | None: ...

    def on_failure(self, request: Request, failure: Failure) -> Stream | None:
        """Called once when a request's download or parse has failed for good. It stays failed."""
        return None


class SpiderMiddleware(Middleware[Response]):
    """Wraps `parse`."""
