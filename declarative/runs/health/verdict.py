"""Whether a finished run may replace the earlier output."""

from collections.abc import Iterator, Mapping
from typing import Any

from declarative.runs.health.baseline import Baseline
from declarative.runs.plan import Plan
from declarative.runs.summary import Summary
from declarative.runs.wording.numbers import counted, percent

# A field that was this well filled may not lose a third of that. Among few items, it may not all but vanish.
_WAS_FILLED, _MAY_LOSE, _IS_EMPTY, _ENOUGH_ITEMS = 0.9, 1 / 3, 0.1, 20
# So that 9 of 10 is not under 90%.
_SLACK = 1e-9


def judge(plan: Plan, summary: Summary, baseline: Baseline | None) -> None:
    """Give the summary its problems, each with its threshold. A run with none is healthy."""
    of_content = [*_too_few(plan, summary), *_unfilled(plan, summary)]
    if baseline:
        of_content += [*_dropped(plan, summary, baseline), *_emptied(plan, summary, baseline)]
    summary.problems = [*_lost(plan, summary), *of_content]
    summary.doubts_selectors = bool(of_content)


def fill(table: Mapping[str, Any] | None, field: str) -> float:
    return table["filled"].get(field, 0) / table["items"] if table and table["items"] else 0


def _lost(plan: Plan, summary: Summary) -> Iterator[str]:
    expect, ended, blank = plan.expect, summary.done + summary.failed, summary.failed_blanks
    if (failed := summary.failed + blank) > ended * expect.max_failed + _SLACK:
        yield (
            f"{failed:,} of {counted(ended, 'request')} failed{' or gave a blank page' if blank else ''} "
            f"({percent(failed / ended)}), and expect.max_failed is {percent(expect.max_failed)}"
        )
    is_share = isinstance(expect.max_gaps, float) and expect.max_gaps
    if summary.gaps > expect.max_gaps * (summary.list_pages if is_share else 1) + _SLACK:
        allowed = percent(expect.max_gaps) if is_share else f"{expect.max_gaps:,.0f}"
        found = f"{counted(summary.gaps, 'gap')} in {counted(summary.list_pages, 'list page')}"
        yield f"{found}, and expect.max_gaps is {allowed}"


def _too_few(plan: Plan, summary: Summary) -> Iterator[str]:
    least, limit = plan.expect.min_items, plan.settings.max_items
    if least is None and not plan.expects_items:
        if not summary.pages:
            yield "no page was fetched"
        return
    least = 1 if least is None else least
    if summary.items < (least if limit is None else min(least, limit)):
        yield f"found {counted(summary.items, 'item')}, and expect.min_items is {least:,}"


def _unfilled(plan: Plan, summary: Summary) -> Iterator[str]:
    for field, share in plan.expect.fields.items() if summary.items else ():
        # A type with no items counts only if no other has the field.
        holders = [name for name, table in summary.tables.items() if table["items"] and field in table["filled"]]
        for name in holders or [""]:
            if (now := fill(summary.tables.get(name), field)) < share - _SLACK:
                label = f"{name}.{field}" if len(holders) > 1 else field
                yield f"'{label}' has a value in {percent(now)} of items, and expect.fields asks for {percent(share)}"


def _dropped(plan: Plan, summary: Summary, baseline: Baseline) -> Iterator[str]:
    most = max(baseline.recent, default=0)
    if most - summary.items > most * plan.expect.max_drop + _SLACK:
        whose = "the last" if most == baseline.recent[0] else "a recent"
        yield (
            f"found {counted(summary.items, 'item')}, {percent(1 - summary.items / most)} fewer than {whose} "
            f"healthy run's {most:,}, and expect.max_drop is {percent(plan.expect.max_drop)}"
        )


def _emptied(plan: Plan, summary: Summary, baseline: Baseline) -> Iterator[str]:
    for name, earlier in summary.baseline.items() if summary.items else ():
        table = summary.tables.get(name)
        fields = [field for field in earlier["filled"] if baseline.has_same_rule(plan.definition, name, field)]
        lost = [field for field in fields if _has_lost(earlier, table, field)]
        if lost and not (table and table["items"]):
            if baseline.is_same_crawl:
                yield f"found no items of the type '{name}'; the last healthy run had {earlier['items']:,}"
            continue
        for field in lost:
            label = f"{name}.{field}" if len(summary.baseline) > 1 else field
            now, was = percent(fill(table, field)), percent(fill(earlier, field))
            yield f"'{label}' has a value in {now} of items; in the last healthy run, in {was}"


def _has_lost(earlier: Mapping[str, Any], table: Mapping[str, Any] | None, field: str) -> bool:
    was, now = fill(earlier, field), fill(table, field)
    if was < _WAS_FILLED - _SLACK:
        return False
    if table and min(table["items"], earlier["items"]) >= _ENOUGH_ITEMS:
        return was - now >= was * _MAY_LOSE - _SLACK
    return now < _IS_EMPTY
