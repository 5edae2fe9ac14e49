"""The command `worker`."""

from pathlib import Path

import click

from declarative.app import Site, foreground, words
from declarative.cli import report_error
from declarative.cli.options import set_option, var_option, verbose_option


@click.command()
@click.argument("path", metavar="SITE", type=click.Path(path_type=Path))
@var_option
@set_option
@click.option("-q", "--quiet", is_flag=True, help="Say nothing but errors.")
@verbose_option
@click.pass_context
def worker(
    ctx: click.Context, path: Path, vars: dict[str, str], overrides: dict[str, str], quiet: bool, verbose: bool
) -> None:
    """Wait for a --cluster run of SITE, fetch and parse for it, and exit when it ends."""

    def say(message: str) -> None:
        if not quiet:
            click.echo(message, err=True)

    site = Site(path, vars=vars, overrides=overrides)
    try:
        name, downloads, exit_status = foreground.work(site, say, say if verbose else None)
    except Exception as error:
        ctx.exit(report_error(error, verbose=verbose, mask=site.secrets.mask))
    say(f"Worker {name}: {words.counted(downloads, 'download')}")
    ctx.exit(exit_status)
