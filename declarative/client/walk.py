"""Finds its way to a few pages of the wanted page types, by the definition's own rules."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from declarative.client.client import Client
from declarative.client.parsing import Parsed
from declarative.definition import Definition, walk
from declarative.definition.model import LinkRule
from rubberneck.errors import RequestError
from rubberneck.model import Request

# How many pages that are not wanted themselves may be fetched, failed ones included.
MOST_DETOURS = 30
_MOST_FAILURES_PER_WAY = 3


@dataclass(frozen=True, slots=True)
class Miss:
    url: str
    page_type: str
    error: RequestError


@dataclass(slots=True)
class _Way:
    """The requests that one rule or start entry has given. A start entry's are read when it is first taken."""

    to: str
    start: int | None = None
    requests: deque[Request] = field(default_factory=deque)
    taken: int = 0
    failures: int = 0


class Walk:
    """Takes each rule in turn, so that a few pages show as many ways through the site as they can.

    `misses` are the requests that failed, and the pages that could not be read.
    """

    def __init__(self, client: Client, definition: Definition, wanted: Mapping[str, int]) -> None:
        self.misses: list[Miss] = []
        self._client = client
        self._definition = definition
        self._wanted = wanted
        self._found: Counter[str] = Counter()
        self._seen: set[object] = set()
        starts = enumerate(definition.start_urls)
        self._ways: dict[object, _Way] = {index: _Way(start.to, index) for index, start in starts}

    def __iter__(self) -> Iterator[Parsed]:
        detours = 0
        while detours < MOST_DETOURS and (way := self._best_way()):
            if (request := self._take(way)) is None:
                continue
            parsed = self._visit(way, request)
            if parsed and self._is_wanted(way.to):
                self._found[way.to] += 1
                yield parsed
            else:
                detours += 1

    def _is_wanted(self, page_type: str) -> bool:
        return self._found[page_type] < self._wanted.get(page_type, 0)

    def _best_way(self) -> _Way | None:
        """One to a wanted page; else the nearest to a page type that has not been seen at all."""
        steps = self._steps_to([name for name in self._wanted if not self._found[name]])
        steps |= {name: 0 for name in self._wanted if self._is_wanted(name)}
        usable = [
            way
            for way in self._ways.values()
            if way.to in steps and (way.requests or way.start is not None) and way.failures < _MOST_FAILURES_PER_WAY
        ]
        # Many start entries must not crowd out the links that they lead to.
        return min(usable, key=lambda way: (steps[way.to], way.taken, way.start is not None), default=None)

    def _steps_to(self, targets: list[str]) -> dict[str, int]:
        steps, pages = dict.fromkeys(targets, 0), self._definition.pages
        for distance in range(1, len(pages)):
            near = set(steps)
            for name, page_type in pages.items():
                # Python may lead anywhere.
                if near and (page_type.parse or any(rule.to in near for rule in walk(page_type, LinkRule))):
                    steps.setdefault(name, distance)
        return steps

    def _take(self, way: _Way) -> Request | None:
        if way.start is not None:
            way.requests += self._client.starts_of(way.start, self._wanted.get(way.to, 0) + MOST_DETOURS)
            way.start = None
        while way.requests:
            if (fingerprint := (request := way.requests.popleft()).fingerprint()) not in self._seen:
                self._seen.add(fingerprint)
                way.taken += 1
                return request
        return None

    def _visit(self, way: _Way, request: Request) -> Parsed | None:
        (answer,) = self._client.fetch([request])
        parsed = None if isinstance(answer, RequestError) else self._client.parse(answer)
        if error := parsed.error if parsed else answer:
            assert isinstance(error, RequestError)
            # Each of these has cost its retries, and the next is likely to as well.
            way.failures += error.transient
            self.misses.append(Miss(request.url, way.to, error))
            return None
        assert parsed
        arrival = parsed.response.request.fingerprint()
        if (arrival != request.fingerprint() and arrival in self._seen) or (
            parsed.reading and parsed.reading.is_repeat
        ):
            return None
        self._seen.add(arrival)
        self._note_links(parsed)
        return parsed

    def _note_links(self, parsed: Parsed) -> None:
        deepest = self._definition.settings.max_depth
        # The newest page's links go first, so that the pages come from different parts of the site.
        for link in reversed(parsed.links):
            too_deep = deepest is not None and link.rule != "detail" and (link.request.depth or 0) > deepest
            if link.rule != "file" and not too_deep:
                key = (parsed.page_type.name, link.rule, link.number, link.to)
                self._ways.setdefault(key, _Way(link.to)).requests.appendleft(link.request)
