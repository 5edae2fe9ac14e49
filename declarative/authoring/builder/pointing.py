"""From an element that was clicked to a rule. Each is an example for `init`'s inference, pinned to that element."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import regex

from declarative.authoring.builder.snapshot import picture_attribute
from declarative.authoring.infer.examples.corrections import completed, corrected
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.fields import choose
from declarative.authoring.infer.examples.listing import Listing, find_listing, sample
from declarative.authoring.infer.fit import fitted, value_at
from declarative.authoring.infer.lists.columns import column_name
from declarative.authoring.infer.lists.each import each_for, traits
from declarative.authoring.infer.lists.finder import Repeat
from declarative.authoring.infer.lists.next_link import next_candidates
from declarative.authoring.infer.lists.outline import HEADINGS, Outline
from declarative.authoring.infer.locations import Location, in_attribute
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import css_string
from declarative.authoring.infer.suggest import survey
from declarative.authoring.infer.types import is_price, typed
from declarative.definition.model import Each, Field, Selection
from declarative.definition.template import as_text
from declarative.extract.select.text import BLOCKS, collapse
from declarative.extract.values.currencies import has_currency
from declarative.watch.wording import short
from rubberneck.errors import UsageError
from rubberneck.web.tree.elements import Element

_BY_HAND = "; try another, or edit the definition"
_MOST_REASONS = 4
_REASON = re.compile(r"\.[\w-]+|:has\(\w+\.[\w-]+\)|:contains\(.*")
_BRACKETED = r"""(?P<inner>\((?:"(?:[^"\\]|\\.)*"|[^()"]|(?&inner))*\))"""
_EXCLUSION = regex.compile(f":not{_BRACKETED}")
_PART = regex.compile(rf"""(?:"[^"]*"|{_BRACKETED}|[^,])+""")


def lists_at(page: Outline, element: Element) -> Iterator[Each]:
    """Give the lists that it may be in: the page's main one, and that of its like. A page about one thing has none."""
    found = survey(page)
    main = found.lists[0] if found.is_list else None
    if isinstance(main, Repeat) and (best := each_for(page, [main.typical, *main.items], siblings=main.siblings)):
        yield best[0]
    if listing := find_listing([_example(page, element)], [page]):
        yield listing.each


def field_at(region: Region, element: Element, regions: Sequence[Region], *, as_link: bool = False) -> Field:
    """`regions` are all the items of the list, or all the pages that are open."""
    example = _example(region, element, as_link)
    others = sample([other for other in regions if other is not region])
    if (field := choose(example, region, others, [example])) is None:
        raise UsageError(f"no rule was found that reads this value{_BY_HAND}")
    if region.node is not None:
        field = completed(field, example, [region, *others])
    return typed(field, [region, *others], example.values[0])


def with_value(field: Field, item: Region, element: Element, items: Sequence[Region]) -> Field:
    """Change the field to give this element's value in its item, and in the others what it gave."""
    cell = Location(element)
    if field.type in ("url", "image", "file"):
        near = (*element.iter("img" if "img" in repr(field.selection) else "a"), *item.ancestry(element))
        element = next((candidate for candidate in near if candidate.tag in ("a", "img")), element)
        attribute = picture_attribute(element)
        cell = Location(element) if attribute in ("", "src") else in_attribute(element, attribute)
    if (value := value_at(item, cell, field)) in (None, []):
        raise UsageError(f"that cannot be read as a value of '{field.name}'; give the column the type Text first")
    values = {other: other.read(field) for other in sample(items) if other is not item}
    wanted = {other: found for other, found in values.items() if found is not None}
    # The item that was pointed at counts several times, or leaving it out might be the cheaper.
    wanted |= dict.fromkeys((item, *(item.at(item.node) for _ in range(4))), value)
    new = fitted(field, {item: cell}, wanted, is_new=False)
    if not new or any(other.read(new) != found for other, found in wanted.items()):
        raise UsageError(f"no rule was found that gives this value along with the others{_BY_HAND}")
    return new


def with_row(page: Outline, each: Each, field: Field, element: Element, items: Sequence[Region]) -> Each:
    _only_css(each.selection)
    filled = sorted(items, key=lambda item: not item.read(field))
    example = Example(field.name, (as_text(filled[0].read(field)),), also=(element,))
    return corrected(Listing(each, filled, {field.name: field}, is_regular=True), [example], page).each


