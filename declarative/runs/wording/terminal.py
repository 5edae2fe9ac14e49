"""A masked summary for the terminal."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from declarative.runs.storage.items import fill
from declarative.runs.summary import Summary
from declarative.runs.wording.numbers import counted, percent, span
from declarative.runs.wording.sentences import ending_sentence, message
from declarative.runs.wording.sentences.problems import IF_GAPS_ARE_RIGHT
from rubberneck.logger import printable

HEADINGS = {
    "dead": "Dead links",
    "skipped": "Skipped",
    "dropped": "Dropped items",
    "unreadable": "Unreadable values, written as null",
    "unmatched": "Found nothing",
    "notice": "Notes",
}
_MOST_REASONS = 20
_MOST_FIELDS = 60
_INDENT = " " * 10


def headline(summary: Summary) -> str:
    totals = f"{counted(summary.items, 'item')} from {counted(summary.pages, 'page')} in {span(summary.seconds)}"
    return f"{summary.name}, run {summary.run}: {totals}; {summary.state}"


def describe(summary: Summary, examples: int = 3) -> list[str]:
    """Lines that are safe to print, with so many example URLs for each reason of failure."""
    lines = [
        headline(summary),
        *_progress(summary),
        *_fields(summary),
        *_failures(summary, examples),
        *_gaps(summary),
        *_notes_by_kind(summary, examples),
        *remarks(summary),
        *_changes(summary),
        *_problems(summary),
    ]
    return [printable(line) for line in lines]


def remarks(summary: Summary) -> Iterator[str]:
    """Sentences on what was known, blank pages, duplicates, the cache and the outputs."""
    if counts := summary.incremental:
        states = ", ".join(f"{counts[state]:,} {state}" for state in ("new", "changed", "unchanged"))
        known = (
            f" The outputs hold all {counted(counts['known'], 'known item')}."
            if counts["known"] > summary.items
            else ""
        )
        yield f"{states}; {counted(counts['not_fetched'], 'page')} not fetched again.{known}"
    for name, blanks in summary.blank_pages.items():
        title = f', titled "{blanks["title"]}"' if blanks["title"] else ""
        yield (
            f"{blanks['count']:,} of {counted(blanks['of'], 'page')} of the type '{name}' gave no value and no link, "
            f"such as {_short(blanks['url'])}{title} (see blocked and empty)."
        )
    if summary.duplicates and not summary.gaps:
        yield (
            f"Exact duplicates: {counted(summary.duplicates, 'item')}. A list may have shifted during the crawl. "
            "To keep one of each, use unique."
        )
    if summary.cached:
        yield f"{counted(summary.cached, 'page')} came from the cache; the oldest was {span(summary.cache_age)} old."
    yield from map(message, summary.output_notes)


def written(summary: Summary) -> Iterator[str]:
    if summary.outputs:
        spared = "; any earlier output is as it was" if summary.state == "unhealthy" else ""
        yield f"Wrote {', '.join(summary.outputs)}{spared}."


def _progress(summary: Summary) -> Iterator[str]:
    if summary.ending:
        yield ending_sentence(summary.ending)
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
            detail = f": {_short(example['detail'])}" if example["detail"] else ""
            yield f"{_INDENT}{_short(example['url'])}{detail}"
    yield from _more(len(summary.failures))


def _gaps(summary: Summary) -> Iterator[str]:
    if not summary.gaps or summary.is_unreachable:
        return
    yield "Gaps, where a list page was lost:"
    for gap in summary.gap_pages:
        yield f"  {_short(gap.facts['url'])}: {_short(message(gap))}"
    if more := summary.gaps - len(summary.gap_pages):
        yield f"  and {more:,} more"
    yield f"  {IF_GAPS_ARE_RIGHT}"


def _notes_by_kind(summary: Summary, examples: int) -> Iterator[str]:
    for kind, heading in HEADINGS.items():
        if notes := [note for note in summary.notes if note["kind"] == kind]:
            yield f"{heading}:"
            yield from _dead_links(summary, notes, examples) if kind == "dead" else _notes(notes)


def _dead_links(summary: Summary, notes: list[dict[str, Any]], examples: int) -> Iterator[str]:
    for note in notes:
        yield _reason(note)
        links = [link for link in summary.dead_links if link["reason"] == note["reason"]]
        for link in links[:examples]:
            yield _INDENT + ", linked from ".join(_short(url) for url in (link["url"], link["found_on"]) if url)


def _notes(notes: list[dict[str, Any]]) -> Iterator[str]:
    for note in notes[:_MOST_REASONS]:
        yield _reason(note)
        parts = [f'"{_short(note["example"])}"' if note["example"] else "", _short(note["url"])]
        if any(parts):
            yield _INDENT + " at ".join(filter(None, parts))
    yield from _more(len(notes))


def _changes(summary: Summary) -> Iterator[str]:
    if not summary.changes:
        return
    from declarative.watch.wording import totals

    yield f"Changes: {totals(summary.changes)}"
    yield from (f"  {message(note)}" for note in summary.watch_notes)
    yield from map(message, summary.undelivered)


def _problems(summary: Summary) -> Iterator[str]:
    if summary.findings and not summary.ended_by("reader_left"):
        yield "Accepted, though:" if summary.healthy else "Unhealthy, because:"
        yield from (f"  - {message(finding)}" for finding in summary.findings)


def _reason(entry: Mapping[str, Any]) -> str:
    hint = f" (see {entry['hint']})" if entry["hint"] else ""
    return f"{entry['count']:>8,}  {entry['reason']}{hint}"


def _more(reasons: int) -> Iterator[str]:
    if reasons > _MOST_REASONS:
        yield f"{_INDENT}and {counted(reasons - _MOST_REASONS, 'more reason')}, which --stats and --report list"


def _short(text: str) -> str:
    return text if len(text) <= 300 else text[:300] + "..."
