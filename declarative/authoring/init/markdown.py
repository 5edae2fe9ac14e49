"""A definition that saves a page, and every page under its address, as Markdown files."""

import re
from collections.abc import Iterator
from re import Pattern
from typing import Any

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.fetching import literal
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.login import LOG_OUT_WORDS
from declarative.authoring.init.sitemaps import ADDRESS, listed_pages
from declarative.definition.model import Field, FollowRule, PageType, Selection
from rubberneck.downloader import first_hop
from rubberneck.errors import UsageError
from rubberneck.web import urls

_INDEX = re.compile(r"(?<=/)index\.\w+$")
_NO_PAGE = r"(?i)\.(?:pdf|epub|zip|gz|bz2|xz|png|jpe?g|gif|svg|webp|mp[34]|css|js|json|xml|txt|md|py|ipynb)(?:\?|$)"
_SPECIAL = re.compile(r"[.^$*+?{}\[\]\\|()]")


def propose(job: Job) -> Proposal:
    page = job.pages[0]
    if job.source.is_saved or len(job.pages) > 1:
        raise UsageError("--markdown takes one address, and saves the pages under it; a saved file has none")
    if not page.is_markup:
        raise job.failure("--markdown saves pages of HTML, and this is none")
    text = Field(name="text", selection=Selection(article="markdown"))
    if not page.read(text) and (rendered := job.source.rendered(page)):
        page = rendered[0]
    address = _INDEX.sub("", page.response.url.partition("?")[0])
    ending = "" if address.endswith("/") else "(?:[/?]|$)"
    under = re.compile("^" + _SPECIAL.sub(r"\\\g<0>", address) + ending)
    # A query is mostly another view of a page: sorted, for printing, or to edit it.
    left_out = [_NO_PAGE] if "?" in page.response.url else [_NO_PAGE, r"\?"]
    if job.source.login:
        left_out.append("|".join(LOG_OUT_WORDS))
    page_type = PageType(
        name="page",
        fields=(Field(name="title", selection=Selection(article="title")), ADDRESS, text),
        unique=("title", "text"),
        follow=(FollowRule(match=(under,), exclude=tuple(map(re.compile, left_out))),),
        render=page.response.request.render,
    )
    starts: list[dict[str, Any]] = [{"url": literal(first_hop(page.response.request).url)}]
    if sitemap := _sitemap(job, page, address, under):
        starts.append({"sitemap": literal(sitemap), "match": under.pattern, "exclude": left_out})
    output = {"path": f"{literal(job.path.stem)}/${{item.title}}.md", "body": "text"}
    return Proposal([page_type], [page], starts=starts, output=output)


def _sitemap(job: Job, page: Outline, address: str, under: Pattern[str]) -> str | None:
    """Find a sitemap that lists pages under the address."""
    for url in _usual_places(address):
        response = job.source.look_for(page, url)
        if response and listed_pages(job.source, page, response, under.search):
            return url
    return None


def _usual_places(address: str) -> Iterator[str]:
    places = (urls.join(address.rstrip("/") + "/", path) for path in ("sitemap.xml", "/robots.txt", "/sitemap.xml"))
    yield from dict.fromkeys(places)
