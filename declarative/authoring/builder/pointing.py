"""From an element that was clicked to a rule. Each is an example for `init`'s inference, pinned to that element."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import regex

from declarative.authoring.builder.snapshot import picture_attribute
from declarative.authoring.infer.candidates import candidates
from declarative.authoring.infer.examples.corrections import completed, corrected
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.examples.fields import choose
from declarative.authoring.infer.examples.listing import Listing, sample
from declarative.authoring.infer.fit import fitted, value_at
from declarative.authoring.infer.lists.columns import column_name
from declarative.authoring.infer.lists.each import traits
from declarative.authoring.infer.lists.outline import HEADINGS, Outline
from declarative.authoring.infer.locations import Location, in_attribute
from declarative.authoring.infer.naming import plain_name
from declarative.authoring.infer.paths import all_paths
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import kind_of
from declarative.authoring.infer.steps import css_string
from declarative.authoring.infer.types import is_price, typed
from declarative.definition.model import Each, Field, Selection
from declarative.definition.template import as_text
from declarative.extract import describe, text_of
from declarative.extract.select.text import BLOCKS
from declarative.extract.values.currencies import has_currency
from declarative.watch.wording import short
from rubberneck.errors import UsageError
from rubberneck.web.tree.elements import Element

_BY_HAND = "; try another, or edit the definition"
_MOST_REASONS = 2
_PLACE = re.compile(r"\[\d+\]|-of-type|-child| \+ ")
_CENTS = re.compile("cent|decimal|fraction", re.IGNORECASE)
_REASON = re.compile(r"\.[\w-]+|:has\(\w+\.[\w-]+\)|:contains\(.*")
_BRACKETED = r"""(?P<inner>\((?:"(?:[^"\\]|\\.)*"|[^()"]|(?&inner))*\))"""
_EXCLUSION = regex.compile(f":not{_BRACKETED}")
_PART = regex.compile(rf"""(?:"[^"]*"|{_BRACKETED}|[^,])+""")


def field_at(region: Region, element: Element, regions: Sequence[Region], *, as_link: bool = False) -> Field:
    """`regions` are all the items of the list, or all the pages that are open."""
    others = sample([other for other in regions if other is not region])
    if element.tag == "input" and element.get("type", "").lower() in ("checkbox", "radio"):
        return _is_ticked(region, element, others)
    example = example_at(region, element, as_link)
    if (field := choose(example, region, others, [example])) is None:
        raise UsageError(f"no rule was found that reads this value{_BY_HAND}")
    if region.node is not None:
        whole = completed(field, example, [region, *others])
        # A number that happens to equal the price is not the price.
        if whole.selection == field.selection or _is_at(region, whole, element):
            field = whole
    result = typed(field, [region, *others], example.values[0])
    if region.read(result) in (None, []) or not example.is_given(field, region):
        raise UsageError(f"no rule was found that reads this value{_BY_HAND}")
    return result


def _is_ticked(region: Region, box: Element, others: Sequence[Region]) -> Field:
    """Give a field that says whether the box is ticked, by the path that leads to one box in most of the `others`."""
    paths = (path.css for path in all_paths(region, box) if region.select(Selection(css=(path.css,))) == [box])

    def hits(css: str) -> int:
        return sum(len(other.select(Selection(css=(css,)))) == 1 for other in others)

    if (css := max(islice(paths, 20), key=hits, default=None)) is None:
        raise UsageError(f"no rule was found that reads this box{_BY_HAND}")
    name = plain_name(box.get("value" if box.get("type") == "radio" else "name", "")) or "checked"
    return Field(name=name, selection=Selection(css=(f"{css}[checked]",)), type="exists")


def with_peers(field: Field, firsts: Mapping[Region, Element]) -> Field:
    """Change the field to find, in each item, the element that it reads there and those that stand in a row with it."""
    peers = {item: _peers(item, element) for item, element in islice(firsts.items(), 60)}
    if not peers:
        return field
    every = replace(field, many=True, join=None, when=(), transforms=(), type=None, default=None)
    alone = replace(every, selection=Selection(attr=field.selection.attr))
    wanted = {item: [value for peer in found for value in item.at(peer).read(alone)] for item, found in peers.items()}
    richest = max(peers, key=lambda item: len(peers[item]))
    is_single = len(peers[richest]) == 1
    found = (selection for selection, _ in candidates(richest, Location(firsts[richest]), field.name))
    selections = [field.selection, *(replace(other, attr=field.selection.attr) for other in islice(found, 80))]
    # A rule that counts places gives one value, also on a page that has several.
    for selection in sorted(selections, key=lambda selection: is_single and bool(_PLACE.search(describe(selection)))):
        plain = replace(every, selection=replace(selection, regex=None))
        if all(item.read(plain) == values for item, values in wanted.items()):
            return replace(field, selection=replace(selection, regex=field.selection.regex))
    if is_single:
        return field
    raise UsageError(f"no rule was found that gives all these values and no others{_BY_HAND}")


