"""Which list an element is in."""

from collections.abc import Iterator, Sequence

from declarative.authoring.builder import pointing
from declarative.authoring.builder.tab import Tab
from declarative.authoring.infer.examples.listing import find_listing
from declarative.authoring.infer.lists.each import common_ancestor, each_for
from declarative.authoring.infer.lists.finder import Repeat
from declarative.authoring.infer.lists.outline import HEADINGS, Outline
from declarative.authoring.infer.similarity import kind_of
from declarative.authoring.infer.suggest import Survey, survey
from declarative.definition.model import Each
from rubberneck.web.tree.elements import Element

_LIST_TAGS = ("ul", "ol", "table")


def surveyed(tab: Tab) -> Survey:
    if "survey" not in tab.outline.memo:
        tab.outline.memo["survey"] = survey(tab.outline)
    found: Survey = tab.outline.memo["survey"]
    return found


def is_list_page(tab: Tab) -> bool:
    return surveyed(tab).is_list


def list_at(tab: Tab, element: Element) -> Each | None:
    """The page's main list, or else that of the element's like. A page about one thing has none."""
    each = next((each for each in _candidates(tab, element) if tab.locate(each, element)), None)
    return each and (own_list(tab, each, element) or each)


def own_list(tab: Tab, each: Each, element: Element) -> Each | None:
    """Where the rows stand in separate lists, the `each` of the one that has this element."""
    page = tab.outline
    if each.siblings or each.table:
        return None
    rows = page.select(each.selection)
    own = next((outer for outer in page.ancestry(element) if outer in rows), None)
    if own is None or len(rows) < 3:
        return None
    top = common_ancestor(page, rows)
    sections: dict[Element, list[Element]] = {}
    for row in rows:
        section = next(outer for outer in page.ancestry(row) if outer is top or outer.getparent() is top)
        sections.setdefault(section, []).append(row)
    wanted = next(members for members in sections.values() if own in members)
    if len(wanted) < 2 or not _are_apart(page, sections):
        return None
    best = each_for(page, [own, *wanted])
    return best[0] if best and len(page.select(best[0].selection)) == len(wanted) else None


def main_list(tab: Tab) -> Each | None:
    found = surveyed(tab)
    main = found.lists[0] if found.is_list else None
    if isinstance(main, Repeat) and (
        best := each_for(tab.outline, [main.typical, *main.items], siblings=main.siblings)
    ):
        return best[0]
    return None


def _candidates(tab: Tab, element: Element) -> Iterator[Each]:
    if main := main_list(tab):
        yield main
    if listing := find_listing([pointing.example_at(tab.outline, element)], [tab.outline]):
        yield listing.each


def _are_apart(page: Outline, sections: dict[Element, list[Element]]) -> bool:
    """The rows of a grid are one list, and so are many groups that are built alike, such as a job board's teams."""
    if len({kind_of(section) for section in sections}) > 1:
        return True
    return len(sections) == 2 and all(_is_a_list(page, *entry) for entry in sections.items())


def _is_a_list(page: Outline, section: Element, rows: Sequence[Element]) -> bool:
    before = next(section.itersiblings("*", preceding=True), None)
    if section.tag in _LIST_TAGS or section.get("id") or (before is not None and before.tag in HEADINGS):
        return True
    return any(set(rows).isdisjoint(page.ancestry(heading)) for heading in section.iter(*HEADINGS))
