"""The layer's results in words, for whoever shows them to a person."""

from declarative.app.site import Site
from declarative.app.stored import ListedRun, UnreadableRun
from declarative.client.client import explained
from declarative.runs.options import Mode
from declarative.runs.result import Result
from declarative.runs.wording import advice, terminal
from declarative.runs.wording.numbers import counted, span
from declarative.runs.wording.sentences import message
from declarative.runs.wording.terminal import HEADINGS
from rubberneck.export import STANDARD_OUTPUT
from rubberneck.logger import printable
from rubberneck.system import shell_word

__all__ = [
    "HEADINGS",
    "closing_words",
    "counted",
    "describe",
    "explained",
    "exported",
    "listed",
    "message",
    "printable",
    "shell_word",
    "span",
]


def describe(result: Result, examples: int = 3) -> list[str]:
    """A run's summary, with so many example URLs for each reason of failure."""
    return terminal.describe(result.summary, examples)


def closing_words(site: Site, result: Result, mode: Mode) -> list[str]:
    """The summary of a run that has just ended, and what to do next."""
    lines = describe(result)
    lines += advice.advice(result.summary, site.arguments, has_selectors=site.definition is not None)
    if result.summary.state == "unfinished":
        lines.append(advice.way_on(result.scheduler, mode))
    return lines


def exported(result: Result) -> list[str]:
    summary = result.summary
    lines = [terminal.headline(summary), *map(message, summary.output_notes)]
    if written := [path for path in summary.outputs if path != STANDARD_OUTPUT]:
        lines.append(f"Wrote {', '.join(written)}.")
    if summary.waiting:
        lines.append(f"Left out: {counted(summary.waiting, 'item')} still waiting for a detail page or a file.")
    return [printable(line) for line in lines]


def listed(run: ListedRun | UnreadableRun) -> str:
    if isinstance(run, UnreadableRun):
        return printable(f"run {run.number}: {run.reason}")
    found = "" if run.items is None else f", {counted(run.items, 'item')}"
    return f"run {run.number}: {run.started_at:%Y-%m-%d %H:%M} UTC, {run.state}{found}"
