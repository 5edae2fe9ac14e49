"""Reads one page by its page type: its items, and the requests that it leads to. No I/O."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from declarative.definition.model import Definition, LinkRule, PageType
from declarative.extract import Extractor, Found, Record, accepts
from declarative.navigate import links, paging
from declarative.navigate.columns import Columns, gives_items, is_hidden
from declarative.navigate.hooks import Hooks
from declarative.navigate.requests import Message
from declarative.navigate.route import Route
from declarative.navigate.scope import off_site
from declarative.navigate.session import LoginMarkers
from declarative.navigate.visit import Visit
from rubberneck.errors import UsageError
from rubberneck.model import Item, Note, Part, Request, Response
from rubberneck.registry.names import suggest
from rubberneck.web import filenames


@dataclass(slots=True)
class Reading:
    """`links` has each `follow` rule with its requests, and then `next` with its one, if any."""

    visit: Visit
    items: list[Item] = field(default_factory=list)
    links: list[tuple[LinkRule, list[Request]]] = field(default_factory=list)
    is_repeat: bool = False

    @property
    def notes(self) -> list[Note]:
        return self.visit.page.notes


class Reader:
    """Several threads may share it."""

    def __init__(self, definition: Definition, hooks: Hooks) -> None:
        settings = definition.settings
        self.definition = definition
        self.hooks = hooks
        self.columns = Columns(definition)
        self.extractor = Extractor(locale=settings.locale, timezone=settings.timezone, functions=hooks.functions)
        self.markers = LoginMarkers(definition.rules_digest) if definition.login else None
        self._unfiltered = {name: _unfiltered(page_type) for name, page_type in definition.pages.items()}

    def page_type(self, name: str | None) -> PageType:
        pages = self.definition.pages
        if name is not None and name not in pages:
            raise UsageError(f"there is no page type '{name}'; {suggest(str(name), pages)}")
        return pages[name] if name else next(iter(pages.values()))

    def read(
        self,
        response: Response,
        values: Mapping[str, Any],
        allows: Callable[[Request], bool] = lambda request: True,
        *,
        count_matches: bool = False,
    ) -> Reading:
        """`values` are the run's placeholders. Requests that `allows` refuses are left out, and noted."""
        meta = response.request.meta
        page_type, route = self.page_type(meta.get("page")), Route.of(meta)
        values = {**values, **route.values}
        page = self.extractor.page(response, page_type.name, page_type.format, values, count_matches=count_matches)
        reading = Reading(visit := Visit(response, page_type, page, route, self.markers))
        found = page.items(page_type)
        if found.records and not (page_type.each or page_type.format == "csv"):
            # The page is one item, so its link rules may use that item's fields.
            found.values = {**found.values, **found.records[0].values}
        for rule in page_type.follow:
            reading.links.append((rule, self._followed(visit, rule, found.values)))
        content = None
        if page_type.next and paging.is_blind(page_type.next):
            content = self._content(reading, found, values)
            if content is None or paging.is_repeat(visit, content):
                return self._past_the_end(visit, found, is_repeat=content is not None)
        if page_type.next:
            following = paging.next_request(visit, page_type.next, found.values, content)
            reading.links.append((page_type.next.rule, [following] if following else []))
        reading.links = [(rule, _allowed(visit, requests, allows)) for rule, requests in reading.links]
        items = (self._item(visit, record, allows) for record in found.records)
        reading.items = [item for item in items if item is not None]
        if response.request.role == "detail" and not (found.records or found.dropped) and not page_type.parse:
            reading.items.append(Item({}))  # it adds nothing, but does not drop the item
        return reading

    def _followed(self, visit: Visit, rule: LinkRule, values: Mapping[str, Any]) -> list[Request]:
        route = visit.route
        if rule.carry:
            if (record := visit.page.record(rule.carry, None, values)) is None:
                return []
            route, values = route.carrying(record.values), {**values, **record.values}
        target = self.definition.pages[rule.to]
        return [message.to(target, route) for message in links.messages(visit, rule, None, values)]

    def _content(self, reading: Reading, found: Found, values: Mapping[str, Any]) -> str | None:
        """A digest of the page's items and links, or None if it has neither."""
        visit = reading.visit
        page_type, requests = visit.page_type, [request for _, requests in reading.links for request in requests]
        if not (found.seen or requests):
            # Only the hook knows what is on such a page.
            return paging.digest(visit.response.text) if page_type.parse and visit.response.body else None
        if found.dropped:
            page = self.extractor.page(visit.response, page_type.name, page_type.format, values)
            found, visit = page.items(self._unfiltered[page_type.name]), replace(visit, page=page)
        # These may hold the page's number or URL, which differ even when the items do not.
        echoes = {one.name for one in page_type.fields if one.selection.has_value}
        echoes |= {one.name for one in page_type.page_fields if page_type.fields or page_type.each}
        rows = [[value for name, value in record.values.items() if name not in echoes] for record in found.records]
        for row, record in zip(rows, found.records, strict=True):
            row.append(record.files)
            if page_type.detail and page_type.detail.selection:
                row.append(visit.page.scalars(page_type.detail.selection, record.node, record.values))
        return paging.digest([rows, [request.fingerprint() for request in requests]])

    def _past_the_end(self, visit: Visit, found: Found, *, is_repeat: bool) -> Reading:
        assert visit.page_type.next
        if paging.PAGING in visit.response.request.meta:
            visit.page.notes.clear()  # that such a page has nothing is no news
        if not is_repeat and paging.cursors(visit, visit.page_type.next, found.values):
            visit.note("notice", "next ended at a page with no items, though it had a cursor")
        return Reading(visit, is_repeat=is_repeat)

    def _item(self, visit: Visit, record: Record, allows: Callable[[Request], bool]) -> Item | None:
        page_type, carried = visit.page_type, visit.route.carried
        on_carried = [one for one in page_type.where if one.field in carried and one.field not in record.values]
        if on_carried and not accepts(on_carried, carried):
            visit.note("dropped", "a carried field does not pass where")
            return None
        data = record.values if visit.response.request.role == "detail" else self.with_carried(visit, record.values)
        if page_type.process:
            if (processed := self.hooks.functions[page_type.process](Item(data), visit.response)) is None:
                visit.note("dropped", f"by {page_type.process}")
                return None
            if not isinstance(processed, Mapping):
                raise TypeError(f"{page_type.process} must return the item or None, not {processed!r:.80}")
            data = dict(processed)
        parts = [Part(self._file(visit, url), place) for place, url in record.files if not is_hidden(str(place[0]))]
        if page_type.detail:
            found = links.messages(visit, page_type.detail, record.node, data)[:1]
            if not found:
                visit.note("unmatched", "an item has no detail link")
            target = self.definition.pages[page_type.detail.to]
            requests = [message.to(target, visit.route, "detail") for message in found]
            parts += map(Part, _allowed(visit, requests, allows))
        identity = {name: data.get(name) for name in page_type.unique} or None
        # A column's name is the page's own, whatever it begins with.
        hides = bool(page_type.fields or page_type.page_fields or carried)
        item = Item(
            {n: v for n, v in data.items() if not (hides and is_hidden(str(n)))}, identity=identity, parts=parts
        )
        item.type = page_type.item_type
        for name in self.columns.later[page_type.name]:
            item.setdefault(name, None)
        return item

    def with_carried(self, visit: Visit, values: Mapping[str, Any]) -> dict[str, Any]:
        blank = dict.fromkeys(self.columns.carried[visit.page_type.name]) if gives_items(visit.page_type) else {}
        carried = {**blank, **visit.route.carried}
        return carried | {name: value for name, value in values.items() if value is not None or name not in carried}

    def _file(self, visit: Visit, url: str) -> Request:
        path = PurePath(self.definition.settings.files_dir, filenames.file_name(url)).as_posix()
        route = Route(visit.route.start, visit.route.loops)
        return Message(url).to(visit.page_type, route, "file", purpose="\nfile", save_to=path)


def _allowed(visit: Visit, requests: list[Request], allows: Callable[[Request], bool]) -> list[Request]:
    kept: list[Request] = []
    refused: list[Request] = []
    for request in requests:
        (kept if allows(request) else refused).append(request)
    if refused:
        visit.page.notes.append(off_site(refused[0].url, len(refused)))
    return kept


def _unfiltered(page_type: PageType) -> PageType:
    fields = tuple(replace(one, required=False) for one in page_type.fields)
    page_fields = tuple(replace(one, required=False) for one in page_type.page_fields)
    return replace(page_type, fields=fields, page_fields=page_fields, where=())
