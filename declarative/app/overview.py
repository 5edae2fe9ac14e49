"""Many sites at a glance, in words: a table for the terminal, and a web page."""

import time
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files

from declarative.app.standing import Standing
from declarative.runs.wording import terminal
from declarative.runs.wording.numbers import counted, span
from declarative.runs.wording.sentences import ending_reason, message
from declarative.watch.wording import totals
from rubberneck.logger import printable

_WORST_FIRST = ("invalid", "unhealthy", "unfinished", "skipped", "running", "new", "healthy")
_LONGEST_PROBLEM = 160


def table(standings: Sequence[Standing], *, with_times: bool = False) -> list[str]:
    """Give a line for each site, the worst first, between a heading and a tally."""
    rows = [_cells(standing, standings, with_times) for standing in _sorted(standings)]
    titles = [title for title in rows[0] if any(row[title] for row in rows)]
    lines = [titles, *([row[title] for title in titles] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    shown = []
    for line in lines:
        cells = zip(titles, line, widths, strict=True)
        shown.append(
            "  ".join(text.rjust(width) if title == "Items" else text.ljust(width) for title, text, width in cells)
        )
    return [*map(str.rstrip, shown), tally(standings)]


def tally(standings: Sequence[Standing]) -> str:
    counts = Counter(standing.state for standing in standings)
    states = ", ".join(f"{counts[state]:,} {state}" for state in _WORST_FIRST if counts[state])
    return f"{counted(len(standings), 'site')}: {states}."


def line(standing: Standing) -> str:
    """Say how a run went, for a log."""
    parts = [standing.state]
    if standing.result:
        summary = standing.result.summary
        parts.append(f"{counted(summary.items, 'item')} in {span(summary.seconds)}")
        if summary.changes and any(summary.changes.values()):
            parts.append(totals(summary.changes))
    parts += filter(None, [first_problem(standing)])
    return printable(f"{standing.file}: {'; '.join(parts)}")


def page(standings: Sequence[Standing]) -> str:
    """Make one self-contained page, with the table and each site's summary."""
    import jinja2

    sites = [
        {
            "cells": _cells(standing, standings, with_times=False),
            "details": terminal.describe(standing.result.summary, 10) if standing.result else [standing.problem or ""],
        }
        for standing in _sorted(standings)
    ]
    template = files("declarative.app").joinpath("overview.html").read_text("utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    written_at = time.strftime("%Y-%m-%d %H:%M", time.gmtime())
    return environment.from_string(template).render(sites=sites, tally=tally(standings), written_at=written_at)


def first_problem(standing: Standing) -> str:
    problems = [standing.problem] if standing.problem else []
    if standing.result:
        summary = standing.result.summary
        if summary.ending and not summary.ending.is_limit:
            problems.append(ending_reason(summary.ending))
        if not summary.healthy:
            problems += map(message, summary.findings)
        problems += map(message, summary.undelivered)
    return problems[0].partition("\n")[0] if problems else ""


def _sorted(standings: Sequence[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda standing: (_WORST_FIRST.index(standing.state), not standing.exit_status))


def _cells(standing: Standing, everyone: Sequence[Standing], with_times: bool) -> dict[str, str]:
    summary = standing.result.summary if standing.result else None
    has_namesake = sum(other.name == standing.name for other in everyone) > 1
    cells = {
        "Site": str(standing.file) if has_namesake else standing.name,
        "State": standing.state,
        "Items": f"{summary.items:,}" if summary else "",
        "Changes": totals(summary.changes) if summary and summary.changes is not None else "",
    }
    if with_times:
        began = datetime.fromisoformat(summary.started_at).timestamp() if summary else None
        cells["Last run"] = f"{span(time.time() - began)} ago" if began else ""
        cells["Next run"] = _wait(standing.next_run) if standing.next_run else ""
    problem = first_problem(standing)
    cells["Problem"] = problem if len(problem) <= _LONGEST_PROBLEM else problem[:_LONGEST_PROBLEM] + "..."
    return {title: printable(text) for title, text in cells.items()}


def _wait(due: float) -> str:
    left = due - time.time()
    return f"in {span(left)}" if left > 0 else "due now"
