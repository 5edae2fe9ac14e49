"""A page as a whole: which of its elements are alike, and which stand aside from what it is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from functools import cache, cached_property
from itertools import accumulate, islice, takewhile
from statistics import fmean, median
from typing import Any, NamedTuple

from declarative.authoring.infer.region import Region
from declarative.authoring.infer.similarity import is_header_row
from declarative.authoring.infer.steps import telling_classes, words
from declarative.extract.select.text import names
from rubberneck.model import Response
from rubberneck.web import urls
from rubberneck.web.tree.elements import Element

HEADINGS = names("h1 h2 h3 h4 h5 h6")
_ASIDE_TAGS = names("nav header footer select dialog head")
ASIDE_NAMES = names(
    "nav navbar navigation menu megamenu submenu dropdown footer contentinfo sidebar complementary aside breadcrumb "
    "breadcrumbs filter filters facet facets refinements related similar recommended recommendations upsell trending "
    "popular carousel slider swiper slick pagination pager cookie cookies consent modal comments"
)
_ASIDE_HEADING = re.compile(
    r"\b(?:related|similar|recommended|recently viewed|also (?:like|bought|viewed)|most (?:read|popular)|trending)\b",
    re.IGNORECASE,
)
_RECORD_NUMBER = re.compile(r"[-_]\d+$")
_MOST_TEXTS = 60
_HEADER_NAMES = names("head header headers heading headings columnheader th hdr labels titles")
_LONGEST_HEADER = 30
# What a row says where it has no number.
_NO_VALUE = re.compile(r"^[-–—?]+$|\b(?:n/a|none|free|unknown|sold|out of|request|soon|tb[acd])\b", re.IGNORECASE)


class Part(NamedTuple):
    """A kind of text in an element, by what holds it. `turn` counts the first few holders that are alike."""

    outer_tag: object
    tag: object
    name: str
    is_figures: bool
    turn: int = 0


class Outline(Region):
    """`sent` is the page itself, where `response` is a copy with its rows closed."""

    def __init__(self, *arguments: Any, sent: Response | None = None, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.sent = sent or self.response
        self._asides: dict[Element | None, Element | None] = {None: None}
        self._parts: dict[Element, dict[Part, str]] = {}

    def length(self, element: Element) -> int:
        """How many characters of text it has."""
        span = self.span(element)
        return self._lengths[span.stop] - self._lengths[span.start]

    def aside(self, element: Element | None) -> Element | None:
        """The menu, filter, footer or box of related things that it is in."""
        if element is None:
            return None
        unknown = list(takewhile(lambda outer: outer not in self._asides, self.ancestry(element)))
        for inner in reversed(unknown):
            outer = None if inner is self.root else self._asides[inner.getparent()]
            self._asides[inner] = inner if outer is None and self._is_aside(inner) else outer
        return self._asides[element]

    def parts(self, element: Element) -> dict[Part, str]:
        """What it is made of, each part with its text."""
        if element not in self._parts:
            found: dict[Part, str] = defaultdict(str)
            holders: dict[Part, dict[Element, int]] = defaultdict(dict)
            for index in self.span(element)[:_MOST_TEXTS]:
                holder, part = self.texts[index].holder, self._text_parts[index]
                # Its own tag and name may be all that sets a featured item apart.
                if holder is element:
                    part = Part("", "", "", part.is_figures)
                elif holder.getparent() is element:
                    part = Part("", *part[1:])
                turn = holders[part].setdefault(holder, min(len(holders[part]), 2))
                found[Part(*part[:4], turn) if turn else part] += self.texts[index].text
            self._parts[element] = dict(found)
        return self._parts[element]

    def data_parts(self, items: Sequence[Element]) -> dict[Part, list[str]]:
        """The parts that most of them have, each with another text."""
        sample = items[:: len(items) // 40 + 1]
        texts: dict[Part, list[str]] = defaultdict(list)
        for item in sample:
            for part, text in self.parts(item).items():
                texts[part].append(text)
        return {part: found for part, found in texts.items() if len(found) > len(sample) / 2 and len(set(found)) > 1}

    def peers(self, item: Element) -> list[Element]:
        """The items of its list, in page order: those with the same kinds of data, in a place like its own."""
        parent = item.getparent()
        own = self.parts(item).keys()
        if parent is None or item is self.root or not own:
            return [item]
        name = name_of(item)
        is_named = bool(telling_classes(item))
        is_near = cache(lambda outer, is_namesake: self._is_near(outer, parent, is_namesake))
        near = [
            other
            for other in self.at_the_level_of(self, item)
            if is_near(other.getparent(), is_named and name_of(other) == name)
        ]
        alike = [other for other in near if _overlap(own, self.parts(other).keys()) >= 0.4]
        data = self.data_parts(alike).keys() or own
        most = 3 * median(len(self.span(other)) for other in alike) + 5
        kinds = Counter(map(name_of, alike))
        usual = {other for other in near if kinds[name_of(other)] > 1}
        candidates = set(near)
        if len(data) > 1:
            candidates.update(parent.iterchildren("*"))
            if is_named:
                candidates.update(self._by_name[item.tag, name])
        found = {item}
        for other in candidates:
            share = share_of(data, self.parts(other).keys())
            if other in usual:
                is_peer = share >= (0.3 if name_of(other) else 0.5)
            else:
                is_in_place = self.aside(other.getparent()) is self.aside(parent)
                is_peer = share >= 0.7 and len(self.span(other)) <= most and is_in_place
            is_peer = is_peer or self._is_a_like_row(other, item)
            if is_peer and not is_header_row(other) and not self.titles_a_group(other, item):
                found.add(other)
        peers = self._distinct(item, found)
        if peers[0] is not item and self.heads(peers[0], peers[1:]):
            return peers[1:]
        return peers

    def at_the_level_of(self, page: "Outline", element: Element) -> list[Element]:
        """List the elements with text that have the same tags above them as this one has on its page."""
        return self._by_path.get(page._paths[element], [])

    def heads(self, first: Element, rows: Sequence[Element]) -> bool:
        """Tell whether an element that is built like the rows below it only names their columns, or leads up."""
        if rows and self._leads_up(first):
            return True
        texts = [self.texts[index].text for index in self.span(first)]
        if len(rows) < 3 or len(texts) < 2 or any(len(text) > _LONGEST_HEADER for text in texts):
            return False
        if any(re.search(r"\d", text) or _NO_VALUE.search(text) for text in texts):
            return False
        own_names = _names_in(first).difference(*map(_names_in, rows[:_MOST_TEXTS]))
        if own_names & _HEADER_NAMES:
            return True
        if next(first.iter("a", "img"), None) is not None:
            return False
        return all(any(part.is_figures for part in self.parts(row)) for row in rows)

    def titles_a_group(self, row: Element, typical: Element) -> bool:
        """Tell whether a table's row is one heading or text across the columns that a typical row has."""
        if row.tag != "tr" or not len(row) == 1 < len(typical):
            return False
        return row[0].tag == "th" or len(self.span(row)) == 1

    def _is_a_like_row(self, row: Element, item: Element) -> bool:
        """Tell whether two rows of a table have the same markup, though one has figures where the other has words."""
        if row.tag != "tr" or row.getparent() is not item.getparent() or len(row) < 2:
            return False
        return {part[:3] for part in self.parts(row)} == {part[:3] for part in self.parts(item)}

    def _leads_up(self, element: Element) -> bool:
        """Tell whether it is the first row of a folder's listing, which links to the folder above."""
        targets = {self.page.absolute(link.get("href", "")) for link in element.iter("a")}
        here = self.response.url.partition("?")[0]
        return here.endswith("/") and targets == {urls.join(here, "..")}

    def _distinct(self, item: Element, found: set[Element]) -> list[Element]:
        """Without those around or inside another, and without a second copy of the list, as for small screens."""
        texts = {self.text(other) for other in found if other.getparent() is item.getparent()}
        around = {outer for other in found for outer in other.iterancestors()} - {item}
        found = {other for other in found - around if item not in other.iterancestors()}
        new = {other.getparent() for other in found if self.text(other) not in texts} | {item.getparent()}
        return sorted((other for other in found if other.getparent() in new), key=self.starts.__getitem__)

    def _is_near(self, first: Element, second: Element, is_named_alike: bool) -> bool:
        """Whether two containers are named alike all the way up, or as far as a name that says what they are."""
        if self.aside(first) is not self.aside(second):
            return False
        for mine, theirs in zip(self.ancestry(first), self.ancestry(second), strict=True):
            if is_named_alike or mine is theirs:
                break
            own = set(mine.get("class", "").split())
            other = set(theirs.get("class", "").split())
            if (own or other) and not own & other:
                return False
            is_named_alike = name_of(mine) == name_of(theirs) and bool(telling_classes(mine))
        return True

    def _is_aside(self, element: Element) -> bool:
        # A wrapper of the whole page may be called `with-sidebar`.
        if element in self._around_the_subject or element.tag in ("html", "body"):
            return False
        if element.tag in _ASIDE_TAGS:
            return True
        named = " ".join([str(element.tag), *telling_classes(element), element.get("id", ""), element.get("role", "")])
        if words(named) & ASIDE_NAMES and self.length(element) < self.length(self.root) * 0.5:
            return True
        before = next(element.itersiblings("*", preceding=True), None)
        return before is not None and self._announces_an_aside(before)

    def _announces_an_aside(self, element: Element) -> bool:
        span = self.span(element)
        text = self.texts[span.start] if len(span) == 1 else None
        return bool(text and text.holder.tag in HEADINGS - {"h1"} and _ASIDE_HEADING.search(text.text[:40]))

    @cached_property
    def _around_the_subject(self) -> set[Element]:
        headings = [heading for heading in self.root.iter("h1") if heading.find(".//a") is None]
        central = [*self.root.iter("main"), *headings]
        return {outer for element in central for outer in self.ancestry(element) if outer.tag != "header"}

    @cached_property
    def _paths(self) -> dict[Element | None, int]:
        """A number for each element, the same for all that have the same tags above them."""
        paths: dict[Element | None, int] = {}
        for element in self.starts:
            paths[element] = hash((paths.get(element.getparent()), element.tag))
        return paths

    @cached_property
    def _by_path(self) -> dict[Any, list[Element]]:
        return self._index(self._paths.get)

    @cached_property
    def _by_name(self) -> dict[Any, list[Element]]:
        return self._index(lambda element: (element.tag, name_of(element)))

    def _index(self, key: Callable[[Element], object]) -> dict[Any, list[Element]]:
        found = defaultdict(list)
        for element in filter(self.span, islice(self.starts, 1, None)):
            found[key(element)].append(element)
        return found

    @cached_property
    def _text_parts(self) -> list[Part]:
        def parts() -> Iterator[Part]:
            for text in self.texts:
                holder, outer = text.holder, text.holder.getparent()
                is_figures = len(text.text) < 25 and sum(map(str.isdecimal, text.text)) * 4 > len(text.text)
                yield Part("" if outer is None else outer.tag, holder.tag, name_of(holder), is_figures)

        return list(parts())

    @cached_property
    def _lengths(self) -> list[int]:
        return [0, *accumulate(len(text.text) for text in self.texts)]


def name_of(element: Element) -> str:
    """Its first class, without a record's number. Within one page, a generated name does as well as any."""
    return _RECORD_NUMBER.sub("", next(iter(element.get("class", "").split()), ""))


def share_of(data: Collection[Part], parts: Collection[Part]) -> float:
    """How many of a list's parts an element has. One in another wrapper, or under another name, counts for less."""
    named = {part[1:] for part in parts}
    tagged = {(part.tag, part.is_figures) for part in parts}

    def weight(part: Part) -> float:
        if part in parts:
            return 1.0
        if part[1:] in named:
            return 0.8
        return 0.4 if (part.tag, part.is_figures) in tagged else 0.0

    return fmean(map(weight, data))


def _overlap(first: Set[Part], second: Set[Part]) -> float:
    return len(first & second) / len(first | second)


def _names_in(row: Element) -> frozenset[str]:
    """Give the words of the tags, classes and roles of a row and its cells."""
    elements = (row, *row.iterchildren("*"))
    return words(" ".join(f"{part.tag!s} {part.get('class', '')} {part.get('role', '')}" for part in elements))
