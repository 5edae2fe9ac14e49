"""A site, compiled: the way in from Python, and what the commands use."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

from declarative.definition import load, read_settings
from declarative.definition.template import as_text
from declarative.runs.execute import Outcome, check_ready, execute
from declarative.runs.options import RunOptions
from declarative.runs.plan import Plan, plan_definition, plan_spider, refuse_vars
from declarative.runs.summary import Summary
from rubberneck.spider import Spider
from rubberneck.system import shell_word


class Site:
    """`spider_class` can be subclassed, and `components` are keyword arguments for `Engine`."""

    def __init__(self, path: Path, vars: Mapping[str, str], overrides: Mapping[str, str], offline: bool) -> None:
        self._vars, self._overrides, self._offline = vars, overrides, offline
        if path.suffix != ".py":
            self.plan = plan_definition(load(path, vars=vars, overrides=overrides), offline=offline)
        else:
            refuse_vars(path, vars)
            self.plan = plan_spider(path, read_settings(overrides), offline=offline)
        self.spider_class: type[Any] = self.plan.spider_class
        self.components = self.plan.components

    @property
    def arguments(self) -> str:
        """The words that name it to another command. A var's value is left out, since it may be a secret."""
        return " ".join([shell_word(self.plan.path), *(f"--var {name}=..." for name in self._vars)])

    def run(
        self,
        spider: Spider | None = None,
        *,
        output: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
        fresh: bool = False,
    ) -> Summary:
        """Crawl as the `run` command does, with resume, the health check and outputs. Ctrl-C stops it and raises."""
        outputs = [str(one) for one in ([output] if isinstance(output, str | PathLike) else output)]
        options = RunOptions(outputs=outputs, mode="fresh" if fresh else "auto")
        check_ready(self.plan, options)
        outcome = self.execute(options, spider)
        if outcome.exit_status > 128:
            raise KeyboardInterrupt if outcome.exit_status == 130 else SystemExit(outcome.exit_status)
        return outcome.summary

    def execute(self, options: RunOptions, spider: Spider | None = None) -> Outcome:
        plan = replace(self.plan, spider_class=self.spider_class, components=self.components)
        return execute(plan, lambda started_at: self._replan(plan, started_at), spider, options)

    def _replan(self, plan: Plan, started_at: datetime) -> Plan:
        if plan.definition is None:
            return plan
        then = load(plan.path, vars=self._vars, overrides=self._overrides, started_at=started_at)
        is_same = (then.settings, then.components) == (plan.definition.settings, plan.definition.components)
        return plan if is_same else plan_definition(then, offline=self._offline)


def compile_site(
    path: str | PathLike[str],
    *,
    vars: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    offline: bool = False,
) -> Site:
    """Read and compile a definition. `vars` and `settings` override its own, as `--var` and `--set` do."""
    return Site(Path(path), _as_typed(vars), _as_typed(settings), offline)


def _as_typed(values: Mapping[str, Any] | None) -> dict[str, str]:
    return {name: as_text(value) for name, value in (values or {}).items()}
