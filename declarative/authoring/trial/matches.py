"""How many matches each selector of a page type had on one page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from declarative.authoring.trial.hints import Probe, hints
from declarative.definition.model import Field, LinkRule, Selection
from declarative.extract import Extractor, describe
from declarative.spider.visit import Visit

_NO_ROWS = {"rows": "The page has no rows under its header.", "records": "The calendar has no events on those days."}


@dataclass(frozen=True, slots=True)
class Matches:
    """`count` is None for a selector that was not put to the page, as a field is not when `each` finds nothing."""

    name: str
    selector: str
    count: int | None
    hints: list[str] = field(default_factory=list)


def count_matches(visit: Visit) -> list[Matches]:
    """The counts are those of the visit. Hints are worked out on a page of their own, and run no Python."""
    page = Extractor().page_of(visit.response, visit.page_type, visit.page.values)
    return list(_Counter(visit).page_type(Probe(page, visit.response, visit.page_type, [None])))


class _Counter:
    def __init__(self, visit: Visit) -> None:
        self._counts = visit.page.matches

    def page_type(self, whole: Probe) -> Iterator[Matches]:
        page_type, items = whole.page_type, whole
        yield from self._fields("", page_type.page_fields, whole)
        page_format = whole.page.format
        if page_type.each or page_format.has_rows:
            bare = replace(page_type, format=page_format.name, fields=(), page_fields=(), where=(), expand=())
            items = whole.inside([record.node for record in whole.page.items(bare).records])
        if page_format.has_rows and not (page_type.each or items.nodes):
            yield Matches("format", page_format.name, 0, [_NO_ROWS[page_format.shape]])
        if page_type.each:
            yield from self._selection("each", page_type.each.selection, whole)
        yield from self._fields("", page_type.fields, items)
        for number, detail in enumerate(page_type.details, 1):
            yield from self._rule(f"detail {number}" if len(page_type.details) > 1 else "detail", detail, items)
        for number, rule in enumerate(page_type.follow, 1):
            name = f"follow {number}" if len(page_type.follow) > 1 else "follow"
            place = items if rule.per_item else whole
            yield from self._rule(name, rule, place)
            yield from self._fields(f"{name}: ", rule.carry, place)
        if paging := page_type.next:
            yield from self._rule("next", paging.rule, whole)
            for name, one in (("next: while", paging.condition), ("next: max_pages", paging.max_pages)):
                if isinstance(one, Field):
                    yield from self._selection(name, one.selection, whole)

    def _fields(self, lead: str, fields: Iterable[Field], probe: Probe) -> Iterator[Matches]:
        for one in fields:
            yield from self._selection(lead + one.name, one.selection, probe)
            if one.fields:
                inner = probe.inside(probe.select(one.selection)) if _selects(one.selection) else probe
                yield from self._fields(f"{lead}{one.name}.", one.fields, inner)

    def _rule(self, name: str, rule: LinkRule, probe: Probe) -> Iterator[Matches]:
        if rule.selection:
            yield from self._selection(name, rule.selection, probe)
        if rule.submit:
            forms = Selection(css=(rule.submit,))
            count = len(probe.select(forms, limit=None))
            yield Matches(f"{name}: submit", rule.submit, count, [] if count else hints(forms, probe))

    def _selection(self, name: str, selection: Selection, probe: Probe) -> Iterator[Matches]:
        if selection.source:
            yield from self._selection(f"{name}: from", selection.source, probe)
        if _selects(selection):
            count = self._counts.get(selection.at)
            yield Matches(name, describe(selection), count, hints(selection, probe) if count == 0 else [])


def _selects(selection: Selection) -> bool:
    """A constant does not, nor does a field that reads the item itself."""
    return replace(selection, value=None, has_value=False, calc=None) != Selection(at=selection.at)
