"""The command `worker`."""

import signal
from pathlib import Path

import click

from declarative.app.site import Site
from declarative.cli import report_error
from declarative.cli.options import set_option, var_option, verbose_option
from declarative.runs.wording.numbers import counted
from rubberneck.engine import on_signals


@click.command()
@click.argument("site", type=click.Path(path_type=Path))
@var_option
@set_option
@click.option("-q", "--quiet", is_flag=True, help="Say nothing but errors.")
@verbose_option
@click.pass_context
def worker(
    ctx: click.Context, site: Path, vars: dict[str, str], overrides: dict[str, str], quiet: bool, verbose: bool
) -> None:
    """Wait for a --cluster run of SITE, fetch and parse for it, and exit when it ends."""
    # Not at the top, since the list of commands must work without the extra.
    from declarative.runs import cluster

    def say(message: str) -> None:
        if not quiet:
            click.echo(message, err=True)

    plan = Site(site, vars, overrides, offline=False).plan
    process = cluster.worker(plan, vars, overrides, say, say if verbose else None)
    with on_signals([signal.SIGINT, signal.SIGTERM], lambda received: process.stop(now=len(received) > 1)) as received:
        try:
            process.run()
        except Exception as error:
            ctx.exit(report_error(error, verbose=verbose, mask=plan.secrets.mask))
    say(f"Worker {process.name}: {counted(process.done, 'download')}")
    ctx.exit(128 + received[0] if received else 0)
