"""The scheduler's contract."""

from abc import ABC, abstractmethod

from rubberneck.model import Request
from rubberneck.model.component import Component


class Scheduler(Component, ABC):
    """Decides what is new and what goes next. Safe to call from several threads."""

    @abstractmethod
    def enqueue(self, request: Request) -> bool:
        """False for a duplicate."""

    @abstractmethod
    def dequeue(self) -> Request | None:
        """Lease the next request: highest priority first, then the oldest."""

    @abstractmethod
    def mark_done(self, request: Request) -> None: ...

    @abstractmethod
    def mark_failed(self, request: Request, error: BaseException) -> None: ...

    def mark_skipped(self, request: Request) -> None:
        """The lease ends untried, past a limit of the crawl."""

    def hold(self, host: str) -> None:
        """Advice: this host's requests would only wait, so pass over them until it is released."""

    def release(self, host: str) -> None:
        pass
