"""One fetched page, and the way between its elements and the numbers that the browser knows them by."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from secrets import token_urlsafe

from declarative.authoring.builder.snapshot import Snapshot
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.region import Region
from declarative.definition import Definition
from declarative.definition.model import Each, Field, Selection
from declarative.extract import Extractor
from rubberneck.model import Response, Secrets
from rubberneck.web.tree.elements import Element


class Tab:
    """`access` is what it was fetched under. `copies` has the element of the page for each in a run of siblings."""

    def __init__(self, response: Response, definition: Definition, access: str, secrets: Secrets) -> None:
        self.id = token_urlsafe(16)
        self.response = response
        self.url = response.url
        self.access = access
        self.type: str = response.request.meta["page"]
        format = definition.pages[self.type].format
        is_html = (format or response.kind) == "html"
        extractor = Extractor(locale=definition.settings.locale, timezone=definition.settings.timezone)
        page = extractor.page(response, self.type, format, definition.vars)
        self.outline = Outline(response, page, is_markup=is_html)
        self.elements = list(response.html.iter("*")) if is_html else []
        self.numbers = {element: number for number, element in enumerate(self.elements)}
        self.snapshot = Snapshot(response, self.numbers, f"/page/{self.id}/", secrets)
        self.copies: dict[Element, Element] = {}
        self._items: dict[str, list[Region]] = {}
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
        roots = {item.root: item for item in self.items(each) if item.is_markup}
        for own in (element, *(copy for copy, original in self.copies.items() if original is element)):
            for outer in (own, *own.iterancestors()):
                if outer in roots:
                    return roots[outer], own
        return None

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
            self.copies.update(zip(islice(item.root.iter("*"), 1, None), originals, strict=False))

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
