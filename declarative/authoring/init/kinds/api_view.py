"""An API that shows browsers an HTML view of its answer."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.fetching import format_of
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.kinds import api, web_page
from declarative.definition.model import Selection

_JSON = re.compile(r'\{\s*"[^"]+"\s*:')
_ASKS_FOR_JSON = re.compile(r"[=.]json(?:&|\?|$)")


def recognises(page: Outline) -> bool:
    """Tell whether most of what a page says is JSON, or it has some and varies by what is asked for."""
    if not page.is_markup:
        return False
    shown = sum(page.length(block) for block in page.root.iter("pre") if _JSON.search(page.text(block)))
    varies = "accept" in re.split(r"[\s,]+", page.response.headers.get("vary", "").lower())
    return shown > page.length(page.root) / 2 or (shown > 0 and varies)


def propose(job: Job) -> Proposal:
    page = job.pages[0]
    if not job.source.is_saved:
        for url, headers in _ways_to_the_json(page):
            answer = job.source.look_for(page, url, headers)
            if answer and format_of(answer) == "json":
                return api.propose(replace(job, pages=job.source.start_again(url, headers)))
    return web_page.propose(job)


def _ways_to_the_json(page: Outline) -> Iterator[tuple[str, dict[str, str]]]:
    """Give addresses, each with its headers: the page's own link to its JSON, and then the page, asked for JSON."""
    here = page.response.url
    path = urlsplit(here).path.rstrip("/")
    for link in page.page.links(Selection(css=("a, link",))):
        is_itself = urlsplit(link).path.removesuffix(".json").rstrip("/") == path
        if is_itself and _ASKS_FOR_JSON.search(link):
            yield link, {}
            break
    yield here, {"Accept": "application/json"}
