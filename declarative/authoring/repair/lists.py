"""Pairs today's items with the known ones, and finds `each` again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from declarative.authoring.infer.lists.each import each_candidates, each_for
from declarative.authoring.infer.lists.outline import Outline, name_of
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import GENERATED_COST
from declarative.authoring.repair.diagnosis import Diagnosis, each_keys
from declarative.authoring.repair.targets import Target, key_of
from declarative.definition.model import Each
from declarative.definition.yaml.selections import shortest
from declarative.definition.yaml.writing import inline
from declarative.runs.wording.numbers import counted
from rubberneck.web.tree.elements import Element

Values = Mapping[str, Any]
# A field's name and one of its values, which is a clue to the item that had it.
FieldValue = tuple[str, str]

_ANCHORS = 6
_LEVELS = 8
_CANDIDATES = 20


class ListSample(NamedTuple):
    """`sent` is the page itself, where `region` is a copy with its rows closed."""

    region: Region
    items: Sequence[Values]
    sent: Region | None = None

    def found_by(self, each: Each) -> list[Region]:
        # `main > div` gives every row of the copy, and only the first of the page.
        if self.sent and len(self.sent.select(each.selection)) != len(self.region.select(each.selection)):
            return []
        return self.region.items(each)


@dataclass
class Pairing:
    """`score` grows with the known values that are inside their own item, and falls with matches that are no items."""

    pairs: list[tuple[Region, Values]] = field(default_factory=list)
    unknown: list[Region] = field(default_factory=list)
    junk: list[Region] = field(default_factory=list)  # those of the unknown that are no items of this list
    heads: dict[Region, Element] = field(default_factory=dict)  # what `each` matched for each
    score: float = 0.0
    has_turned_over: bool = False  # no selector finds more than a few of the known items


_Option = tuple[Pairing, float, Each]


class ItemMatcher:
    """`targets` are the rules that are read inside an item, by the key of their known value.

    `pool` has the known items of these pages and of others, since items move from page to page.
    """

    def __init__(self, samples: Sequence[ListSample], targets: Mapping[str, Target], pool: Sequence[Values]) -> None:
        self._samples = samples
        self._targets = targets
        self._pool = list({key_of([*self._clues(item)]): item for item in pool}.values())
        self._owners: dict[FieldValue, list[int]] = defaultdict(list)
        for number, item in enumerate(self._pool):
            for clue in self._clues(item):
                self._owners[clue].append(number)
        self._wholes = [sum(map(self._weight, self._clues(item))) for item in self._pool]
        self._located = {sample.region: self._clues_on(sample.region) for sample in samples}
        self._outlines = {
            region: Outline(region.response, region.page, region.node, is_markup=region.is_markup)
            for region, *_ in samples
        }
        self._is_choosy = False
        self._has_several_places = False

    def repaired(self, each: Each) -> tuple[Diagnosis | None, Pairing]:
        """What there is to say about `each`, and the items that it or its replacement gives."""
        self._is_choosy = ":not(" in "".join(each.selection.css)
        self._has_several_places = "," in "".join(each.selection.css)
        old = self._pairing(each, read_fields=True)
        known = sum(len(sample.items) for sample in self._samples)
        options = [(self._pairing(way), cost, way) for way, cost in self._distinct(self._candidates(each))]
        best, _, way = min(options, key=_rank, default=(old, 0, each))
        is_better = _is_better(best, old)
        if is_better and (best.junk or self._lost(best)):
            options += [(self._pairing(narrow), cost, narrow) for narrow, cost in self._narrowed(way, options)]
            # One that takes in a box of links to known items may find more of them than the right one does.
            ranked = sorted(options, key=_rank)
            best, _, way = next((option for option in ranked if self._is_sound(option[0], old, known)), ranked[0])
        diagnosis = Diagnosis(at=each.selection.at, old=each_keys(each), message="")
        count = min(len(best.pairs), known)
        finds = f"finds {count:,} of {counted(known, 'known item')}"
        if is_better and _is_enough(best, known):
            if not (best.junk or self._lost(best)):
                return replace(diagnosis, new=each_keys(way), message=finds), best
            fault = "also rows of another kind" if best.junk else "misses others that are on the page"
            return replace(
                diagnosis, message=f"the best selector, {inline(shortest(each_keys(way)))}, {finds}, but {fault}"
            ), old
        if old.pairs or not known:
            return None, old
        old.has_turned_over = True
        if any(self._gives_values(item) for item in old.unknown):
            message = "none of the known items is on today's pages, so its fields could not be checked"
            return replace(diagnosis, message=message, is_harmless=True), old
        better = f"the best selector {finds}, which is too few to be sure" if count else "none is on today's pages"
        return replace(diagnosis, message=f"it finds none of {counted(known, 'known item')}, and {better}"), old

    def _is_sound(self, pairing: Pairing, old: Pairing, known: int) -> bool:
        return _is_better(pairing, old) and _is_enough(pairing, known) and not (pairing.junk or self._lost(pairing))

    def _distinct(self, ways: Mapping[Each, float]) -> Iterable[tuple[Each, float]]:
        """Of those that match the same elements, the cheapest."""
        found: dict[object, tuple[Each, float]] = {}
        for way, cost in sorted(ways.items(), key=lambda option: option[1]):
            matches = tuple(match for region, *_ in self._samples for match in region.select(way.selection))
            found.setdefault((matches, way.siblings, way.table), (way, cost))
        return found.values()

    def _lost(self, pairing: Pairing) -> bool:
        """Whether a page's known item is still there in full, and is not among the pairs."""
        paired = {key_of([*self._clues(item)]) for _, item in pairing.pairs}
        for region, items, _ in self._samples:
            page = self._outlines[region]
            located = self._located[region]
            shown = {clue for element, clues in located.items() if page.aside(element) is None for clue in clues}
            for clues in map(self._clues, items):
                if clues.keys() <= shown and key_of([*clues]) not in paired and 1.0 in map(self._weight, clues):
                    return True
        return False

    def _narrowed(self, each: Each, options: Sequence[_Option]) -> Iterator[tuple[Each, float]]:
        """For just the items that the best few give, without those that are of another kind."""
        if each.table:
            return
        for region, *_ in self._samples[:2]:
            wanted: dict[Element, None] = {}
            held: set[int] = set()
            for pairing, _, way in sorted(options, key=_rank):
                heads = {item: head for item, head in pairing.heads.items() if item.response is region.response}
                new = {item: known for item, known in pairing.pairs if item in heads and id(known) not in held}
                if new and way.siblings == each.siblings and not way.table:
                    like = (
                        [] if held else [item for item in pairing.unknown if item in heads and item not in pairing.junk]
                    )
                    wanted |= dict.fromkeys(heads[item] for item in (*new, *like) if heads[item] in region.starts)
                    held |= set(map(id, new.values()))
            if wanted and (found := each_for(region, list(wanted), siblings=each.siblings)):
                yield found

    def _gives_values(self, item: Region) -> bool:
        return all(target.read(item, target.selection) is not None for target in self._targets.values())

    def _clues(self, item: Values) -> dict[FieldValue, None]:
        found = ((name, piece) for name, target in self._targets.items() for piece in target.pieces(item.get(name)))
        return {(name, key_of(piece)): None for name, piece in found}

    def _weight(self, clue: FieldValue) -> float:
        """A long text that only one item has tells that item; a number may be another's by now."""
        is_text = len(clue[1]) > 3 and any(map(str.isalpha, clue[1]))
        return (1.0 if is_text else 0.5) / len(self._owners[clue])

    def _clues_on(self, region: Region) -> dict[Element, set[FieldValue]]:
        located: dict[Element, set[FieldValue]] = defaultdict(set)
        own = next(sample.items for sample in self._samples if sample.region is region)
        for name, target in self._targets.items():
            for key, locations in target.index(region).items():
                if (name, key) not in self._owners:
                    continue
                for location in locations:
                    located[location.element].add((name, key))
            # A text may have gained some words around it.
            for value in (item.get(name) for item in own[:100]):
                if isinstance(value, str) and value not in target.index(region) and (name, value) in self._owners:
                    for location in target.locations(region, value):
                        located[location.element].add((name, value))
        return located

    def _candidates(self, old: Each) -> dict[Each, float]:
        ways: dict[Each, float] = {}
        for region, located in islice(((region, located) for region, located in self._located.items() if located), 2):
            inner = [
                holder
                for holder in located
                if not any(located[holder] <= located.get(child, set()) for child in holder)
            ]
            telling = sorted(inner, key=lambda holder: -max(map(self._weight, located[holder])))
            # Some from the start, which are all of one item's, and some from further on, past any menu.
            anchors = [*inner[:3], *telling[: len(telling) // 2 + 1 : len(telling) // (2 * _ANCHORS) + 1]]
            around = (outer for anchor in anchors for outer in islice(region.ancestry(anchor), _LEVELS))
            for element in dict.fromkeys(around):
                ways |= self._candidates_for(region, element, old)
        return ways

    def _candidates_for(self, region: Region, element: Element, old: Each) -> Iterator[tuple[Each, float]]:
        # An item is the whole card, and not just the part of it that has the values.
        part = 0.3 if len(element) > 1 else 1.0
        if element.tag in ("article", "li", "tr"):
            part = 0.0
        ways = list(each_candidates(region, element))
        ways = ways[:_CANDIDATES] + [(way, cost) for way, cost in ways[_CANDIDATES:] if cost >= GENERATED_COST][:3]
        for way, cost in ways:
            yield way, cost + part
            if old.table and element.tag == "table":
                yield replace(way, table=True, header_row=old.header_row), cost - 3
        if region.node is None:
            yield from ((replace(way, siblings=True), cost + 2) for way, cost in ways[: None if old.siblings else 3])

    def _pairing(self, each: Each, *, read_fields: bool = False) -> Pairing:
        pairing = Pairing()
        for sample in self._samples:
            region, items = sample.region, sample.found_by(each)
            members = _members(region, each, items)
            held = [self._held(region, elements) for elements in members]
            pairing.heads |= {item: elements[0] for item, elements in zip(items, members, strict=True) if elements}
            if read_fields:
                for item, clues in zip(items, held, strict=True):
                    values = {name: target.read(item, target.selection) for name, target in self._targets.items()}
                    clues.update(self._clues(values))
            elif not self._has_several_places:
                for index in self._set_aside(region, members):
                    held[index].clear()
            paired: dict[int, int] = {}
            taken: set[int] = set()
            for score, index, number in sorted(self._matches(held), key=lambda match: -match[0]):
                if index not in paired and number not in taken:
                    paired[index] = number
                    taken.add(number)
                    pairing.score += score
            pairing.pairs += [(items[index], self._pool[number]) for index, number in sorted(paired.items())]
            unknown = [item for index, item in enumerate(items) if index not in paired]
            pairing.unknown += unknown
            if paired and region.is_markup and not read_fields:
                junk = self._junk(region, [items[index] for index in paired], unknown, pairing.heads)
                pairing.junk += junk
                pairing.score -= len(junk)
        return pairing

    def _set_aside(self, region: Region, members: Sequence[list[Element]]) -> list[int]:
        """Give the places of the matches that are in a box beside the others. Such a box only names known items."""
        page = self._outlines[region]
        aside = [
            index
            for index, elements in enumerate(members)
            if elements and page.aside(elements[0].getparent()) is not None
        ]
        return aside if len(aside) < len(members) else []

    def _junk(
        self, region: Region, paired: Sequence[Region], unknown: Sequence[Region], heads: Mapping[Region, Element]
    ) -> list[Region]:
        """A new item is built and classed like the known ones, and stands among them."""
        unknown = [item for item in unknown if item in heads and (item.texts or item.root.find(".//a") is not None)]
        if not unknown:
            return []
        page = self._outlines[region]
        known = [heads[item] for item in paired]
        among = {peer for head in known[:: len(known) // 2 + 1] for peer in page.peers(head)}
        places = {_place(head) for head in known}
        classes = [set(head.get("class", "").split()) for head in known]
        usual = set.union(*classes)
        # With many known items, a class that they all have is the list's; with few, it may be `odd`.
        shared = set.intersection(*classes) if len(known) > 2 else set()

        def is_junk(item: Region) -> bool:
            head = heads[item]
            own = set(head.get("class", "").split())
            has_same_classes = shared <= own and (own <= usual or not self._is_choosy)
            return not (has_same_classes and head in among and _place(head) in places)

        return list(filter(is_junk, unknown))

    def _held(self, region: Region, members: list[Element]) -> set[FieldValue]:
        located = self._located[region]
        return {clue for member in members for inner in member.iter() for clue in located.get(inner, ())}

    def _matches(self, held: list[set[FieldValue]]) -> Iterator[tuple[float, int, int]]:
        for index, clues in enumerate(held):
            scores: dict[int, float] = defaultdict(float)
            for clue in clues:
                owners = self._owners.get(clue, ())
                if len(owners) < 200:
                    for number in owners:
                        scores[number] += self._weight(clue)
            for number, score in scores.items():
                if score >= min(0.75, 0.6 * self._wholes[number]):
                    # Every field counts, also one whose value many items share.
                    names = {name for name, _ in clues & self._clues(self._pool[number]).keys()}
                    yield len(names) + score / 100, index, number


def _is_better(pairing: Pairing, old: Pairing) -> bool:
    return pairing.score > max(old.score, 0) * 1.15


def _is_enough(pairing: Pairing, known: int) -> bool:
    count = min(len(pairing.pairs), known)
    return count >= min(3, known / 2) and count >= known * 0.2


def _members(region: Region, each: Each, items: Sequence[Region]) -> list[list[Element]]:
    """The page's own elements in each item. A run of siblings is made of copies."""
    if not (each.siblings and items):
        return [[item.root] if item.is_markup else [] for item in items]
    heads = [match for match in region.select(each.selection) if isinstance(match, Element)]
    return [[head, *islice(head.itersiblings(), len(item.root) - 1)] for head, item in zip(heads, items, strict=True)]


def _place(element: Element) -> tuple[tuple[object, str], ...]:
    return tuple((outer.tag, name_of(outer)) for outer in islice(element.iterancestors(), 3))


def _rank(option: _Option) -> tuple[float, float]:
    return -round(option[0].score, 1), option[1]
