"""The command `serve`."""

import time
from contextlib import suppress
from pathlib import Path

import click

from declarative.app import AT_ONCE, PATIENCE, Schedules, foreground, overview, words
from declarative.cli.options import enter, seconds


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--parallel", type=click.IntRange(min=1), default=AT_ONCE, metavar="N", help="Run at most N at once. Default: 2."
)
@click.option(
    "--stall", callback=seconds, metavar="TIME", help="Stop a run that makes no progress for TIME. Default: 30m."
)
@click.pass_context
def serve(ctx: click.Context, folder: Path, parallel: int, stall: float | None) -> None:
    """Run each definition in FOLDER that has a `schedule`, until stopped."""
    enter(folder)
    patience = stall or PATIENCE
    schedules = Schedules(lambda standing: _log(overview.line(standing)), at_once=parallel, patience=patience)

    def announce() -> None:
        _log(
            f"Keeping {words.counted(schedules.count, 'schedule')} in {Path.cwd()}. "
            f"A run that makes no progress for {words.span(patience)} is stopped. Ctrl-C stops it all."
        )

    ctx.exit(foreground.until_signal(lambda stopping: schedules.keep(stopping, announce)))


def _log(line: str) -> None:
    # That nobody reads the log is no reason to miss a run.
    with suppress(OSError):
        click.echo(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {words.printable(line)}", err=True)
