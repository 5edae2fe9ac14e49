"""Pages that are mostly prose, and their fields."""

from collections.abc import Iterator, Sequence

from declarative.authoring.infer.lists.outline import Outline
from declarative.definition.model import Field, Selection
from rubberneck.web.tree.elements import Element

_SHORTEST_PARAGRAPH = 60
_LEAST_PROSE = 400
_LEAST_PROSE_IF_MARKED = 100
_MARKS = 'meta[property^="article:"], meta[property="og:type"][content="article"], article time, [itemprop=articleBody]'


def has_prose(page: Outline) -> bool:
    """Tell whether a page has a text worth reading. A short one counts if the page is marked as an article."""
    length = _prose_length(page)
    return length >= _LEAST_PROSE or (length >= _LEAST_PROSE_IF_MARKED and bool(page.page.elements(_MARKS)))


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
    return sum(length for length in lengths if length >= _SHORTEST_PARAGRAPH)


def _is_main(page: Outline, paragraph: Element) -> bool:
    return paragraph in page.starts and page.aside(paragraph) is None
