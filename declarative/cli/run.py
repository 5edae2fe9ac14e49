"""The command `run`."""

import gc
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import click

from declarative import app
from declarative.app import Mode, RunOptions, Site, Standing, foreground, loading_alarm, overview, words
from declarative.cli import report_error
from declarative.cli.options import paths_argument, seconds, set_option, var_option, verbose_option
from rubberneck.errors import UsageError

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@paths_argument
@click.option("-o", "--output", "outputs", multiple=True, metavar="PATH", help="Write here instead; - streams items.")
@var_option
@set_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Stop at N items.")
@click.option("--every", callback=seconds, metavar="TIME", help="Run again each TIME, such as 1h, until stopped.")
@click.option("--parallel", type=click.IntRange(min=1), default=1, metavar="N", help="Run N sites at once.")
@click.option("--full", is_flag=True, help="With incremental: read everything again.")
@click.option("--offline", is_flag=True, help="Use the cache only.")
@click.option("--fresh", is_flag=True, help="Start anew, even if the last run is unfinished.")
@click.option("--resume", is_flag=True, help="Go on with the unfinished run, even if it is old or the rules changed.")
@click.option("--retry-failed", is_flag=True, help="Reopen the last run for its failed requests.")
@click.option("--accept", is_flag=True, help="Take the run as healthy, whatever it finds.")
@click.option("--stats", type=_FILE, metavar="FILE.json", help="Write the summary as JSON.")
@click.option("--report", type=_FILE, metavar="FILE.html", help="Write the summary as a web page.")
@click.option("--log", type=_FILE, metavar="FILE", help="Append a JSON line for each request and event.")
@click.option("--cluster", is_flag=True, help="Leave fetching and parsing to workers, over RabbitMQ and Redis.")
@click.option("-q", "--quiet", is_flag=True, help="Say nothing unless something is wrong.")
@verbose_option
@click.pass_context
def run(
    ctx: click.Context,
    paths: list[Path],
    outputs: tuple[str, ...],
    vars: dict[str, str],
    overrides: dict[str, str],
    limit: int | None,
    every: float | None,
    parallel: int,
    full: bool,
    offline: bool,
    fresh: bool,
    resume: bool,
    retry_failed: bool,
    accept: bool,
    stats: Path | None,
    report: Path | None,
    log: Path | None,
    cluster: bool,
    quiet: bool,
    verbose: bool,
) -> None:
    """Crawl each SITE, a YAML definition, a folder of them or a Python spider, and write its items."""
    if fresh + resume + retry_failed > 1:
        raise UsageError("choose one of --fresh, --resume and --retry-failed")
    if full and (resume or retry_failed):
        raise UsageError("a run that is reopened goes on as it began; leave out --full")
    options = RunOptions(
        outputs=outputs or None,
        mode=_mode(fresh, resume, retry_failed),
        accept=accept,
        full=full,
        limit=limit,
        stats=stats,
        report=report,
        log=log,
        cluster=cluster,
    )

    sites = app.expand_folders(paths)
    is_several = len(paths) > 1 or paths[0].is_dir()
    runner = Runner(options, quiet, verbose, parallel, is_several)

    for folder in paths:
        if not quiet and (folder / ".rubberneck").is_dir() and not folder.samefile("."):
            _say(f"{folder} has runs of its own, and this one is kept apart. To add to those, run it from there.")

    def load_site(path: Path, own_vars: Mapping[str, str]) -> Site:
        with loading_alarm(path, runner.own_options):
            return Site(path, vars=own_vars, overrides=overrides, offline=offline)

    loaders = [
        (path, partial(load_site, path, own_vars))
        for path, own_vars in zip(sites, app.vars_by_site(sites, vars), strict=True)
    ]
    began = time.time()
    runner.run(loaders, named=paths)
    # --resume, --retry-failed and --accept are about one run, and would be wrong for all that follow.
    runner.options = replace(options, mode="fresh" if fresh else "auto", accept=False)
    while every and not runner.is_over:
        foreground.wait_until(began + every, runner.announce)
        began = time.time()
        runner.run(loaders)
    ctx.exit(runner.exit_status)


