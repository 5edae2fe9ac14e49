"""The commands that work on stored runs: `status`, `export` and `clean`."""

import json
from pathlib import Path

import click

from declarative.app.history import History
from declarative.cli.options import set_option, var_option
from declarative.runs.wording import text
from declarative.runs.wording.numbers import counted
from rubberneck.export import STANDARD_OUTPUT
from rubberneck.logger import printable

_site = click.argument("site", type=click.Path(path_type=Path))
_run = click.option("--run", "number", type=int, metavar="N", help="Use run N instead of the last.")
_LISTED = 10


@click.command()
@_site
@_run
@click.option("--json", "as_json", is_flag=True, help="Print the run's summary as JSON.")
@var_option
@set_option
def status(site: Path, number: int | None, as_json: bool, vars: dict[str, str], overrides: dict[str, str]) -> None:
    """List a site's runs, and show the last one with its failures."""
    history = History(site, vars, overrides)
    if as_json:
        click.echo(json.dumps(history.summary(history.find(number)).to_json(), indent=2))
        return
    lines = history.listing()
    if not lines:
        which = "with these vars" if vars else "yet"
        click.echo(printable(f"{history.name} has no runs {which} in {history.folder.path}."))
        return
    older = [f"and {counted(len(lines) - _LISTED, 'older run')}"] if len(lines) > _LISTED else []
    click.echo("\n".join([*map(printable, lines[:_LISTED]), *older, ""]))
    click.echo("\n".join(text.describe(history.summary(history.find(number)), examples=20)))


@click.command()
@_site
@click.option("-o", "--output", "outputs", multiple=True, required=True, metavar="PATH", help="Where to write.")
@_run
@var_option
@set_option
def export(
    site: Path, outputs: tuple[str, ...], number: int | None, vars: dict[str, str], overrides: dict[str, str]
) -> None:
    """Write the last run's items from its store, also while it is running."""
    history = History(site, vars, overrides)
    summary = history.export(history.find(number), outputs)
    said = [text.headline(summary), *summary.output_notes]
    if written := [path for path in summary.outputs if path != STANDARD_OUTPUT]:
        said.append(f"Wrote {', '.join(written)}.")
    if summary.waiting:
        said.append(f"Left out: {counted(summary.waiting, 'item')} still waiting for a detail page or a file.")
    click.echo("\n".join(map(printable, said)), err=True)


@click.command()
@_site
@click.option("--all", "everything", is_flag=True, help="Remove every run, and the cache.")
@click.option("--watch", is_flag=True, help="Also remove what watch knows, and its history of changes.")
@var_option
@set_option
def clean(site: Path, everything: bool, watch: bool, vars: dict[str, str], overrides: dict[str, str]) -> None:
    """Remove old runs. The last one stays, and so does the last healthy one."""
    history = History(site, vars, overrides)
    removed, kept = history.clean(everything=everything)
    if watch:
        history.forget_watched()
        kept.append("Removed what watch knew, and its history. The next run is a new starting point.")
    click.echo("\n".join([f"Removed {counted(removed, 'run')}.", *map(printable, kept)]), err=True)
