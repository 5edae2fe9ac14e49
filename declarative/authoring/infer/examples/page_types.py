"""Page types from examples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from declarative.authoring.infer.details import Opener, detail_rule, opened, with_detail
from declarative.authoring.infer.examples.corrections import corrected
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.fields import choose
from declarative.authoring.infer.examples.listing import Listing, find_listing, sample
from declarative.authoring.infer.lists.arrays import arrays
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.suggest import page_type_for, with_next
from declarative.authoring.infer.types import typed
from declarative.definition.model import Field, PageType


class NotFound(Exception):
    """These examples are not on the page, or no selector gives them. `behind` says that a link was tried too."""

    def __init__(self, examples: Sequence[Example], *, behind: bool = False) -> None:
        self.examples = examples
        self.behind = behind


def from_examples(
    examples: Sequence[Example], pages: Sequence[Outline], open_links: Opener | None = None
) -> list[PageType]:
    """The pages' type, and then that of the items' own pages, if some examples are behind the first page's links."""
    page = pages[0]
    listing = _in_json(examples, page) if not page.is_markup else None
    # A menu or a filter may happen to have the value that is meant to be read behind the link.
    shown = [one for one in examples if any(page.aside(at.element) is None for at in one.locations(page))]
    rest = [one for one in examples if one not in shown]
    tried = False
    if open_links and shown and rest and (partial := find_listing(shown, pages)):
        tried = True
        if found := _behind_links(corrected(partial, shown, page), shown, rest, pages, open_links):
            return found
    if page.is_markup:
        listing = find_listing(examples, pages)
        listing = corrected(listing, examples, page) if listing else None if shown else _in_json(examples, page)
    try:
        return [_page_type(listing, examples, pages)]
    except NotFound as error:
        raise NotFound(error.examples, behind=tried) from None


def _page_type(listing: Listing | None, examples: Sequence[Example], pages: Sequence[Outline]) -> PageType:
    listed = listing.fields if listing else {}
    whole = {one.name: choose(one, pages[0], pages[1:], examples) for one in examples if one.name not in listed}
    if absent := [one for one in examples if one.name in whole and whole[one.name] is None]:
        raise NotFound(absent)
    if listing is None:
        return page_type_for(pages[0], fields=_typed(whole, examples, pages))
    items = listing.items + sample([item for page in pages[1:] for item in page.items(listing.each)])
    page_type = page_type_for(pages[0], each=listing.each, fields=_typed(listed, examples, items))
    return with_next(replace(page_type, page_fields=_typed(whole, examples, pages)), pages)


def _typed(
    fields: Mapping[str, Field | None], examples: Sequence[Example], regions: Sequence[Region]
) -> tuple[Field, ...]:
    chosen = ((field, one) for one in examples if (field := fields.get(one.name)))
    return tuple(
        field if one.as_text or _is_json_number(field, regions[0]) else typed(field, regions, one.values[0])
        for field, one in chosen
    )


def _is_json_number(field: Field, region: Region) -> bool:
    return not region.is_markup and isinstance(region.read(field), int | float)


def _in_json(examples: Sequence[Example], page: Outline) -> Listing | None:
    """The array with an object that has the most of the examples."""
    best = None
    for array in arrays(page):
        items = page.items(array.each)
        for item in items:
            fields = {one.name: field for one in examples if (field := choose(one, item, (), examples))}
            if len(fields) > (len(best.fields) if best else len(examples) / 2):
                best = Listing(array.each, [item, *(one for one in items if one is not item)], fields, is_regular=True)
            if len(fields) == len(examples):
                return best
    return best


def _behind_links(
    listing: Listing, shown: Sequence[Example], rest: Sequence[Example], pages: Sequence[Outline], open_links: Opener
) -> list[PageType] | None:
    rule = detail_rule(listing.items, list(listing.fields.values()))
    found = (page for page, _ in opened(rule, listing.items, open_links)) if rule else iter(())
    # Two more pages are opened only once the item's own has the examples.
    if not (rule and (own := next(found, None)) and all(choose(one, own, (), rest) for one in rest)):
        return None
    return with_detail(_page_type(listing, shown, pages), rule, _page_type(None, rest, [own, *found]))
