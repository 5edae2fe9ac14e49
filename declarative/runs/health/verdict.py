"""Whether a finished run may replace the earlier output."""

from collections.abc import Iterator, Mapping
from typing import Any

from declarative.runs.findings import Finding
from declarative.runs.health.baseline import Baseline
from declarative.runs.plan import Plan
from declarative.runs.storage.items import fill
from declarative.runs.summary import Summary

# A field that was this well filled may not lose a third of that. Among few items, it may not all but vanish.
_WAS_FILLED, _MAY_LOSE, _IS_EMPTY, _ENOUGH_ITEMS = 0.9, 1 / 3, 0.1, 20
# So that 9 of 10 is not under 90%.
_SLACK = 1e-9


def problems(plan: Plan, summary: Summary, baseline: Baseline | None) -> list[Finding]:
    """A run with none is healthy."""
    found = [*_failed(plan, summary), *_gaps(plan, summary), *_too_few(plan, summary), *_unfilled(plan, summary)]
    if baseline:
        found += [*_dropped(plan, summary, baseline), *_emptied(plan, summary, baseline)]
    if found and summary.failures and summary.is_unreachable:
        # All the others follow from this one.
        failure = summary.failures[0]
        url = failure["examples"][0]["url"]
        return [Finding("unreachable", url=url, reason=failure["reason"], cause=failure["id"])]
    return found


def _failed(plan: Plan, summary: Summary) -> Iterator[Finding]:
    requests = summary.done + summary.failed
    failed = summary.failed + summary.failed_blanks
    allowed = plan.expect.max_failed
    if failed > requests * allowed + _SLACK:
        yield Finding("too-many-failed", failed=failed, blank=summary.failed_blanks, requests=requests, allowed=allowed)


def _gaps(plan: Plan, summary: Summary) -> Iterator[Finding]:
    allowed = plan.expect.max_gaps
    is_share = isinstance(allowed, float) and allowed > 0
    most = allowed * summary.list_pages if is_share else allowed
    if summary.gaps > most + _SLACK:
        yield Finding(
            "gaps",
            url=summary.gap_pages[0].facts["url"],
            gaps=summary.gaps,
            list_pages=summary.list_pages,
            allowed=allowed,
            is_share=is_share,
        )


def _too_few(plan: Plan, summary: Summary) -> Iterator[Finding]:
    least = plan.expect.min_items
    if least is None and not plan.expects_items:
        if not summary.pages:
            yield Finding("no-pages")
        return
    if least is None:
        least = 1
    if summary.items < min(least, plan.settings.max_items or least):
        yield Finding("too-few-items", items=summary.items, least=least)


def _unfilled(plan: Plan, summary: Summary) -> Iterator[Finding]:
    if not summary.items:
        return
    for field, least in plan.expect.fields.items():
        # A type with no items counts only if no other has the field.
        holders = [name for name, table in summary.tables.items() if table["items"] and field in table["filled"]]
        for name in holders or [""]:
            share = fill(summary.tables.get(name), field)
            if share < least - _SLACK:
                item_type = name if len(holders) > 1 else None
                yield Finding("field-unfilled", field=field, item_type=item_type, share=share, least=least)


def _dropped(plan: Plan, summary: Summary, baseline: Baseline) -> Iterator[Finding]:
    most = max(baseline.recent, default=0)
    allowed = plan.expect.max_drop
    if most - summary.items > most * allowed + _SLACK:
        is_last = most == baseline.recent[0]
        yield Finding("items-dropped", items=summary.items, before=most, is_last=is_last, allowed=allowed)


def _emptied(plan: Plan, summary: Summary, baseline: Baseline) -> Iterator[Finding]:
    if not summary.items:
        return
    for name, earlier in summary.baseline.items():
        table = summary.tables.get(name)
        fields = [field for field in earlier["filled"] if baseline.has_same_rule(plan.definition, name, field)]
        lost = [field for field in fields if _has_lost(earlier, table, field)]
        if lost and not (table and table["items"]):
            if baseline.is_same_crawl:
                yield Finding("type-missing", item_type=name, before=earlier["items"])
            continue
        item_type = name if len(summary.baseline) > 1 else None
        for field in lost:
            share, before = fill(table, field), fill(earlier, field)
            yield Finding("field-emptied", field=field, item_type=item_type, share=share, before=before)


def _has_lost(earlier: Mapping[str, Any], table: Mapping[str, Any] | None, field: str) -> bool:
    was, now = fill(earlier, field), fill(table, field)
    if was < _WAS_FILLED - _SLACK:
        return False
    if table and min(table["items"], earlier["items"]) >= _ENOUGH_ITEMS:
        return was - now >= was * _MAY_LOSE - _SLACK
    return now < _IS_EMPTY
