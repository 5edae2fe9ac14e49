"""`article`: a page's main content, and what the page says of it."""

from declarative.extract.select.article.parts import article_part

__all__ = ["article_part"]
