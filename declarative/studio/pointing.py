"""From an element that was clicked to a rule. Each is an example for `init`'s inference, pinned to that element."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from declarative.authoring.infer.examples.corrections import corrected
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.fields import choose
from declarative.authoring.infer.examples.listing import Listing, find_listing, sample
from declarative.authoring.infer.fit import fitted, value_at
from declarative.authoring.infer.lists.columns import column_name
from declarative.authoring.infer.lists.each import marks
from declarative.authoring.infer.lists.next_link import next_candidates
from declarative.authoring.infer.lists.outline import HEADINGS, Outline
from declarative.authoring.infer.locations import Location, in_attribute
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.types import is_price, typed
from declarative.definition.model import Each, Field, Selection
from declarative.definition.template import as_text
from declarative.extract.select.text import BLOCKS
from declarative.studio.snapshot import picture_attribute
from rubberneck.errors import UsageError
from rubberneck.web.elements import Element

_BY_HAND = "; try another, or edit the definition"


def list_at(page: Outline, element: Element) -> Each | None:
    """None if the page is about one thing."""
    listing = find_listing([_example(page, element)], [page])
    return listing.each if listing else None


def field_at(region: Region, element: Element, regions: Sequence[Region], *, as_link: bool = False) -> Field:
    """`regions` are all the items of the list, or all the pages that are open."""
    example, others = _example(region, element, as_link), sample([one for one in regions if one is not region])
    if (field := choose(example, region, others, [example])) is None:
        raise UsageError(f"no rule was found that reads this value{_BY_HAND}")
    return typed(field, [region, *others], example.values[0])


def with_value(field: Field, item: Region, element: Element, items: Sequence[Region]) -> Field:
    """So that it gives this element's value in its item, and in the others what it gave."""
    cell = Location(element)
    if field.type in ("url", "image", "file"):
        near = (*element.iter("img" if "img" in repr(field.selection) else "a"), *item.ancestry(element))
        cell = Location(element := next((one for one in near if one.tag in ("a", "img")), element))
        cell = in_attribute(element, name) if (name := picture_attribute(element)) not in ("", "src") else cell
    if (value := value_at(item, cell, field)) in (None, []):
        raise UsageError(f"that cannot be read as a value of '{field.name}'; give the column the type Text first")
    wanted = {one: found for one in sample(items) if one is not item and (found := one.read(field)) is not None}
    # The item that was pointed at counts several times, or leaving it out might be the cheaper.
    wanted |= dict.fromkeys((item, *(item.at(item.node) for _ in range(4))), value)
    new = fitted(field, {item: cell}, wanted, is_new=False)
    if not new or any(one.read(new) != found for one, found in wanted.items()):
        raise UsageError(f"no rule was found that gives this value along with the others{_BY_HAND}")
    return new


def without_value(field: Field, item: Region, element: Element, items: Sequence[Region]) -> Field:
    """So that it gives nothing in this item. Those that are wrong in the same way lose their values too."""
    before = {one: found for one in sample(items) if one is not item and (found := one.read(field)) is not None}
    for new in _narrowed(field, item, element):
        if item.read(new) != item.read(field) and sum(one.read(new) == before[one] for one in before) > len(before) / 2:
            return new
    raise UsageError(f"no rule was found that tells this value from the others{_BY_HAND}")


def with_row(page: Outline, each: Each, field: Field, element: Element, items: Sequence[Region]) -> Each:
    return _corrected(page, each, field, items, also=(element,))


def without_row(page: Outline, each: Each, fields: Sequence[Field], item: Region, items: Sequence[Region]) -> Each:
    """The row is named by a value that no other has, if it has one."""
    others = [one for one in items if one is not item]
    texts = {replace(one, type=None): value for one in fields if (value := item.read(replace(one, type=None)))}
    field = min(texts, key=lambda text: sum(one.read(text) == texts[text] for one in others))
    return _corrected(page, each, field, others, unwanted=(as_text(texts[field]),))


def next_at(page: Outline, link: Element) -> Selection:
    target = set(page.page.links(Selection(), link))
    for selection, _ in next_candidates(page, link) if target else ():
        if set(page.page.links(selection)) == target:
            return selection
    raise UsageError(
        "that link would not lead on from later pages; click one such as 'Next', or the next page's number"
    )


def _corrected(page: Outline, each: Each, field: Field, items: Sequence[Region], **which: tuple[str | Element]) -> Each:
    if each.table or each.selection != Selection(at=each.selection.at, css=each.selection.css[:1]):
        raise UsageError("the rows of this list are chosen by a rule that only the definition can change")
    filled = sorted(items, key=lambda one: not one.read(field))
    example = replace(Example(field.name, (as_text(filled[0].read(field)),)), **which)  # type: ignore[arg-type]
    return corrected(Listing(each, filled, {field.name: field}, is_regular=True), [example], page).each


def _narrowed(field: Field, item: Region, element: Element) -> Iterator[Field]:
    """Without what has a mark of this element, or is right inside something that has."""
    tests = {f":not({mark})": cost for mark, cost in marks(element).items()}
    for css in field.selection.css[:1]:
        start, colons, reading = css.partition("::")
        options = {start + test: cost for test, cost in tests.items()}
        for outer in islice(item.ancestry(element), 1, 4):
            options |= {f"{outer.tag!s}:not({mark}) {start}": cost + 1 for mark, cost in marks(outer).items()}
        for option in sorted(options, key=options.__getitem__)[:60]:
            narrower = (option + colons + reading, *field.selection.css[1:])
            yield replace(field, selection=replace(field.selection, css=narrower))


def _example(region: Region, element: Element, as_link: bool = False) -> Example:
    line = list(islice(region.ancestry(element), 3))
    if attribute := "href" if as_link else picture_attribute(element):
        address = region.page.absolute(element.get(attribute, "").strip())
        name, value = "url" if as_link else "image", address or ""
    else:
        # A price's sign or its cents may be in an element of their own.
        element = next((one for one in line if len(region.span(one)) < 5 and is_price(region.text(one))), element)
        cell, value = _reading(region, element)
        name = "title" if any(one.tag in HEADINGS for one in line) else column_name({region: cell}) if value else ""
    if value:
        return Example(name, (value,), pinned=element)
    if not as_link and (link := next((one for one in line if one.tag == "a"), None)) is not None:
        return _example(region, link, as_link=True)
    # Stars and icons are drawn by a style, and say what they mean in an attribute or their last class.
    if said := [*filter(None, map(element.get, ("aria-label", "title"))), *element.get("class", "").split()[:0:-1]]:
        return Example(column_name({region: Location(element)}), (said[0],), pinned=element)
    raise UsageError("there is nothing to read there; click on a text, a link or a picture")


def _reading(region: Region, element: Element) -> tuple[Location, str]:
    """Its text, without a label or the blocks inside it. Where that is cut short, its `title` may have all of it."""
    text, own = region.text(element), [n for n in region.span(element) if region.texts[n].holder is element]
    inner = [one for one in element.iterchildren("*") if region.span(one)]
    if len(own) == 1 and inner and all(one.tag in BLOCKS or region.text(one).endswith(":") for one in inner):
        return Location(element, own[0]), region.texts[own[0]].text
    is_cut = text.endswith(("...", "…")) and element.get("title", "").startswith(text.rstrip(".… "))
    return Location(element), element.get("title", text) if is_cut else text
