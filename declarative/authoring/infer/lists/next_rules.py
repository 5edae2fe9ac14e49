"""The `next` rules that may lead on from a list's page."""

from collections.abc import Collection, Iterator
from urllib.parse import urlsplit

from declarative.authoring.infer.lists.finder import repeats
from declarative.authoring.infer.lists.next_link import links_outside, next_links, second_page_links
from declarative.authoring.infer.lists.next_request import (
    OFFSET,
    PAGE,
    by_header,
    next_requests,
    query_of,
    usual_parameters,
)
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.lists.totals import stated_total
from declarative.definition.model import Each, LinkRule, Next, Selection
from rubberneck.web.tree.elements import Element


def next_rules(page: Outline, each: Each) -> Iterator[Next]:
    """Give those that the page has signs of, the likeliest first."""
    items = page.select(each.selection)
    if not page.is_markup:
        yield from next_requests(page, len(items))
        return
    if each.selection.json is None:
        yield from map(_by_link, next_links(page, set(items), repeats(page)))
    else:
        yield from map(_by_link, next_links(page, set()))
    yield from by_header(page)


def guessed_rules(page: Outline, each: Each) -> Iterator[Next]:
    """Give those that are too unsure to write unless they have been followed."""
    items = page.select(each.selection)
    if page.is_markup:
        elements = {item for item in items if isinstance(item, Element)}
        # Also the links that seem to be another list's.
        yield from map(_by_link, next_links(page, elements))
        yield from map(_by_link, second_page_links(page, elements))
        yield from _by_parameter(page, elements, len(items))
    elif _is_a_page_size(len(items)) or (stated_total(page, each) or 0) > len(items):
        yield from usual_parameters(len(items))


def _by_link(selection: Selection) -> Next:
    return Next(rule=LinkRule(selection=selection))


def _is_a_page_size(count: int) -> bool:
    return count >= 10 and (count % 5 == 0 or count % 12 == 0 or count.bit_count() == 1)


def _by_parameter(page: Outline, items: Collection[Element], count: int) -> Iterator[Next]:
    """Give a rule for each counting parameter with which the page links to itself, whatever the links' words."""
    here = page.response.url
    own = query_of(here)
    numbers: dict[str, set[int]] = {}
    for link in links_outside(page, items):
        for address in page.page.links(Selection(), link):
            if urlsplit(address)[:3] != urlsplit(here)[:3]:
                continue
            for name, text in query_of(address).items():
                if text.isdecimal() and len(text) < 9 and text != own.get(name):
                    numbers.setdefault(name, set()).add(int(text))
    for name, found in numbers.items():
        if not (PAGE.fullmatch(name) or OFFSET.fullmatch(name)) or max(found) == 0:
            continue
        if OFFSET.fullmatch(name):
            yield Next(rule=LinkRule(), param=name, start=int(count + 1 in found), step=count)
            continue
        if name not in own and min(found) < 2:
            yield Next(rule=LinkRule(), param=name, start=0)
        yield Next(rule=LinkRule(), param=name)
