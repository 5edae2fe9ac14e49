"""The command `changes`."""

import json
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import click

from declarative.app.history import History
from declarative.cli.options import seconds, set_option, var_option
from declarative.definition import Definition
from declarative.runs.inputs import files_read
from declarative.runs.outputs import targets
from declarative.spider.session import fresh_run_values
from declarative.watch import outputs, store, wording
from declarative.watch.notify import addresses_of, message
from rubberneck.errors import UsageError
from rubberneck.export import STANDARD_OUTPUT
from rubberneck.logger import printable

_ROW = "{:<16}  {:>4}  {:<7}  {:<44}  {}"


@click.command()
@click.argument("site", type=click.Path(path_type=Path))
@click.option("--since", callback=seconds, metavar="TIME", help="Only the changes of the last TIME, such as 7d.")
@click.option("--json", "as_json", is_flag=True, help="Print them as one JSON array.")
@click.option("-o", "--output", "paths", multiple=True, metavar="PATH", help="Write them here instead.")
@click.option("--test-notify", is_flag=True, help="Only send a test message to each address of notify.")
@var_option
@set_option
@click.pass_context
def changes(
    ctx: click.Context,
    site: Path,
    since: float | None,
    as_json: bool,
    paths: tuple[str, ...],
    test_notify: bool,
    vars: dict[str, str],
    overrides: dict[str, str],
) -> None:
    """Show what `watch` has found to be new, changed, gone or back, oldest first."""
    history, values = History(site, vars, overrides), fresh_run_values()
    definition = history.loaded
    if not (isinstance(definition, Definition) and definition.watch):
        raise UsageError(f"{site} is not watched; add to a definition, for example: watch: {{key: [url]}}")
    if test_notify:
        ctx.exit(_test_notify(definition))
    targets.refuse_clashes([site, *files_read(definition, values)], paths, history.folder.path)
    for path in paths:
        outputs.prepare(path, definition)
    earliest = datetime.fromtimestamp(max(time.time() - since, 0) if since else 0, UTC).isoformat(timespec="seconds")
    with store.reading(history.folder.path) as kept:
        found = partial(
            kept.changes, kept.series_ids(history.watched_vars), "json_extract(change, '$.at') >= ?", earliest
        )
        for path in paths:
            written = outputs.write(path, definition, found)
            wrote = [f"Wrote {', '.join(written.paths)}."] if path != STANDARD_OUTPUT else []
            for line in written.notes + wrote:
                click.echo(printable(line), err=True)
        if as_json:
            _print_json(found())
        elif not paths:
            _print_table(found())


def _print_json(changes: Iterable[store.Change]) -> None:
    click.echo("[", nl=False)
    for number, change in enumerate(changes):
        click.echo(f"{',' if number else ''}\n{json.dumps(change)}", nl=False)
    click.echo("\n]")


def _print_table(changes: Iterable[store.Change]) -> None:
    is_empty = True
    for change in changes:
        if is_empty:
            click.echo(_ROW.format("When (UTC)", "Run", "Change", "Item", "Details"))
        at, is_empty = change["at"][:16].replace("T", " "), False
        details = wording.differences(change) or printable(wording.link(change) or "")
        click.echo(_ROW.format(at, change["run"], change["change"], wording.title(change), details).rstrip())
    if is_empty:
        click.echo("No changes.")


def _test_notify(definition: Definition) -> int:
    definition.check_environment()
    if not (addresses := addresses_of(definition, fresh_run_values())):
        raise UsageError(f"{definition.path} has no address to test; list some under watch.notify")
    test = message("test", definition.name, None, f"{definition.name}: this is a test. Changes will be sent here.")
    reasons = []
    for address in addresses:
        reasons.append(reason := address.send(test))
        click.echo(printable(f"{address.label}: {f'failed: {reason}' if reason else 'worked'}"))
    return int(any(reasons))
