"""Whether the examples are one item of a list, and what the list's `each` is."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from declarative.authoring.infer.examples.crosscheck import first_text
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.fields import choose
from declarative.authoring.infer.labels import label_cost
from declarative.authoring.infer.lists.each import common_ancestor, each_for, first_sibling
from declarative.authoring.infer.lists.finder import Repeat, ranked, scored
from declarative.authoring.infer.lists.later_pages import widened
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import kind_of, value_similarity
from declarative.authoring.infer.steps import classes
from declarative.definition.model import Each, Field
from rubberneck.web.tree.elements import GROUP, Element

_LEVELS = 7
_CLUSTERS = 6
_SAMPLE = 30
_PART_TAGS = ("td", "th", "dd", "dt", "b", "i", "em", "strong", "span", "font")
_TITLE_TAGS = ("a", "h2", "h3")
_ITEM_TAGS = ("article", "li", "tr")


@dataclass(frozen=True)
class Listing:
    """`items` are the first page's, beginning with the examples'. `fields` are for the examples that are in it."""

    each: Each
    items: list[Region]
    fields: dict[str, Field]
    is_regular: bool  # it has several items, and nearly all have values like the examples


def find_listing(examples: Sequence[Example], pages: Sequence[Outline]) -> Listing | None:
    """None for a page about one thing, whatever lists it has besides."""
    page = pages[0]
    locations = {example.name: example.locations(page) for example in examples}
    for inside in _groups(examples, locations):
        found = []
        for cluster in _clusters(page, [locations[example.name] for example in inside]):
            if (listing := _listing(inside, pages, cluster)) and not _is_incidental(examples, page, locations, listing):
                found.append(listing)
        if found:
            return max(found, key=lambda listing: len(listing.items))
    return None


def sample(items: Sequence[Region], size: int = _SAMPLE) -> list[Region]:
    """Enough to judge by, from all along the list."""
    return list(items[:: len(items) // size + 1])


def _groups(examples: Sequence[Example], locations: Mapping[str, list[Location]]) -> Iterator[list[Example]]:
    """All the examples; then all but one, which may be the whole page's."""
    if all(locations.values()):
        yield list(examples)
    if len(examples) > 2:
        for outsider in examples:
            inside = [example for example in examples if example is not outsider]
            if all(locations[example.name] for example in inside):
                yield inside


def _clusters(page: Region, locations: Sequence[list[Location]]) -> list[list[Element]]:
    """Sets of elements that are close together and have every example."""
    clusters: dict[Element, tuple[float, list[Element]]] = {}
    for anchor in min(locations, key=len)[:30]:
        heights = {outer: height for height, outer in enumerate(page.ancestry(anchor.element))}

        def distance(location: Location, heights: dict[Element, int] = heights) -> float:
            shared = next(outer for outer in page.ancestry(location.element) if outer in heights)
            return location.cost / 10 + heights[shared]

        chosen = [min(options, key=distance) for options in locations]
        elements = [location.element for location in chosen]
        clusters.setdefault(common_ancestor(page, elements), (sum(location.cost for location in chosen), elements))
    return [elements for _, elements in sorted(clusters.values(), key=lambda cluster: cluster[0])[:_CLUSTERS]]


def _listing(examples: Sequence[Example], pages: Sequence[Outline], cluster: list[Element]) -> Listing | None:
    page = pages[0]
    for on_the_first in _eaches(page, cluster):
        each = widened(on_the_first, pages)
        items = page.items(each)
        own = next((item for item in items if _has_all(item, examples, cluster)), None)
        if own is None:
            continue
        others = sample([item for item in items if item is not own])
        further = sample([item for other in pages[1:] for item in other.items(each)])
        chosen = {example.name: choose(example, own, others + further, examples) for example in examples}
        fields = {name: field for name, field in chosen.items() if field}
        if len(fields) == len(examples) and (similarity := _similarity(own, others, list(fields.values()))) > 0.45:
            is_regular = similarity > 0.7 and len(items) > 2
            listing = Listing(each, [own, *(item for item in items if item is not own)], fields, is_regular)
            if not _are_properties(listing, further):
                return listing
    return None


def _has_all(item: Region, examples: Sequence[Example], cluster: list[Element]) -> bool:
    if item.root.tag != GROUP:
        return item.root in cluster[0].iterancestors() or item.root is cluster[0]
    return all(example.locations(item) for example in examples)


