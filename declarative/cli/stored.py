"""The commands that work on stored runs: `status`, `export` and `clean`."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

from declarative.app import (
    DefinitionError,
    Site,
    Standing,
    expand_folders,
    last_standing,
    overview,
    vars_by_site,
    words,
)
from declarative.cli.options import paths_argument, set_option, var_option
from rubberneck.errors import UsageError

_site = click.argument("path", metavar="SITE", type=click.Path(path_type=Path))
_run = click.option("--run", "number", type=int, metavar="N", help="Use run N instead of the last.")
_LISTED = 10


@click.command()
@paths_argument
@_run
@click.option("--json", "as_json", is_flag=True, help="Print the run's summary as JSON; for several sites, an array.")
@var_option
@set_option
@click.pass_context
def status(
    ctx: click.Context,
    paths: list[Path],
    number: int | None,
    as_json: bool,
    vars: dict[str, str],
    overrides: dict[str, str],
) -> None:
    """List a site's runs, and show the last one with its failures. Several sites, or a folder, give one table."""
    if len(paths) == 1 and not paths[0].is_dir():
        _show_runs(Site(paths[0], vars=vars, overrides=overrides), number, as_json, vars)
        return
    if number is not None:
        raise UsageError("--run is for one site; name its file alone")
    sites = expand_folders(paths)
    standings = []
    for path, own_vars in zip(sites, vars_by_site(sites, vars), strict=True):
        # `serve` keeps its runs in its folder.
        homes = [folder for folder in path.parents if folder in (path.parent, *paths) and folder != Path()]
        standings.append(_standing(path, own_vars, overrides, homes))
    if as_json:
        click.echo(json.dumps([standing.to_json() for standing in standings], indent=2))
    else:
        click.echo("\n".join(overview.table(standings, with_times=True)))
    ctx.exit(1 if any(standing.is_bad for standing in standings) else 0)


def _standing(path: Path, vars: Mapping[str, str], overrides: Mapping[str, str], homes: list[Path]) -> Standing:
    try:
        return last_standing(Site(path, vars=vars, overrides=overrides), homes)
    except DefinitionError as error:
        return Standing.of_error(path, error)


def _show_runs(site: Site, number: int | None, as_json: bool, vars: Mapping[str, str]) -> None:
    if as_json:
        click.echo(json.dumps(site.status(number).to_json(), indent=2))
        return
    runs = site.runs()
    if not runs:
        which = "with these vars" if vars else "yet"
        click.echo(words.printable(f"{site.name} has no runs {which} in {site.folder}."))
        return
    for run in runs[:_LISTED]:
        click.echo(words.listed(run))
    if len(runs) > _LISTED:
        click.echo(f"and {words.counted(len(runs) - _LISTED, 'older run')}")
    click.echo()
    click.echo("\n".join(words.describe(site.status(number), examples=20)))


@click.command()
@_site
@click.option("-o", "--output", "outputs", multiple=True, required=True, metavar="PATH", help="Where to write.")
@_run
@var_option
@set_option
def export(
    path: Path, outputs: tuple[str, ...], number: int | None, vars: dict[str, str], overrides: dict[str, str]
) -> None:
    """Write the last run's items from its store, also while it is running."""
    result = Site(path, vars=vars, overrides=overrides).export(outputs, number)
    click.echo("\n".join(words.exported(result)), err=True)


@click.command()
@_site
@click.option("--all", "everything", is_flag=True, help="Remove every run, and the cache.")
@click.option("--watch", is_flag=True, help="Also remove what is known of the site, and its history of changes.")
@var_option
@set_option
def clean(path: Path, everything: bool, watch: bool, vars: dict[str, str], overrides: dict[str, str]) -> None:
    """Remove old runs. The last one stays, and so does the last healthy one."""
    cleaning = Site(path, vars=vars, overrides=overrides).clean(everything=everything, watch=watch)
    click.echo(f"Removed {words.counted(cleaning.removed, 'run')}.", err=True)
    for reason in cleaning.kept:
        click.echo(words.printable(words.message(reason)), err=True)
    if watch:
        click.echo("Removed what was known, and its history. The next run is a new starting point.", err=True)
