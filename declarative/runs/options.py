"""How a run is asked for, apart from its definition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from declarative.runs.resume import Mode, Say
from rubberneck.logger import Logger


@dataclass(frozen=True)
class ClusterOptions:
    """What the site was compiled with, so that workers can do the same."""

    overrides: Mapping[str, str]
    offline: bool


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """`outputs` replace the definition's. `logger` is used unless the definition names one. `say` gets remarks.

    A run that `is_trial` replaces no output of a larger run. One that `is_limited` is not compared by `watch`.
    """

    outputs: Sequence[str] = ()
    mode: Mode = "auto"
    accept: bool = False
    is_trial: bool = False
    is_limited: bool = False
    stats: Path | None = None
    report: Path | None = None
    log: Path | None = None
    cluster: ClusterOptions | None = None
    logger: Logger | None = None
    say: Say = lambda text: None
