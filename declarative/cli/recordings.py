"""The commands `record` and `test`."""

from collections.abc import Sequence
from pathlib import Path

import click

from declarative.authoring.recording import differences
from declarative.authoring.recording.folder import Recording, folder_of, read_folder
from declarative.authoring.recording.record import record as record_site
from declarative.authoring.recording.replay import replay
from declarative.cli import report_error
from declarative.cli.options import set_option, sites_argument, var_option, verbose_option
from declarative.definition import load
from declarative.runs.wording.numbers import counted
from rubberneck.errors import RubberneckError
from rubberneck.logger import printable
from rubberneck.system import shell_word


@click.command()
@click.argument("site", type=click.Path(path_type=Path))
@click.option("--pages", type=click.IntRange(1, 100), default=3, metavar="N", help="Pages of each page type (3).")
@var_option
@set_option
@verbose_option
def record(site: Path, pages: int, vars: dict[str, str], overrides: dict[str, str], verbose: bool) -> None:
    """Save a few pages of each page type with their items and links, for `test` and `repair`."""
    recorded = record_site(site, pages, vars, overrides)
    for one in recorded.recordings:
        _say(f"{one.name}: {_totals([one])} from {one.response.url}")
    for warning in recorded.warnings:
        _say(warning)
    _say(f"Recorded {counted(len(recorded.recordings), 'page')} in {recorded.folder}.")
    _say(f"To check the definition against them: rubberneck-yaml test {shell_word(site)}")


@click.command()
@sites_argument
@verbose_option
@click.pass_context
def test(ctx: click.Context, sites: list[Path], verbose: bool) -> None:
    """Check each SITE against its recordings, without the network."""
    worst = 0
    for site in sites:
        try:
            status = _test(site, verbose)
        except RubberneckError as error:
            status = report_error(error, verbose=verbose)
        worst = max(worst, status)
    ctx.exit(worst)


def _test(site: Path, verbose: bool) -> int:
    definition, folder = load(site), folder_of(site)
    found = read_folder(folder)
    if found is None or not found[1]:
        raise RubberneckError(f"{site} has no recordings; make some with: rubberneck-yaml record {shell_word(site)}")
    run, pages = found
    failed = 0
    for recording, outcome in zip(pages, replay(site, run, pages), strict=True):
        if different := differences.differences(recording, outcome):
            failed += 1
            _show(f"{folder / recording.name} ({recording.response.url})")
            if recording.is_edited:
                _show("  this file was edited or damaged after it was recorded")
            for line in differences.lines(different, everything=verbose):
                _show(f"  {line}")
    for name in [name for name in definition.pages if all(page.page_type != name for page in pages)]:
        _show(f"{site}: the page type '{name}' has no recording, and was not checked.")
    if failed:
        _show(f"{site}: differences on {failed} of {counted(len(pages), 'page')}. If you meant them, record again.")
    else:
        _show(f"{site}: {counted(len(pages), 'page')} as recorded, with {_totals(pages)}.")
    return 1 if failed else 0


def _totals(pages: Sequence[Recording]) -> str:
    items, links = sum(len(page.items) for page in pages), sum(len(page.links) for page in pages)
    return f"{counted(items, 'item')} and {counted(links, 'link')}"


def _say(line: str) -> None:
    click.echo(printable(line), err=True)


def _show(line: str) -> None:
    click.echo(printable(line))
