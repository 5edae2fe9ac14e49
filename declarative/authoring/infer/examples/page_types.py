"""Page types from examples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from declarative.authoring.infer.details import Opener, detail_rule, opened, with_detail
from declarative.authoring.infer.examples.corrections import corrected
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.fields import choose
from declarative.authoring.infer.examples.listing import Listing, find_listing, sample
from declarative.authoring.infer.lists.arrays import arrays
from declarative.authoring.infer.lists.later_pages import widened
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.suggest import page_type_for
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
    if not page.is_markup:
        return [_page_type(_in_json(examples, page), examples, pages)]
    # A menu or a filter may happen to have the value that is meant to be read behind the link.
    shown = [example for example in examples if _is_in_the_main_part(example, page)]
    tried = False
    if open_links and shown and len(shown) < len(examples) and (partial := find_listing(shown, pages)):
        tried = True
        if found := _behind_links(corrected(partial, shown, page), shown, examples, pages, open_links):
            return found
    listing = find_listing(examples, pages)
    if listing:
        listing = corrected(listing, examples, page)
        # A class name has the value in another spelling, and the item's own page may show it as it is written.
        visible = [example for example in examples if not _reads_a_name(listing.fields.get(example.name))]
        may_be_behind = visible and len(visible) < len(examples) and visible[0].name in listing.fields
        if open_links and may_be_behind and (found := _behind_links(listing, visible, examples, pages, open_links)):
            return found
    elif not shown:
        listing = _in_json(examples, page)
    try:
        return [_page_type(listing, examples, pages)]
    except NotFound as error:
        raise NotFound(error.examples, behind=tried) from None


def _is_in_the_main_part(example: Example, page: Outline) -> bool:
    return any(page.aside(location.element) is None for location in example.locations(page))


def _reads_a_name(field: Field | None) -> bool:
    return field is not None and field.selection.attr == "class"


def _page_type(listing: Listing | None, examples: Sequence[Example], pages: Sequence[Outline]) -> PageType:
    listed = listing.fields if listing else {}
    outside = [example for example in examples if example.name not in listed]
    whole = {example.name: choose(example, pages[0], pages[1:], examples) for example in outside}
    if absent := [example for example in outside if whole[example.name] is None]:
        raise NotFound(absent)
    if listing is None:
        return page_type_for(pages[0], fields=_typed(whole, examples, pages))
    each = widened(listing.each, pages)
    items = listing.items + sample([item for page in pages[1:] for item in page.items(each)])
    page_type = page_type_for(pages[0], each=each, fields=_typed(listed, examples, items))
    return replace(page_type, page_fields=_typed(whole, examples, pages))


def _typed(
    fields: Mapping[str, Field | None], examples: Sequence[Example], regions: Sequence[Region]
) -> tuple[Field, ...]:
    found = []
    for example in examples:
        if field := fields.get(example.name):
            is_final = example.as_text or _is_json_number(field, regions[0])
            found.append(field if is_final else typed(field, regions, example.values[0]))
    return tuple(found)


def _is_json_number(field: Field, region: Region) -> bool:
    return not region.is_markup and isinstance(region.read(field), int | float)


def _in_json(examples: Sequence[Example], page: Outline) -> Listing | None:
    """The array with an object that has the most of the examples."""
    best = None
    for array in arrays(page):
        items = page.items(array.each)
        for item in items:
            fields = {example.name: field for example in examples if (field := choose(example, item, (), examples))}
            if len(fields) > (len(best.fields) if best else len(examples) / 2):
                others = [other for other in items if other is not item]
                best = Listing(array.each, [item, *others], fields, is_regular=True)
            if len(fields) == len(examples):
                return best
    return best


def _behind_links(
    listing: Listing,
    shown: Sequence[Example],
    examples: Sequence[Example],
    pages: Sequence[Outline],
    open_links: Opener,
) -> list[PageType] | None:
    """Give a list's type with the examples that are `shown` in it, and its items' type with the rest."""
    rest = [example for example in examples if example not in shown]
    rule = detail_rule(
        listing.items, [listing.fields[example.name] for example in shown if example.name in listing.fields]
    )
    if rule is None:
        return None
    found = (page for page, _ in opened(rule, listing.items, open_links))
    # Two more pages are opened only once the item's own has the examples.
    own = next(found, None)
    if own is None:
        return None
    fields = [choose(example, own, (), rest) for example in rest]
    if not all(fields) or any(map(_reads_a_name, fields)):
        return None
    return with_detail(_page_type(listing, shown, pages), rule, _page_type(None, rest, [own, *found]))
