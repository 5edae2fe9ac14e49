"""The `init` command."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from declarative.app import (
    PASSWORD_VARIABLE,
    Account,
    Draft,
    doubt_text,
    draft,
    examples_of,
    is_definition_name,
    save,
    words,
)
from declarative.cli.options import set_option, verbose_option
from rubberneck.errors import UsageError

_SHOWN_ITEMS = 3
_SHOWN_LENGTH = 100


@click.command()
@click.argument("pages", nargs=-1, required=True, metavar="URL_OR_FILE...")
@click.option(
    "-e",
    "--example",
    "examples",
    multiple=True,
    metavar="NAME=VALUE",
    help="A field's name, and its value on the first page. Repeat a name for a list.",
)
@click.option("--also", multiple=True, metavar="NAME=VALUE", help="A value of another item, which must be found too.")
@click.option(
    "--not", "unwanted", multiple=True, metavar="NAME=VALUE", help="A value of an item to leave out, with its like."
)
@click.option(
    "--list", "number", type=click.IntRange(1), metavar="N", help="Without examples, take this one of the page's lists."
)
@click.option("--detail", is_flag=True, help="Open up to three items' links, and read what those pages add.")
@click.option("--markdown", is_flag=True, help="Save the page, and every page under its address, as Markdown files.")
@click.option(
    "--login",
    "user",
    metavar="USER",
    help=f"Fill in the login form. The password is {PASSWORD_VARIABLE}, or asked for.",
)
@click.option(
    "-o",
    "--output",
    "site",
    type=click.Path(path_type=Path),
    metavar="SITE",
    help="The file to write. Default: the site's name.",
)
@click.option("--text", "as_text", is_flag=True, help="Keep every value as text.")
@click.option("--force", is_flag=True, help="Replace SITE if it exists.")
@set_option
@verbose_option
def init(
    pages: tuple[str, ...],
    examples: tuple[str, ...],
    also: tuple[str, ...],
    unwanted: tuple[str, ...],
    number: int | None,
    detail: bool,
    markdown: bool,
    user: str | None,
    site: Path | None,
    as_text: bool,
    force: bool,
    overrides: dict[str, str],
    verbose: bool,
) -> None:
    """Write a definition for a page. More pages of the same kind make its selectors sturdier.

    \b
    For example: init https://books.toscrape.com
    To choose the fields: init https://books.toscrape.com -e 'title=A Light in the Attic' -e price=51.77
    """
    wanted = examples_of(_pairs("-e", examples), _pairs("--also", also), _pairs("--not", unwanted), keep_text=as_text)
    if site:
        _free(site, force)
    drafted = draft(
        pages,
        wanted,
        choose_path=lambda suggested: _free(site or suggested, force),
        number=number,
        detail=detail,
        as_markdown=markdown,
        keep_text=as_text,
        account=None if user is None else Account(user, _password(user)),
        overrides=overrides,
    )
    save(_free(drafted.path, force), drafted.text)
    click.echo(drafted.text)
    click.echo("\n".join(map(words.printable, _report(drafted))), err=True)


def _password(user: str) -> str:
    if password := os.environ.get(PASSWORD_VARIABLE):
        return password
    try:
        return str(click.prompt(f"Password of {words.printable(user)}", hide_input=True, err=True))
    except click.Abort:
        raise UsageError(f"--login needs a password; type it when asked, or put it in {PASSWORD_VARIABLE}") from None


def _pairs(option: str, given: Sequence[str]) -> list[tuple[str, str]]:
    pairs = []
    for word in given:
        name, _, value = word.partition("=")
        if not (name.strip() and value.strip()):
            hint = f"as in {option} 'title=A Light in the Attic'"
            raise UsageError(f"{option} '{words.printable(word)}' should be NAME=VALUE, {hint}")
        pairs.append((name, value))
    return pairs


def _free(site: Path, force: bool) -> Path:
    """Give the path back if the definition may be written there."""
    if not is_definition_name(site):
        raise UsageError(f"-o names the definition to write, so it should end in .yaml; '{site}' does not")
    if site.exists() and not force:
        raise UsageError(f"{site} already exists; choose another name, or add --force to replace it")
    return site


def _report(drafted: Draft) -> Iterator[str]:
    items = drafted.items
    if drafted.lists:
        yield "Lists on the page (take one with --list N):"
        yield from (f"  {number}. {line}" for number, line in enumerate(drafted.lists, 1))
        yield ""
    yield f"It finds {words.counted(len(items), 'item')} on {words.counted(drafted.pages, 'page')}:"
    for item in items[:_SHOWN_ITEMS]:
        yield ""
        for name, value in item.items():
            text = json.dumps(value, ensure_ascii=False)
            yield f"  {name}: {text if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + '...'}"
    yield ""
    yield from (f"Doubt: {doubt_text(doubt)}." for doubt in drafted.doubts)
    if drafted.lacks_next_link:
        yield "No link to a next page was found."
    if not drafted.has_address:
        yield "The saved page does not say where it came from: put its address under start_urls."
    for name, secret in drafted.variables.items():
        yield f"The {secret} is not in the file: set the environment variable {name} to it before each run."
    yield f"Wrote {drafted.path}. Next: rubberneck-yaml run {words.shell_word(drafted.path)}"
