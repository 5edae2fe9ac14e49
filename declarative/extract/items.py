"""A page type's items."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from declarative.definition import walk
from declarative.definition.model import PageType, Selection
from declarative.definition.template import as_text
from declarative.extract.document import Document
from declarative.extract.expand import copy_for_item, expanded
from declarative.extract.fields import Defaults, FieldReader, Record, RecordReader
from declarative.extract.select import tables
from declarative.extract.select.describe import describe
from declarative.extract.select.nodes import WHOLE, as_list, sibling_groups
from declarative.extract.select.selector import Selector, Values
from declarative.extract.values import conditions
from declarative.extract.values.orders import DayOrders
from rubberneck.web.tree.elements import Element


@dataclass(slots=True)
class Found:
    """What a page type found on one page.

    `seen` counts the items before `where` and `required` made some of them `rejected`. Of those, the
    `incomplete` lack a required field, or failed `where` with a value that could not be read.
    `values` are the page's placeholders, with its page_fields, and with its fields if the page is one item.
    `nodes` are what `each` matched, and `last` is the last item, kept or not.
    """

    values: Mapping[str, Any]
    records: list[Record] = field(default_factory=list)
    rejected: list[Record] = field(default_factory=list)
    incomplete: list[Record] = field(default_factory=list)
    seen: int = 0
    nodes: list[Any] = field(default_factory=list)
    last: Mapping[str, Any] = field(default_factory=dict)

    @property
    def dropped(self) -> int:
        return len(self.rejected)


class ItemReader:
    """A compiled page type."""

    def __init__(self, page_type: PageType, defaults: Defaults) -> None:
        self._type = page_type
        self._page_fields = RecordReader([FieldReader(rule, defaults) for rule in page_type.page_fields])
        self._fields = RecordReader([FieldReader(rule, defaults) for rule in page_type.fields])
        self._each: Selector | None = None
        if each := page_type.each:
            # Other items must stay elements of the page, where the studio marks them.
            self._each = Selector(each.selection, defaults.step, every=True, closes=each.table or each.siblings)
        self._rules = (*page_type.page_fields, *page_type.fields)
        selections = list(walk(page_type.fields, Selection))
        selections += [rule.selection for rule in page_type.details if rule.selection]
        self._columns = [selection.column for selection in selections if isinstance(selection.column, str)]
        self._needs_header = bool(self._columns or not page_type.fields)
        # Whether the rules are written for a format of this shape, where the server's type has decided on one.
        self._suits = {
            "rows": any(selection.column is not None for selection in selections),
            "records": any(selection.json is not None for selection in selections),
        }

    def read(self, document: Document, keep_empty: bool) -> Found:
        earlier_notes = len(document.notes)
        earlier_matches = dict(document.matches)
        found = self._read(document, keep_empty)
        if not DayOrders.of(document).settle():
            return found
        # A later date has shown how to read an earlier one, on which other fields and conditions may depend.
        del document.notes[earlier_notes:]
        document.unreadable.clear()
        document.matches.clear()
        document.matches.update(earlier_matches)
        return self._read(document, keep_empty)

    def _read(self, document: Document, keep_empty: bool) -> Found:
        page_type = self._type
        if not page_type.has_items and not page_type.details:
            return Found(document.placeholders({}))
        document.columns = self._columns
        found = Found(document.placeholders({}))
        for sheet in document.body.sheets():
            document.body.sheet = sheet
            self._read_sheet(document, found, keep_empty)
        if not found.seen:
            self._note_why_empty(document, found)
        if keep_empty and self._has_rows(document) and (found.records or not found.rejected):
            found.records = [_as_one(found.records, self._fields)]
        return found

    def _has_rows(self, document: Document) -> bool:
        if self._type.each or self._type.format:
            return self._type.has_rows
        return self._suits.get(document.format.shape, False)

    def _is_one_item(self, document: Document) -> bool:
        return self._type.each is None and not self._has_rows(document)

    def _read_sheet(self, document: Document, found: Found, keep_empty: bool) -> None:
        page_type = self._type
        has_rows = self._has_rows(document)
        is_one_item = self._is_one_item(document)
        shared, page_missing = self._page_fields.read(document, WHOLE, {})
        found.values = document.placeholders(shared.values)
        nodes = self._nodes(document, shared.values)
        found.nodes += nodes
        for record, missing in self._records(document, nodes, shared.values):
            is_item = not record.empty or not (page_type.fields or has_rows)
            # An empty page is still judged: as a detail page, it may have to drop the item that led to it.
            if not is_item and not is_one_item:
                continue
            if is_item:
                found.seen += 1
            if shared.values:
                copies = {name: copy_for_item(name, value) for name, value in shared.values.items()}
                record.values = copies | record.values
                record.files = shared.files + record.files
                record.unreadable += shared.unreadable
            if is_one_item:
                found.values = document.placeholders(record.values)
            for item in expanded(record, page_type.expand, self._rules):
                found.last = item.values
                if self._drops(document, item, page_missing or missing):
                    found.rejected.append(item)
                    if page_missing or missing or any(rule.field in item.unreadable for rule in page_type.where):
                        found.incomplete.append(item)
                elif is_item or keep_empty:
                    found.records.append(item)

    def _note_why_empty(self, document: Document, found: Found) -> None:
        if found.nodes:
            for reader in self._fields.readers:
                name = reader.field.name
                if reader.selects and name not in document.unreadable:
                    selector = describe(reader.field.selection)
                    reason = f"'{name}' found nothing with '{selector}'"
                    document.note("unmatched", reason, id="field-unmatched", selector=selector, field=name)
        if advice := self._advice(document):
            document.note("unmatched", advice, id="json-not-read")
        if document.format.has_rows and self._is_one_item(document):
            name = document.format.name
            key = "column" if document.format.shape == "rows" else "json"
            advice = f"the page is served as {name}, so its page type needs format: {name}, or fields with '{key}'"
            document.note("unmatched", advice, id="document-not-read")

    def _advice(self, document: Document) -> str | None:
        """The likely cause of a JSON page's giving no item."""
        if "json" not in document.response.content_type:
            return None
        first = self._type.each.selection if self._type.each else next(walk(self._type.fields, Selection), None)
        if self._type.format is None and first is not None and first.css and first.source is None:
            return "the page is JSON, so its page type needs format: json"
        if self._is_one_item(document) and self._type.fields and document.body.was_read_as_list:
            return "the page is a JSON list; for an item of each entry, add each: '@'"
        return None

    def _nodes(self, document: Document, values: Values) -> list[Any]:
        each = self._type.each
        if each is None or self._each is None:
            return document.rows() if self._has_rows(document) else [WHOLE]
        nodes = self._each.all(document, WHOLE, values)
        if each.table or each.siblings:
            elements = [node for node in nodes if isinstance(node, Element)]
            if each.table:
                nodes = self._rows(elements, each.header_row)
            else:
                heads = document.closer.side_by_side(elements)
                nodes = list(sibling_groups(heads))
                document.heads.update(zip(nodes, heads, strict=True))
        else:
            document.closed = document.closer.closed(nodes)
        if not nodes:
            what = "no rows" if each.table else "nothing"
            selector = describe(each.selection)
            document.note("unmatched", f"each found {what} with '{selector}'", id="each-unmatched", selector=selector)
        return nodes

    def _rows(self, elements: list[Element], header_row: int | None) -> list[Any]:
        found = dict.fromkeys(table for element in elements for table in tables.tables_in(element))
        return [row for table in found for row in tables.table_rows(table, header_row, needs_header=self._needs_header)]

    def _records(self, document: Document, nodes: list[Any], values: Values) -> Iterator[tuple[Record, str | None]]:
        if self._type.fields or not self._has_rows(document):
            for node in nodes:
                yield self._fields.read(document, node, values)
        elif document.format.shape == "records" and not self._type.each:
            for node in nodes:
                yield Record(deepcopy(node), node, [], False), None
        else:
            for row, cells in zip(nodes, tables.as_fields(nodes), strict=True):
                yield Record(cells, row, [], not any(cells.values())), None

    def _drops(self, document: Document, record: Record, missing: str | None) -> bool:
        if missing is not None:
            document.note("dropped", f"the required field '{missing}' is missing", id="required-missing", field=missing)
            return True
        if not self._type.where:
            return False
        own = (condition for condition in self._type.where if condition.field in record.values)
        if unmet := conditions.first_unmet(own, document.placeholders(record.for_conditions())):
            document.note("dropped", *unmet.as_note("where"), id=unmet.note_id, field=unmet.field)
        return unmet is not None


def _as_one(rows: list[Record], fields: RecordReader) -> Record:
    """The item of a detail page that has rows: the first row's values, or every row's for `many` and `join`."""
    if not rows:
        return Record({}, WHOLE, [], True)
    first, *others = rows
    for rule in (reader.field for reader in fields.readers):
        name = rule.name
        if rule.join is not None:
            texts = [row.values[name] for row in rows if row.values[name] is not None]
            first.values[name] = rule.join.join(map(as_text, texts)) or None
        elif rule.many:
            for row in others:
                before = as_list(first.values[name])
                own = [(place, url) for place, url in row.files if place[0] == name]
                first.files += [((name, int(place[1]) + len(before), *place[2:]), url) for place, url in own]
                first.values[name] = before + as_list(row.values[name])
    return first
