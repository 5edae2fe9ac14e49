"""Pages that are mostly prose, and their fields."""

from collections.abc import Iterator, Sequence

from declarative.authoring.infer.lists.outline import Outline
from declarative.definition.model import Field, Selection
from rubberneck.web.tree.elements import Element

_SHORTEST_PARAGRAPH = 60
_LEAST_PROSE = 400
_LEAST_PROSE_IF_MARKED = 100
_MARKS = 'meta[property="article:published_time"], meta[property="og:type"][content="article"], [itemprop=articleBody]'


def has_prose(page: Outline) -> bool:
    """Tell whether a page has a text worth reading. A short one counts if the page is marked as an article."""
    length = _prose_length(page)
    if is_marked_as_article(page) or page.page.elements("article time"):
        return length >= _LEAST_PROSE_IF_MARKED
    return length >= _LEAST_PROSE


def is_marked_as_article(page: Outline) -> bool:
    return bool(page.page.elements(_MARKS))


def is_article(page: Outline) -> bool:
    """Tell whether a page's main part is more prose than anything else."""
    whole = sum(len(text.text) for text in page.texts if page.aside(text.holder) is None)
    return has_prose(page) and _prose_length(page) > whole / 2


def article_fields(pages: Sequence[Outline]) -> Iterator[Field]:
    """Give those of an article's parts that some of the pages have."""
    for part in ("title", "author", "date", "text"):
        field = Field(name=part, selection=Selection(article=part))
        if any(page.read(field) for page in pages):
            yield field


def _prose_length(page: Outline) -> int:
    lengths = (page.length(paragraph) for paragraph in page.root.iter("p") if _is_main(page, paragraph))
    # Some sites part their paragraphs with line breaks.
    loose = (
        len(text.text)
        for text in page.texts
        if text.holder.tag == "div" and text.holder.find("br") is not None and page.aside(text.holder) is None
    )
    return sum(length for length in (*lengths, *loose) if length >= _SHORTEST_PARAGRAPH)


def _is_main(page: Outline, paragraph: Element) -> bool:
    return paragraph in page.starts and page.aside(paragraph) is None
