"""One response through the spider of a run, hooks and spider middlewares included."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from declarative.compiler import Compiled
from declarative.definition.model import LinkRule, PageType
from declarative.middlewares.blocked import refusal
from declarative.spider.content import ListMemory
from declarative.spider.reader import Reader, Reading
from declarative.spider.session import RUN
from rubberneck.downloader import Downloader
from rubberneck.engine import Components, Stages, build_middlewares, open_all
from rubberneck.errors import RequestError, as_request_error
from rubberneck.model import Context, Failure, Item, Note, Request, Response
from rubberneck.store import codec, identity_key


@dataclass(frozen=True, slots=True)
class Link:
    """`rule` is `follow`, `next`, `detail`, `file` or `parse`. Only `follow` has a `number`, from 1."""

    request: Request
    rule: str
    number: int = 0

    @property
    def to(self) -> str:
        return str(self.request.meta.get("page", ""))


@dataclass(slots=True)
class Parsed:
    """`reading` is None for a response that has no page type's rules put to it, such as a sitemap."""

    response: Response
    page_type: PageType
    reading: Reading | None
    items: list[Item] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    error: RequestError | None = None

    def rows(self) -> list[dict[str, Any]]:
        """The items as JSON. If they are of several types, each has a `_type`."""
        several = len({item.type for item in self.items}) > 1
        return [codec.plain({"_type": item.type, **item} if several else item) for item in self.items]

    def own_notes(self) -> list[Note]:
        """List the notes as they are shown beside this one page, where its page type's name goes without saying."""
        return [replace(note, reason=note.reason.removeprefix(f"{self.page_type.name}: ")) for note in self.notes]


class Parser:
    """For one thread. Its spider and middlewares are closed with the `stack`."""

    def __init__(self, compiled: Compiled, context: Context, stack: ExitStack) -> None:
        own = compiled.spider_class.reader
        self.reader = _KeepingReader(own.definition, own.hooks)
        spider = type(compiled.spider_class.__name__, (compiled.spider_class,), {"reader": self.reader})()
        components = Components(
            spider=spider,
            downloader=_NoDownloader(),
            pipeline=None,
            logger=None,
            downloader_middlewares=(),
            spider_middlewares=build_middlewares("spider_middleware", (), compiled.components["spider_middlewares"]),
            pipeline_middlewares=(),
        )
        open_all(components, context, stack)
        self._stages, self._state = Stages(components), context.state

    def parse(self, response: Response) -> Parsed:
        """The links are ready to be fetched: they have their depth, referer and the limits of where they may go."""
        page_type = self.reader.page_type(response.request.meta.get("page"))
        # A saved page has not come through the downloader, which would have refused it.
        if error := refusal(self.reader, response.request, response, self._state.read(RUN)):
            return Parsed(response, page_type, None, error=error)
        self.reader.last = None
        values = self._stages.parse(response)
        parsed = Parsed(response, page_type, self.reader.last)
        rules, identities = _rules(parsed), set[object]()
        for value in values:
            if isinstance(value, Item):
                _add_item(parsed, value, identities)
            elif isinstance(value, Request):
                waiting = rules.get(value.fingerprint())
                parsed.links.append(Link(value, *(waiting.pop(0) if waiting else ("parse", 0))))
            elif isinstance(value, Note):
                parsed.notes.append(value)
            elif isinstance(value, Failure):
                parsed.error = parsed.error or as_request_error(value.exception)
        return parsed


def _add_item(parsed: Parsed, item: Item, identities: set[object]) -> None:
    """As the store would. An item that waits for its detail page may yet differ from its like."""
    try:
        codec.dumps([item, item.identity])
    except TypeError as error:
        parsed.error = parsed.error or as_request_error(error)
        return
    identity = identity_key(item.type, codec.plain(item.identity)) if item.identity and not item.parts else None
    if identity and identity in identities:
        parsed.notes.append(
            Note(kind="dropped", id="repeated-item", reason="the same as an earlier one", hint="unique")
        )
    elif item.parts or not _adds_nothing(parsed, item):
        identities.add(identity)
        parsed.items.append(item)
        parsed.links += [Link(part.request, part.request.role) for part in item.parts]


def _adds_nothing(parsed: Parsed, item: Item) -> bool:
    """A detail page that has nothing still answers, so that the item that waits for it is kept."""
    return parsed.response.request.role == "detail" and all(value in (None, []) for value in item.values())


def _rules(parsed: Parsed) -> dict[str, list[tuple[str, int]]]:
    """The rules that gave each request, by its fingerprint, since the engine hands on copies."""
    found: dict[str, list[tuple[str, int]]] = {}
    for rule, requests in parsed.reading.links if parsed.reading else ():
        for request in requests:
            found.setdefault(request.fingerprint(), []).append(_name(rule, parsed.page_type))
    return found


def _name(rule: LinkRule, page_type: PageType) -> tuple[str, int]:
    for number, follow in enumerate(page_type.follow, 1):
        if follow is rule:
            return "follow", number
    return "next", 0


class _KeepingReader(Reader):
    """Keeps what the spider had it read, so that no hook has to run twice."""

    last: Reading | None = None

    def read(
        self,
        response: Response,
        values: Mapping[str, Any],
        allows: Callable[[Request], bool] = lambda request: True,
        *,
        count_matches: bool = False,
        memory: ListMemory | None = None,
    ) -> Reading:
        self.last = super().read(response, values, allows, count_matches=True, memory=memory)
        return self.last


class _NoDownloader(Downloader):
    def fetch(self, request: Request) -> None:
        return None
