"""The command `explain`."""

from pathlib import Path

import click

from declarative.app import Site
from declarative.cli.options import set_option, var_option


@click.command()
@click.argument("site", type=click.Path(path_type=Path))
@var_option
@set_option
def explain(site: Path, vars: dict[str, str], overrides: dict[str, str]) -> None:
    """Show the page graph and the components that a definition compiles to."""
    click.echo("\n".join(Site(site, vars=vars, overrides=overrides).outline()))
