"""The command `run`."""

import gc
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import click

from declarative.app import Mode, RunOptions, Site, foreground, loading_alarm, vars_by_site, words
from declarative.cli import report_error
from declarative.cli.options import seconds, set_option, sites_argument, var_option, verbose_option
from rubberneck.errors import UsageError

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@sites_argument
@click.option("-o", "--output", "outputs", multiple=True, metavar="PATH", help="Write here instead; - streams items.")
@var_option
@set_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Stop at N items.")
@click.option("--every", callback=seconds, metavar="TIME", help="Run again each TIME, such as 1h, until stopped.")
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
    sites: list[Path],
    outputs: tuple[str, ...],
    vars: dict[str, str],
    overrides: dict[str, str],
    limit: int | None,
    every: float | None,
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
    """Crawl each SITE, a YAML definition or a Python spider, and write its items."""
    if fresh + resume + retry_failed > 1:
        raise UsageError("choose one of --fresh, --resume and --retry-failed")
    options = RunOptions(
        outputs=outputs or None,
        mode=_mode(fresh, resume, retry_failed),
        accept=accept,
        limit=limit,
        stats=stats,
        report=report,
        log=log,
        cluster=cluster,
    )

    def load_site(path: Path, own_vars: Mapping[str, str]) -> Site:
        with loading_alarm(path, options):
            return Site(path, vars=own_vars, overrides=overrides, offline=offline)

    loaders = [
        partial(load_site, path, own_vars) for path, own_vars in zip(sites, vars_by_site(sites, vars), strict=True)
    ]
    runner = Runner(options, quiet, verbose)
    began = time.time()
    runner.run([load() for load in loaders])
    # --resume, --retry-failed and --accept are about one run, and would be wrong for all that follow.
    runner.options = replace(options, mode="fresh" if fresh else "auto", accept=False)
    while every and not runner.is_over:
        foreground.wait_until(began + every, runner.announce)
        began = time.time()
        runner.run_again(loaders)
    ctx.exit(runner.exit_status)


@dataclass
class Runner:
    """Runs sites in turn, and tells how each went. It `is_over` after a signal, or when nobody reads the items."""

    options: RunOptions
    quiet: bool = False
    verbose: bool = False
    exit_status: int = 0
    is_over: bool = False

    def run(self, sites: Sequence[Site]) -> None:
        """All are checked before any begins. One that fails does not stop the rest, but a signal does."""
        for place, site in enumerate(sites):
            site.check_ready(self.options, sites[:place])
        # What has been loaded so far stays for good, and the collector need not go through it again and again.
        gc.freeze()
        self._run_each(sites)

    def run_again(self, loaders: Sequence[Callable[[], Site]]) -> None:
        """Each definition is read anew. One with a mistake misses its turn."""
        sites: list[Site] = []
        for load in loaders:
            mask: Callable[[str], str] = str
            try:
                site = load()
                mask = site.secrets.mask
                site.check_ready(self.options, sites)
            except Exception as error:
                report_error(error, verbose=self.verbose, mask=mask)
            else:
                sites.append(site)
        self._run_each(sites)

    def announce(self, wait: float) -> None:
        self._remark(f"The next run is in {words.span(wait)}. Ctrl-C stops it.\n")

    def _run_each(self, sites: Sequence[Site]) -> None:
        self.exit_status = 0
        for site in sites:
            try:
                exit_status = self._run_site(site)
            except Exception as error:
                exit_status = report_error(error, verbose=self.verbose, mask=site.secrets.mask)
            self.exit_status = max(self.exit_status, exit_status)
            if exit_status > 128:
                self.is_over = True
                return

    def _run_site(self, site: Site) -> int:
        if site.definition:
            for warning in site.definition.warnings:
                self._remark(str(warning))
        options = replace(self.options, on_note=lambda note: self._remark(words.message(note)))
        result = foreground.run_here(site, options, shows_progress=not self.quiet, verbose=self.verbose)
        if result.exit_status or not self.quiet:
            _say("\n".join(words.closing_words(site, result, options.mode)))
        if result.summary.ended_by("reader_left"):
            self.is_over = True
        return result.exit_status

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