def lists_around(page: Outline, element: Element) -> list[Repeat]:
    """Those of which it, or something near around it, is an item. The likeliest come first."""
    containers = [
        outer
        for outer in islice(page.ancestry(element), _LEVELS)
        if not (outer.tag in _PART_TAGS and not classes(outer) and len(outer) < 2)
    ]
    lists = {container: page.peers(container) for container in containers}
    return ranked(scored(page, peers, container) for container, peers in lists.items() if len(peers) > 1)


def _eaches(page: Outline, cluster: list[Element]) -> Iterator[Each]:
    """For the likeliest container, for the one with the most items, and for a run of siblings."""
    shared = common_ancestor(page, cluster)
    found = lists_around(page, shared)
    # An item is the whole card, and not just the part of it that has the examples.
    cards = [other for other in found if len(other.items) == len(found[0].items) and other.typical.tag in _ITEM_TAGS]
    longer = [other for other in found if len(other.items) > len(found[0].items)]
    options = [(repeat.typical, repeat.items, False) for repeat in (*(cards or found)[:1], *longer)]
    if (head := first_sibling(page, shared, cluster)) is not None and len(set(cluster)) > 1:
        heads = [peer for peer in page.peers(head) if kind_of(peer) == kind_of(head)]
        # Inside a real item, the examples' elements have no like siblings.
        count = sum(peer.getparent() is shared for peer in heads)
        if count > 2:
            options.insert(0 if not found or count > len(found[0].items) else len(options), (head, heads, True))
    for item, peers, siblings in options:
        if best := each_for(page, [item, *peers], siblings=siblings):
            yield best[0]


def _similarity(own: Region, others: Sequence[Region], fields: Sequence[Field]) -> float:
    """How far the other items have values of the same kinds, but not the same values. From 0 to 1."""
    example = [first_text(own.read(field)) for field in fields]
    rows = [[first_text(other.read(field)) for field in fields] for other in others]
    rows = [row for row in rows if any(row)]
    if not rows or all(row == example for row in rows):
        return 0.0
    filled = fmean(bool(value) for row in rows for value in row)
    alike = fmean(value_similarity(*pair) for row in rows for pair in zip(example, row, strict=True) if pair[1])
    if len(rows) == 1:
        # Any two parts of a page may be a little alike.
        is_named = own.root.tag in _ITEM_TAGS or bool(classes(own.root))
        is_peer = is_named and kind_of(own.root) == kind_of(others[0].root)
        return alike if is_peer and filled == 1 and alike > 0.7 else 0.0
    return filled * alike


def _are_properties(listing: Listing, further: Sequence[Region]) -> bool:
    """Whether each item is a label and its value, as in a table of one thing's details."""
    own = listing.items[0]
    field = next(iter(listing.fields.values()))
    values = [value for item in sample(listing.items) if (value := first_text(item.read(field)))]
    if len(listing.fields) > 1 or not 1 < len(own.texts) < 4 or own.texts[0].text in first_text(own.read(field)):
        return False
    labels = {item.texts[0].text for item in listing.items if item.texts}
    if len(labels) < 0.8 * len(values):
        return False
    if further:
        return len(labels & {item.texts[0].text for item in further if item.texts}) > len(labels) / 2
    is_uniform = all(value_similarity(values[0], value) > 0.85 for value in values)
    is_a_title = any(inner.tag in _TITLE_TAGS for inner in own.root.iter())
    return label_cost(own, own.texts[0]) < (0.5 if is_uniform or is_a_title else 2)


def _is_incidental(
    examples: Sequence[Example], page: Region, locations: Mapping[str, list[Location]], listing: Listing
) -> bool:
    """Whether the page is about the example, and also shows it in a list, such as of related products."""
    listed = set(page.select(listing.each.selection))

    def outside(name: str) -> list[Location]:
        return [location for location in locations[name] if not listed.intersection(page.ancestry(location.element))]

    headings = page.root.findall(".//h1")
    headings = [*page.root.findall("head/title"), *(headings if len(headings) == 1 else ())]

    def is_headed(found: Iterable[Location]) -> bool:
        return any(outer in headings for location in found for outer in page.ancestry(location.element))

    # With an example outside it, a list has to be plainly one: any page has some parts that are alike by position.
    selectors = ("".join(field.selection.css) for field in listing.fields.values())
    is_counted = any(re.search(r"-of-type|-child|\+", css) for css in selectors)
    if len(listing.fields) < len(examples) and (is_counted or not listing.is_regular):
        return True
    if not listing.is_regular:
        return any(is_headed(locations[name]) for name in listing.fields)
    return any(is_headed(outside(example.name)) for example in examples) and all(map(outside, listing.fields))
