"""How one site of many stands: its last run, or why it has none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from declarative.app.faults import fault_of
from declarative.app.misfires import last_misfire
from declarative.app.site import Site
from declarative.app.timing import STOPPED, next_run
from declarative.definition import DefinitionError
from declarative.runs.result import Result
from rubberneck.errors import RubberneckError
from rubberneck.model import Secrets


@dataclass(frozen=True, kw_only=True)
class Standing:
    """`state` is a run's, or else `new`, `invalid`, or `skipped` if the command ended before the site's turn.

    `problem` is why there is no `result`, or why that is not the whole story. `next_run` is in seconds since 1970.
    """

    file: Path
    name: str
    state: str
    result: Result | None = None
    problem: str | None = None
    exit_status: int = 0
    next_run: float | None = None

    @classmethod
    def of_run(cls, file: Path, result: Result) -> Self:
        summary = result.summary
        was_given_up = summary.ending is not None and summary.ending.cause in STOPPED
        state = "unhealthy" if was_given_up else summary.state
        return cls(file=file, name=summary.name, state=state, result=result, exit_status=result.exit_status)

    @classmethod
    def of_error(cls, file: Path, error: Exception, site: Site | None = None) -> Self:
        fault = fault_of(error, site.secrets if site else Secrets())
        problem = fault.message
        if isinstance(error, DefinitionError):
            first = next(found for found in error.diagnostics if found.severity == "error")
            place = f"line {first.line}" if Path(first.file) == file else f"{first.file}, line {first.line}"
            problem = f"{place}: {first.message}" if first.line else first.message
        state = "invalid" if fault.exit_status == 2 else "unhealthy"
        name = site.name if site else file.stem
        return cls(file=file, name=name, state=state, problem=problem, exit_status=fault.exit_status)

    @classmethod
    def of_child(cls, site: Site, outcome: Mapping[str, Any]) -> Self:
        """Make one from the `result` of a `RunProcess`."""
        exit_status = outcome["exit_status"]
        if outcome["stats"]:
            result = site.status(outcome["stats"]["run"], measures=False)
            return replace(cls.of_run(site.path, result), exit_status=exit_status)
        is_invalid = outcome["error"]["id"] in ("bad-definition", "bad-usage")
        return cls(
            file=site.path,
            name=site.name,
            state="invalid" if is_invalid else "unhealthy",
            problem=outcome["error"]["message"],
            exit_status=2 if is_invalid else 1,
        )

    @property
    def is_bad(self) -> bool:
        """Whether someone has to look at it. That includes a run that could not go on, but not one that was stopped."""
        if self.state == "unfinished" and self.result and self.result.summary.ending:
            return not self.result.summary.ended_by("interrupted")
        return self.state in ("unhealthy", "invalid")

    def to_json(self) -> dict[str, Any]:
        stats: dict[str, Any]
        stats = self.result.to_json() if self.result else {"name": self.name, "healthy": False, "problems": []}
        if self.problem:
            stats["problems"] = [self.problem, *stats["problems"]]
        if self.next_run:
            stats["next_run"] = datetime.fromtimestamp(self.next_run, UTC).isoformat(timespec="seconds")
        return {"file": str(self.file), **stats, "state": self.state}


def last_standing(site: Site, homes: Sequence[Path] = ()) -> Standing:
    """Read how its last run went, and when the next is due. `homes` are other folders that it may be run from."""
    try:
        elsewhere = [site.as_run_from(home) for home in homes if (home / site.state_dir).is_dir()]
        latest = max([site, *elsewhere], key=_last_attempt)
        return replace(_last_standing(latest), next_run=next_run(latest.definition) if latest.definition else None)
    except RubberneckError as error:
        return Standing.of_error(site.path, error, site)


def _last_attempt(site: Site) -> float:
    misfire = last_misfire(site.definition) if site.definition else None
    return misfire.at if misfire else site.last_start()


def _last_standing(site: Site) -> Standing:
    if site.definition and (misfire := last_misfire(site.definition)):
        return Standing(file=site.path, name=site.name, state="unhealthy", problem=misfire.problem, exit_status=1)
    if site.runs():
        return Standing.of_run(site.path, site.status(measures=False))
    return Standing(file=site.path, name=site.name, state="new")
