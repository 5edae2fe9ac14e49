"""The name of a column that a click makes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

from declarative.authoring.infer.examples.listing import sample
from declarative.authoring.infer.lists.columns import column_name, fields_of
from declarative.authoring.infer.lists.outline import HEADINGS, Outline
from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.naming import plain_name, unused
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.authoring.infer.things import thing_fields
from declarative.definition.model import Field
from rubberneck.web.tree.elements import Element

_SAMPLE = 12
_LONG = 80


def name_in_row(field: Field, item: Region, element: Element, items: Sequence[Region], taken: Collection[str]) -> str:
    """The name that `init` gives these values, or else one from the markup."""
    some = sample([other for other in items if other.texts], _SAMPLE)
    if "init" not in items[0].memo:
        items[0].memo["init"] = fields_of(some) if some else []
    names = [other.name for other in items[0].memo["init"] if _agree(field, other, [item, *some])]
    names += [field.name, column_name({item: Location(element)})]
    return next((name for name in names if name not in taken), unused(names[0], taken))


def name_on_page(field: Field, page: Outline, element: Element, taken: Collection[str], prefix: str) -> str:
    """Where the name is another column's already, it gets the `prefix`."""
    if "init" not in page.memo:
        page.memo["init"] = thing_fields([page])
    known = (other.name for other in page.memo["init"] if _agree(field, other, [page]))
    name = next(known, None) or _own_name(field, page, element)
    return unused(f"{prefix}_{name}" if name in taken else name, taken)


def _agree(field: Field, other: Field, regions: Sequence[Region]) -> bool:
    """Whether they read the same in the first region, and in most of the others."""
    if field.type == "exists":  # any field that finds something would agree
        return False
    plain = replace(other, type=field.type, locale=field.locale, join=None, many=False)
    if (field.type == "url") != (other.type == "url") or regions[0].read(field) != regions[0].read(plain):
        return False
    return sum(region.read(field) == region.read(plain) for region in regions) > len(regions) * 0.7


def _own_name(field: Field, page: Outline, element: Element) -> str:
    """The class of a box that holds other values too says nothing of this one, but a heading above it does."""
    boxes = [outer for outer in islice(page.ancestry(element), 3) if len(page.span(outer)) > 3]
    is_boxes = words(field.name) <= words(" ".join(box.get("class", "") for box in boxes))
    if field.name in ("title", "price", "url", "image") or not (is_boxes or field.name == "text"):
        return field.name
    before = next(element.itersiblings("*", preceding=True), None)
    if before is not None and len(page.span(before)) == 1:
        for heading in before.iter(*(HEADINGS - {"h1"})):
            if name := plain_name(page.text(heading)):
                return name
    return "description" if len(page.text(element)) > _LONG else "text"
