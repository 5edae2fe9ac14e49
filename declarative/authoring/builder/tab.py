"""One fetched page, and the way between its elements and the numbers that the browser knows them by."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from secrets import token_urlsafe
from typing import Any, TypeAlias

from declarative.authoring.builder.snapshot import Snapshot
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.region import Region
from declarative.definition import Definition
from declarative.definition.model import Each, Field, PageType, Selection
from declarative.extract import Extractor, text_of
from rubberneck.model import Request, Response, Secrets
from rubberneck.web.tree.elements import Element

# A row's page, its element's number or its text, and how many rows before it have the same.
Row: TypeAlias = tuple[str, int | str, int]
_MOST_READINGS = 8


class Tab:
    """`access` is what it was fetched under. `copies` has the element of the page for each in a run of siblings.

    `asked` has the addresses that have led to it, and `request` is the link that it was opened by, if any.
    """

    def __init__(self, response: Response, definition: Definition, access: str, secrets: Secrets) -> None:
        self.id = token_urlsafe(16)
        self.response = response
        self.url = response.url
        self.access = access
        self.asked = {response.url}
        self.request: Request | None = None
        self.type: str = response.request.meta["page"]
        extractor = Extractor(locale=definition.settings.locale, timezone=definition.settings.timezone)
        page = extractor.page_of(response, definition.pages[self.type], definition.vars)
        is_html = page.format.name == "html" and response.kind != "binary"
        self.outline = Outline(response, page, is_markup=is_html)
        self.elements = list(response.html.iter("*")) if is_html else []
        self.numbers = {element: number for number, element in enumerate(self.elements)}
        self.snapshot = Snapshot(response, self.numbers, f"/page/{self.id}/", secrets)
        self.copies: dict[Element, Element] = {}
        self._copies_of: dict[Element, list[Element]] = {}
        self._items: dict[str, list[Region]] = {}
        self._roots: dict[int, dict[Element, Region]] = {}
        self._rows: dict[str, dict[Row, dict[str, Any]]] = {}
        self._nodes: dict[str, list[int]] = {}

    def items(self, each: Each | None) -> list[Region]:
        if each is None:
            return [self.outline]
        each = replace(each, selection=replace(each.selection, at=()))
        if (key := repr(each)) not in self._items:
            self._items[key] = self.outline.items(each)
            if each.siblings:
                self._note_copies(each, self._items[key])
        return self._items[key]

    def locate(self, each: Each | None, element: Element) -> tuple[Region, Element] | None:
        """Give the item that the element is in, and the element as that item has it."""
        items = self.items(each)
        if each is None:
            return self.outline, element
        if id(items) not in self._roots:
            self._roots[id(items)] = {item.root: item for item in items if item.is_markup}
        roots = self._roots[id(items)]
        for own in (element, *self._copies_of.get(element, ())):
            for outer in (own, *own.iterancestors()):
                if outer in roots:
                    return roots[outer], own
        return None

    def rows(self, page_type: PageType) -> dict[Row, dict[str, Any]]:
        """What these rules read here, without the hidden fields and the steps that need a run."""
        rules = PageType(
            name=page_type.name,
            format=page_type.format,
            each=page_type.each,
            where=page_type.where,
            fields=tuple(map(_without_hooks, page_type.fields)),
            page_fields=tuple(map(_without_hooks, page_type.page_fields)),
        )
        if (key := repr(rules)) not in self._rows:
            rows, seen = {}, Counter[int | str]()
            records = self.outline.page.items(rules).records if rules.has_items else []
            for record in records:
                identity = self._identity(self.outline.at(record.node))
                values = record.for_conditions()
                rows[self.url, identity, seen[identity]] = {name: values[name] for name in values if name[:1] != "_"}
                seen[identity] += 1
            self._rows = dict([*self._rows.items()][-_MOST_READINGS:]) | {key: rows}
        return self._rows[key]

    def row_at(self, each: Each | None, element: Element) -> Row | None:
        place = self.locate(each, element)
        return place and (self.url, self._identity(place[0]), 0)

    def lit(self, field: Field, element: Element, each: Each | None) -> Element | None:
        """Give the element that the field reads, if it is this one, or has it as a word or a figure."""
        read = set(self.read_elements(each, field))
        if element in read:
            return element
        if field.type != "url":
            for outer in element.iterancestors():
                if outer in read and len(self.outline.span(outer)) < 4:
                    return outer
        return None

    def is_read_at(self, field: Field, element: Element, page_type: PageType) -> bool:
        """Whether the field's value in the element's row comes from that element, as far as can be told."""
        row = self.row_at(page_type.each, element)
        read = [own for own in self.read_elements(page_type.each, field) if self.row_at(page_type.each, own) == row]
        return not read or any(element in self.outline.ancestry(own) or own in element.iterancestors() for own in read)

    def nodes(self, each: Each | None, field: Field) -> list[int]:
        """List the numbers of the elements that the field reads in each item."""
        selection = field.selection
        most = None if field.many or field.join is not None else 1
        key = repr((each, replace(selection, at=()), most))
        if key not in self._nodes:
            whole = replace(selection, attr=None, regex=None, remove=None, json=None, lines=False, visible=False)
            whole = replace(whole, css=tuple(css.partition("::")[0] or "*" for css in selection.css))
            items = self.items(each) if self.elements and not (whole.has_value or whole.calc) else ()
            found = [element for item in items for element in self._found(item, whole, field)[:most]]
            self._nodes[key] = [self.numbers[element] for element in found]
        return self._nodes[key]

    def read_elements(self, each: Each | None, field: Field) -> list[Element]:
        return [self.elements[node] for node in self.nodes(each, field)]

    def _note_copies(self, each: Each, items: list[Region]) -> None:
        for head, item in zip(self.outline.select(each.selection), items, strict=False):
            members = [head, *islice(head.itersiblings(), len(item.root) - 1)]
            originals = (inner for member in members for inner in member.iter("*"))
            for copy, original in zip(islice(item.root.iter("*"), 1, None), originals, strict=False):
                self.copies[copy] = original
                self._copies_of.setdefault(original, []).append(copy)

    def _identity(self, item: Region) -> int | str:
        if item.node is None or not item.is_markup:
            return repr(item.node)
        return self.numbers[item.root] if item.root in self.numbers else text_of(item.root)

    def _found(self, item: Region, whole: Selection, field: Field) -> list[Element]:
        matches = item.select(whole)
        elements = self._on_the_page(match for match in matches if isinstance(match, Element))
        if matches and not elements and item.is_markup:
            # The words after a label, or a value from structured data, are lit where they stand, if that is one place.
            value = item.read(Field(name="", selection=field.selection))
            holders = {text.holder for text in item.texts if isinstance(value, str) and value[:20] in text.text}
            if len(holders) == 1:
                elements = self._on_the_page(holders)
        if len(elements) > 1:
            # A field passes over the matches that are empty.
            elements.sort(key=lambda element: not self.outline.text(element))
        return elements

    def _on_the_page(self, elements: Iterable[Element]) -> list[Element]:
        originals = (self.copies.get(element, element) for element in elements)
        return [original for original in originals if original in self.numbers]


def _without_hooks(field: Field) -> Field:
    return replace(field, transforms=tuple(step for step in field.transforms if step.name not in ("python", "lookup")))
