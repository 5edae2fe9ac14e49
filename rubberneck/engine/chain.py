"""A stage's middlewares around its core."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, TypeAlias

from rubberneck.model import EngineEvent, Failure, Request, Response
from rubberneck.model.component import Middleware, Stream

Core: TypeAlias = Callable[[Any], Stream | None]
Adopt: TypeAlias = Callable[[Any, Any], Any]
_PASSED = (Request, Response, Mapping)
_SINGLE = (*_PASSED, Failure, EngineEvent)


class Chain:
    """Middlewares of one position form a layer. A layer is entered only when the one around it reads its output.

    An exception becomes a `Failure` at the edge of its layer, so that the outer ones can retry. With `reraises` it
    passes through them all first, so that one that filters values cannot hide it.

    Where `process_input` gives another value than it got, `adopt` is called with both, and gives what to pass on.
    """

    def __init__(
        self,
        stage: str,
        middlewares: Sequence[Middleware[Any]],
        adopt: Adopt = lambda old, new: new,
        *,
        reraises: bool = False,
    ) -> None:
        self._stage = stage
        self._adopt = adopt
        self._reraises = reraises
        ordered = sorted(middlewares, key=lambda middleware: middleware.position)
        self._layers = [list(layer) for _, layer in groupby(ordered, key=lambda middleware: middleware.position)]

    def run(self, value: Any, core: Core, depth: int = 0) -> Iterator[Any]:
        try:
            if depth == len(self._layers):
                yield from stream(core(value))
                return
            entered, passed = [], value
            for middleware in self._layers[depth]:
                if (given := middleware.process_input(passed)) is not passed:
                    if isinstance(given, Failure):
                        yield given
                        return
                    if not isinstance(given, _PASSED):
                        raise TypeError(f"{type(middleware).__name__}.process_input must return the value to pass on")
                    passed = self._adopt(passed, given)
                entered.append((middleware, passed))
            output: Stream = self.run(passed, core, depth + 1)
            for middleware, passed in reversed(entered):
                output = stream(middleware.process_output(passed, output))
            yield from output
        except (Exception, SystemExit) as error:
            if depth and self._reraises:
                raise
            yield Failure(value, error, self._stage)


def stream(given: Any) -> Stream:
    """What a component returned, as a stream. A lone value is taken as one, since an item would read as its keys."""
    if given is None:
        return ()
    return given if hasattr(given, "__next__") or not isinstance(given, _SINGLE) else (given,)
