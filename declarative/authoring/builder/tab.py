"""One fetched page, and the way between its elements and the numbers that the browser knows them by."""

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
        self.id, self.response, self.url, self.access = token_urlsafe(16), response, response.url, access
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
        self._marks: dict[str, list[int]] = {}

    def items(self, each: Each | None) -> list[Region]:
        if each is None:
            return [self.outline]
        each = replace(each, selection=replace(each.selection, at=()))
        if (key := repr(each)) not in self._items:
            self._items[key] = items = self.outline.items(each)
            for head, item in zip(self.outline.select(each.selection) if each.siblings else (), items, strict=False):
                members = [head, *islice(head.itersiblings(), len(item.root) - 1)]
                originals = (inner for member in members for inner in member.iter("*"))
                self.copies.update(zip(islice(item.root.iter("*"), 1, None), originals, strict=False))
        return self._items[key]

    def locate(self, each: Each | None, element: Element) -> tuple[Region, Element] | None:
        """The item that the element is in, and the element as that item has it."""
        roots = {item.root: item for item in self.items(each) if item.is_markup}
        options = (element, *(copy for copy, original in self.copies.items() if original is element))
        return next(((roots[up], one) for one in options for up in (one, *one.iterancestors()) if up in roots), None)

    def marks(self, each: Each | None, field: Field) -> list[int]:
        """The numbers of the elements that it reads in each item."""
        selection, many = field.selection, field.many or field.join is not None
        if (key := repr((each, replace(selection, at=()), many))) not in self._marks:
            whole = replace(selection, attr=None, regex=None, remove=None, json=None, lines=False, visible=False)
            whole = replace(whole, css=tuple(css.partition("::")[0] or "*" for css in selection.css))
            items = self.items(each) if self.elements and not (whole.has_value or whole.calc) else ()
            found = (self._found(item, whole, field)[: None if many else 1] for item in items)
            self._marks[key] = [self.numbers[one] for elements in found for one in elements]
        return self._marks[key]

    def _found(self, item: Region, whole: Selection, field: Field) -> list[Element]:
        matches = item.select(whole)
        elements = [self.copies.get(one, one) for one in matches if isinstance(one, Element)]
        if matches and not (elements := [one for one in elements if one in self.numbers]) and item.is_markup:
            # The words after a label, or a value from structured data, are lit where they stand, if that is one place.
            value = item.read(Field(name="", selection=field.selection))
            holders = {one.holder for one in item.texts if isinstance(value, str) and value[:20] in one.text}
            elements = [self.copies.get(one, one) for one in holders if len(holders) == 1]
        # A field passes over the matches that are empty.
        ordered = sorted(elements, key=lambda one: not self.outline.text(one)) if elements[1:] else elements
        return [one for one in ordered if one in self.numbers]
