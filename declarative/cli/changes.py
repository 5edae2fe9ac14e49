"""The command `changes`."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from declarative.app import Site, change_words, words
from declarative.cli.options import seconds, set_option, var_option


@click.command()
@click.argument("path", metavar="SITE", type=click.Path(path_type=Path))
@click.option("--since", callback=seconds, metavar="TIME", help="Only the changes of the last TIME, such as 7d.")
@click.option("--json", "as_json", is_flag=True, help="Print them as one JSON array.")
@click.option("-o", "--output", "outputs", multiple=True, metavar="PATH", help="Write them here instead.")
@click.option("--test-notify", is_flag=True, help="Only send a test message to each address of notify.")
@var_option
@set_option
@click.pass_context
def changes(
    ctx: click.Context,
    path: Path,
    since: float | None,
    as_json: bool,
    outputs: tuple[str, ...],
    test_notify: bool,
    vars: dict[str, str],
    overrides: dict[str, str],
) -> None:
    """Show what `watch` has found to be new, changed, gone or back, oldest first."""
    site = Site(path, vars=vars, overrides=overrides)
    site.watched()
    if test_notify:
        ctx.exit(_test_notify(site))
    for output in site.export_changes(outputs, since):
        for line in change_words.written(output):
            click.echo(line, err=True)
    if as_json:
        _print_json(site.changes(since))
    elif not outputs:
        for line in change_words.table(site.changes(since)):
            click.echo(line)


def _print_json(changes: Iterable[Mapping[str, Any]]) -> None:
    click.echo("[", nl=False)
    for number, change in enumerate(changes):
        click.echo(f"{',' if number else ''}\n{json.dumps(change)}", nl=False)
    click.echo("\n]")


def _test_notify(site: Site) -> int:
    deliveries = site.test_notify()
    for delivery in deliveries:
        how = f"failed: {delivery.fault}" if delivery.fault else "worked"
        click.echo(words.printable(f"{delivery.address}: {how}"))
    return 1 if any(delivery.fault for delivery in deliveries) else 0
