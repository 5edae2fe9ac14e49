"""A page's lists, with the main one first."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from statistics import fmean

from declarative.authoring.infer.lists.outline import HEADINGS, Outline, name_of
from declarative.extract.select.text import names
from declarative.extract.select.visibility import is_hidden
from rubberneck.web.tree.elements import Element

_NO_ITEMS = names("option optgroup b i em strong br th dd button label text tspan g head body thead tfoot")
_MOST_LISTS = 8
_MOST_PARTS = 8
_ASIDE = 0.2


@dataclass(frozen=True)
class Repeat:
    """Like elements, in page order. With `siblings`, each only begins an item. `length` is that of all their text."""

    items: list[Element]
    typical: Element
    score: float
    length: int
    has_links: bool
    is_aside: bool
    siblings: bool = False


def repeats(page: Outline) -> list[Repeat]:
    """The likeliest to be what the page is for come first."""
    if Repeat not in page.memo:
        found = page.memo[Repeat] = []
        for one in ranked(_with_runs(page, list(_groups(page)))):
            found += [] if any(_share_inside(one, other) > 0.5 for other in found) else [one]
    return list(page.memo[Repeat][:_MOST_LISTS])


def ranked(found: Iterable[Repeat]) -> list[Repeat]:
    best = sorted(found, key=lambda one: -one.score)[: 5 * _MOST_LISTS]
    return [one for one in best if not any(_only_arranges(one, other) for other in best)]


def _groups(page: Outline) -> Iterator[Repeat]:
    taken: set[Element] = set()
    for parent in page.starts:
        if len(parent) < 2 or len(page.span(parent)) < 2:
            continue
        by_tag: dict[object, list[Element]] = defaultdict(list)
        for child in parent.iterchildren("*"):
            # A cell or a word is an item only if it is a whole card.
            least = 3 if child.tag in ("td", "span") else 1
            if child.tag not in _NO_ITEMS and len(page.span(child)) >= least:
                by_tag[child.tag].append(child)
        for left in by_tag.values():
            for _ in range(4):
                if len(left := [one for one in left if one not in taken]) < 2:
                    break
                typical = _typical(page, left)
                taken.update(items := page.peers(typical))
                if len(items) > 1 and (repeat := scored(page, items, typical)).score:
                    yield repeat


def _typical(page: Outline, elements: Sequence[Element]) -> Element:
    ((name, _),) = Counter(map(name_of, elements)).most_common(1)
    alike = sorted((one for one in elements if name_of(one) == name), key=lambda one: len(page.span(one)))
    return alike[len(alike) // 2]


def scored(page: Outline, items: list[Element], typical: Element) -> Repeat:
    """A main list has many items, each with several values, a long title and a link of its own."""
    sample = items[:: len(items) // 40 + 1]
    data = page.data_parts(items)
    lengths = sorted((fmean(map(len, texts)) * len(set(texts)) / len(texts) for texts in data.values()), reverse=True)
    richness = sum(math.log1p(min(length, 100) / 6) for length in lengths[:_MOST_PARTS])
    # Parts of a page's layout have some parts in common too, but most of their text is in others.
    regularity = fmean(
        sum(len(text) for part, text in page.parts(one).items() if part in data) / page.length(one) for one in sample
    )
    links = [{link.get("href") for link in one.iter("a")} for one in sample]
    counts = Counter(link for own in links for link in own)
    has_links = fmean(any(counts[link] == 1 for link in own) for own in links) > 0.6
    score = min(len(items), 60) ** 0.6 * richness * min(1.0, 0.15 + regularity * 1.7) * (0.5 if len(items) < 3 else 1)
    score *= 1.0 if has_links or (typical.tag == "tr" and len(typical) > 2) else 0.6
    score *= 1.3 if any(one.tag in HEADINGS or one.tag in ("img", "time") for one in typical.iter()) else 1.0
    score *= 0.4 if typical.tag == "p" or any(map(is_hidden, page.ancestry(typical))) else 1.0
    is_aside = page.aside(typical.getparent()) is not None
    length = sum(map(page.length, items))
    return Repeat(items, typical, score * (_ASIDE if is_aside else 1), length, has_links, is_aside)


def _with_runs(page: Outline, groups: list[Repeat]) -> Iterator[Repeat]:
    """Where two kinds of element take turns, as `dt` and `dd` do, an item is one of each."""
    for group in groups:
        own = set(group.items)
        between = [_until(page, first, second) for first, second in pairwise(group.items)]
        firsts = [run[0] for run in between if run and run[0] not in own]
        if len(group.items) > 2 and len(firsts) >= len(between) * 0.8 and _begins(page, group, firsts):
            rest = scored(page, firsts, firsts[0])
            # Headings with lists beneath them are not the items; those of the lists are.
            if rest.score and not any(_only_arranges(rest, other) for other in groups):
                group = replace(group, score=group.score + rest.score * 1.1, length=group.length + rest.length)
                # The page's own heading may be built like those of its items, but has no run.
                is_heading = not between[0] and all(between[1:]) and _first_lacks_a_part(page, group.items)
                group = replace(group, items=group.items[is_heading:], siblings=True)
        yield group


def _first_lacks_a_part(page: Outline, items: Sequence[Element]) -> bool:
    first, *others = (set(page.parts(item)) for item in items)
    return bool(set.intersection(*others) - first)


def _until(page: Outline, first: Element, second: Element) -> list[Element]:
    """The siblings with text between two items, if they are few."""
    found: list[Element] = []
    for one in first.itersiblings("*") if first.getparent() is second.getparent() else ():
        if one is second or len(found) > 5:
            break
        found += [one] if page.span(one) else []
    return found if len(found) < 6 else []


def _begins(page: Outline, group: Repeat, followers: list[Element]) -> bool:
    """Whether the last item has a follower too. If not, it is the followers that come first in each item."""
    last = next((one for one in group.items[-1].itersiblings("*") if page.span(one)), None)
    return last is not None and (last.tag, name_of(last)) in {(one.tag, name_of(one)) for one in followers}


def _share_inside(inner: Repeat, outer: Repeat) -> float:
    around = set(outer.items)
    if outer.siblings:
        around |= {one for item in outer.items for one in islice(item.itersiblings("*"), 3)}
    sample = inner.items[:: len(inner.items) // 20 + 1]
    return fmean(one in around or not around.isdisjoint(one.iterancestors()) for one in sample)


def _only_arranges(outer: Repeat, inner: Repeat) -> bool:
    """Whether its items are the rows of a grid, or sections, that hold the real items."""
    if len(inner.items) < len(outer.items) * 1.5 or inner.length < outer.length * 0.7:
        return False
    return inner.has_links >= outer.has_links and inner.score > outer.score * 0.4 and _share_inside(inner, outer) > 0.5
