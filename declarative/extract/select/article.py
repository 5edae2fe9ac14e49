"""`article`: a page's main content and what it says of it, as turbohtml finds them."""

from collections.abc import Iterable
from typing import Any

from turbohtml.etree import ElementView

from declarative.extract.document import Document
from declarative.extract.select import structured
from declarative.extract.select.lines import lines_of
from declarative.extract.select.nodes import MachineText, is_blank, spread
from rubberneck.web.tree.elements import Element, is_xml

_KINDS = ("Article", "NewsArticle", "BlogPosting", "ReportageNewsArticle", "ScholarlyArticle", "TechArticle")


def article_part(document: Document, element: Any, part: str) -> list[Any]:
    """One part of the article, or none. For `markdown`, that is the element which holds the article.

    The page's own statement comes before turbohtml's first `h1` or `time`.
    """
    if is_xml(element):
        return []
    key = ("article", element)
    if key not in document.memo:
        document.memo[key] = element.node.article()
    found = document.memo[key]
    if part in ("text", "markdown"):
        if found.element is None:
            return []
        body: Any = ElementView(found.element)
        return [body if part == "markdown" else "\n\n".join(lines_of(body))]
    if part == "title":
        stated = [*_stated(document, element, "headline"), found.title]
    elif part == "author":
        authors = _stated(document, element, "author")
        names = [author.get("name") if isinstance(author, dict) else author for author in authors]
        stated = [", ".join(dict.fromkeys(name for name in names if isinstance(name, str))), found.byline]
    else:
        published = (meta.get("content") for meta in element.iter("meta") if _is_publication_time(meta))
        stated = [*_stated(document, element, "datePublished"), *published, found.date]
    return [MachineText(text) for text in stated if isinstance(text, str) and not is_blank(text)][:1]


def _stated(document: Document, element: Element, name: str) -> Iterable[Any]:
    return spread(article.get(name) for article in list(structured.objects(document, element, _KINDS))[:1])


def _is_publication_time(meta: Element) -> bool:
    return meta.get("property") == "article:published_time"
