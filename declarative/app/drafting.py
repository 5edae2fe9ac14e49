"""A first definition for a page, where there is none yet."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from declarative.authoring import init
from declarative.authoring.infer.naming import unused
from declarative.authoring.init import Account, Draft, Example, Source
from declarative.authoring.init.layout import blank_text
from declarative.authoring.init.login import log_in
from declarative.client.saved import NOWHERE
from declarative.definition.model import is_hidden_name
from declarative.definition.yaml import editing
from declarative.extract.select.text import collapse
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.logger import printable
from rubberneck.web import urls

_Pairs: TypeAlias = Iterable[tuple[str, str]]
_AROUND_THE_NAME = re.compile(r"^www\.|(?:\.com?|\.org|\.ac|\.gov)?\.[^.]+$")


def examples_of(values: _Pairs, also: _Pairs = (), unwanted: _Pairs = (), *, keep_text: bool = False) -> list[Example]:
    """Make examples from pairs of a field's name and a value. A name that is repeated makes a list.

    `also` has values of other items, which must be found too, and `unwanted` those of items to leave out.
    """
    wanted, more, fewer = _by_name(values), _by_name(also), _by_name(unwanted)
    for name in (more | fewer).keys() - wanted.keys():
        raise UsageError(f"--also and --not need an example of the same name; add -e '{printable(name)}=VALUE'")
    return [
        Example(name, several, keep_text, also=more.get(name, ()), unwanted=fewer.get(name, ()))
        for name, several in wanted.items()
    ]


def draft(
    pages: Sequence[str],
    examples: Sequence[Example] = (),
    *,
    choose_path: Callable[[Path], Path] = Path,
    number: int | None = None,
    detail: bool = False,
    as_markdown: bool = False,
    keep_text: bool = False,
    account: Account | None = None,
    overrides: Mapping[str, str] | None = None,
) -> Draft:
    """Propose a definition for these URLs or saved files, and write nothing.

    The examples are on the first page. Without any, `number` picks one of its lists, from 1. `choose_path` is given
    the file name that suits the site, before any link is opened, and gives the one that the definition is meant for.
    With an `account`, the site's login form is filled in; without, an address that leads to one raises `LoginNeeded`.
    """
    if as_markdown and (examples or number or detail):
        raise UsageError("--markdown saves whole pages, so leave out -e, --list and --detail")
    if examples and number:
        raise UsageError("the examples say which list is meant, so leave out either --list or -e")
    with Source(pages, overrides or {}, account) as source:
        if detail and source.is_saved:
            raise UsageError(
                "--detail opens the items' links, and a saved file makes no request; give the page's address"
            )
        outlines = source.read()
        url = outlines[0].response.url
        # A saved page that names no site gives its own name.
        suggested = _file_name(Path(pages[0]).stem) if url == NOWHERE else file_name_for(url)
        path = choose_path(suggested)
        return init.draft(
            path, outlines, source, examples, number=number, detail=detail, as_markdown=as_markdown, keep_text=keep_text
        )


def starting_text(url: str, path: Path, *, is_blank: bool = False, account: Account | None = None) -> str:
    """Give the text to go on from by clicking: the draft's, or one without fields where nothing is found.

    An address that leads to a login form raises `LoginNeeded`, unless there is an `account`.
    """
    if not is_blank:
        with Source([url], {}, account) as source:
            outlines = source.read()
            with suppress(RubberneckError):
                return init.draft(path, outlines, source, show_values=False).text
    return with_login(blank_text(path, url), url, account) if account else blank_text(path, url)


def with_login(text: str, url: str, account: Account) -> str:
    """Try the form that the address leads to, and give the text with that `login`. The password is not written."""
    for key, value in log_in(url, account).written().items():
        text = editing.put(text, ("login", key), value)
    return text


def with_own_output(text: str) -> str:
    """Have a draft's output go by whatever name it is saved under, so that two drafts don't write one file."""
    return editing.put(text, ("output",), "${run.name}.csv")


def file_name_for(url: str, taken: Collection[Path] = ()) -> Path:
    """Name a definition after its site: `www.shop.co.uk` gives shop.yaml, or shop_2.yaml if that name is `taken`."""
    host = urls.split(url).hostname
    is_name = re.fullmatch("[^:]*[a-z]", host)  # and no IP address
    path = _file_name(_AROUND_THE_NAME.sub("", host) if is_name else "")
    return path.with_stem(unused(path.stem, [other.stem.lower() for other in taken]))


def _by_name(pairs: _Pairs) -> dict[str, tuple[str, ...]]:
    values: dict[str, tuple[str, ...]] = {}
    for pair in pairs:
        name, value = map(collapse, pair)
        if not (name and value):
            raise UsageError(f"an example needs a name and a value, and '{printable('='.join(pair))}' lacks one")
        if is_hidden_name(name):
            raise UsageError(f"a field whose name begins with _ is not written out; rename '{printable(name)}'")
        values[name] = (*values.get(name, ()), value)
    return values


def _file_name(words: str) -> Path:
    stem = re.sub(r"\W+", "-", words).strip("-") or "site"
    return Path(f"{stem}.yaml")
