"""An article's title, where it is taken from a heading."""

from declarative.extract.select.article.surroundings import opening_heading
from declarative.extract.select.text import text_of
from rubberneck.web.tree.elements import Element

_CONTENT = ("article", "main")


def own_title(page: Element, title: str) -> str:
    """Correct a title that is only the site's name in an `h1`."""
    heading = next((heading for heading in page.iter("h1") if text_of(heading) == title), None)
    if heading is not None and _may_name_the_site(heading):
        return _content_heading(page) or title
    return title


def _may_name_the_site(heading: Element) -> bool:
    is_linked = bool([*heading.iter("a"), *heading.iterancestors("a")])
    return is_linked and next(heading.iterancestors(*_CONTENT), None) is None


def _content_heading(page: Element) -> str | None:
    """Find a heading that opens the content, and that the page's `title` has too."""
    stated = next(map(text_of, page.iter("title")), "")
    texts = (text_of(heading) for heading in map(opening_heading, page.iter(*_CONTENT)) if heading is not None)
    return next((text for text in texts if text in stated), None)
