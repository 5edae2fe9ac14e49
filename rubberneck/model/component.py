"""What all components share."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeAlias, TypeVar

Stream: TypeAlias = Iterable[Any]
Value = TypeVar("Value")


class SharedState(Protocol):
    """JSON values that every thread and worker of a run sees, in named sections. Safe to use from any thread."""

    def read(self, section: str) -> Mapping[str, Any]:
        """A snapshot of the section; empty if there is none."""

    def write(self, section: str, changes: Mapping[str, Any], *, durable: bool = False) -> None:
        """Set these keys; None removes one. A section that is not durable is gone after a restart."""


@dataclass(frozen=True, slots=True)
class Context:
    """What a component may know of the run that it is part of.

    `admit` is for a downloader that goes on to another page by itself. It puts a request to the guards among the
    middlewares, such as robots.txt, and gives it back, or else what they give in its place.
    """

    name: str
    state: SharedState
    admit: Callable[[Any], Stream] = lambda request: [request]


class Component:
    """The engine calls `bind` and `open` before the crawl, and `close` after it if `open` returned."""

    def bind(self, context: Context) -> None:
        pass

    def open(self) -> None:
        pass

    def close(self) -> None:
        pass


class Middleware(Component, Generic[Value]):
    """Wraps one stage. Several threads call it at once.

    Inputs pass through the middlewares in order, and outputs in reverse. `output` is lazy: what lies further in
    runs only if it is read.
    """

    # Lower is further out. Equal ones stay in the order given.
    position: ClassVar[int] = 500

    def process_input(self, value: Value, /) -> Value:
        return value

    def process_output(self, value: Value, output: Stream, /) -> Stream | None:
        return output
