"""From what a page gave to items: carried values, `process`, and the requests that complete them."""

from collections.abc import Container, Iterable, Mapping
from copy import deepcopy
from pathlib import PurePath
from typing import Any, TypeAlias

from declarative.definition import walk
from declarative.definition.model import Definition, DetailRule, Field, FollowRule, LinkRule, is_hidden_name
from declarative.extract import Record, first_unmet
from declarative.inputs.hooks import Hooks
from declarative.spider import links
from declarative.spider.columns import Columns, has_own_columns
from declarative.spider.files import IMAGE
from declarative.spider.layers import Layers
from declarative.spider.masking import AddressMask
from declarative.spider.requests import Message
from declarative.spider.route import File, Route
from declarative.spider.visit import Visit
from rubberneck.errors import RequestError
from rubberneck.model import Item, Part, Request
from rubberneck.web.http import filenames

Links: TypeAlias = list[tuple[LinkRule, list[Request]]]


class ItemMaker:
    """Makes a page's items. Each method gives None for an item that is dropped, and notes why."""

    def __init__(self, definition: Definition, hooks: Hooks, columns: Columns) -> None:
        self._definition = definition
        self._hooks = hooks
        self._columns = columns
        self._mask = AddressMask(definition)
        self._images = {field.name for field in walk(definition.pages, Field) if field.type == "image"}

    def of_record(self, visit: Visit, record: Record, led_to: Links) -> Item | None:
        """What the item's own `follow` rules lead to is added to their lists in `led_to`."""
        page_type = visit.page_type
        visit.page.turn_to(record.node)
        if (data := self._refined(visit, record.values, judged=record.values)) is None:
            return None
        for follow, requests in led_to:
            if isinstance(follow, FollowRule) and follow.per_item:
                target = self._definition.pages[follow.to]
                requests.extend(visit.in_scope(links.followed(visit, follow, target, record.node, data)))
        if page_type.only_leads_on:
            return None
        columns: Container[str] = ()
        if has_own_columns(page_type):
            # A column's name is the page's own, whatever it begins with.
            columns = record.values.keys() - {field.name for field in (*page_type.page_fields, *page_type.fields)}
        item = self._item(visit, data, record.files + _carried_files(visit, record.values), shown=columns)
        if record.unreadable:
            item.unreadable = sorted(set(record.unreadable))
        for rule in page_type.details:
            parts = self._detail(visit, rule, record.node, data)
            item.parts = [*item.parts, *parts]
            if rule.list_name:
                item[rule.list_name] = None if parts else []
        for name in self._columns.later[page_type.name]:
            item.setdefault(name, None)
        return item

    def of_hook(self, visit: Visit, given: Mapping[str, Any]) -> Item | None:
        if (data := self._refined(visit, given, judged=())) is None:
            return None
        item = self._item(visit, data, _carried_files(visit, given), shown=given)
        if isinstance(given, Item):
            item.type = given.type or item.type
            item.identity = given.identity or item.identity
            item.parts = [*item.parts, *given.parts]
        return item

    def _refined(self, visit: Visit, own: Mapping[str, Any], judged: Container[str]) -> dict[str, Any] | None:
        """Add what was carried, and apply `process` and `where`. The `judged` fields have passed `where` already."""
        page_type = visit.page_type
        data = dict(own)
        # Items share a detail page, so it adds nothing that one of them brought.
        if not visit.response.request.is_part and (
            names := self._columns.carried[page_type.name] or visit.route.carried
        ):
            carried = dict.fromkeys(names) | deepcopy(dict(visit.route.carried))
            data = carried | {name: value for name, value in own.items() if value is not None or name not in carried}
        before = data
        if page_type.process:
            # A page's items share its hidden values, and the hook may change them.
            given = Item(
                {name: deepcopy(value) if is_hidden_name(str(name)) else value for name, value in data.items()}
            )
            if (processed := self._hooks.functions[page_type.process](given, visit.response)) is None:
                visit.note("dropped", f"by {page_type.process}", id="dropped-by-hook")
                return None
            if not isinstance(processed, Mapping):
                raise RequestError(
                    f"{page_type.process} must return the item or None",
                    f"it gave {processed!r:.80}",
                    id="bad-hook-result",
                )
            data = dict(processed)
        if conditions := [condition for condition in page_type.where if condition.field not in judged]:
            known = before | data
            if unmet := first_unmet(conditions, Layers(known, visit.page.values)):
                if unmet.field in known:
                    visit.note("dropped", *unmet.as_note("where"), id=unmet.note_id, field=unmet.field)
                else:
                    reason = f"where names '{unmet.field}', which the item lacks"
                    visit.note("dropped", reason, id="where-lacks-field", field=unmet.field)
                return None
        return data

    def _item(self, visit: Visit, data: Mapping[str, Any], files: Iterable[File], shown: Container[str]) -> Item:
        page_type = visit.page_type
        identity = {name: data.get(name) for name in self._columns.identities[page_type.name]}
        parts = []
        for place, url in files:
            if (name := str(place[0])) in identity:
                # The path is not known yet, and there is one for each URL.
                identity[name] = [identity[name], url]
            if not is_hidden_name(name):
                parts.append(self._file(visit, url, tuple(place)))
        identity = self._mask.for_identity(identity, visit.response.url)
        masked = self._mask.apply(data, visit.response.url, visit.response.request.referer)
        kept = {name: value for name, value in masked.items() if not is_hidden_name(str(name)) or name in shown}
        return Item(kept, type=page_type.item_type, identity=identity or None, parts=parts)

    def _file(self, visit: Visit, url: str, place: tuple[str | int, ...]) -> Part:
        name = filenames.file_name(self._mask.for_file_name(url, visit.response.url))
        path = PurePath(self._definition.settings.files_dir, name).as_posix()
        route = Route(visit.route.start, visit.route.loops)
        request = Message(url).to(visit.page_type, route, "file", purpose="\nfile", save_to=path)
        if next(step for step in reversed(place) if isinstance(step, str)) in self._images:
            request.meta[IMAGE] = True
        return Part(request, place)

    def _detail(self, visit: Visit, rule: DetailRule, node: Any, values: Mapping[str, Any]) -> list[Part]:
        if not links.applies(visit, rule, values):
            return []
        found = links.messages(visit, rule, node, values, name="detail")[:1]
        target = self._definition.pages[rule.to]
        requests = [links.detail_request(visit, rule, message, target, values) for message in found]
        place = (rule.list_name,) if rule.list_name else ()
        return [Part(request, place) for request in visit.in_scope(requests)]


def _carried_files(visit: Visit, own: Mapping[str, Any]) -> list[File]:
    if visit.response.request.is_part:
        return []
    return [(place, url) for place, url in visit.route.files if own.get(str(place[0])) is None]