def exclusions(selection: Selection, element: Element, others: Sequence[Element]) -> dict[str, Selection]:
    """List ways to leave out one of its matches, each under the words for it. Only the user knows why it is wrong."""
    texts = sorted((collapse(text) for text in element.itertext() if len(text) < 200), key=len, reverse=True)
    seen = Counter(trait for other in others[:: len(others) // 30 + 1] for trait in _reasons(other))
    tests = [test for test in _reasons(element) if seen[test] <= min(len(others), 30) / 2][:_MOST_REASONS]
    tests = [f":contains({css_string(text)})" for text in texts[:1] if text] + tests
    parts = [part[0].partition("::") for part in _PART.finditer(_only_css(selection))]
    found = {}
    for test in tests:
        css = ",".join(f"{head}:not({test}){colons}{pseudo}" for head, colons, pseudo in parts)
        found[_in_words(test)] = replace(selection, css=(css,))
    return found


def readmissions(selection: Selection) -> Iterator[Selection]:
    """Give the selection without each of its exclusions in turn."""
    if len(selection.css) != 1:
        return
    (css,) = selection.css
    for found in _EXCLUSION.finditer(css):
        yield replace(selection, css=(css.replace(found[0], ""),))


def next_at(page: Outline, link: Element) -> Selection:
    if target := set(page.page.links(Selection(), link)):
        for selection, _ in next_candidates(page, link):
            if set(page.page.links(selection)) == target:
                return selection
    raise UsageError(
        "that link would not lead on from later pages; click one such as 'Next', or the next page's number"
    )


def _in_words(test: str) -> str:
    if test.startswith(":contains"):
        text = test.removeprefix(':contains("')[:-2]
        return f"that say “{short(text, 40)}”"
    class_name = test.split(".")[1].rstrip(")")
    return f"marked “{class_name}”"


def _only_css(selection: Selection) -> str:
    if len(selection.css) != 1 or selection.json:
        raise UsageError("these are chosen by a rule that clicks cannot change; edit the definition instead")
    return selection.css[0]


def _reasons(element: Element) -> list[str]:
    """List its classes and short texts, and those inside it, as tests in CSS."""
    found = traits(element)
    return sorted(filter(_REASON.fullmatch, found), key=found.__getitem__)


def _example(region: Region, element: Element, as_link: bool = False) -> Example:
    line = list(islice(region.ancestry(element), 3))
    link = next((outer for outer in line if outer.tag == "a"), None)
    attribute = "href" if as_link else picture_attribute(element)
    if attribute:
        if address := region.page.absolute(element.get(attribute, "").strip()):
            return Example("url" if as_link else "image", (address,), pinned=element)
    else:
        element = _whole_price(region, element, line)
        cell, value = _reading(region, element)
        if value:
            name = "title" if any(outer.tag in HEADINGS for outer in line) else column_name({region: cell})
            if name == "text" and link is not None:
                name = "title"
            return Example(name, (value,), pinned=element)
    if not as_link and link is not None:
        return _example(region, link, as_link=True)
    # Stars and icons are drawn by a style, and say what they mean in an attribute or their last class.
    if said := [*filter(None, map(element.get, ("aria-label", "title"))), *element.get("class", "").split()[:0:-1]]:
        return Example(column_name({region: Location(element)}), (said[0],), pinned=element)
    raise UsageError("there is nothing to read there; click on a text, a link or a picture")


def _whole_price(region: Region, element: Element, line: Sequence[Element]) -> Element:
    """A price's sign or its cents may be in an element of their own. `line` is the element and those around it."""
    text = region.text(element)
    if has_currency(text) or not any(map(str.isalpha, text)):
        for outer in line:
            if len(region.span(outer)) < 5 and is_price(region.text(outer)):
                return outer
    return element


def _reading(region: Region, element: Element) -> tuple[Location, str]:
    """Give its text, without a label or the blocks inside it. Where that is cut short, `title` may have all of it."""
    own = [number for number in region.span(element) if region.texts[number].holder is element]
    children = [child for child in element.iterchildren("*") if region.span(child)]
    are_apart = (child.tag in BLOCKS or region.text(child).endswith(":") for child in children)
    if len(own) == 1 and children and all(are_apart):
        return Location(element, own[0]), region.texts[own[0]].text
    text = region.text(element)
    is_cut = text.endswith(("...", "…")) and element.get("title", "").startswith(text.rstrip(".… "))
    return Location(element), element.get("title", text) if is_cut else text
