"""A site: one definition, loaded once, and all that can be done with it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from declarative.app.accepting import Acceptance, acceptance, check_acceptable
from declarative.app.process import RunProcess
from declarative.app.stored import Cleaning, ListedRun, StoredRuns, UnreadableRun
from declarative.compiler import secrets_of
from declarative.definition import Definition, as_yaml, load
from declarative.definition.template import as_text, run_values
from declarative.runs import inputs, upgrade
from declarative.runs.alarm import alarm
from declarative.runs.execute import accept, execute
from declarative.runs.options import RunOptions
from declarative.runs.outputs import targets
from declarative.runs.plan import Plan, plan_definition, plan_spider
from declarative.runs.readiness import check_ready, refuse_sharing
from declarative.runs.result import Result
from declarative.runs.storage.digests import digest
from declarative.spider.session import fresh_run_values
from rubberneck.errors import UsageError
from rubberneck.export import Written
from rubberneck.model import Secrets
from rubberneck.spider import Spider
from rubberneck.system import shell_word

if TYPE_CHECKING:
    from declarative.app.changes import Delivery, History
    from declarative.authoring.recording.comparison import Comparison
    from declarative.authoring.recording.record import Recorded
    from declarative.authoring.repair import Proposal
    from declarative.authoring.trial.trial import FailedTrial, Trial
    from declarative.watch.store import Change
    from rubberneck.cluster import Worker

_Path: TypeAlias = str | PathLike[str]
# Where a mapping is taken to be. That gives it the name `site`, and makes its paths count from the working folder.
_MAPPING = Path("site.mapping")


class Site:
    """The definition at `path`, or the Python spider there. `text` stands in for the file's content.

    `vars` and `overrides` are the values of `--var` and `--set`. A definition's Python is imported only to run it.
    `environment` has variables that are only in memory, such as a typed password.
    """

    def __init__(
        self,
        path: Path,
        *,
        vars: Mapping[str, str] | None = None,
        overrides: Mapping[str, str] | None = None,
        offline: bool = False,
        text: str | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.path = path
        self._vars = dict(vars or {})
        self._overrides = dict(overrides or {})
        self._offline = offline
        self._text = text
        self._environment = dict(environment or {})
        self.definition: Definition | None = None
        if path.suffix != ".py":
            self.definition = self._load()
        elif vars:
            raise UsageError(f"{path} is a Python spider, which has no vars; leave out --var")
        self._source = self.definition or self._plan
        self.name = self._source.name

    # What it is

    @property
    def rules(self) -> Definition:
        """The definition, for what cannot be done with a Python spider. The loader refuses one of those."""
        return self.definition or self._load()

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(secrets_of(self.definition)) if self.definition else self._plan.secrets

    @cached_property
    def spider_class(self) -> type[Any]:
        """It can be subclassed."""
        return self._plan.spider_class

    @cached_property
    def components(self) -> dict[str, Any]:
        """Keyword arguments for `Engine`."""
        return self._plan.components

    @property
    def arguments(self) -> str:
        """The words that name it to another command. A var's value is left out, since it may be a secret."""
        return " ".join([shell_word(self.path), *(f"--var {name}=..." for name in self._vars)])

    @property
    def folder(self) -> Path:
        """Where its runs are kept."""
        return self._stored().folder.path

    @property
    def state_dir(self) -> Path:
        return Path(self._source.settings.state_dir)

    @property
    def address(self) -> str:
        """Its first start URL as it is written, but for any secret in it."""
        written = (start.request.url.text for start in self.rules.start_urls if start.request.url)
        return self.secrets.mask(next(written, ""))

    def programs(self) -> list[str]:
        """List the Python and the browser programs that it names, which can do anything that its user can."""
        rules = self.rules
        downloader = rules.components.downloader
        named = (rules.python, rules.settings.chromium, downloader and downloader.options.get("chromium"))
        return [str(program) for program in named if program]

    def files_read(self, at: datetime | None = None) -> list[Path]:
        """The files of this machine that a run reads, if it begins `at` that time or now."""
        paths = [self.path]
        if self.definition:
            paths += inputs.files_read(self.definition, run_values(at) if at else fresh_run_values())
        if cookie_file := self._source.settings.cookie_file:
            paths.append(cookie_file)
        return paths

    def files_written(self) -> list[str]:
        """The outputs and folders that a run would write to, and the paths that its components name."""
        values = fresh_run_values()
        settings = self._source.settings
        paths = [target.path for target in targets.targets_of(self._source.outputs, None, values)]
        paths += [*targets.watch_paths(self.definition, values), str(settings.files_dir), str(settings.state_dir)]
        if self.definition:
            listed = self.definition.components
            specs = (listed.scheduler, listed.pipeline, listed.logger, *listed.downloader_middlewares)
            paths += [str(spec.options["path"]) for spec in specs if spec and "path" in spec.options]
        return paths

    def prints_items(self, options: RunOptions) -> bool:
        wanted = targets.targets_of(self._source.outputs, options.outputs, fresh_run_values())
        return any(target.is_stream for target in wanted)

    def outline(self) -> list[str]:
        """What it compiles to, in lines that are safe to print."""
        from declarative.runs.wording.outline import outline

        if self.definition is None:
            raise UsageError(f"{self.path} is a Python spider, and only a definition can be explained")
        return outline(self.definition)

    # Checking and mending it

    def try_page(
        self, url_or_file: str | None = None, page_type: str | None = None, *, screenshot: bool = False
    ) -> "Trial | FailedTrial":
        """Read one page: a URL, a saved file, a page of that type, or else the first start URL."""
        from declarative.authoring.trial.trial import try_page

        return try_page(self.rules, url_or_file, page_type, screenshot=screenshot)

    def record(self, pages: int) -> "Recorded":
        """Save so many pages of each page type with their items and links, for `test` and `repair`."""
        from declarative.authoring.recording.record import record

        return record(self.rules, pages, self._vars, self._overrides)

    def test(self) -> "Comparison":
        """Read its recordings by its file's rules, without the network."""
        from declarative.authoring.recording.comparison import compare

        return compare(self.rules)

    def repair(self, *, guess: bool = False) -> "Proposal":
        """Propose new selectors for its file. Nothing is changed before the proposal's `write`."""
        from declarative.authoring.repair import propose

        def load_text(text: str) -> Definition:
            return load(self.path, vars=self._vars, overrides=self._overrides, text=text, environment=self._environment)

        return propose(self.rules, load_text, guess=guess)

    # Running it

    def run(
        self,
        spider: Spider | None = None,
        *,
        output: _Path | Sequence[_Path] | None = None,
        fresh: bool = False,
        full: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Crawl as the `run` command does, with resume, the health check and outputs. Ctrl-C stops it and raises."""
        if limit is not None and (type(limit) is not int or limit < 1):
            raise UsageError(f"limit should be a whole number from 1 up, not {limit!r}")
        if isinstance(spider, type):
            raise UsageError(f"run takes an instance of the spider: write run({spider.__name__}())")
        if isinstance(spider, str | PathLike | list | tuple):
            raise UsageError("the first argument of run is a spider; to say where the items go, write run(output=...)")
        options = RunOptions(outputs=_as_paths(output), mode="fresh" if fresh else "auto", full=full, limit=limit)
        self.check_ready(options)
        result = self.execute(options, spider)
        if result.exit_status > 128:
            raise KeyboardInterrupt if result.exit_status == 130 else SystemExit(result.exit_status)
        return result

    def check_ready(self, options: RunOptions, others: Sequence["Site"] = ()) -> None:
        """Raise for whatever is bound to stop the run. `others` are the sites that the same command runs."""
        with alarm(self.name, self.definition, options, self.secrets):
            refuse_sharing([*(other._plan for other in others), self._plan], options)
            check_ready(self._plan, options)

    def execute(self, options: RunOptions, spider: Spider | None = None) -> Result:
        """Run it in this process, after `check_ready`. A signal ends the run, and shows in the result."""
        plan = replace(self._plan, spider_class=self.spider_class, components=self.components)

        def replan(started_at: datetime) -> Plan:
            return self._plan_of(started_at, plan).limited(options.limit)

        with alarm(self.name, self.definition, options, self.secrets):
            if self.definition and self.definition.watch and self.definition.environment:
                from declarative.watch.secrets import KeptSecrets

                KeptSecrets(self.definition).remove_from(self.folder)
            return execute(plan.limited(options.limit), replan, spider, options)

    def start(self, *, folder: Path | None = None, **options: Any) -> RunProcess:
        """Run it in a child process, which works in the `folder`. `options` are those of `RunOptions`, as JSON."""
        return self._child({"options": options}, folder)

    def start_accepting(self, number: int, *, folder: Path | None = None, only_asks: bool = False) -> RunProcess:
        """`accept` a stored run in a child process, which works in the `folder`.

        If it `only_asks`, nothing changes, and the result's `stats` are the run's `acceptance`.
        """
        return self._child({"acceptance" if only_asks else "accept": number}, folder)

    def worker(self, say: Callable[[str], None], trace: Callable[[str], None] | None) -> "Worker":
        """A worker for its run on a cluster."""
        from declarative.runs import cluster

        return cluster.worker(self._plan, self._vars, say, trace)

    # Its runs

    def runs(self) -> list[ListedRun | UnreadableRun]:
        """Newest first. If vars were given, only the runs that had them."""
        return self._stored().listing(self.definition)

    def as_run_from(self, home: Path) -> "Site":
        """Give the same site, for reading the runs that were begun in another working folder."""
        overrides = self._overrides | {"state_dir": str(home / self.state_dir)}
        return Site(self.path, vars=self._vars, overrides=overrides, text=self._text, environment=self._environment)

    def last_start(self) -> float:
        """Give the time at which its last run began, in seconds since 1970, or 0."""
        return next((run.started_at.timestamp() for run in self._stored().folder.runs()), 0)

    def status(self, number: int | None = None, *, measures: bool = True) -> Result:
        """The last run, or the one with this number. Its `rows` are the items.

        Unless it `measures`, an unfinished run has no `tables`, which take a pass over its items.
        """
        stored = self._stored()
        return stored.result(stored.find(number), measures=measures)

    def export(self, paths: Sequence[str], number: int | None = None, item_type: str | None = None) -> Result:
        """Write a run's items, or those of one type."""
        stored = self._stored()
        run = stored.find(number)
        reads = self.files_read(run.started_at)
        return stored.export(run, paths, item_type, self._source.outputs, reads)

    def acceptance(self, number: int) -> Acceptance:
        """Say what `accept` would write and replace. This raises if it would refuse, and changes nothing."""
        stored = self._stored()
        return acceptance(self._plan, stored.folder, stored.find(number))

    def accept(self, number: int) -> Result:
        """Take a stored run as healthy, and write its outputs. Nothing is fetched, and a sample is refused."""
        stored = self._stored()
        run = stored.find(number)
        check_acceptable(self._plan, stored.folder, run)
        return accept(self._plan_of(run.started_at, self._plan), stored.folder, run, RunOptions())

    def clean(self, *, everything: bool = False, watch: bool = False) -> Cleaning:
        cleaning = self._stored().clean(everything=everything)
        if watch:
            self._history().forget()
        return cleaning

    # Its changes

    def changes(self, since: float | None = None, *, newest_first: bool = False) -> Iterator["Change"]:
        """What `watch` has found, in the last `since` seconds or ever."""
        return self._history().changes(since, newest_first=newest_first)

    def export_changes(self, paths: Sequence[str], since: float | None = None) -> list[Written]:
        return self._history().write(self.watched(), paths, since, self.files_read())

    def test_notify(self) -> list["Delivery"]:
        from declarative.app.changes import send_test

        return send_test(self.watched())

    def watched(self) -> Definition:
        """The definition, if it has `watch`. Otherwise this raises."""
        if not (self.definition and self.definition.watch):
            raise UsageError(f"{self.path} is not watched; add to a definition, for example: watch: {{key: [url]}}")
        return self.definition

    def _child(self, task: Mapping[str, Any], folder: Path | None) -> RunProcess:
        path = os.path.relpath(self.path, folder) if folder else str(self.path)
        site: dict[str, Any] = {
            "vars": self._vars,
            "overrides": self._overrides,
            "offline": self._offline,
            "text": self._text,
        }
        site["environment"] = self._environment
        return RunProcess({"path": path, "site": site, **task}, folder)

    def _load(self, started_at: datetime | None = None) -> Definition:
        return load(
            self.path,
            vars=self._vars,
            overrides=self._overrides,
            text=self._text,
            started_at=started_at,
            environment=self._environment,
        )

    @cached_property
    def _plan(self) -> Plan:
        if self.definition is None:
            return plan_spider(self.path, self._overrides, offline=self._offline)
        return plan_definition(self.definition, self._overrides, offline=self._offline)

    def _plan_of(self, started_at: datetime, today: Plan) -> Plan:
        """The plan of a run that began earlier, since settings and components may hold `${run.date}`."""
        if self.definition is None:
            return today
        then = self._load(started_at)
        if (then.settings, then.components) == (self.definition.settings, self.definition.components):
            return today
        return plan_definition(then, self._overrides, offline=self._offline)

    def _stored(self) -> StoredRuns:
        vars = digest(self._source.vars) if self._vars else None
        folder = upgrade.open_folder(self._source)
        return StoredRuns(self.name, folder, self.secrets, vars, targets.may_name_secret(self.definition))

    def _history(self) -> "History":
        from declarative.app.changes import History

        values = self.definition.vars if self.definition else {}
        return History(self.folder, {name: digest(values[name]) for name in self._vars}, self.definition)


def compile_site(
    path: _Path | Mapping[str, Any],
    *,
    vars: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    offline: bool = False,
) -> Site:
    """Read and compile a definition, from a file or a mapping. `vars` and `settings` act as `--var` and `--set` do."""
    text = None
    if isinstance(path, Mapping):
        text = as_yaml(path)
        path = _MAPPING
    elif isinstance(path, str) and "\n" in path.strip():
        raise UsageError("compile_site takes a file's path or a mapping, not YAML text; pass yaml.safe_load(text)")
    site = Site(Path(path), vars=_as_typed(vars), overrides=_as_typed(settings), offline=offline, text=text)
    # So that a fault in its Python shows here.
    assert site.spider_class
    return site


def _as_typed(values: Mapping[str, Any] | None) -> dict[str, str]:
    return {name: as_text(value) for name, value in (values or {}).items()}


def _as_paths(output: _Path | Sequence[_Path] | None) -> list[str] | None:
    if output is None:
        return None
    return [str(output)] if isinstance(output, str | PathLike) else [str(path) for path in output]
