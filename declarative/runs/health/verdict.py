"""Whether a finished run may replace the earlier output."""

from collections.abc import Iterator, Mapping
from typing import Any

from declarative.runs.findings import Finding
from declarative.runs.health.survey import Survey
from declarative.runs.health.trend import SLACK, Trend
from declarative.runs.plan import Plan
from declarative.runs.storage.items import fill
from declarative.runs.summary import Summary

_NO_ITEMS: Mapping[str, Any] = {"items": 0, "filled": {}}


def problems(plan: Plan, summary: Summary, survey: Survey, spared: int = 0) -> list[Finding]:
    """A run with none is healthy. So many pages were `spared`, as they are known, and count as done."""
    found = [*_failed(plan, summary, spared), *_gaps(plan, summary)]
    found += [*_too_few(plan, summary, survey), *_unfilled(plan, summary)]
    found += _lost(plan, survey)
    by_type = trends(summary, survey)
    for trend in by_type.values():
        found += trend.problems(plan.expect, is_one_of_several=len(by_type) > 1)
    if found and summary.failures and summary.is_unreachable:
        # All the others follow from this one.
        failure = summary.failures[0]
        url = failure["examples"][0]["url"]
        return [Finding("unreachable", url=url, reason=failure["reason"], cause=failure["id"])]
    return found


def trends(summary: Summary, survey: Survey) -> dict[str, Trend]:
    by_type = {}
    for name, sighted in survey.sightings.types.items():
        table = summary.tables.get(name, _NO_ITEMS)
        # Only now are all the columns known that a page or Python code names.
        sighted.watched.columns = list(table["filled"]) or sighted.watched.columns
        by_type[name] = Trend(survey, sighted, table)
    return by_type


def allows_gaps(plan: Plan, gaps: int, list_pages: int) -> bool:
    allowed = plan.expect.max_gaps
    return gaps <= (allowed * list_pages if isinstance(allowed, float) else allowed) + SLACK


def _failed(plan: Plan, summary: Summary, spared: int) -> Iterator[Finding]:
    requests = summary.done + spared + summary.failed
    failed = summary.failed + summary.failed_blanks
    allowed = plan.expect.max_failed
    if failed > requests * allowed + SLACK:
        yield Finding("too-many-failed", failed=failed, blank=summary.failed_blanks, requests=requests, allowed=allowed)


def _gaps(plan: Plan, summary: Summary) -> Iterator[Finding]:
    allowed = plan.expect.max_gaps
    is_share = isinstance(allowed, float) and allowed > 0
    if not allows_gaps(plan, summary.gaps, summary.list_pages):
        yield Finding(
            "gaps",
            url=summary.gap_pages[0].facts["url"],
            gaps=summary.gaps,
            list_pages=summary.list_pages,
            allowed=allowed,
            is_share=is_share,
        )


def _too_few(plan: Plan, summary: Summary, survey: Survey) -> Iterator[Finding]:
    least = plan.expect.min_items
    if least is None and not plan.expects_items:
        if not summary.pages:
            yield Finding("no-pages")
        return
    if least is None:
        least = 0 if survey.is_partial else 1
    unread = sum(losses.excused for losses in survey.missing.losses.values()) if survey.is_partial else 0
    items = summary.items + unread
    if items < min(least, plan.settings.max_items or least):
        yield Finding("too-few-items", items=items, least=least)


def _unfilled(plan: Plan, summary: Summary) -> Iterator[Finding]:
    if not summary.items:
        return
    for field, least in plan.expect.fields.items():
        # A type with no items counts only if no other has the field.
        holders = [name for name, table in summary.tables.items() if table["items"] and field in table["filled"]]
        for name in holders or [""]:
            share = fill(summary.tables.get(name), field)
            if share < least - SLACK:
                item_type = name if len(holders) > 1 else None
                yield Finding("field-unfilled", field=field, item_type=item_type, share=share, least=least)


def _lost(plan: Plan, survey: Survey) -> Iterator[Finding]:
    losses = survey.missing.losses.values()
    lost = sum(of_type.lost for of_type in losses)
    known = sum(of_type.known for of_type in losses)
    allowed = plan.expect.max_failed
    if lost > known * allowed + SLACK:
        yield Finding("items-unseen", items=lost, known=known, allowed=allowed)
