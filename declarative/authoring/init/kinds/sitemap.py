"""A sitemap, or an index of sitemaps."""

from dataclasses import replace

from declarative.authoring.infer.examples.page_types import NotFound, from_examples
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.suggest import thing_type
from declarative.authoring.init.fetching import literal, root_name
from declarative.authoring.init.inferred import not_found
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.sitemaps import ADDRESS, listed_pages
from rubberneck.downloader import first_hop
from rubberneck.web.http import codings


def recognises(page: Outline) -> bool:
    response = page.response
    if response.url.endswith("/robots.txt") or (response.url.endswith(".gz") and codings.is_gzipped(response.body)):
        return True
    return root_name(page.response) in ("urlset", "sitemapindex")


def propose(job: Job) -> Proposal:
    """Propose to read each page that it lists as one item, with fields from a few of them."""
    if job.source.is_saved:
        raise job.failure("the fields come from a sitemap's pages, and a saved file makes no request; give its address")
    sitemap = job.pages[0]
    listed = listed_pages(job.source, sitemap, sitemap.response)
    # The first is often the home page, so the middle goes first.
    spread = [listed[len(listed) * share // 8] for share in (4, 2, 6) if listed] + listed[:1]
    opened = (job.source.open_link(sitemap, url) for url in dict.fromkeys(spread))
    pages = [page for page in opened if page and page.is_markup]
    if not pages:
        raise job.failure("none of the sitemap's pages could be opened" if listed else "the sitemap lists no pages")
    starts = [{"sitemap": literal(first_hop(page.response.request).url)} for page in job.pages]
    if job.examples:
        return replace(_by_examples(job, pages), starts=starts)
    page_type = thing_type(pages)
    if page_type is None:
        raise job.failure("the sitemap's pages have no heading, text or labelled value")
    fields = (*(field for field in page_type.fields if field.name != ADDRESS.name), ADDRESS)
    return Proposal([replace(page_type, fields=fields)], pages, starts=starts)


def _by_examples(job: Job, pages: list[Outline]) -> Proposal:
    """Propose rules by whichever of the pages has the examples."""
    failures = []
    for page in reversed(pages):
        ordered = [page, *(other for other in pages if other is not page)]
        try:
            return Proposal(from_examples(job.examples, ordered), ordered)
        except NotFound as error:
            failures.append(not_found(replace(job, pages=ordered), error, f"take them from {page.response.url}"))
    raise failures[0]
