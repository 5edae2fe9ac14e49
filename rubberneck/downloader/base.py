"""The contracts of the download stage."""

from abc import ABC, abstractmethod

from rubberneck.model import Request
from rubberneck.model.component import Component, Middleware, Stream
from rubberneck.version import USER_AGENT


class Downloader(Component, ABC):
    """Makes one exchange per call. Several threads call `fetch` at once, and some may still be in it at `close`."""

    user_agent = USER_AGENT  # what robots.txt is read for

    @abstractmethod
    def fetch(self, request: Request) -> Stream | None:
        """Give a `Response` for the spider, a `Request` to download in this work order, a `Failure` or events."""


class DownloaderMiddleware(Middleware[Request]):
    """Wraps `fetch`. One that does not read `output` answers without the network."""

    # Whether it decides which pages may be fetched, and so is asked by `Context.admit` too.
    is_guard = False
