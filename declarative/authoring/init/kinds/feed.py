"""An RSS or Atom feed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from declarative.authoring.infer.lists.arrays import holds_html
from declarative.authoring.infer.lists.next_request import by_header
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.fetching import root_name
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.kinds import web_page
from declarative.authoring.init.whole_list import whole_list
from declarative.definition.model import Each, Field, LinkRule, Next, PageType, Selection, Transform

_PLAIN = (Transform("strip_html"),)
_NEXT_LINK = Selection(xpath=('//*[local-name()="link"][@rel="next"][not(parent::entry or parent::item)]/@href',))
# The places in which an entry may have each value, the best first.
_RSS = {
    "title": ("> title",),
    "url": ("> link", 'guid:not([isPermaLink="false"])'),
    "date": ("pubDate", "dc|date"),
    "description": ("> description", "content|encoded"),
    "author": ("dc|creator", "> author", "itunes|author"),
    "categories": ("> category", "dc|subject"),
}
_ATOM = {
    "title": ("> title",),
    "url": ('> link[rel="alternate"]', "> link:not([rel])"),
    "date": ("> published", "> updated"),
    "description": ("> summary", "> content", "media|description"),
    "author": ("author name",),
    "categories": ("category::attr(term)",),
}


def recognises(page: Outline) -> bool:
    return root_name(page.response) in ("rss", "feed", "rdf")


def propose(job: Job) -> Proposal:
    if job.examples:
        return web_page.propose(job)
    page = job.pages[0]
    guesses = [
        Next(rule=LinkRule(), param="paged"),
        Next(rule=LinkRule(), param="page", start=0),
        Next(rule=LinkRule(), param="page"),
    ]
    return whole_list(job, _page_types(job.pages), _page_types, rules=list(_stated_rules(page)), guesses=guesses)


def _stated_rules(page: Outline) -> Iterator[Next]:
    if page.select(_NEXT_LINK):
        yield Next(rule=LinkRule(selection=_NEXT_LINK))
    yield from by_header(page)


def _page_types(pages: Sequence[Outline]) -> list[PageType]:
    is_atom = root_name(pages[0].response) == "feed"
    each = Each(selection=Selection(css=("entry" if is_atom else "item",)))
    entries = [entry for page in pages for entry in page.items(each)]
    fields = []
    for name, places in (_ATOM if is_atom else _RSS).items():
        used = [css for css in places if any(entry.select(Selection(css=(css,))) for entry in entries)]
        field = Field(name=name, selection=Selection(css=tuple(used or places[:1])))
        if name == "date":
            has_times = all(":" in (entry.read(field) or ":") for entry in entries)
            field = replace(field, type="datetime" if has_times else "date")
        elif name == "url":
            field = replace(field, type="url")
        elif name == "categories":
            field = replace(field, many=True)
        elif name == "description" or holds_html(field, entries):
            field = replace(field, transforms=_PLAIN)
        fields.append(field)
    return [PageType(name="entries", format="xml", each=each, fields=tuple(fields))]
