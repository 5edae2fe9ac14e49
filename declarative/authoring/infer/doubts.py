"""What may be wrong with a page type, as far as its pages show."""

import re
from collections.abc import Iterator, Sequence

from declarative.authoring.infer.lists.outline import Outline, name_of
from declarative.authoring.infer.steps import telling_classes
from declarative.definition.formats import format_named
from declarative.definition.model import PageType, Selection
from declarative.extract import describe
from declarative.runs.findings import Finding
from rubberneck.model import Secrets

_POSITION = re.compile(r":(?:nth|first|last)-|[])]\[\d+\]|(?<![^ '])\w+ \+ ")
_FEW = 0.5


class Doubt(Finding):
    """A finding about a new definition, and not about a run."""

    def masked(self, secrets: Secrets) -> "Doubt":
        return Doubt(self.id, **super().masked(secrets).facts)


def doubts(page_type: PageType, pages: Sequence[Outline]) -> Iterator[Doubt]:
    yield from _seldom_filled(page_type, pages)
    each = page_type.each
    if each and _POSITION.search(describe(each.selection)):
        yield Doubt("each-by-position")
    for field in (*page_type.page_fields, *page_type.fields):
        if _POSITION.search(describe(field.selection)):
            yield Doubt("field-by-position", field=field.name)
    if each and pages[0].is_markup and each.selection.json is None:
        yield from _left_out(pages[0], each.selection)


def _seldom_filled(page_type: PageType, pages: Sequence[Outline]) -> Iterator[Doubt]:
    each = page_type.each
    if each:
        items = [item for page in pages for item in page.items(each)]
    elif format_named(page_type.format or "html").has_rows:
        return  # an empty column of a file is no fault of a selector
    else:
        items = list(pages)
    rows = [{field.name for field in page_type.fields if item.read(field) not in (None, [])} for item in items]
    rows = [row for row in rows if row]
    for field in page_type.fields:
        filled = sum(field.name in row for row in rows)
        if filled < len(rows) * _FEW:
            yield Doubt("field-seldom-filled", field=field.name, filled=filled, items=len(rows))


def _left_out(page: Outline, selection: Selection) -> Iterator[Doubt]:
    """Elements that are named like the items, or stand among them with some of their data."""
    matched = page.select(selection)
    items = set(matched)
    kinds = {(item.tag, name_of(item)) for item in items if telling_classes(item)}
    parents = {item.getparent() for item in items}
    data = page.data_parts(matched).keys()
    around = {outer for item in items for outer in item.iterancestors()}
    left = [
        element
        for element in page.starts
        if (element.getparent() in parents or (element.tag, name_of(element)) in kinds)
        and element not in around
        and items.isdisjoint(page.ancestry(element))
        and len(data & page.parts(element).keys()) * 2 > len(data)
    ]
    if left:
        yield Doubt("each-leaves-out", count=len(left), example=page.text(left[0])[:50])
