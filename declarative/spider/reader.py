"""Reads one page by its page type: its items, and the requests that it leads to. No I/O."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from declarative.definition.model import LAST_RUN, Definition, Field, FollowRule, LinkRule, PageType
from declarative.extract import Extractor, Found, Record
from declarative.extract.formats import format_for, is_installed
from declarative.inputs.hooks import Hooks
from declarative.spider import links, listed, paging
from declarative.spider.columns import Columns, gives_items
from declarative.spider.content import Content, ListMemory, content_of
from declarative.spider.items import ItemMaker
from declarative.spider.requests import purpose
from declarative.spider.route import Route
from declarative.spider.session import LoginStandIns
from declarative.spider.tally import Tally
from declarative.spider.visit import Visit
from rubberneck.engine import stream
from rubberneck.errors import RequestError, UsageError
from rubberneck.model import Item, Note, Request, Rereading, Response
from rubberneck.registry import suggest


@dataclass(slots=True)
class Reading:
    """What one page gave.

    `links` has each `follow` rule with its requests, and then `next` with its one, if any. `made` is what the `parse`
    hook gave besides items. `error` is what a hook raised: the page has failed, but its links are still worth
    following.
    """

    visit: Visit
    items: list[Item] = field(default_factory=list)
    links: list[tuple[LinkRule, list[Request]]] = field(default_factory=list)
    made: list[Any] = field(default_factory=list)
    error: Exception | None = None
    is_repeat: bool = False

    @property
    def notes(self) -> list[Note]:
        return self.visit.page.notes

    @property
    def requests(self) -> list[Request]:
        """The hook's requests, and then those of the rules."""
        own = [value for value in self.made if isinstance(value, Request)]
        return own + [request for _, requests in self.links for request in requests]


class Reader:
    """Reads pages by a definition's rules. Several threads may share it."""

    def __init__(self, definition: Definition, hooks: Hooks) -> None:
        locale = definition.settings.locale
        timezone = definition.settings.timezone
        self.definition = definition
        self.hooks = hooks
        self.columns = Columns(definition)
        self.extractor = Extractor(locale=locale, timezone=timezone, functions=hooks.functions)
        self.stand_ins = LoginStandIns(definition.rules_digest) if definition.login else None
        self._forgiving = Extractor(locale=locale, timezone=timezone, functions=hooks.forgiving())
        self._maker = ItemMaker(definition, hooks, self.columns)
        self._types_of_news = listed.types_of_news(definition)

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
        memory: ListMemory | None = None,
    ) -> Reading:
        """Read a page with the run's placeholders. Requests that `allows` refuses are left out, and noted.

        Without a `memory`, a list's page is new unless it repeats the one before or the first.
        """
        meta = response.request.meta
        page_type = self.page_type(meta.get("page"))
        route = Route.of(meta)
        values = {**values, **route.values}
        page = self.extractor.page_of(response, page_type, values, count_matches=count_matches)
        visit = Visit(response, page_type, page, route, self.stand_ins, allows, page_type.name in self._types_of_news)
        reading = Reading(visit)
        found = self._find(reading, values)
        given = self._call_parse(reading, page_type.parse) if page_type.parse else []
        reading.links = [(rule, self._followed(visit, rule, found.values)) for rule in page_type.follow]
        tally = Tally()
        content = _content(reading, found, given)
        if page_type.total:
            tally.count_towards_total(visit, page_type.total, found, content)
        if answer := paging.next_answer(visit):
            reading.links.append((LinkRule(), [links.in_the_same_list(visit, answer)]))
        elif page_type.next:
            turn = paging.Turn(visit, page_type.next, found, content, tally, memory)
            tally.is_repeat = turn.is_repeat
            if turn.is_past_the_end():
                events = [value for value in reading.made if not isinstance(value, Request)]
                last = Reading(visit, made=events, error=reading.error, is_repeat=turn.is_repeat)
                _tally(tally, last, Found(found.values), 0)
                return last
            following = turn.following()
            reading.links.append((page_type.next.rule, [links.in_the_same_list(visit, following)] if following else []))
        reading.links = [(rule, visit.in_scope(requests)) for rule, requests in reading.links]
        # A row or two may equal others by chance, but a whole page does not.
        reading.is_repeat = tally.is_repeat and len(set(content.rows)) > 2
        if reading.error is None and not reading.is_repeat:
            self._make_items(reading, found, given)
        tally.content = content.digest
        _tally(tally, reading, found, len(given))
        look = Rereading.of(response.request)
        if look and look.is_ahead:
            return Reading(visit)
        if look and not look.goes_on:
            del reading.links[len(page_type.follow) :]
        return reading

    def finds(self, test: Field | None, request: Request, response: Response, values: Mapping[str, Any]) -> bool:
        """Whether a page type's `blocked` or `empty` finds something in a response."""
        if test is None or response.kind == "binary":
            return False
        page_type = self.page_type(request.meta.get("page"))
        if not is_installed(format_for(response, page_type.format)):
            return False
        values = {**values, **Route.of(request.meta).values}
        return self.extractor.page_of(response, page_type, values).finds(test)

    def _find(self, reading: Reading, values: Mapping[str, Any]) -> Found:
        visit = reading.visit
        page_type = reading.visit.page_type
        try:
            return visit.page.items(page_type, keep_empty=visit.is_detail)
        except Exception as error:
            if not self.hooks.functions:
                raise
            reading.error = error
        # If the fault is the page's and not a hook's, this raises it again.
        return self._forgiving.page_of(visit.response, page_type, values).items(page_type)

    def _call_parse(self, reading: Reading, name: str) -> list[Item]:
        """Give the `parse` hook's items. Each is copied as it comes, since a hook may change it and give it again."""
        visit = reading.visit
        given = []
        try:
            for value in stream(self.hooks.functions[name](visit.response)):
                if isinstance(value, Mapping):
                    given.append(value.replace(value) if isinstance(value, Item) else Item(value))
                elif not isinstance(value, Request):
                    reading.made.append(value)
                elif request := self._routed(visit, value):
                    reading.made.append(request)
        except Exception as error:
            reading.error = reading.error or error
        return given

    def _routed(self, visit: Visit, request: Request) -> Request | None:
        try:
            target = self.page_type(request.meta.get("page", visit.page_type.name))
        except UsageError as error:
            raise RequestError(
                f"{visit.page_type.parse} gave a request for an unknown page type", str(error), id="bad-hook-result"
            ) from None
        if (url := visit.page.absolute(request.url)) is None:
            return None
        own = purpose(target, visit.route)
        return request.replace(
            url=url,
            meta=visit.route.meta(target.name) | request.meta,
            purpose=f"{own}\n{request.purpose}" if request.purpose else own,
            render=request.render or target.render,
        )

    def _followed(self, visit: Visit, rule: FollowRule, values: Mapping[str, Any]) -> list[Request]:
        """A rule with `per_item` gets its requests later, as the items are made."""
        return [] if rule.per_item else links.followed(visit, rule, self.definition.pages[rule.to], None, values)

    def _make_items(self, reading: Reading, found: Found, given: list[Item]) -> None:
        visit = reading.visit
        try:
            items = [self._maker.of_record(visit, record, reading.links) for record in found.records]
            if visit.is_detail and gives_items(visit.page_type) and not any(item is not None for item in items):
                return  # it drops the item that waits for it
            if visit.page_type.next and visit.page_type.next.until:
                unmade = [record for record, item in zip(found.records, items, strict=True) if item is None]
                listed.note_left_out(visit, found.rejected + unmade)
            items += [self._maker.of_hook(visit, item) for item in given]
        except Exception as error:
            reading.error = error
            return
        if visit.is_detail and not items:
            items = [Item({})]  # it adds nothing, but does not drop the item
        reading.items = [item for item in items if item is not None]


