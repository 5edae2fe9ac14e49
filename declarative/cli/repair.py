"""The `repair` command."""

from collections.abc import Iterable
from pathlib import Path

import click

from declarative.authoring.repair import propose
from declarative.cli.options import set_option, var_option, verbose_option
from declarative.runs.wording.numbers import counted
from rubberneck.logger import printable


@click.command()
@click.argument("site", type=click.Path(path_type=Path))
@click.option("--write", is_flag=True, help="Put the new selectors into SITE.")
@click.option("--guess", is_flag=True, help="Accept new selectors that rest only on how the values look.")
@var_option
@set_option
@verbose_option
@click.pass_context
def repair(
    ctx: click.Context,
    site: Path,
    write: bool,
    guess: bool,
    vars: dict[str, str],
    overrides: dict[str, str],
    verbose: bool,
) -> None:
    """After a redesign, look for known values on today's pages, and print new selectors as a diff."""
    proposal = propose(site, vars, overrides, guess=guess)

    def say(lines: Iterable[object], *, err: bool = True) -> None:
        for line in lines:
            click.echo(printable(proposal.secrets.mask(str(line))), err=err)

    repairs = [one for one in proposal.findings if one.new]
    unsure = [*proposal.gaps, *(one for one in proposal.findings if not (one.new or one.is_harmless))]
    say([f"Looked for the values of {proposal.source} on {counted(proposal.pages, 'page')}."])
    if repairs:
        say([*repairs, "", *proposal.diff(), ""], err=False)
    say(one for one in proposal.findings if one.is_harmless)
    if unsure:
        say(["Not sure of these, so they stay as they are:", *(f"  {one}" for one in unsure)])
    if repairs and write:
        proposal.write()
        say([f"Changed {counted(len(repairs), 'selector')} in {site}."])
    elif repairs:
        say([f"Nothing was changed. To apply {'this' if len(repairs) == 1 else 'these'}, add --write."])
    elif not unsure:
        say(["Nothing to repair: no selector is broken."])
    ctx.exit(1 if unsure else 0)
