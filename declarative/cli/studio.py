"""The command `studio`."""

import os
import webbrowser
from pathlib import Path
from threading import Thread
from urllib.parse import quote

import click

from declarative.app import definition_path
from declarative.studio.server import serve
from rubberneck.errors import OutputError


@click.command()
@click.argument("site", required=False, type=click.Path(dir_okay=False, resolve_path=True, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Listen on this port. Default: a free one.")
@click.option("--no-open", is_flag=True, help="Only print the address.")
@click.option("--practice", is_flag=True, help="Begin on the practice shop, which needs no network.")
def studio(site: Path | None, port: int, no_open: bool, practice: bool) -> None:
    """Build a definition in your browser, by pointing and clicking. SITE may be new."""
    if site and not site.is_relative_to(Path.cwd()):
        try:
            os.chdir(site.parent)
        except OSError as error:
            raise OutputError(f"cannot open the folder {site.parent}: {error.strerror}") from error
    name = definition_path(str(site.relative_to(Path.cwd()))).as_posix() if site else ""
    screen = f"#build/{quote(name)}" if name else ""
    if practice:
        screen = "#practice"

    def announce(address: str) -> None:
        click.echo(f"The studio is at {address}{screen} (Ctrl-C stops it)")
        if not no_open:
            Thread(target=webbrowser.open, args=[address + screen], daemon=True).start()

    serve(port, announce)
