"""How a run is asked for, apart from its definition."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from declarative.runs.findings import Finding
from rubberneck.logger import Logger

Mode: TypeAlias = Literal["auto", "fresh", "resume", "retry_failed"]
OnNote: TypeAlias = Callable[[Finding], None]
# It gets the counts `pages`, `items`, `done`, `failed`, `pending` and `seconds`, about twice a second.
OnProgress: TypeAlias = Callable[[Mapping[str, Any]], None]


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """`outputs` replace the definition's, unless they are None. `logger` is used unless the definition names one."""

    outputs: Sequence[str] | None = None
    mode: Mode = "auto"
    number: int | None = None  # the one run that may be gone on with
    accept: bool = False
    full: bool = False  # with `incremental`, read everything again
    takes_over: bool = False  # may replace what another definition wrote, as `accept` may, but only if healthy
    limit: int | None = None
    stats: Path | None = None
    report: Path | None = None
    log: Path | None = None
    cluster: bool = False
    logger: Logger | None = None
    on_note: OnNote = lambda note: None
    on_progress: OnProgress | None = None

    @property
    def is_trial(self) -> bool:
        """Whether it is a sample that was given no output of its own, and so may replace none of a larger run."""
        return self.limit is not None and self.outputs is None

    @property
    def writes_nothing(self) -> bool:
        return self.outputs is not None and not self.outputs

    @property
    def reports(self) -> list[str]:
        """The files that describe the run when it has ended."""
        return [str(path) for path in (self.stats, self.report) if path]
