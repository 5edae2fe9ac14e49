"""The command `try`."""

import json
import re
from pathlib import Path
from typing import Any

import click

from declarative.authoring.trial.display import Display
from declarative.authoring.trial.trial import json_advice, try_page
from declarative.cli import report_error
from declarative.cli.options import set_option, var_option, verbose_option
from declarative.client.client import Client, explained, is_url
from declarative.definition import Definition, load, walk
from rubberneck import files
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.logger import printable
from rubberneck.model import Preview, Render

# JSON lets these stand as they are, but a terminal would act on them, and UTF-8 has no form for half a pair.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@click.command("try")
@click.argument("site", type=click.Path(path_type=Path))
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
    site: Path,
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
    definition = load(site, vars=vars, overrides=overrides)
    for warning in definition.warnings:
        click.echo(warning, err=True)
    if screenshot:
        _check_screenshot(screenshot, definition, url_or_file)
    with Client(definition) as client:
        preview = client.preview
        preview.wants_screenshot = screenshot is not None

        def safe(message: str) -> str:
            return "\n".join(map(printable, client.secrets.mask(message).split("\n")))

        try:
            trial = try_page(client, definition, url_or_file, page)
        except RubberneckError as error:
            status = report_error(error, verbose=verbose, mask=safe)
            if not all(url in str(error) for url in preview.json_urls):
                click.echo(safe("\n".join(json_advice(client))), err=True)
            _save(screenshot, preview)
            ctx.exit(status)
    _save(screenshot, preview)
    display = Display(client.secrets.mask, stderr=as_json)
    if as_json:
        click.echo(_array(trial.parsed.rows()).encode())
        display.show_notes(trial)
    else:
        display.show(trial)
    if trial.parsed.error:
        click.echo(safe(f"error: cannot read {explained(trial.source, trial.parsed.error)}"), err=True)
    elif not trial.succeeded:
        click.echo("error: the page gives neither items nor links", err=True)
    ctx.exit(0 if trial.succeeded else 1)


def _check_screenshot(path: Path, definition: Definition, url_or_file: str | None) -> None:
    if path.suffix.lower() != ".png":
        raise UsageError(f"--screenshot saves a PNG picture, so end its name in .png, not as in {path}")
    downloader = definition.components.downloader
    if url_or_file and not is_url(url_or_file):
        raise UsageError("--screenshot needs a browser, and a saved file is read without one; give a URL")
    if not (any(walk(definition, Render)) or (downloader and downloader.name == "browser")):
        raise UsageError("--screenshot needs a browser; add render: true to the page type")


def _save(path: Path | None, preview: Preview) -> None:
    if path and preview.screenshot:
        files.write_bytes(path, preview.screenshot)
        click.echo(f"Saved the screenshot as {path}", err=True)
    elif path:
        click.echo("There is no screenshot, as no browser showed the page.", err=True)


def _array(rows: list[dict[str, Any]]) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(rows, ensure_ascii=False, indent=2))
