"""The pages that a list's items link to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from declarative.authoring.infer.examples.listing import sample
from declarative.authoring.infer.fit import fitted, value_at
from declarative.authoring.infer.lists.columns import link_of
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.locations import fold, whole_locations
from declarative.authoring.infer.naming import unused
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.suggest import thing_type
from declarative.definition.model import DetailRule, Field, PageType, Selection
from declarative.definition.template import as_text

# Fetches the page at an address, and gives None if it cannot be had. Inference itself makes no request.
Opener = Callable[[str], Outline | None]

_OPENED = 3
_LINK = Field(name="url", selection=Selection(), type="url")


def detail_rule(items: Sequence[Region], fields: Sequence[Field]) -> DetailRule | None:
    """For the items' own links. The first of `fields` is taken for their title."""
    found = next((field for field in fields if field.name in ("url", "link", "href")), None)
    if found is None and not items[0].is_markup:
        found = next((field for field in fields if field.type == "url" and "image" not in field.name), None)
    elif found is None:
        items = sample(items)
        titles = {}
        for item in items:
            text = as_text(item.read(fields[0]) or "")
            if text and (locations := whole_locations(item, text)):
                titles[item] = locations[0]
        cells = link_of(items, titles)
        found = fitted(_LINK, cells, {item: value_at(item, cell, _LINK) for item, cell in cells.items()}, is_new=True)
    return DetailRule(selection=found.selection, to="detail") if found else None


def opened(rule: DetailRule, items: Sequence[Region], open_link: Opener) -> Iterator[tuple[Outline, Region]]:
    """The first few items' pages, each with its item. A page is fetched only when it is asked for."""
    assert rule.selection
    owners: dict[str, Region] = {}
    for item in items:
        for link in item.page.links(rule.selection, item.node)[:1]:
            owners.setdefault(link, item)
    return ((page, item) for link, item in islice(owners.items(), _OPENED) if (page := open_link(link)))


def with_detail(listing: PageType, rule: DetailRule, detail: PageType) -> list[PageType]:
    return [replace(listing, details=(rule,)), replace(detail, name=rule.to)]


def with_details(listing: PageType, page: Outline, open_link: Opener) -> list[PageType] | None:
    """The list's type and its items', with what their pages add. None if they have no link, or add nothing."""
    items = page.items(listing.each) if listing.each else []
    rule = detail_rule(items, listing.fields) if items else None
    if rule is None:
        return None
    details = dict(opened(rule, items, open_link))
    thing = thing_type(list(details)) if details else None
    if thing is None:
        return None
    if any(field.selection.article == "text" for field in thing.fields):
        listing = _without_the_name(listing, "text")
    names = [field.name for field in (*listing.page_fields, *listing.fields)]
    fields = []
    for field in thing.fields:
        if not _is_known(field, details, listing.fields):
            names.append(unused(field.name, names))
            fields.append(replace(field, name=names[-1]))
    return with_detail(listing, rule, replace(thing, fields=tuple(fields))) if fields else None


def _without_the_name(listing: PageType, name: str) -> PageType:
    """Rename the list's field of this name, which the detail page has the better claim to."""
    other = unused(name, [field.name for field in listing.fields])
    fields = tuple(replace(field, name=other) if field.name == name else field for field in listing.fields)
    return replace(listing, fields=fields, unique=tuple(other if key == name else key for key in listing.unique))


def _is_known(field: Field, details: dict[Outline, Region], listed: Sequence[Field]) -> bool:
    """Whether the list says the same of each item, or it is only the site's description or picture."""
    values = [fold(as_text(page.read(field))) for page in details]
    if field.name in ("description", "image") and len(values) > 1 and len(set(values)) == 1:
        return True
    # A list may show the whole of its short articles, and only the start of the others.
    if field.selection.article == "text":
        return False
    return any(values == [fold(as_text(item.read(own))) for item in details.values()] for own in listed)
