"""What may be wrong with a page type, as far as its pages show."""

import re
from collections.abc import Iterator, Sequence

from declarative.authoring.infer.lists.outline import Outline, name_of
from declarative.authoring.infer.steps import telling_classes
from declarative.definition.model import PageType, Selection
from declarative.extract import describe
from declarative.runs.wording.numbers import counted
from rubberneck.web import urls

_POSITION = re.compile(r":(?:nth|first|last)-|[])]\[\d+\]|(?<![^ '])\w+ \+ ")
_FEW = 0.5


def doubts(page_type: PageType, pages: Sequence[Outline]) -> Iterator[str]:
    each = page_type.each
    items = [item for page in pages for item in page.items(each)] if each else pages
    rows = [row for item in items if any(row := [item.read(one) not in (None, []) for one in page_type.fields])]
    for field, filled in zip(page_type.fields, map(sum, zip(*rows, strict=True)), strict=False):
        if filled < len(rows) * _FEW:
            yield f"only {filled} of {counted(len(rows), 'item')} {'has' if filled == 1 else 'have'} '{field.name}'"
    named = [(f"'{one.name}'", one.selection) for one in (*page_type.page_fields, *page_type.fields)]
    for name, selection in [("each", each.selection), *named] if each else named:
        if _POSITION.search(describe(selection)):
            yield f"{name} is found by its position, so a small change to the page can make it wrong"
    if each and pages[0].is_markup and each.selection.json is None:
        yield from _left_out(pages[0], each.selection)
    paging = page_type.next
    if paging and paging.param and urls.query_value(pages[0].response.url, paging.param) is None:
        yield f"the name of the parameter '{paging.param}' is a guess; the API's documentation has the right one"


def _left_out(page: Outline, selection: Selection) -> Iterator[str]:
    """Elements that are named like the items, or stand among them with some of their data."""
    items = set(page.select(selection))
    kinds = {(one.tag, name_of(one)) for one in items if telling_classes(one)}
    parents = {one.getparent() for one in items}
    data = page.data_parts(list(items)).keys()
    around = {outer for one in items for outer in one.iterancestors()}
    left = [
        one
        for one in page.starts
        if (one.getparent() in parents or (one.tag, name_of(one)) in kinds)
        and one not in around
        and items.isdisjoint(page.ancestry(one))
        and len(data & page.parts(one).keys()) * 2 > len(data)
    ]
    if left:
        yield f"each leaves out {counted(len(left), 'element')} like the items, such as '{page.text(left[0])[:50]}'"
