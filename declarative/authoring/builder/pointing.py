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
from declarative.authoring.infer.lists.each import each_for, marks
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
    """Those that it may be in: the page's main list, and that of its like. None if the page is about one thing."""
    found = survey(page)
    main = found.lists[0] if found.is_list else None
    if isinstance(main, Repeat) and (best := each_for(page, [main.typical, *main.items], siblings=main.siblings)):
        yield best[0]
    if listing := find_listing([_example(page, element)], [page]):
        yield listing.each


def field_at(region: Region, element: Element, regions: Sequence[Region], *, as_link: bool = False) -> Field:
    """`regions` are all the items of the list, or all the pages that are open."""
    example, others = _example(region, element, as_link), sample([one for one in regions if one is not region])
    if (field := choose(example, region, others, [example])) is None:
        raise UsageError(f"no rule was found that reads this value{_BY_HAND}")
    if region.node is not None:
        field = completed(field, example, [region, *others])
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


def with_row(page: Outline, each: Each, field: Field, element: Element, items: Sequence[Region]) -> Each:
    _only_css(each.selection)
    filled = sorted(items, key=lambda one: not one.read(field))
    example = Example(field.name, (as_text(filled[0].read(field)),), also=(element,))
    return corrected(Listing(each, filled, {field.name: field}, is_regular=True), [example], page).each


def exclusions(selection: Selection, element: Element, others: Sequence[Element]) -> dict[str, Selection]:
    """Ways to leave out one of its matches, each under the words for it. Only the user knows why it is wrong."""
    texts = sorted((collapse(one) for one in element.itertext() if len(one) < 200), key=len, reverse=True)
    seen = Counter(mark for one in others[:: len(others) // 30 + 1] for mark in _reasons(one))
    tests = [test for test in _reasons(element) if seen[test] <= min(len(others), 30) / 2][:_MOST_REASONS]
    tests = [f":contains({css_string(text)})" for text in texts[:1] if text] + tests
    css, found = _only_css(selection), {}
    for test in tests:
        is_text, word = test.startswith(":contains"), re.split(r'[."]', test)[1]
        words = f"that say “{short(test[11:-2], 40)}”" if is_text else f"marked “{word.rstrip(')')}”"
        parts = (part[0].partition("::") for part in _PART.finditer(css))
        found[words] = replace(selection, css=(",".join(f"{a}:not({test}){b}{c}" for a, b, c in parts),))
    return found


def readmissions(selection: Selection) -> Iterator[Selection]:
    """Each without one of its exclusions."""
    for found in _EXCLUSION.finditer(css := selection.css[0] if len(selection.css) == 1 else ""):
        yield replace(selection, css=(css.replace(found[0], ""),))


def next_at(page: Outline, link: Element) -> Selection:
    target = set(page.page.links(Selection(), link))
    for selection, _ in next_candidates(page, link) if target else ():
        if set(page.page.links(selection)) == target:
            return selection
    raise UsageError(
        "that link would not lead on from later pages; click one such as 'Next', or the next page's number"
    )


def _only_css(selection: Selection) -> str:
    if len(selection.css) != 1 or selection.json:
        raise UsageError("these are chosen by a rule that clicks cannot change; edit the definition instead")
    return selection.css[0]


def _reasons(element: Element) -> list[str]:
    """Its classes and short texts, and those inside it, as tests in CSS."""
    found = marks(element)
    return sorted(filter(_REASON.fullmatch, found), key=found.__getitem__)


def _example(region: Region, element: Element, as_link: bool = False) -> Example:
    line = list(islice(region.ancestry(element), 3))
    if attribute := "href" if as_link else picture_attribute(element):
        address = region.page.absolute(element.get(attribute, "").strip())
        name, value = "url" if as_link else "image", address or ""
    else:
        # A price's sign or its cents may be in an element of their own.
        if has_currency(text := region.text(element)) or not any(map(str.isalpha, text)):
            element = next((one for one in line if len(region.span(one)) < 5 and is_price(region.text(one))), element)
        cell, value = _reading(region, element)
        name = "title" if any(one.tag in HEADINGS for one in line) else column_name({region: cell}) if value else ""
        name = "title" if name == "text" and any(one.tag == "a" for one in line) else name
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
