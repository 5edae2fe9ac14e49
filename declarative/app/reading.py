"""Things to read: a page's main content, and the reference of the language."""

from pathlib import Path

from declarative.authoring.init.fetching import Access, first_page
from declarative.client.client import is_url
from declarative.definition.model import Field, Selection
from rubberneck.errors import RubberneckError, UsageError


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
        article = Field(name="text", selection=Selection(article="markdown"), type="markdown")
        return response.url, page.read(article) or ""
    if response.kind == "binary":
        raise RubberneckError(f"{response.url} is a document, not a page; propose writes a definition that reads it")
    return response.url, response.text


def language_reference() -> str:
    """Give docs/language.md, which a wheel has beside this file."""
    folder = Path(__file__).parent
    packaged = folder / "language.md"
    return (packaged if packaged.exists() else folder.parents[1] / "docs/language.md").read_text(encoding="utf-8")
