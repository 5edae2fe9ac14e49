"""The `init` command."""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path

import click

from declarative.authoring.init import Draft, Example, draft
from declarative.cli.options import set_option, verbose_option
from declarative.client.client import Client, is_url
from declarative.client.saved import NOWHERE
from declarative.definition import read_settings
from declarative.extract.select.text import collapse
from declarative.runs.wording import counted
from rubberneck.errors import OutputError, UsageError
from rubberneck.export import files
from rubberneck.logger import printable

_SHOWN_ITEMS = 3
_SHOWN_LENGTH = 100


@click.command()
@click.argument("pages", nargs=-1, required=True, metavar="URL_OR_FILE...")
@click.option(
    "-e",
    "--example",
    "examples",
    multiple=True,
    required=True,
    metavar="NAME=VALUE",
    help="A field's name, and its value on the first page. Repeat a name for a list.",
)
@click.option(
    "-o", "--output", "site", required=True, type=click.Path(path_type=Path), metavar="SITE", help="The file to write."
)
@click.option("--text", "as_text", is_flag=True, help="Keep every value as text.")
@click.option("--force", is_flag=True, help="Replace SITE if it exists.")
@set_option
@verbose_option
def init(
    pages: tuple[str, ...],
    examples: tuple[str, ...],
    site: Path,
    as_text: bool,
    force: bool,
    overrides: dict[str, str],
    verbose: bool,
) -> None:
    """Write a definition from example values. More pages of the same kind make its selectors sturdier.

    For example: init https://books.toscrape.com -e 'title=A Light in the Attic' -e price=51.77 -o books.yaml
    """
    wanted = _examples(examples, as_text)
    _check_target(site, force)
    with Client(settings=read_settings(overrides)) as client:
        responses = [client.get(page) for page in dict.fromkeys(pages)]
    drafted = draft(site, responses, wanted, overrides, saved=not is_url(pages[0]))
    _check_target(site, force)
    try:
        with files.replacing([str(site)]) as (path,):
            path.write_text(drafted.text, encoding="utf-8")
    except OSError as error:
        raise OutputError(f"cannot write {site}: {error.strerror}") from error
    click.echo(drafted.text)
    click.echo("\n".join(map(printable, _findings(drafted, site, len(responses)))), err=True)


def _examples(words: tuple[str, ...], as_text: bool) -> list[Example]:
    values: dict[str, list[str]] = {}
    for word in words:
        name, _, value = map(collapse, word.partition("="))
        if not (name and value):
            raise UsageError(f"-e '{printable(word)}' should be NAME=VALUE, as in -e 'title=A Light in the Attic'")
        if name.startswith("_"):
            raise UsageError(f"a field whose name begins with _ is not written out; rename '{printable(name)}'")
        values.setdefault(name, []).append(value)
    return [Example(name, tuple(several), as_text) for name, several in values.items()]


def _check_target(site: Path, force: bool) -> None:
    if site.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"-o names the definition to write, so it should end in .yaml; '{site}' does not")
    if site.exists() and not force:
        raise UsageError(f"{site} already exists; choose another name, or add --force to replace it")


def _findings(drafted: Draft, site: Path, pages: int) -> Iterator[str]:
    items = drafted.items
    yield f"It finds {counted(len(items), 'item')} on {counted(pages, 'page')}:"
    for item in items[:_SHOWN_ITEMS]:
        yield ""
        for name, value in item.items():
            text = json.dumps(value, ensure_ascii=False)
            yield f"  {name}: {text if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + '...'}"
    yield ""
    for name in items[0] if items else ():
        if empty := sum(item[name] in (None, []) for item in items):
            yield f"'{name}' is empty in {empty} of {counted(len(items), 'item')}."
    if drafted.page_type.each and not drafted.page_type.next:
        yield "No link to a next page was found."
    if NOWHERE in drafted.text:
        yield "The saved page does not say where it came from: put its address under start_urls."
    yield f"Wrote {site}. Next: rubberneck-yaml run {shlex.quote(str(site))}"
