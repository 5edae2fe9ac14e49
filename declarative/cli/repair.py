"""The `repair` command."""

from collections.abc import Iterable
from pathlib import Path

import click

from declarative.app import Site, words
from declarative.cli.options import set_option, var_option, verbose_option


@click.command()
@click.argument("path", metavar="SITE", type=click.Path(path_type=Path))
@click.option("--write", is_flag=True, help="Put the new selectors into SITE.")
@click.option("--guess", is_flag=True, help="Accept new selectors that rest only on how the values look.")
@var_option
@set_option
@verbose_option
@click.pass_context
def repair(
    ctx: click.Context,
    path: Path,
    write: bool,
    guess: bool,
    vars: dict[str, str],
    overrides: dict[str, str],
    verbose: bool,
) -> None:
    """After a redesign, look for known values on today's pages, and print new selectors as a diff."""
    site = Site(path, vars=vars, overrides=overrides)
    proposal = site.repair(guess=guess)

    def say(lines: Iterable[object], *, err: bool = True) -> None:
        for line in lines:
            click.echo(words.printable(site.secrets.mask(str(line))), err=err)

    repairs = proposal.repairs
    unsure = [*proposal.unchecked, *proposal.unsure]
    say([f"Looked for the values of {proposal.source} on {words.counted(proposal.pages, 'page')}."])
    if repairs:
        say([*repairs, "", *proposal.diff(), ""], err=False)
    say(proposal.harmless)
    if unsure:
        say(["Not sure of these, so they stay as they are:", *(f"  {doubt}" for doubt in unsure)])
    if repairs and write:
        proposal.write()
        say([f"Changed {words.counted(len(repairs), 'selector')} in {path}."])
    elif repairs:
        say([f"Nothing was changed. To apply {'this' if len(repairs) == 1 else 'these'}, add --write."])
    elif not unsure:
        say(["Nothing to repair: no selector is broken."])
    ctx.exit(1 if unsure else 0)
