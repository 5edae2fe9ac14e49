"""The command `try`."""

import json
import re
from pathlib import Path
from typing import Any

import click

from declarative.app import FailedTrial, Site, words, write_bytes
from declarative.cli import report_error
from declarative.cli.options import set_option, var_option, verbose_option
from declarative.cli.trial_display import Display
from rubberneck.errors import UsageError

# JSON lets these stand as they are, but a terminal would act on them, and UTF-8 has no form for half a pair.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@click.command("try")
@click.argument("path", metavar="SITE", type=click.Path(path_type=Path))
@click.argument("url_or_file", required=False)
@click.option("--page", metavar="TYPE", help="Read it as this page type; without a URL, find such a page.")
@click.option("--json", "as_json", is_flag=True, help="Print only the items, as one JSON array.")
@click.option(
    "--screenshot",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.png",
    help="Save a picture of a rendered page, as it was read or as it failed.",
)
@var_option
@set_option
@verbose_option
@click.pass_context
def try_(
    ctx: click.Context,
    path: Path,
    url_or_file: str | None,
    page: str | None,
    as_json: bool,
    screenshot: Path | None,
    vars: dict[str, str],
    overrides: dict[str, str],
    verbose: bool,
) -> None:
    """Show what SITE finds on one page: items, links, and the matches of each selector.

    The page is a URL, a saved file, or by default the first start URL.
    """
    site = Site(path, vars=vars, overrides=overrides)
    for warning in site.rules.warnings:
        click.echo(warning, err=True)
    if screenshot and screenshot.suffix.lower() != ".png":
        raise UsageError(f"--screenshot saves a PNG picture, so end its name in .png, not as in {screenshot}")

    def safe(message: str) -> str:
        return "\n".join(map(words.printable, site.secrets.mask(message).split("\n")))

    trial = site.try_page(url_or_file, page, screenshot=screenshot is not None)
    if isinstance(trial, FailedTrial):
        status = report_error(trial.error, verbose=verbose, mask=safe)
        for advice in trial.advice:
            click.echo(safe(words.message(advice)), err=True)
        _save(screenshot, trial.screenshot)
        ctx.exit(status)
    _save(screenshot, trial.screenshot)
    display = Display(site.secrets.mask, stderr=as_json)
    if as_json:
        click.echo(_array(trial.items).encode())
        display.show_notes(trial)
    else:
        display.show(trial)
    if trial.error:
        click.echo(safe(f"error: cannot read {words.explained(trial.source, trial.error)}"), err=True)
    elif not trial.succeeded:
        click.echo("error: the page gives neither items nor links", err=True)
    ctx.exit(0 if trial.succeeded else 1)


def _save(path: Path | None, picture: bytes | None) -> None:
    if path is None:
        return
    if not picture:
        click.echo("There is no screenshot, as no browser showed the page.", err=True)
        return
    write_bytes(path, picture)
    click.echo(f"Saved the screenshot as {path}", err=True)


def _array(rows: list[dict[str, Any]]) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(rows, ensure_ascii=False, indent=2))
