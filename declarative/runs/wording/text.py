"""A summary for the terminal."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from declarative.runs.health.verdict import fill
from declarative.runs.summary import LIMITS, Summary
from declarative.runs.wording.numbers import counted, percent, span
from rubberneck.downloader import errors
from rubberneck.logger import printable
from rubberneck.pipeline import READER_LEFT
from rubberneck.system import shell_word

HEADINGS = {
    "dead": "Dead links",
    "skipped": "Skipped",
    "dropped": "Dropped items",
    "unreadable": "Unreadable values, written as null",
    "unmatched": "Found nothing",
    "notice": "Notes",
}
IF_GAPS_ARE_RIGHT = (
    "If the site is right: say with empty how an empty page looks, raise expect.max_gaps, or run with --accept."
)
_NO_NETWORK = [errors.error_for(error_id).reason for error_id in errors.NO_NETWORK]
_MOST_REASONS, _MOST_FIELDS = 20, 60


def headline(summary: Summary) -> str:
    totals = f"{counted(summary.items, 'item')} from {counted(summary.pages, 'page')} in {span(summary.seconds)}"
    return f"{summary.name}, run {summary.run}: {totals}; {summary.state}"


def describe(summary: Summary, examples: int = 3) -> list[str]:
    """Lines that are safe to print, with so many example URLs for each reason of failure."""
    lines = [headline(summary), *_progress(summary), *_fields(summary), *_failures(summary, examples)]
    lines += _gaps(summary)
    for kind, heading in HEADINGS.items():
        if notes := [note for note in summary.notes if note["kind"] == kind]:
            lines.append(f"{heading}:")
            lines += _dead_links(summary, notes, examples) if kind == "dead" else _notes(notes)
    lines += [*remarks(summary), *summary.output_notes]
    if summary.changes:
        from declarative.watch.wording import totals

        lines += [f"Changes: {totals(summary.changes)}", *(f"  {note}" for note in summary.watch_notes)]
        lines += summary.undelivered
    if summary.problems and summary.ending != READER_LEFT:
        lines.append("Accepted, though:" if summary.healthy else "Unhealthy, because:")
        lines += [f"  - {problem}" for problem in summary.problems]
    return [printable(line) for line in lines]


def advice(summary: Summary, site: str) -> list[str]:
    """What was written, and what to do next."""
    lines = written(summary)
    for path, number, items in summary.replaced:
        command = f"rubberneck-yaml export {site} --run {number} -o {shell_word(path)}"
        lines.append(f"{path} had the {items:,} items of run {number}. To bring them back: {command}")
    if _is_unreachable(summary):
        lines.append("The site could not be reached. Check its address and your network connection.")
        lines.append("To try Rubberneck with no network, run: rubberneck-yaml demo")
    elif not summary.complete and summary.state != "unfinished" and summary.ending not in (*LIMITS, READER_LEFT):
        what = "the failed requests" if summary.failed else "those pages"
        lines.append(f"To try {what} again, run the same command with --retry-failed.")
    empty = [
        name for table in summary.tables.values() if table["items"] for name, n in table["filled"].items() if not n
    ]
    if summary.healthy and empty and not site.endswith(".py"):
        lines.append(
            f"No item has a value for '{empty[0]}'. To see what each selector finds: rubberneck-yaml try {site}"
        )
    if summary.state == "unhealthy" and summary.ending != READER_LEFT:
        if summary.pages and not site.endswith(".py") and summary.doubts_selectors:
            command = "repair" if summary.baseline else "try"
            lead = "If the site was redesigned" if summary.baseline else "To see what each selector finds"
            lines.append(f"{lead}: rubberneck-yaml {command} {site}")
        if summary.items:
            lines.append("If this is right after all, run the same command with --accept.")
    return [printable(line) for line in lines]


def remarks(summary: Summary) -> Iterator[str]:
    """On blank pages, duplicates and the cache."""
    for name, blanks in summary.blank_pages.items():
        title = f', titled "{blanks["title"]}"' if blanks["title"] else ""
        yield (
            f"{blanks['count']:,} of {counted(blanks['of'], 'page')} of the type '{name}' gave no value and no link, "
            f"such as {_short(blanks['url'])}{title} (see blocked and empty)."
        )
    if summary.duplicates:
        yield (
            f"Exact duplicates: {counted(summary.duplicates, 'item')}. A list may have shifted during the crawl. "
            "To keep one of each, use unique."
        )
    if summary.cached:
        yield f"{counted(summary.cached, 'page')} came from the cache; the oldest was {span(summary.cache_age)} old."


def written(summary: Summary) -> list[str]:
    """One sentence, or none."""
    spared = "; any earlier output is as it was" if summary.state == "unhealthy" else ""
    return [f"Wrote {', '.join(summary.outputs)}{spared}."] if summary.outputs else []


def ending(reason: str) -> str:
    return f"Ended at the limit {reason}." if reason in LIMITS else f"Ended early: {reason}"


def _is_unreachable(summary: Summary) -> bool:
    # A login that gets no answer ends the run, and is no request of its own.
    reasons = [failure["reason"] for failure in summary.failures] or [summary.ending or ""]
    return not summary.pages and all(any(fault in reason for fault in _NO_NETWORK) for reason in reasons)


def _progress(summary: Summary) -> Iterator[str]:
    if summary.ending:
        yield ending(summary.ending)
    if summary.state in ("unfinished", "running"):
        waiting = f", and {counted(summary.waiting, 'item')} to complete" if summary.waiting else ""
        yield f"{counted(summary.pending, 'request')} to go{waiting}"
    if len(summary.pages_by_type) > 1:
        yield "Pages: " + ", ".join(f"{name or 'other'} {count:,}" for name, count in summary.pages_by_type.items())
    for worker in summary.workers:
        gone = ", gone" if summary.state == "running" and not worker["active"] else ""
        yield f"Worker {worker['name']}: {counted(worker['done'], 'download')}{gone}"


def _fields(summary: Summary) -> Iterator[str]:
    for name, table in summary.tables.items():
        lead = "Fields filled" if len(summary.tables) == 1 else f"{name}, {counted(table['items'], 'item')}"
        # The space is unbreakable until the lines are wrapped.
        shares = [f"{field}\xa0{percent(fill(table, field))}" for field in table["filled"] if table["items"]]
        if len(shares) > _MOST_FIELDS:
            shares[_MOST_FIELDS:] = [f"and {len(shares) - _MOST_FIELDS:,} more"]
        if shares or len(summary.tables) > 1:
            wrapped = textwrap.wrap(f"{lead}: {', '.join(shares)}".rstrip(": "), 100, subsequent_indent="  ")
            yield from (line.replace("\xa0", " ") for line in wrapped)


def _failures(summary: Summary, examples: int) -> Iterator[str]:
    if summary.failures:
        yield "Failed:"
    for failure in summary.failures[:_MOST_REASONS]:
        yield _reason(failure)
        for example in failure["examples"][:examples]:
            yield f"          {_short(example['url'])}" + (
                f": {_short(example['detail'])}" if example["detail"] else ""
            )
    yield from _more(len(summary.failures))


def _gaps(summary: Summary) -> Iterator[str]:
    if not summary.gaps:
        return
    yield "Gaps, where a list page was lost:"
    yield from (f"  {_short(gap['url'])}: {_short(gap['reason'])}" for gap in summary.gap_pages)
    if more := summary.gaps - len(summary.gap_pages):
        yield f"  and {more:,} more"
    yield f"  {IF_GAPS_ARE_RIGHT}"


def _dead_links(summary: Summary, notes: list[dict[str, Any]], examples: int) -> Iterator[str]:
    for note in notes:
        yield _reason(note)
        for link in [link for link in summary.dead_links if link["reason"] == note["reason"]][:examples]:
            yield "          " + ", linked from ".join(_short(url) for url in (link["url"], link["found_on"]) if url)


def _notes(notes: list[dict[str, Any]]) -> Iterator[str]:
    for note in notes[:_MOST_REASONS]:
        yield _reason(note)
        parts = [f'"{_short(note["example"])}"' if note["example"] else "", _short(note["url"])]
        if any(parts):
            yield "          " + " at ".join(filter(None, parts))
    yield from _more(len(notes))


def _reason(entry: Mapping[str, Any]) -> str:
    return f"{entry['count']:>8,}  {entry['reason']}" + (f" (see {entry['hint']})" if entry["hint"] else "")


def _more(reasons: int) -> Iterator[str]:
    if reasons > _MOST_REASONS:
        yield f"          and {counted(reasons - _MOST_REASONS, 'more reason')}, which --stats and --report list"


def _short(text: str) -> str:
    return text if len(text) <= 300 else text[:300] + "..."
