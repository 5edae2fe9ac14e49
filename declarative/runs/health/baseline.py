"""What health keeps in the record, besides items and pages, of the runs that it believed."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from declarative.runs.health.edits import Ways

# `max_drop` and the fields' shares count from the best of so many healthy runs.
RECENT = 7


@dataclass(frozen=True)
class Measure:
    """One run's rows of one item type, and by field the share of them that had a value."""

    items: float
    shares: dict[str, float]


@dataclass(frozen=True)
class Baseline:
    """The last run that was believed. Its `tables` and `blank_pages` are as its summary had them.

    By item type, `recent` has the measures of the last such runs, newest first, and `nameless` how many rows had
    no key. `progress` is that of `incremental`. It is part of the record's format.
    """

    run: int = 0
    started_at: str = ""
    is_watched: bool = False
    ways: Ways = field(default_factory=dict)
    tables: dict[str, Any] = field(default_factory=dict)
    blank_pages: dict[str, Any] | None = None
    recent: dict[str, list[Measure]] = field(default_factory=dict)
    nameless: dict[str, int] = field(default_factory=dict)
    progress: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, stored: Mapping[str, Any] | None) -> Self:
        if stored is None:
            return cls()
        recent = {name: [Measure(**entry) for entry in entries] for name, entries in stored["recent"].items()}
        return cls(**{**stored, "recent": recent})

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
