"""The base of the spiders that the compiler generates."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from declarative.navigate import paging, starts
from declarative.navigate.columns import is_hidden
from declarative.navigate.reader import Reader
from declarative.navigate.scope import Scope, off_site
from declarative.navigate.session import RUN, fresh_run_values, login_values
from declarative.navigate.visit import Visit
from rubberneck.engine.chain import stream
from rubberneck.errors import RequestError
from rubberneck.model import Failure, Item, Note, Request, Response
from rubberneck.model.component import Context, SharedState, Stream
from rubberneck.model.signals import Saved
from rubberneck.spider.base import Spider
from rubberneck.web import media, urls

_HINTS = {401: "login or auth", 403: "headers or user_agent", 407: "proxy"}


class SiteSpider(Spider):
    """A subclass sets `reader` and `scope`. It can parse without an engine, too."""

    reader: ClassVar[Reader]
    scope: ClassVar[Scope]
    _state: SharedState | None = None

    def bind(self, context: Context) -> None:
        self._state = context.state
        if not context.state.read(RUN):
            context.state.write(RUN, fresh_run_values(), durable=True)
        for spider in self.reader.hooks.spiders:
            spider.bind(context)

    def open(self) -> None:
        for spider in self.reader.hooks.spiders:
            spider.open()

    def close(self) -> None:
        for spider in self.reader.hooks.spiders:
            spider.close()

    def start_requests(self) -> Stream:
        values, markers = self._values(), self.reader.markers
        scope = values if markers is None else ChainMap(markers, values)  # type: ignore[arg-type]
        return starts.start_requests(self.reader.definition, scope)

    def parse(self, response: Response) -> Stream:
        request = response.request
        if not response.ok:
            yield from self._refusal(response)
        elif request.role == "file":
            yield Saved(path=response.saved) if response.saved else Failure(response, RequestError("file not saved"))
        elif request.role == "index":
            for value in starts.sitemap_requests(self.reader.definition, response):
                yield off_site(value.url) if isinstance(value, Request) and not self._allows(value, request) else value
        elif media.kind(response.content_type, response.body) == "binary":
            yield Note(kind="skipped", reason="not a page", url=response.url, example=response.content_type)
            if request.role == "detail":
                yield Item({})
        else:
            yield from self._read(response)

    def _values(self) -> Mapping[str, Any]:
        if self._state is None:
            return fresh_run_values()
        values = self._state.read(RUN)
        return values if self.reader.markers is None else {**values, **login_values(self._state)}

    def _allows(self, link: Request, parent: Request) -> bool:
        return self.scope.allows(link, parent.home or parent.origin, self._state)

    def _refusal(self, response: Response) -> Stream:
        request, reason = response.request, f"HTTP {response.status}"
        if response.status not in (404, 410) or request.referer is None:
            return [Failure(response, RequestError(reason, hint=_HINTS.get(response.status, "")))]
        rule = self.reader.page_type(request.meta.get("page")).next
        if paging.PAGING in request.meta and rule and paging.is_blind(rule):
            return []
        return [Note(kind="dead", reason=reason, url=request.url, example=request.referer)]

    def _read(self, response: Response) -> Iterator[Any]:
        reading = self.reader.read(response, self._values(), lambda link: self._allows(link, response.request))
        page_type = reading.visit.page_type
        yield from reading.items
        found = len(reading.items)
        if page_type.parse and not reading.is_repeat:
            for value in stream(self.reader.hooks.functions[page_type.parse](response)):
                found += isinstance(value, Mapping)
                yield self._from_hook(reading.visit, value)
            if response.request.role == "detail" and not (found or page_type.has_items):
                yield Item({})
        for _, requests in reading.links:
            yield from requests
        yield from reading.notes

    def _from_hook(self, visit: Visit, value: Any) -> Any:
        if isinstance(value, Request):
            target = self.reader.page_type(value.meta.get("page", visit.page_type.name))
            return value.replace(
                url=urls.join(visit.response.base_url, value.url),
                meta=visit.route.meta(target.name) | value.meta,
                purpose=f"{target.name}\n{value.purpose}" if value.purpose else target.name,
                render=value.render or target.render,
            )
        if not isinstance(value, Mapping):
            return value
        item = value if isinstance(value, Item) else Item(value)
        if visit.response.request.role != "detail":
            carried = {name: one for name, one in visit.route.carried.items() if not is_hidden(name)}
            item = item.replace(carried | item)
        item.type = item.type or visit.page_type.item_type
        item.identity = item.identity or {name: item.get(name) for name in visit.page_type.unique}
        return item
