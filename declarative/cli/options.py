"""Options that several commands share."""

import os
from glob import glob
from pathlib import Path

import click

from declarative import app
from rubberneck.errors import UsageError

# Where `-v` is noted in the context's `meta`, for whoever shows an error.
VERBOSE = "rubberneck.verbose"


def pairs(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """A callback that reads repeated NAME=VALUE words."""
    found = {}
    for word in given:
        name, equals, value = word.partition("=")
        if not (name.strip() and equals):
            raise click.BadParameter(f"'{word}' should be NAME=VALUE, with no spaces around the =")
        found[name.strip()] = value
    return found


def seconds(ctx: click.Context, option: click.Parameter, given: str | None) -> float | None:
    """A callback that reads a length of time, as the settings write one."""
    try:
        return None if given is None else app.read_seconds(given)
    except UsageError:
        raise click.BadParameter(f"'{given}' should be a time above 0, such as 30s, 10m, 2h or 7d") from None


def _expand(ctx: click.Context, argument: click.Parameter, given: tuple[str, ...]) -> list[Path]:
    """Windows' shells leave patterns to the program. One that matches nothing stays, to be named as missing."""
    names = []
    for word in map(os.path.expanduser, given):
        if os.path.lexists(word):
            names.append(word)
        else:
            names += sorted(glob(word)) or [word]  # noqa: PTH207 (may be absolute)
    return [Path(name) for name in names]


def _with_folders(ctx: click.Context, argument: click.Parameter, given: tuple[str, ...]) -> list[Path]:
    return app.expand_folders(_expand(ctx, argument, given))


def enter(folder: Path) -> None:
    """Make it the working folder, from which paths count."""
    try:
        os.chdir(folder)
    except OSError as error:
        raise UsageError(f"cannot open the folder {folder}: {error.strerror}") from error


def _note_verbose(ctx: click.Context, option: click.Parameter, verbose: bool) -> bool:
    ctx.meta[VERBOSE] = verbose
    return verbose


sites_argument = click.argument("sites", metavar="SITE...", nargs=-1, required=True, callback=_with_folders)
# For a command that tells a folder's sites from those that were named.
paths_argument = click.argument("paths", metavar="SITE...", nargs=-1, required=True, callback=_expand)
var_option = click.option(
    "--var", "vars", multiple=True, metavar="NAME=VALUE", callback=pairs, help="Override an entry of vars."
)
set_option = click.option(
    "--set", "overrides", multiple=True, metavar="KEY=VALUE", callback=pairs, help="Override a setting."
)
verbose_option = click.option(
    "-v", "--verbose", is_flag=True, callback=_note_verbose, help="Show each request, and tracebacks."
)
