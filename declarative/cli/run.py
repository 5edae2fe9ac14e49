"""The command `run`."""

import gc
import logging
import signal
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from declarative.app.site import Site
from declarative.cli import report_error
from declarative.cli.options import seconds, set_option, sites_argument, var_option, verbose_option
from declarative.cli.watchdog import watchdog
from declarative.definition import DefinitionError, load
from declarative.runs.execute import Outcome, check_ready
from declarative.runs.options import ClusterOptions, RunOptions
from declarative.runs.outputs.targets import targets_of, watch_paths
from declarative.runs.resume import Mode
from declarative.runs.wording import text
from declarative.runs.wording.numbers import span
from declarative.spider.session import fresh_run_values
from rubberneck.engine import on_signals
from rubberneck.errors import UsageError
from rubberneck.export import STANDARD_OUTPUT, abandon, is_database, shown
from rubberneck.logger import ProgressLogger
from rubberneck.model import Secrets
from rubberneck.pipeline import READER_LEFT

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
    mode: Mode = "fresh" if fresh else "resume" if resume else "retry_failed" if retry_failed else "auto"
    options = RunOptions(outputs=outputs, mode=mode, accept=accept, stats=stats, report=report, log=log)
    if limit is not None:
        overrides |= {"max_items": str(limit)}
        options = replace(options, is_trial=not outputs, is_limited=True)
    compilers = [
        partial(Site, path, own, overrides, offline)
        for path, own in zip(sites, _vars_by_site(sites, vars), strict=True)
    ]
    compiled = [compile() for compile in compilers]
    _refuse_sharing(compiled, options)
    if cluster:
        options = replace(options, cluster=ClusterOptions(overrides, offline))
    began = time.time()
    status, is_last = run_sites(compiled, options, quiet=quiet, verbose=verbose)
    # --resume, --retry-failed and --accept are about one run, and would be wrong for all that follow.
    options = replace(options, mode="fresh" if fresh else "auto", accept=False)
    while every and not is_last:
        began = _wait_until(began + every, quiet)
        status, is_last = _run_again(compilers, options, quiet, verbose)
    ctx.exit(status)


class Ending(NamedTuple):
    """It `is_last` after a signal, or when nobody reads the items any more."""

    status: int
    is_last: bool = False


def run_sites(sites: Sequence[Site], options: RunOptions, *, quiet: bool = False, verbose: bool = False) -> Ending:
    """All are checked before any begins. One that fails does not stop the rest, but a signal does."""
    for site in sites:
        check_ready(site.plan, options)
        if options.cluster:
            from declarative.runs.cluster import servers_of

            servers_of(site.plan).check()
    # What has been loaded so far stays for good, and the collector need not go through it again and again.
    gc.freeze()
    return _run_each(sites, options, quiet, verbose)


def _run_again(compilers: Sequence[Callable[[], Site]], options: RunOptions, quiet: bool, verbose: bool) -> Ending:
    """Each definition is read anew. One with a mistake misses its turn."""
    sites: list[Site] = []
    for compile in compilers:
        mask = Secrets().mask
        try:
            mask = (site := compile()).plan.secrets.mask
            _refuse_sharing([*sites, site], options)
            check_ready(site.plan, options)
            sites.append(site)
        except Exception as error:
            report_error(error, verbose=verbose, mask=mask)
    return _run_each(sites, options, quiet, verbose)


def _wait_until(due: float, quiet: bool) -> float:
    """By the clock, which goes on while the machine sleeps. Gives the time when the wait ended."""
    gc.collect()
    with on_signals([signal.SIGTERM], lambda received: sys.exit(128 + received[0])):
        if not quiet and (left := due - time.time()) > 0:
            _say(f"The next run is in {span(left)}. Ctrl-C stops it.\n")
        while (left := due - time.time()) > 0:
            time.sleep(min(left, 60))
    return time.time()


def _run_each(sites: Sequence[Site], options: RunOptions, quiet: bool, verbose: bool) -> Ending:
    endings = [Ending(0)]
    for site in sites:
        try:
            with watchdog():
                endings.append(_run_site(site, options, quiet, verbose))
        except Exception as error:
            endings.append(Ending(report_error(error, verbose=verbose, mask=site.plan.secrets.mask)))
        if endings[-1].status > 128:
            break
    return Ending(max(one.status for one in endings), any(one.is_last for one in endings))


def _run_site(site: Site, options: RunOptions, quiet: bool, verbose: bool) -> Ending:
    if not quiet:
        options = replace(options, logger=ProgressLogger(verbose=verbose), say=_say)
        for warning in site.plan.definition.warnings if site.plan.definition else ():
            _say(warning)
        if "logger" in site.components:
            logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
            logging.getLogger("rubberneck").setLevel(logging.DEBUG if verbose else logging.INFO)
    outcome = site.execute(options)
    if outcome.exit_status or not quiet:
        _say("\n".join(_closing_words(outcome, site.arguments)))
    return Ending(outcome.exit_status, outcome.exit_status > 128 or outcome.summary.ending == READER_LEFT)


def _closing_words(outcome: Outcome, site: str) -> list[str]:
    summary = outcome.summary
    way_on = [outcome.way_on] if summary.state == "unfinished" else []
    return text.describe(summary) + text.advice(summary, site) + way_on


def _say(message: str) -> None:
    try:
        click.echo(message, err=True)
    except OSError:
        # That nobody listens changes neither the run nor its exit status.
        abandon(sys.stderr.buffer)


def _vars_by_site(sites: Sequence[Path], vars: Mapping[str, str]) -> list[Mapping[str, str]]:
    """Each site gets the vars that it has. One that no site has goes to all, to be refused there."""
    if len(sites) == 1 or not vars:
        return [vars] * len(sites)
    declared = []
    for path in sites:
        try:
            declared.append(set() if path.suffix == ".py" else set(load(path).vars))
        except DefinitionError:
            declared.append(set(vars))
    unknown = set(vars).difference(*declared)
    return [{name: value for name, value in vars.items() if name in own | unknown} for own in declared]


def _refuse_sharing(sites: Sequence[Site], options: RunOptions) -> None:
    if len(sites) < 2:
        return
    if options.stats or options.report:
        raise UsageError("--stats and --report are for one site; run each site with a command of its own")
    writers: dict[str, Path] = {}
    for site in sites:
        plan, values = site.plan, fresh_run_values()
        paths = [target.path for target in targets_of(plan.outputs, options.outputs, values)]
        for path in paths + watch_paths(plan.definition, values):
            # A database has room for several sites, each in its own tables.
            places = list(plan.tables or [plan.name]) if is_database(path) else [""]
            for place in [] if path == STANDARD_OUTPUT else [f"{shown(path)} {name}".strip() for name in places]:
                if place in writers:
                    raise UsageError(f"{writers[place]} and {plan.path} would both write {place}; give each its own")
                writers[place] = plan.path
