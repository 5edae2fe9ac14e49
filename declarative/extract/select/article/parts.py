"""Each part of an article, from the best source that the page has for it."""

from collections.abc import Iterable
from typing import Any

from declarative.extract.document import Document
from declarative.extract.select import structured
from declarative.extract.select.article.body import body_of
from declarative.extract.select.article.heading import own_title
from declarative.extract.select.article.published import publication_dates
from declarative.extract.select.lines import lines_of
from declarative.extract.select.nodes import MachineText, is_blank, spread
from rubberneck.web.tree.elements import Element, is_xml

_KINDS = ("Article", "NewsArticle", "BlogPosting", "ReportageNewsArticle", "ScholarlyArticle", "TechArticle")


def article_part(document: Document, element: Any, part: str) -> list[Any]:
    """One part of the article, or none. For `markdown`, that is an element which holds the article.

    The page's own statement comes before what is found in its text.
    """
    if is_xml(element):
        return []
    if part in ("text", "markdown"):
        body = body_of(element, formatted=part == "markdown")
        if body is None:
            return []
        return [body if part == "markdown" else "\n\n".join(lines_of(body))]
    if part == "date":
        stated = _first_text(_stated(document, element, "datePublished"))
        return stated or publication_dates(element)[:1]
    key = ("article", element)
    if key not in document.memo:
        document.memo[key] = element.node.article()
    found = document.memo[key]
    if part == "title":
        title = own_title(element, found.title or "").rstrip("¶ ")
        return _first_text([*_stated(document, element, "headline"), title])
    authors = _stated(document, element, "author")
    names = [author.get("name") if isinstance(author, dict) else author for author in authors]
    return _first_text([", ".join(dict.fromkeys(name for name in names if isinstance(name, str))), found.byline])


def _stated(document: Document, element: Element, name: str) -> Iterable[Any]:
    return spread(article.get(name) for article in list(structured.objects(document, element, _KINDS))[:1])


def _first_text(values: Iterable[Any]) -> list[MachineText]:
    return [MachineText(text) for text in values if isinstance(text, str) and not is_blank(text)][:1]
