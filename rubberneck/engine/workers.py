"""Whoever downloads and parses for the engine, and what they report."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from rubberneck.engine.pool import Pool, Post
from rubberneck.engine.stages import Stages
from rubberneck.model import Request, Response, parsing

# Whether the page that this ticket's download gave is its own to parse. Safe to call from any thread.
Claim: TypeAlias = Callable[[int], bool]


@dataclass(slots=True)
class Downloaded:
    """`values` has all but the responses. A `Parsed` follows for each of the `parsing` ones."""

    ticket: int
    values: list[Any]
    fetched: bool
    parsing: int


@dataclass(slots=True)
class Parsed:
    ticket: int
    values: list[Any]
    status: int


@dataclass(slots=True)
class Receipt:
    """Asks for a call once all that was posted before it is committed. A later one replaces it."""

    acknowledge: Callable[[], None]


class Workers(ABC):
    """Posts one `Downloaded` for each request submitted, and then its `Parsed`s. It may post events, too."""

    # How many downloads may be in flight. Whoever raises it posts None, to wake the engine.
    capacity: int

    def members(self) -> list[dict[str, Any]] | None:
        """The `name`, `done` and `active` of each, if they are other processes."""
        return None

    @abstractmethod
    def submit(self, ticket: int, request: Request) -> None: ...

    @abstractmethod
    def stop(self) -> None:
        """Cancel what can be cancelled, without waiting for the rest."""


class LocalWorkers(Workers):
    """Threads of this process. A response goes straight from its download to the spider's pool."""

    def __init__(self, stages: Stages, capacity: int, spiders: Pool, post: Post, claim: Claim) -> None:
        self.capacity = capacity
        self._stages = stages
        self._spiders = spiders
        self._post = post
        self._claim = claim
        self._downloaders = Pool("download", capacity, post)

    def submit(self, ticket: int, request: Request) -> None:
        self._downloaders.submit(self._download, ticket, request)

    def stop(self) -> None:
        self._downloaders.stop(0.05)

    def _download(self, ticket: int, request: Request) -> None:
        output, fetched = self._stages.download(request)
        values, responses = [], []
        for value in output:
            if not isinstance(value, Response):
                values.append(value)
            elif not request.is_prerequisite and (not value.ok or self._claim(ticket)):
                responses.append(value)
        self._post(Downloaded(ticket, values, fetched, len(responses)))
        for response in responses:
            self._spiders.submit(self._parse, ticket, response)

    def _parse(self, ticket: int, response: Response) -> None:
        with parsing(response):
            values = self._stages.parse(response)
        # Without the GIL, the response itself is freed only when the thread that made it runs again.
        response.forget_trees()
        self._post(Parsed(ticket, values, response.status))
