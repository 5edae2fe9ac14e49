"""Things to read: a page's main content, and the reference of the language."""

from pathlib import Path

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.fetching import Access, first_page
from declarative.client.client import is_url
from declarative.definition.model import Field, Selection
from rubberneck.errors import RubberneckError, UsageError

_MENUS = "nav, [role=navigation], dialog, [role=dialog]"


def web_address(text: str) -> str:
    """Give it back unless it would be taken for a file's name."""
    if not is_url(text):
        raise UsageError("an address begins with https:// or http://")
    return text.strip()


def main_content(url: str) -> tuple[str, str]:
    """Give the address at which a page was found, and its main content as Markdown. Other text comes as it is."""
    with Access((web_address(url),), {}).client() as client:
        page = first_page(client, url)
    response = page.response
    if page.is_markup:
        return response.url, _markdown_of(page)
    if response.kind == "binary":
        raise RubberneckError(f"{response.url} is a document, not a page; propose writes a definition that reads it")
    return response.url, response.text


def _markdown_of(page: Outline) -> str:
    """What the page marks as main, else its article, else its body. The search for an article drops lists of links."""

    def read(selection: Selection) -> str:
        return page.read(Field(name="text", selection=selection, type="markdown")) or ""

    if main := read(Selection(css=("main, [role=main]",), remove=_MENUS, visible=True)):
        return main
    article = read(Selection(article="markdown"))
    body = read(Selection(css=("body",), remove=f"{_MENUS}, body > header, body > footer, aside", visible=True))
    return article if 2 * len(article) > len(body) else body or article


def language_reference() -> str:
    """Give docs/language.md, which a wheel has beside this file."""
    folder = Path(__file__).parent
    packaged = folder / "language.md"
    return (packaged if packaged.exists() else folder.parents[1] / "docs/language.md").read_text(encoding="utf-8")
