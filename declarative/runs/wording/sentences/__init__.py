"""Findings and endings in words. Each module enters the ids of one topic in the table."""

from typing import Any

from declarative.runs.findings import Ending, Finding
from declarative.runs.wording.sentences import gaps, problems, resuming, storage, trials, watching  # noqa: F401
from declarative.runs.wording.sentences.table import WORDS


def message(finding: Finding) -> str:
    return WORDS[finding.id].message(**finding.facts)


def hint(finding: Finding) -> str:
    return WORDS[finding.id].hint


def described(finding: Finding) -> dict[str, Any]:
    """A finding as the stats have it: its id and facts, with its words."""
    facts = {name: value for name, value in finding.facts.items() if value is not None}
    return {"id": finding.id, "message": message(finding), "hint": hint(finding)} | facts


def ending_reason(ending: Ending) -> str:
    return ending.detail or ending.id


def ending_sentence(ending: Ending) -> str:
    return f"Ended at the limit {ending.id}." if ending.is_limit else f"Ended early: {ending_reason(ending)}"
