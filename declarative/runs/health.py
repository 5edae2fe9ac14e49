"""Whether a finished run may replace the earlier output."""

from collections.abc import Iterator, Mapping
from typing import Any

from declarative.runs.plan import Plan
from declarative.runs.summary import Summary
from declarative.runs.wording import counted, percent

# A field has vanished if it went from at least the first share to under the second.
_WAS_FILLED, _IS_EMPTY = 0.9, 0.1
# So that 9 of 10 is not under 90%.
_SLACK = 1e-9


def problems(plan: Plan, summary: Summary) -> list[str]:
    """Each with its threshold. A run with none is healthy."""
    return [*_missed(plan, summary), *_changed(plan, summary)]


def is_about_failures(problem: str) -> bool:
    """Rather than about what the pages hold."""
    return "expect.max_failed" in problem


def fill(table: Mapping[str, Any] | None, field: str) -> float:
    return table["filled"].get(field, 0) / table["items"] if table and table["items"] else 0


def _missed(plan: Plan, summary: Summary) -> Iterator[str]:
    expect, limit = plan.expect, plan.settings.max_items
    if expect.min_items is None and not plan.expects_items:
        if not summary.pages:
            yield "no page was fetched"
    else:
        least = 1 if expect.min_items is None else expect.min_items
        if summary.items < (least if limit is None else min(least, limit)):
            yield f"found {counted(summary.items, 'item')}, and expect.min_items is {least:,}"
    ended = summary.done + summary.failed
    if summary.failed > ended * expect.max_failed + _SLACK:
        yield (
            f"{summary.failed:,} of {counted(ended, 'request')} failed ({percent(summary.failed / ended)}), "
            f"and expect.max_failed is {percent(expect.max_failed)}"
        )
    for field, share in expect.fields.items() if summary.items else ():
        # A type with no items counts only if no other has the field.
        holders = [name for name, table in summary.tables.items() if table["items"] and field in table["filled"]]
        for name in holders or [""]:
            if (now := fill(summary.tables.get(name), field)) < share - _SLACK:
                label = f"{name}.{field}" if len(holders) > 1 else field
                yield f"'{label}' has a value in {percent(now)} of items, and expect.fields asks for {percent(share)}"


def _changed(plan: Plan, summary: Summary) -> Iterator[str]:
    before = sum(table["items"] for table in summary.baseline.values())
    if before - summary.items > before * plan.expect.max_drop + _SLACK:
        yield (
            f"found {counted(summary.items, 'item')}, {percent(1 - summary.items / before)} fewer than the last "
            f"healthy run's {before:,}, and expect.max_drop is {percent(plan.expect.max_drop)}"
        )
    for name, earlier in summary.baseline.items() if summary.items else ():
        table = summary.tables.get(name)
        shares = {field: (fill(earlier, field), fill(table, field)) for field in earlier["filled"]}
        vanished = {field: (was, now) for field, (was, now) in shares.items() if was >= _WAS_FILLED and now < _IS_EMPTY}
        if vanished and not (table and table["items"]):
            yield f"found no items of the type '{name}'; the last healthy run had {earlier['items']:,}"
            continue
        for field, (was, now) in vanished.items():
            label = f"{name}.{field}" if len(summary.baseline) > 1 else field
            yield f"'{label}' has a value in {percent(now)} of items; in the last healthy run, in {percent(was)}"
