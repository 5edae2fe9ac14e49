"""The command `demo`."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import getproxies

import click

from declarative.app import PracticeSite, RunOptions, Site, books_definition, save
from declarative.cli.run import Runner
from rubberneck.errors import UsageError

_DEFINITION = Path("books.yaml")
_PORT = 8000


@click.command()
@click.option("--serve", is_flag=True, help="Only serve the practice shop, until Ctrl-C.")
@click.option("--port", type=click.IntRange(0, 65535), help=f"Serve on this port. With --serve the default is {_PORT}.")
@click.option("--redesigned", is_flag=True, help="With --serve: the shop as it looks after a redesign.")
@click.option(
    "--day", type=click.IntRange(0, 10**6), default=0, metavar="N", help="The shop on day N: each differs a little."
)
@click.pass_context
def demo(ctx: click.Context, serve: bool, port: int | None, redesigned: bool, day: int) -> None:
    """Scrape a practice shop on this machine. It needs no network."""
    if redesigned and not serve:
        raise UsageError("--redesigned goes with --serve: the demo's own definition is for the shop as it was")
    with PracticeSite((_PORT if serve else 0) if port is None else port, redesigned=redesigned, day=day) as shop:
        click.echo(f"The practice shop is at {shop.url}/" + (" (Ctrl-C stops it)" if serve else ""), err=not serve)
        while serve:
            time.sleep(3600)
        status = _scrape(shop.url)
    click.echo(_leave_definition(), err=True)
    ctx.exit(status)


def _scrape(url: str) -> int:
    """The run leaves no state, and takes no notice of a books.yaml that the user has edited."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, _DEFINITION)
        path.write_text(books_definition(), encoding="utf-8")
        runner = Runner(RunOptions(outputs=[_output()]))
        site = Site(path, vars={"site": url}, overrides={"state_dir": folder, "proxy": ""})
        runner.run([(path, lambda: site)], named=[path])
        return runner.exit_status


def _output() -> str:
    """Made-up books must not replace a books.csv that came from somewhere else."""
    path = Path("books.csv")
    if not path.exists():
        return path.name
    with suppress(OSError), path.open("rb") as file:
        if PracticeSite.books[0].title.encode() in file.read(65536):
            return path.name
    return "books.demo.csv"


def _leave_definition() -> str:
    lead = f"{_DEFINITION} was here already, and is as it was."
    if not _DEFINITION.exists():
        save(_DEFINITION, books_definition())
        lead = f"The definition is in {_DEFINITION}, for you to edit."
    no_proxy = " --set proxy=" if getproxies().keys() & {"http", "all"} else ""
    return (
        f"\n{lead} To run it on the practice shop:\n"
        "  rubberneck-yaml demo --serve    (in another terminal)\n"
        f"  rubberneck-yaml run {_DEFINITION} --var site=http://127.0.0.1:{_PORT}{no_proxy}"
    )
