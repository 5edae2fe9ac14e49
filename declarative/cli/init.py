"""The `init` command."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from declarative.authoring.init import Draft, Example, Source, draft
from declarative.cli.options import set_option, verbose_option
from declarative.client.saved import NOWHERE
from declarative.extract.select.text import collapse
from declarative.runs.wording.numbers import counted
from rubberneck import files
from rubberneck.errors import UsageError
from rubberneck.logger import printable
from rubberneck.system import shell_word
from rubberneck.web import urls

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
    wanted = _examples(examples, also, unwanted, as_text)
    if wanted and number:
        raise UsageError("the examples say which list is meant, so leave out either --list or -e")
    if site:
        _check_target(site, force)
    with Source(pages, overrides) as source:
        if detail and source.is_saved:
            raise UsageError(
                "--detail opens the items' links, and a saved file makes no request; give the page's address"
            )
        read = source.read()
        site = site or _named_after(read[0].response.url, pages[0])
        _check_target(site, force)
        drafted = draft(site, read, source, wanted, number=number, detail=detail, keep_text=as_text)
    _check_target(site, force)
    files.write_text(site, drafted.text)
    click.echo(drafted.text)
    click.echo("\n".join(map(printable, _findings(drafted, site, len(read)))), err=True)


def _examples(words: Sequence[str], also: Sequence[str], unwanted: Sequence[str], as_text: bool) -> list[Example]:
    values, more, fewer = _by_name("-e", words), _by_name("--also", also), _by_name("--not", unwanted)
    for name in (more | fewer).keys() - values.keys():
        raise UsageError(f"--also and --not need an example of the same name; add -e '{printable(name)}=VALUE'")
    return [
        Example(name, several, as_text, also=more.get(name, ()), unwanted=fewer.get(name, ()))
        for name, several in values.items()
    ]


def _by_name(option: str, words: Sequence[str]) -> dict[str, tuple[str, ...]]:
    values: dict[str, tuple[str, ...]] = {}
    for word in words:
        name, _, value = map(collapse, word.partition("="))
        if not (name and value):
            hint = f"as in {option} 'title=A Light in the Attic'"
            raise UsageError(f"{option} '{printable(word)}' should be NAME=VALUE, {hint}")
        if name.startswith("_"):
            raise UsageError(f"a field whose name begins with _ is not written out; rename '{printable(name)}'")
        values[name] = (*values.get(name, ()), value)
    return values


def _named_after(url: str, given: str) -> Path:
    """`www.teashop.example` gives teashop.yaml. A saved page that names no site gives its own name."""
    host = urls.split(url).hostname
    name = re.sub(r"^www\.|(?:\.com?|\.org|\.ac|\.gov)?\.[^.]+$", "", host) if re.fullmatch("[^:]*[a-z]", host) else ""
    return Path((re.sub(r"\W+", "-", Path(given).stem if url == NOWHERE else name).strip("-") or "site") + ".yaml")


def _check_target(site: Path, force: bool) -> None:
    if site.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"-o names the definition to write, so it should end in .yaml; '{site}' does not")
    if site.exists() and not force:
        raise UsageError(f"{site} already exists; choose another name, or add --force to replace it")


def _findings(drafted: Draft, site: Path, pages: int) -> Iterator[str]:
    items = drafted.items
    if drafted.lists:
        yield "Lists on the page (take one with --list N):"
        yield from (f"  {number}. {line}" for number, line in enumerate(drafted.lists, 1))
        yield ""
    yield f"It finds {counted(len(items), 'item')} on {counted(pages, 'page')}:"
    for item in items[:_SHOWN_ITEMS]:
        yield ""
        for name, value in item.items():
            text = json.dumps(value, ensure_ascii=False)
            yield f"  {name}: {text if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + '...'}"
    yield ""
    yield from (f"Doubt: {doubt}." for doubt in drafted.doubts)
    if drafted.page_type.each and not drafted.page_type.next:
        yield "No link to a next page was found."
    if NOWHERE in drafted.text:
        yield "The saved page does not say where it came from: put its address under start_urls."
    yield f"Wrote {site}. Next: rubberneck-yaml run {shell_word(site)}"
