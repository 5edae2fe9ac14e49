"""Events by which the built-in components ask the engine to wait, so that they hold no thread themselves."""

from dataclasses import dataclass
from typing import Any

from rubberneck.errors import RequestError
from rubberneck.model.events import EngineEvent
from rubberneck.model.request import Request

# A server that asks for a longer wait than this, in seconds, is reported instead.
LONGEST_WAIT = 300
# Requests a second to one host, unless `rate` is given or the host is on loopback.
DEFAULT_RATE = 4


def too_long_a_wait(seconds: float) -> RequestError:
    detail = f"it asked for {seconds:.0f} s, and the longest wait is {LONGEST_WAIT} s"
    return RequestError("the host asks for too long a wait", detail, id="wait-too-long", hint="--retry-failed")


@dataclass(frozen=True, kw_only=True)
class Later(EngineEvent):
    """Download this in the same work order, after a wait."""

    request: Request
    seconds: float


@dataclass(frozen=True, kw_only=True)
class WaitFor(EngineEvent):
    """Download this in the same work order, once the shared state has `key` in `section`.

    The `prerequisite` is what puts it there, and is run once however many ask. Messages call it by `name`. Nothing
    else is in flight with an `exclusive` one. If the first request to ask had been refused, it then goes alone too,
    so that the others cannot use the result up.
    """

    request: Request
    section: str
    key: str
    prerequisite: Request
    name: str
    exclusive: bool = False


@dataclass(frozen=True, kw_only=True)
class SlowDown(EngineEvent):
    """The host is overloaded: send it nothing for `pause`, then space requests wider, up to `ceiling` seconds."""

    pause: float
    ceiling: float


@dataclass(frozen=True, kw_only=True)
class Pace(EngineEvent):
    """Keep requests to this host at least so far apart."""

    host: str
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Saved(EngineEvent):
    """The result of a `file` request, for the items that wait for it."""

    path: str


@dataclass(frozen=True, kw_only=True)
class PageFacts(EngineEvent):
    """A response's `facts`, on their way to the store."""

    facts: dict[str, Any]