@dataclass
class Runner:
    """Runs sites, and tells how each went. It `is_over` after a signal, or when nobody reads the items.

    If there are several, or a folder that may have several, they share one table, one file of stats and one report.
    """

    options: RunOptions
    quiet: bool = False
    verbose: bool = False
    at_once: int = 1
    is_several: bool = False
    exit_status: int = 0
    is_over: bool = False
    _standings: list[Standing] = field(default_factory=list)

    @property
    def own_options(self) -> RunOptions:
        """The options of each site's run."""
        return replace(self.options, stats=None, report=None) if self.is_several else self.options

    def run(self, loaders: Sequence[tuple[Path, Callable[[], Site]]], named: Collection[Path] = ()) -> None:
        """All are read and checked before any begins. A mistake stops the others only if its file was `named`."""
        self.exit_status = 0
        self._standings = []
        sites = self._ready_sites(loaders)
        if self.is_several:
            app.check_reports(self.options.reports, sites, [path for path, _ in loaders])
        if any(standing.file in named for standing in self._standings):
            self.is_over = True
        elif self.at_once > 1 and len(sites) > 1:
            self._run_together(sites)
        else:
            if named:
                # What has been loaded so far stays for good, and the collector need not go through it again and again.
                gc.freeze()
            self._run_in_turn(sites)
        if self.is_several:
            self._sum_up(sites, [path for path, _ in loaders])

    def announce(self, wait: float) -> None:
        self._remark(f"The next run is in {words.span(wait)}. Ctrl-C stops it.\n")

    def _ready_sites(self, loaders: Sequence[tuple[Path, Callable[[], Site]]]) -> list[Site]:
        sites: list[Site] = []
        for path, load in loaders:
            site = None
            try:
                site = load()
                site.check_ready(self.own_options, sites)
                if self.at_once > 1 and len(loaders) > 1 and site.prints_items(self.options):
                    raise UsageError(f"with --parallel, {path} cannot print its items; write them to a file")
            except Exception as error:
                self._fail(path, error, site)
            else:
                sites.append(site)
        return sites

    def _run_in_turn(self, sites: Sequence[Site]) -> None:
        """One that fails does not stop the rest, but a signal does."""
        for site in sites:
            self._warn(site)
            options = replace(self.own_options, on_note=lambda note: self._remark(words.message(note)))
            try:
                result = foreground.run_here(site, options, shows_progress=not self.quiet, verbose=self.verbose)
            except Exception as error:
                self._fail(site.path, error, site)
                continue
            self._tell(site, Standing.of_run(site.path, result))
            if result.summary.ended_by("reader_left") or result.exit_status > 128:
                self.is_over = True
            if result.exit_status > 128:
                return

    def _run_together(self, sites: Sequence[Site]) -> None:
        for site in sites:
            self._warn(site)
        if signal := app.run_together(sites, self.own_options, self.at_once, self._tell):
            self.exit_status = 128 + signal
            self.is_over = True

    def _warn(self, site: Site) -> None:
        if site.definition:
            for warning in site.definition.warnings:
                self._remark(str(warning))

    def _tell(self, site: Site, standing: Standing) -> None:
        self._keep(standing)
        if standing.result is None:
            _say(overview.line(standing))
        elif standing.exit_status or not self.quiet:
            _say("\n".join(words.closing_words(site, standing.result, self.options.mode)))

    def _fail(self, path: Path, error: Exception, site: Site | None) -> None:
        report_error(error, verbose=self.verbose, mask=site.secrets.mask if site else str)
        self._keep(Standing.of_error(path, error, site))

    def _keep(self, standing: Standing) -> None:
        self._standings.append(standing)
        self.exit_status = max(self.exit_status, standing.exit_status)

    def _sum_up(self, sites: Sequence[Site], order: list[Path]) -> None:
        told = {standing.file for standing in self._standings}
        skipped = [Standing(file=site.path, name=site.name, state="skipped") for site in sites if site.path not in told]
        standings = sorted(self._standings + skipped, key=lambda standing: order.index(standing.file))
        if self.exit_status or not self.quiet:
            _say("\n".join(["", *overview.table(standings)]))
        app.write_reports(standings, self.options.stats, self.options.report)

    def _remark(self, message: str) -> None:
        if not self.quiet:
            _say(message)


def _mode(fresh: bool, resume: bool, retry_failed: bool) -> Mode:
    if fresh:
        return "fresh"
    if resume:
        return "resume"
    return "retry_failed" if retry_failed else "auto"


def _say(message: str) -> None:
    try:
        click.echo(message, err=True)
    except OSError:
        # That nobody listens changes neither the run nor its exit status.
        foreground.abandon_errors()
