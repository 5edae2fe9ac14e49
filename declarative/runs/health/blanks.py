"""Blank pages: those that are no list pages, and gave no value and no link. A refusal with status 200 is one."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from declarative.definition.model import Definition, PageType
from declarative.runs.health.baseline import Baseline
from declarative.runs.health.edits import Edits
from declarative.spider.tally import TALLY, Tally
from declarative.watch.pages import Pages, page_id
from rubberneck.store import Outcome, Outcomes


@dataclass(frozen=True, slots=True)
class Blanks:
    """Of one page type, which has so many `pages` in all. Those beyond the baseline's share count as `failed`."""

    outcomes: list[Outcome]
    pages: int
    failed: int

    def to_json(self) -> dict[str, Any]:
        example = self.outcomes[-1]
        title = example.facts[TALLY].get("title", "")
        return {
            "count": len(self.outcomes),
            "of": self.pages,
            "failed": self.failed,
            "url": example.request.url,
            "title": title,
        }


def find_blanks(
    definition: Definition, outcomes: Outcomes, pages: Mapping[str, int], baseline: Baseline, edits: Edits, known: Pages
) -> dict[str, Blanks]:
    """The blank pages of each type. `pages` has how many of each type were read."""
    watched = {name for name, page in definition.pages.items() if not page.is_list and _has_rules(page)}
    if not watched:
        return {}
    found: defaultdict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes.having(TALLY):
        name = outcome.request.meta.get("page")
        tally = Tally.of(outcome.facts)
        if name in watched and outcome.request.role != "index" and not outcome.failure and tally and tally.is_blank:
            found[name].append(outcome)
    blanks = {}
    for name, blank in found.items():
        total = max(pages.get(name, 0), len(blank))
        failed = 0 if edits.of_page("fields", name, name) else _excess(name, len(blank), total, baseline)
        if failed and _leads_elsewhere(edits, blank[0].request.role):
            failed = min(failed, sum(_gave_before(known, outcome) for outcome in blank))
        blanks[name] = Blanks(blank, total, failed)
    return blanks


def _has_rules(page: PageType) -> bool:
    """What a `parse` hook should give is not known: it may only save the page."""
    return bool(page.fields or page.page_fields or page.follow or page.next)


def _excess(page_type: str, blank: int, pages: int, baseline: Baseline) -> int:
    if baseline.blank_pages is None:
        return 0
    earlier = baseline.blank_pages.get(page_type)
    return max(0, blank - round(pages * earlier["count"] / earlier["of"])) if earlier else blank


def _leads_elsewhere(edits: Edits, role: str) -> bool:
    """Whether an edit may have led to other pages, of which nothing is known."""
    if role == "detail":
        return edits.of_any_page("detail")
    return edits.of_any_page("follow") or edits.of_site("starts")


def _gave_before(known: Pages, outcome: Outcome) -> bool:
    page = known.get(page_id(outcome.request))
    return page is not None and page.tally.gave