def _content(reading: Reading, found: Found, given: list[Item]) -> Content:
    if not (reading.visit.page_type.is_list or reading.visit.page_type.next):
        return Content([], [], None)
    content = content_of(reading.visit, found, given, reading.requests)
    if content.digest is None and reading.error:
        # A page on which a hook failed is not known to be empty. Two in a row end a blind list, as a repeat.
        return Content([], ["failed"], "failed")
    return content


def _tally(tally: Tally, reading: Reading, found: Found, from_hook: int) -> None:
    visit = reading.visit
    page_type = reading.visit.page_type
    following = reading.links[-1][1] if len(reading.links) > len(page_type.follow) else []
    tally.items = found.seen + from_hook
    tally.links = len(reading.requests) - len(following)
    tally.filtered = len(found.rejected) - len(found.incomplete)
    if not (page_type.only_leads_on or reading.is_repeat or reading.error):
        tally.filtered += max(0, len(found.records) + from_hook - len(reading.items))
    tally.dropped = [_plain_values(record) for record in found.incomplete]
    if tally.gave and not (page_type.is_list or tally.dropped or tally.filtered):
        return
    tally.details = sum(part.request.role == "detail" for item in reading.items for part in item.parts)
    tally.next = following[0].fingerprint() if following else None
    if page_type.empty and visit.page.finds(page_type.empty):
        tally.is_rightly_empty = True
        reading.notes[:] = [note for note in reading.notes if note.kind != "unmatched"]
    elif not tally.gave and _asks_for_a_password(visit.response):
        reason = "the page has a login form and gave nothing, so the site may need a login"
        visit.note("notice", reason, hint="login, which init --login USER writes", id="only-a-login-form")
    elif not tally.gave and visit.lists_news and visit.page.values.get(LAST_RUN):
        # It is a quiet day, or else the health check names the gap.
        reading.notes[:] = [note for note in reading.notes if note.id not in ("each-unmatched", "link-unmatched")]
    tally.describe(visit, found)
    tally.note_on(visit.response)


def _asks_for_a_password(response: Response) -> bool:
    return response.kind == "html" and response.html.find(".//input[@type='password']") is not None


def _plain_values(record: Record) -> dict[str, Any]:
    """Those of its values that may be a key."""
    return {name: value for name, value in record.values.items() if isinstance(value, str | int | float)}
