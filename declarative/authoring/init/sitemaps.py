"""Looks into a sitemap, for some of the pages that it lists."""

from collections import deque
from collections.abc import Callable

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.source import Source
from declarative.definition import Settings
from declarative.definition.model import Field, Selection
from declarative.definition.template import Template
from rubberneck.errors import RequestError
from rubberneck.model import Response
from rubberneck.web import sitemaps

ADDRESS = Field(name="url", selection=Selection(value=Template.parse("${page.url}"), has_value=True))
_MOST_READ = 4


def listed_pages(
    source: Source, page: Outline, sitemap: Response, is_wanted: Callable[[str], object] = bool
) -> list[str]:
    """Give the wanted addresses in a sitemap of a page's site. Of an index, the first few sitemaps are read."""
    found: list[str] = []
    waiting: deque[str] = deque()
    response: Response | None = sitemap
    for turn in range(_MOST_READ):
        if turn and not waiting:
            break
        if turn:
            response = source.look_for(page, waiting.popleft())
        if response is None:
            continue
        try:
            listed = sitemaps.read(response.body, response.url, Settings().max_bytes)
        except RequestError:
            continue
        found += filter(is_wanted, listed.pages)
        waiting += listed.sitemaps
    return found
