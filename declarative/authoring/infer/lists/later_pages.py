"""A list's items on its later pages, where they may have other classes than on the first."""

import json
from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean

from declarative.authoring.infer.lists.each import each_across
from declarative.authoring.infer.lists.outline import Outline, name_of, share_of
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import is_header_row
from declarative.definition.model import Each
from rubberneck.web.tree.elements import Element

_LIKE = 0.6
_SAME_KIND = 0.4


def widened(each: Each, pages: Sequence[Outline]) -> Each:
    """Give the first page's `each`, or another if it misses like items, or takes in titles on later pages."""
    first = pages[0]
    if not first.is_markup or each.selection.json is not None:
        return each
    own = first.select(each.selection)
    # Where it leaves out some of the first page's, it is meant to.
    if not own or not set(own).issuperset(_like(first, own, first)):
        return each
    shortfall = len(pages[1].select(each.selection)) - len(own) if len(pages) > 1 else 0
    # The last page may be short, and then does not show how many a page has.
    featured = _featured(first, own, shortfall) or (_featured_article(first, own) if len(pages) < 3 else [])
    wanted: dict[Region, list[Element]] = {first: own + featured}
    is_amiss = bool(featured)
    for page in pages[1:]:
        matched = page.select(each.selection)
        missed = [element for element in _like(first, own, page) if element not in matched]
        wanted[page] = [element for element in matched if not page.titles_a_group(element, own[-1])] + missed
        is_amiss |= wanted[page] != matched
    best = each_across(wanted, siblings=each.siblings) if is_amiss else None
    return best[0] if best else each


def are_of_a_kind(first: Outline, later: Outline, each: Each) -> bool:
    """Tell whether the items of a later page are made of the same parts as those of the first."""
    own = first.select(each.selection)
    others = later.select(each.selection)
    if not (own and others):
        return False
    if isinstance(own[0], Element):
        data = first.data_parts(own).keys() or first.parts(own[0]).keys()
        return not data or fmean(share_of(data, later.parts(item).keys()) for item in others) >= _SAME_KIND
    if isinstance(own[0], dict):
        return any(isinstance(item, dict) and item.keys() & own[0].keys() for item in others)
    return type(own[0]) is type(others[0])


def contents(page: Outline, each: Each) -> list[str]:
    """Give a text for each item, by which it is known again on another page."""
    found = []
    for item in page.items(each):
        if not item.is_markup:
            found.append(json.dumps(item.node, default=repr))
            continue
        # A link's query may say which page it was on.
        addresses = [link.get("href", "").partition("?")[0] for link in item.root.iter("a")]
        addresses += [picture.get("src", "") for picture in item.root.iter("img")]
        if item.texts or addresses:
            found.append("\n".join([item.text(item.root), *addresses]))
    return found


def _like(first: Outline, items: Sequence[Element], page: Outline) -> list[Element]:
    """List the elements of a page that stand where the first page's items do, and have the same kinds of data."""
    typical = items[len(items) // 2]
    data = first.data_parts(items).keys()
    if not data or typical not in first.starts:
        return []
    places = {_place(first, item) for item in items}
    return [
        element
        for element in page.at_the_level_of(first, typical)
        if _place(page, element) in places
        and share_of(data, page.parts(element).keys()) >= _LIKE
        and not is_header_row(element)
        and not page.titles_a_group(element, typical)
    ]


def _featured(first: Outline, items: Sequence[Element], count: int) -> list[Element]:
    """Find the items that stand apart above a first page's list, which has `count` fewer than the second page's."""
    data = first.data_parts(items).keys()
    if count <= 0 or len(data) < 2 or items[0] not in first.starts:
        return []
    around = set(items[0].iterancestors())
    above = takewhile(lambda element: element is not items[0], first.starts)
    like = [
        element
        for element in above
        if element not in around and first.span(element) and share_of(data, first.parts(element).keys()) >= _LIKE
    ]
    wrappers = {outer for element in like for outer in element.iterancestors()}
    of_the_tag = [element for element in like if element.tag == items[0].tag]
    found = of_the_tag or [element for element in like if element not in wrappers]
    return found if len(found) == count else []


def _featured_article(first: Outline, items: Sequence[Element]) -> list[Element]:
    """Find the one `article` above a list of them that has the same parts, and is not in the list too."""
    listed = {link.get("href") for item in items for link in item.iter("a")}
    return [
        element
        for element in (_featured(first, items, 1) if items[0].tag == "article" else [])
        if element.tag == "article" and any(link.get("href") not in listed for link in element.iter("a"))
    ]


def _place(page: Outline, item: Element) -> tuple[str, bool]:
    parent = item.getparent()
    return "" if parent is None else name_of(parent), page.aside(parent) is None
