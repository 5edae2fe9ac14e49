"""The base of the spiders that the compiler generates."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from declarative.extract.formats import EXTRA, format_for, is_installed, is_readable
from declarative.spider import files, paging, starts
from declarative.spider.content import ListMemory
from declarative.spider.layers import Layers
from declarative.spider.lookups import EngineFor, LookupFailed, Lookups
from declarative.spider.reader import Reader
from declarative.spider.scope import CrawlScope
from declarative.spider.session import RUN, fresh_run_values, login_values
from declarative.spider.tally import Tally
from declarative.spider.trust import WITHHELD
from declarative.spider.visit import off_site
from rubberneck.errors import RequestError
from rubberneck.model import (
    Context,
    EngineAction,
    EngineEvent,
    Failure,
    Item,
    Note,
    Request,
    Response,
    SharedState,
    Stream,
)
from rubberneck.spider import Spider
from rubberneck.system import install_command

_HINTS = {401: "login or auth", 403: "headers or user_agent", 407: "proxy"}


def refusal(response: Response) -> RequestError:
    if response.facts.get(WITHHELD):
        reason = f"HTTP {response.status} from a host that got no credentials, as it is not under trusted_hosts"
        return RequestError(reason, id="http-status", hint="trusted_hosts")
    return RequestError(
        f"HTTP {response.status}",
        id="http-status",
        hint=_HINTS.get(response.status, ""),
        transient=response.status >= 500,
    )


def _not_a_page(response: Response) -> Note:
    if response.request.with_documents and not is_installed(format_for(response, None)):
        reason = f"a document, which needs the extra '{EXTRA}' to be read"
        return Note(kind="skipped", id="needs-extra", reason=reason, url=response.url, example=install_command(EXTRA))
    return Note(kind="skipped", id="not-a-page", reason="not a page", url=response.url, example=response.content_type)


class SiteSpider(Spider):
    """A subclass sets `reader`, `scope` and `lookup_engine`. It can parse without an engine, too.

    `given` are placeholders that the crawl of a lookup gets from its run.
    """

    reader: ClassVar[Reader]
    scope: ClassVar[CrawlScope]
    lookup_engine: ClassVar[EngineFor]
    given: ClassVar[Mapping[str, Any]] = {}
    _state: SharedState | None = None
    _lookups: Lookups | None = None
    _memory: ListMemory | None = None

    def bind(self, context: Context) -> None:
        self._state = context.state
        self._memory = ListMemory()
        if not context.state.read(RUN):
            context.state.write(RUN, fresh_run_values(), durable=True)
        self._lookups = self._new_lookups()
        for spider in self.reader.hooks.spiders:
            spider.bind(context)

    def open(self) -> None:
        for spider in self.reader.hooks.spiders:
            spider.open()

    def close(self) -> None:
        if self._lookups:
            self._lookups.stop()
        if self._memory:
            self._memory.close()
        for spider in self.reader.hooks.spiders:
            spider.close()

    def start_requests(self) -> Stream:
        values = self._values()
        try:
            if self._lookups:
                self._lookups.read_all()
        except LookupFailed as error:
            return [EngineEvent(EngineAction.STOP_NOW, {"cause": error.id, "reason": str(error)})]
        return starts.start_requests(self.reader.definition, Layers(self.reader.stand_ins, values))

    def parse(self, response: Response) -> Stream:
        request = response.request
        if not response.ok:
            yield from self._refusal(response)
        elif request.role == "file":
            yield files.result(response, is_watched=self.reader.definition.watch is not None)
        elif request.role == "index":
            yield from self._read_sitemap(response)
        elif not is_readable(response, self.reader.page_type(request.meta.get("page")).format):
            yield _not_a_page(response)
            if self.reader.page_type(request.meta.get("page")).is_list:
                Tally().note_on(response)
            if request.role == "detail" and not request.is_list_part:
                yield Item({})
        else:
            yield from self._read(response)

    def _values(self) -> Mapping[str, Any]:
        self._lookups = self._lookups or self._new_lookups()
        tables = self._lookups.tables if self._lookups else {}
        login = login_values(self._state) if self._state and self.reader.stand_ins else {}
        return {**self._run_values(), **login, **self.given, **tables}

    def _run_values(self) -> Mapping[str, Any]:
        return self._state.read(RUN) if self._state else fresh_run_values()

    def _new_lookups(self) -> Lookups | None:
        definition = self.reader.definition
        if not definition.lookups:
            return None
        return Lookups(definition, self._state, self._run_values(), type(self).lookup_engine)

    def _allows(self, link: Request, parent: Request) -> bool:
        return self.scope.allows(link, parent.home or parent.origin, self._state)

    def _refusal(self, response: Response) -> Stream:
        request = response.request
        error = refusal(response)
        page_type = self.reader.page_type(request.meta.get("page"))
        if response.status not in (404, 410):
            return [Failure(response, error)]
        is_list = page_type.is_list and request.role == "page"
        if request.referer is None and (not is_list or starts.is_written_out(self.reader.definition, request)):
            return [Failure(response, error)]
        if is_list or request.role == "index":
            is_empty = is_list and self.reader.finds(page_type.empty, request, response, self._values())
            Tally(dead=response.status, is_rightly_empty=is_empty).note_on(response)
        if paging.PAGING in request.meta and page_type.next and paging.is_blind(page_type.next):
            return []
        return [Note(kind="dead", id="dead-link", reason=error.reason, url=request.url, example=request.referer or "")]

    def _read_sitemap(self, response: Response) -> Iterator[Request | Note]:
        values = Layers(self.reader.stand_ins, self._values())
        for value in starts.sitemap_requests(self.reader.definition, response, values):
            if isinstance(value, Request) and not self._allows(value, response.request):
                yield off_site(value.url)
            else:
                yield value

    def _read(self, response: Response) -> Iterator[Any]:
        reading = self.reader.read(
            response, self._values(), lambda link: self._allows(link, response.request), memory=self._memory
        )
        yield from reading.items
        yield from reading.made
        for _, requests in reading.links:
            yield from requests
        yield from reading.notes
        if reading.error:
            raise reading.error
