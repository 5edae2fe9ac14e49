"""A work order, and the downloads that it is made of."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any

from rubberneck.engine.sieve import Gains
from rubberneck.model import Failure, Item, Note, Request


class Phase(IntEnum):
    """How far a work order has come. It may pass over a phase, but never goes back."""

    WAITING = auto()
    PROMISED = auto()  # a graceful stop lets it finish, though it has not started
    STARTED = auto()  # the downloader has been asked
    CANCELLED = auto()  # it stays pending in the store
    STORED = auto()  # only the pipeline is left


@dataclass(slots=True, eq=False)
class WorkOrder:
    """A leased request and all that has come of it so far. The engine's own thread keeps it.

    A prerequisite, such as a login, is an order with no `id`, since the store never sees it.
    """

    id: int | None
    request: Request
    phase: Phase = Phase.WAITING
    tasks: int = 0  # waiting or running
    links: list[Request] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    payload: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)  # of its responses
    failure: Failure | None = None
    # Once `on_failure` was called: the items from before, which a later try would find again.
    unkept: list[Item] | None = None
    saved: str | None = None
    status: int | None = None  # of the response parsed
    processed: int = 0
    waits: Counter[tuple[str, str]] | None = None  # how often it has waited for each prerequisite
    counted: bool = False  # as a page

    def reach(self, phase: Phase) -> None:
        self.phase = max(self.phase, phase)

    def take(self, gains: Gains) -> None:
        self.items = gains.items
        self.links = gains.links
        self.facts = gains.facts

    @property
    def read(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


@dataclass(slots=True, eq=False)
class Job:
    """One download. One that `leads` goes before all others, and alone. The gate keeps the last three fields."""

    order: WorkOrder
    request: Request
    leads: bool = False
    parsing: int = 0
    host: str = ""
    turn: int = 0  # how many downloads its host had begun, this one included
    due: float = 0

    @property
    def is_urgent(self) -> bool:
        return self.leads or self.order.id is None


def collect(totals: dict[str, Any], payload: Mapping[str, Any]) -> None:
    """Integers add up, and other values replace."""
    for key, value in payload.items():
        adds = type(value) is int and type(totals.get(key)) is int
        totals[key] = totals[key] + value if adds else value
