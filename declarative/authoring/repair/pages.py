"""Sets what one page type's pages gave before beside what they give today, rule by rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from declarative.authoring.infer.region import Region
from declarative.authoring.repair.diagnosis import Diagnosis
from declarative.authoring.repair.guess import guessed
from declarative.authoring.repair.judge import Sample, judge
from declarative.authoring.repair.known import DETAIL, KnownLink, KnownPage
from declarative.authoring.repair.links import DetailTarget, FollowTarget, NextTarget
from declarative.authoring.repair.lists import ItemMatcher, ListSample, Values
from declarative.authoring.repair.targets import FieldTarget, Target
from declarative.definition.diagnostics import shown
from declarative.definition.model import Each, Field, KeyPath, LinkRule, Next, PageType, Selection
from declarative.definition.yaml.selections import keys_of
from declarative.extract import passes
from declarative.spider.visit import Visit

Pairs = Sequence[tuple[Region, Values]]
_MOST_ITEMS = 80


class FetchedPage(NamedTuple):
    known: KnownPage
    visit: Visit
    region: Region
    closed: Visit | None  # to a copy of the page, if it never closes its rows

    def as_list(self) -> ListSample:
        if self.closed is None:
            return ListSample(self.region, self.known.items)
        return ListSample(Region(self.closed.response, self.closed.page), self.known.items, self.region)


class PageTypeCheck:
    """`known` has all the known pages of the type, and `pages` are the few that were fetched again."""

    def __init__(self, page_type: PageType, pages: Sequence[FetchedPage], known: Sequence[KnownPage]) -> None:
        self._type = page_type
        self._pages = pages
        self._known = known
        self._visits = {page.region.response: page.visit for page in pages}
        self._visits |= {page.closed.response: page.closed for page in pages if page.closed}

    def diagnoses(self) -> Iterator[Diagnosis]:
        page_type = self._type
        firsts = [(page.region, page.known.items[0]) for page in self._pages if page.known.items]
        yield from self._fields(page_type.page_fields, firsts)
        # What is known of an item does not say which of several rules a link is from.
        detail = page_type.details[0] if len(page_type.details) == len(page_type.merged_details) == 1 else None
        if page_type.each:
            samples = [page.as_list() for page in self._pages]
            pool = [item for page in self._known for item in page.items]
            yield from self._list(page_type.each, page_type.fields, detail, samples, pool)
        elif not page_type.page_format.has_rows:
            yield from self._fields(page_type.fields, firsts, detail=detail)
        for number, rule in enumerate(page_type.follow, 1):
            if not rule.per_item:
                yield from self._follow(rule, number)
        if page_type.next:
            yield from self._next(page_type.next)

    def _list(
        self,
        each: Each,
        fields: Sequence[Field],
        detail: LinkRule | None,
        samples: Sequence[ListSample],
        pool: Sequence[Values],
    ) -> Iterator[Diagnosis]:
        targets: dict[str, Target] = {one.name: FieldTarget(one) for one in fields if _selects(one) and not one.fields}
        if detail and _is_plain(detail):
            targets[DETAIL] = DetailTarget("detail", detail, self._visits)
        if each.table and not fields:
            columns = {name for item in pool for name in item if name != DETAIL}
            targets |= {name: FieldTarget(Field(name=name, selection=Selection())) for name in columns}
        diagnosis, pairing = ItemMatcher(samples, targets, pool).repaired(each)
        if diagnosis and diagnosis.new and not (fields or detail or "table" in diagnosis.new):
            diagnosis = replace(diagnosis, new={}, message="the items are no longer in a table, so they need fields")
        pairs, unknown = pairing.pairs[:: len(pairing.pairs) // _MOST_ITEMS + 1], pairing.unknown[:_MOST_ITEMS]
        is_lost = pairing.has_turned_over and diagnosis and not diagnosis.is_harmless
        if is_lost and (guesses := guessed(each, targets, samples[0].region, pool)):
            yield from guesses
            return
        found = [diagnosis] if diagnosis else []
        for inner in self._fields(fields, pairs, unknown, detail):
            found.append(replace(inner, needs=inner.needs or diagnosis.at) if diagnosis and diagnosis.new else inner)
        if any(one.new for one in found) and (row := _odd_row(targets, found, unknown, pool)):
            doubt = f"but then the list would have a row that is unlike the known ones: {shown(row)}"
            found = [one.withdrawn(doubt) if one.new else one for one in found]
        yield from found

    def _fields(
        self, fields: Sequence[Field], pairs: Pairs, unknown: Sequence[Region] = (), detail: LinkRule | None = None
    ) -> Iterator[Diagnosis]:
        # A template may use the item's other values, which its own rules may not find today.
        pairs = [(region.at(region.node, {**(region.values or {}), **item}), item) for region, item in pairs]
        for one in filter(_selects, fields if pairs else ()):
            if one.fields:
                yield from self._nested(one, pairs)
            elif one.hidden and not any(one.name in item for _, item in pairs):
                if not any(FieldTarget(one).read(region, one.selection) is not None for region, _ in pairs):
                    yield _left(one.selection.at, "it finds nothing, and a hidden field's values are not kept")
            else:
                target = FieldTarget(one)
                samples = [Sample(region, target.expected(item.get(one.name))) for region, item in pairs]
                yield from filter(None, [judge(target, samples, unknown)])
        if detail and _is_plain(detail):
            samples = [Sample(region, item.get(DETAIL)) for region, item in pairs]
            yield from filter(None, [judge(DetailTarget("detail", detail, self._visits), samples, unknown)])

    def _nested(self, outer: Field, pairs: Pairs) -> Iterator[Diagnosis]:
        samples = []
        for region, item in pairs:
            value = item.get(outer.name)
            objects = [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, Mapping)]
            samples.append(ListSample(region, objects))
        if not keys_of(outer.selection):
            yield from self._fields(outer.fields, [(region, one) for region, objects, _ in samples for one in objects])
        else:
            pool = [one for sample in samples for one in sample.items]
            yield from self._list(Each(selection=outer.selection), outer.fields, None, samples, pool)

    def _follow(self, rule: LinkRule, number: int) -> Iterator[Diagnosis]:
        def own(page: KnownPage) -> list[KnownLink]:
            links = (one for one in page.followed if one.to == rule.to and one.number in (0, number))
            return [one for one in links if passes(rule, one.key)]

        links = {page.region: own(page.known) for page in self._pages}
        pool = {link.key for page in self._known for link in own(page)}
        rivals = [one for one in self._type.follow if one.to == rule.to and one is not rule and _is_plain(one)]
        if rivals and not any(link.number for found in links.values() for link in found):
            # The store does not say which rule gave a link, so this one gets what the others do not find.
            targets = [FollowTarget(one, self._visits, ()) for one in rivals]
            found = [{key for region in links for key in one.read(region, one.selection) or ()} for one in targets]
            if not all(keys & pool for keys in found):
                if _is_plain(rule) and self._finds_nothing(rule, list(links)):
                    message = f"it finds nothing, and its links cannot be told from other rules' to '{rule.to}'"
                    yield _left(rule.at, message)
                return
            pool -= set().union(*found)
            links = {region: [one for one in known if one.key in pool] for region, known in links.items()}
        yield from self._fields(rule.carry, [(region, known[0].carried) for region, known in links.items() if known])
        if _is_plain(rule):
            samples = [
                Sample(region, list(dict.fromkeys(one.key for one in known)) or None) for region, known in links.items()
            ]
            yield from filter(None, [judge(FollowTarget(rule, self._visits, pool), samples)])
        elif self._finds_nothing(rule, [region for region, known in links.items() if known]):
            yield _left(rule.at, "it finds nothing, and repair does not look for forms")

    def _next(self, paging: Next) -> Iterator[Diagnosis]:
        rule, going_on = paging.rule, [page.region for page in self._pages if page.known.next]
        if _is_plain(rule) and not paging.param:
            samples = [Sample(page.region, page.known.next) for page in self._pages]
            yield from filter(None, [judge(NextTarget("next", rule, self._visits), samples)])
        elif self._finds_nothing(rule, going_on):
            yield _left(rule.at, "it finds nothing, and repair does not look for forms or cursors")
        for one in (paging.condition, paging.max_pages):
            if isinstance(one, Field) and going_on and not any(region.page.holds(one) for region in going_on):
                yield _left(one.selection.at, "it finds nothing, and its values are not kept")

    def _finds_nothing(self, rule: LinkRule, regions: Sequence[Region]) -> bool:
        selections = [one for one in (rule.selection, rule.submit and Selection(css=(rule.submit,))) if one]
        return bool(regions) and any(not any(region.select(one) for region in regions) for one in selections)


def _odd_row(
    targets: Mapping[str, Target], diagnoses: Sequence[Diagnosis], unknown: Sequence[Region], pool: Sequence[Values]
) -> str | None:
    """The text of a new item whose values, once these repairs are made, would be unlike the known ones."""
    changed = {one.at: one for one in diagnoses if not one.is_harmless}
    checks = []
    for name, target in targets.items():
        diagnosis = changed.get(target.selection.at)
        known = [target.expected(item.get(name)) for item in pool]
        if (selection := diagnosis.selection if diagnosis else target.selection) and any(
            one is not None for one in known
        ):
            checks.append((target, selection, known))
    for item in (one for one in unknown if one.is_markup):
        row = [(target, target.read(item, selection), known) for target, selection, known in checks]
        if any(value is not None for _, value, _ in row) and any(target.is_odd(item, *rest) for target, *rest in row):
            return item.text(item.root)
    return None


def _left(at: KeyPath, message: str) -> Diagnosis:
    return Diagnosis(at=at, old={}, message=message)


def _reads_the_page(selection: Selection) -> bool:
    is_elsewhere = selection.has_value or selection.response_header is not None
    return not is_elsewhere and (selection.source is None or _reads_the_page(selection.source))


def _selects(field: Field) -> bool:
    return _reads_the_page(field.selection)


def _is_plain(rule: LinkRule) -> bool:
    return rule.selection is not None and _reads_the_page(rule.selection) and rule.submit is None
