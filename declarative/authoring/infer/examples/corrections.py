"""Makes a list's rules hold for all its items, and for the items that a person wants in or out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.listing import Listing, lists_around, sample
from declarative.authoring.infer.fit import fitted, value_at
from declarative.authoring.infer.lists.cells import Cells, columns_of, firsts
from declarative.authoring.infer.lists.columns import todays_prices
from declarative.authoring.infer.lists.each import each_for, traits
from declarative.authoring.infer.lists.outline import HEADINGS, Outline, name_of
from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import css_string
from declarative.definition.model import Each, Field, Selection
from declarative.extract import text_of
from rubberneck.web.tree.elements import GROUP, Element

_SAMPLE = 120


def corrected(listing: Listing, examples: Sequence[Example], page: Outline) -> Listing:
    """Whether each `also` has been found, and each `unwanted` left out, is for the caller to check."""
    examples = [one for one in examples if one.name in listing.fields]
    elements = page.select(listing.each.selection)
    # A run of siblings is a copy, whose first member has the text of the element that it begins with.
    own = listing.items[0].root
    elements.sort(key=lambda one: page.text(one) != text_of(own[0]) if own.tag == GROUP else one is not own)
    added = [
        found for one in examples for value in one.also for found in _items_with(one.of_another(value), page, elements)
    ]
    if added:
        listing = _with_items(listing, page, elements := [*elements, *added])
    listing = replace(
        listing, fields={one.name: completed(listing.fields[one.name], one, listing.items) for one in examples}
    )
    for example in examples:
        for other in map(example.of_another, example.unwanted):
            listing = _without(listing, other, page, elements[0])
    return listing


def _with_items(listing: Listing, page: Outline, elements: list[Element]) -> Listing:
    """The first of `elements` is the examples' own."""
    best = each_for(page, elements, siblings=listing.each.siblings)
    return _with_each(listing, page, best[0]) if best else listing


def _with_each(listing: Listing, page: Outline, each: Each) -> Listing:
    own = listing.items[0]
    return replace(listing, each=each, items=[own, *(item for item in page.items(each) if item.root is not own.root)])


def _items_with(example: Example, page: Outline, items: Sequence[Element]) -> list[Element]:
    """The item that has this value, and its like, unless it is one of `items`."""
    lines = [list(page.ancestry(location.element)) for location in example.locations(page)]
    if not lines or any(not set(line).isdisjoint(items) for line in lines):
        return []
    around = {outer for one in items for outer in one.iterancestors()}
    most = 3 * len(page.span(items[0]))
    line = [one for one in lines[0] if one not in around and len(page.span(one)) <= most] or lines[0][:1]
    found = [one for one in lists_around(page, line[0]) if one.typical in line]
    return [found[0].typical, *found[0].items] if found else line[-1:]


def completed(field: Field, example: Example, whole_list: Sequence[Region]) -> Field:
    """So that it also gives today's price in a sale, and the value of an item that is built otherwise.

    The first item is the example's.
    """
    items = [own := whole_list[0], *sample(whole_list[1:], _SAMPLE)]
    wanted = {item: item.read(field) for item in items}
    cells: Cells = {}
    first = todays_prices([own], {}).get(own)
    if first and not field.many and value_at(own, first, field) == wanted[own]:
        cells = todays_prices(items, {})
    elif source := next(iter(example.locations(own)), None):
        odd = [item for item in items if wanted[item] is None and name_of(item.root) != name_of(own.root)]
        cells = _counterparts(source, own, odd)
        if example.name.endswith("s") and not (field.many or source.reading.attr):
            # The example of `authors` may be from an item that has only one.
            whole = (one for one in columns_of(items) if own in one and value_at(own, one[own], field) == wanted[own])
            cells |= next((one for one in whole if one[own].element in source.element.iterancestors()), {})
    for other in map(example.of_another, example.also):
        if not any(other.is_given(field, item) for item in whole_list):
            cells |= next(({item: found[0]} for item in whole_list if (found := other.locations(item))), {})
    wanted |= {item: value_at(item, cell, field) for item, cell in cells.items()}
    return fitted(field, cells, wanted, is_new=False) or field


def _counterparts(source: Location, own: Region, items: Sequence[Region]) -> Cells:
    """Where items of another build have their titles, or their links, if `source` is that in the examples' item."""
    if source.element.tag == "a" and (source.type == "url" or source.reading.attr == "href"):
        return {item: replace(source, element=cell.element) for item, cell in firsts(items, "a").items()}
    is_a_title = source.reading == Selection() and any(one.tag in HEADINGS for one in own.ancestry(source.element))
    return firsts(items, *HEADINGS) if is_a_title else {}


def _without(listing: Listing, example: Example, page: Outline, own: Element) -> Listing:
    """Less the item whose field has this value, and those that have the trait that best sets it apart."""
    field = listing.fields[example.name]
    elements = page.select(listing.each.selection)
    regions = page.items(listing.each)
    unwanted = [
        one for one, item in zip(elements, regions, strict=True) if one is not own and example.is_given(field, item)
    ]
    if not unwanted:
        return listing
    found = {one: traits(one) for one in elements}
    counts = Counter(trait for one in found.values() for trait in one)
    rare = {
        trait: cost
        for trait, cost in found[unwanted[0]].items()
        if trait not in found[own] and counts[trait] <= len(elements) / 2
    }
    apart = [one for one in elements if page.aside(one) is page.aside(unwanted[0]) is not page.aside(own)]
    if trait := min(rare, key=rare.__getitem__, default=None):
        apart += [one for one in elements if trait in found[one]]
    listing = _with_items(listing, page, [own, *(one for one in elements if one not in (*unwanted, *apart))])
    if any(example.is_given(field, item) for item in listing.items[1:]):
        test = f":not(:contains({css_string(example.values[0])}))"
        css = ", ".join(part + test for part in listing.each.selection.css[0].split(", "))
        return _with_each(listing, page, replace(listing.each, selection=Selection(css=(css,))))
    return listing
