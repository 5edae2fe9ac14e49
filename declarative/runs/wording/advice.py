"""What to do after a run, for someone at a terminal."""

from collections.abc import Iterator

from declarative.runs.summary import Summary
from declarative.runs.wording.terminal import written
from rubberneck.logger import printable
from rubberneck.system import shell_word

# The problems that a wrong selector gives.
_OF_SELECTORS = ("too-few-items", "field-unfilled", "items-dropped", "type-missing", "field-emptied", "field-swapped")


def advice(summary: Summary, site: str, *, has_selectors: bool) -> list[str]:
    """What was written, and what to do next. `site` has the words that name the site to another command."""
    lines = [*written(summary), *_ways_back(summary, site), *_retrying(summary)]
    if has_selectors:
        lines += _checking_selectors(summary, site)
    if summary.state == "unhealthy" and summary.items and not summary.ended_by("reader_left"):
        lines.append("If this is right after all, run the same command with --accept.")
    return [printable(line) for line in lines]


def way_on(scheduler: str, mode: str) -> str:
    """How to go on with a run that is unfinished."""
    if scheduler == "custom":
        return "With this scheduler it cannot be resumed; `rubberneck-yaml export` writes what it found."
    changes = []
    if mode == "fresh":
        changes.append("without --fresh")
    if scheduler == "memory" and mode != "resume":
        changes.append("with --resume")
    but = f", but {' and '.join(changes)}" if changes else ""
    return f"The run is unfinished, and what it found is saved. To go on, run the same command{but}."


def _ways_back(summary: Summary, site: str) -> Iterator[str]:
    for note in summary.output_notes:
        if note.id == "output-replaced":
            path = shell_word(note.facts["path"])
            yield f"To bring them back: rubberneck-yaml export {site} --run {note.facts['run']} -o {path}"


def _retrying(summary: Summary) -> Iterator[str]:
    is_cut_short = summary.is_at_limit or summary.ended_by("reader_left")
    if summary.is_unreachable:
        yield "The site could not be reached. Check its address and your network connection."
        yield "To try Rubberneck with no network, run: rubberneck-yaml demo"
    elif not (summary.complete or summary.state == "unfinished" or is_cut_short):
        what = "the failed requests" if summary.failed else "those pages"
        yield f"To try {what} again, run the same command with --retry-failed."


def _checking_selectors(summary: Summary, site: str) -> Iterator[str]:
    try_it = f"To see what each selector finds: rubberneck-yaml try {site}"
    if summary.healthy:
        if field := next(_empty_fields(summary), None):
            yield f"No item has a value for '{field}'. {try_it}"
    elif summary.pages and any(finding.id in _OF_SELECTORS for finding in summary.findings):
        yield f"If the site was redesigned: rubberneck-yaml repair {site}" if summary.baseline else try_it


def _empty_fields(summary: Summary) -> Iterator[str]:
    for table in summary.tables.values():
        if table["items"]:
            yield from (field for field, filled in table["filled"].items() if not filled)