def near(element: Element, item: Region, tag: str) -> Element | None:
    """The link or picture that is at, in or around the element. A card may also have one link that covers it."""
    found = [*element.iter(tag), *item.ancestry(element)]
    if tag == "a" and item.node is not None:
        links = [link for link in item.root.iter("a") if link.get("href")]
        is_alone = len({link.get("href") for link in links}) == 1
        found += [link for link in links if is_alone or not (item.span(link) or len(link))]
    return next((other for other in found if other.tag == tag and (tag != "a" or other.get("href"))), None)


def link_at(element: Element, item: Region) -> Element:
    link = near(element, item, "a")
    if link is None:
        raise UsageError("that is not a link; click on one, or press Escape")
    return link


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


def exclusions(selection: Selection, element: Element | None, others: Sequence[Element]) -> list[tuple[str, Selection]]:
    """List ways to leave out one of its matches and its like, each with the words for it."""
    if element is None or len(selection.css) != 1 or selection.json:
        return []
    some = others[:: len(others) // 30 + 1]
    seen = Counter(trait for other in some for trait in _reasons(other))
    rare = [test for test in _reasons(element) if seen[test] <= len(some) / 2]
    # Words or a numbered class that no other has say no more than "this one".
    rare = [test for test in rare if seen[test] > 1 or not re.search(r"\d|:contains", test)]
    ways = {_in_words(test): _unless(selection, test) for test in rare}
    return list(ways.items())[:_MOST_REASONS]


def without(field: Field, element: Element | None) -> list[Field]:
    """List changes that may take this value, and no other, out of a field that gives several."""
    if element is None or len(field.selection.css) != 1:
        return []
    tests = [f"[href={css_string(element.get('href', ''))}]"] if element.get("href") else []
    tests += [f":contains({css_string(text_of(element))})", *_reasons(element)]
    return [replace(field, selection=_unless(field.selection, test)) for test in tests[:4]]


def _unless(selection: Selection, test: str) -> Selection:
    parts = [part[0].partition("::") for part in _PART.finditer(selection.css[0])]
    return replace(selection, css=(",".join(f"{head}:not({test}){colons}{pseudo}" for head, colons, pseudo in parts),))


def _peers(item: Region, element: Element) -> list[Element]:
    """Tags are siblings of one kind, or each is alone in such a sibling."""
    for outer in islice(item.ancestry(element), 3):
        parent = outer.getparent()
        if outer is item.root or parent is None or item.span(outer) != item.span(element) or outer.tag in ("td", "th"):
            break
        siblings = [other for other in parent.iterchildren(str(outer.tag)) if kind_of(other) == kind_of(outer)]
        if len(siblings) > 1:
            return [peer for sibling in siblings for peer in islice(sibling.iter(str(element.tag)), 1)]
    return [element]


def _is_at(item: Region, field: Field, element: Element) -> bool:
    whole = Selection(css=tuple(css.partition("::")[0] for css in field.selection.css))
    first = next(iter(item.select(whole)), None) if whole.css else None
    return first is None or first in item.ancestry(element) or element in item.ancestry(first)


def readmissions(selection: Selection) -> Iterator[Selection]:
    """Give the selection without each of its exclusions in turn."""
    if len(selection.css) != 1:
        return
    (css,) = selection.css
    for found in _EXCLUSION.finditer(css):
        yield replace(selection, css=(css.replace(found[0], ""),))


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


def example_at(region: Region, element: Element, as_link: bool = False) -> Example:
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
        return example_at(region, link, as_link=True)
    # Stars and icons are drawn by a style, and say what they mean in an attribute or their last class.
    if said := [*filter(None, map(element.get, ("aria-label", "title"))), *element.get("class", "").split()[:0:-1]]:
        return Example(column_name({region: Location(element)}), (said[0],), pinned=element)
    raise UsageError("there is nothing to read there; click on a text, a link or a picture")


def _whole_price(region: Region, element: Element, line: Sequence[Element]) -> Element:
    """A price's sign or its cents may be in an element of their own. `line` is the element and those around it."""
    text = region.text(element)
    if has_currency(text) or not any(map(str.isalpha, text)):
        for outer in line:
            if len(region.span(outer)) < 5 and is_price(region.text(outer)) and _is_part(region, element, outer):
                return outer
    return element


def _is_part(region: Region, element: Element, price: Element) -> bool:
    """Whether the element is a piece of the price, and not a figure that stands beside it."""
    if element is price or has_currency(region.text(element)):
        return price is not region.root or element is price
    if price is region.root or element.tag in BLOCKS or element.tag == "td":
        return False
    others = [region.texts[place].text for place in region.span(price) if place not in region.span(element)]
    whole = [text for text in others if is_price(text)]
    is_cents = element.tag == "sup" or bool(_CENTS.search(element.get("class", "")))
    return not whole or is_cents or whole[0].endswith((".", ",")) or region.text(element).startswith((".", ","))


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
