"""A summary in the format of `--stats`."""

from dataclasses import fields
from typing import Any

from declarative.runs.summary import Summary
from declarative.runs.wording.sentences import described, ending_reason, message

VERSION = 1
_OF_WATCH = ("changes", "watch_notes", "undelivered")


def every_stat(summary: Summary) -> dict[str, Any]:
    """The stats of a masked summary, with the keys of `watch` also where the site is not watched."""
    ending = summary.ending
    return {
        "version": VERSION,
        **{field.name: getattr(summary, field.name) for field in fields(summary)},
        "healthy": summary.healthy,
        "complete": summary.complete,
        "ending": ending_reason(ending) if ending else None,
        "ending_id": ending.id if ending else None,
        "ending_cause": (ending.cause or None) if ending else None,
        "problems": [message(finding) for finding in summary.findings],
        "findings": [described(finding) for finding in summary.findings],
        "gap_pages": [{"id": gap.id, "url": gap.facts["url"], "reason": message(gap)} for gap in summary.gap_pages],
        "output_notes": [message(note) for note in summary.output_notes],
        "watch_notes": [message(note) for note in summary.watch_notes],
        "undelivered": [message(note) for note in summary.undelivered],
        "remarks": [described(note) for note in (*summary.output_notes, *summary.watch_notes, *summary.undelivered)],
    }


def stats_of(summary: Summary) -> dict[str, Any]:
    stats = every_stat(summary)
    if summary.changes is None:
        for name in _OF_WATCH:
            del stats[name]
    if summary.incremental is None:
        del stats["incremental"]
    return stats
