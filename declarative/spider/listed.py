"""What the spider passes on to `incremental`, which decides without it what is fetched."""

from collections.abc import Iterable

from declarative.definition import walk
from declarative.definition.model import LAST_RUN, Definition
from declarative.definition.template import Template, with_dates_unchanged
from declarative.extract import Record
from declarative.spider.visit import Visit
from rubberneck.store import codec

# Among a response's facts: the values of the rows that gave no item.
LEFT_OUT = "left_out"
# In the `meta` of a sitemap's page: its `lastmod`, which is empty if it has none.
LASTMOD = "_lastmod"


def uses_last_run(part: object) -> bool:
    """Whether a definition, or a part of one, has `${run.last}`."""
    return any(LAST_RUN in with_dates_unchanged(template.names) for template in walk(part, Template))


def types_of_news(definition: Definition) -> set[str]:
    """The page types that read the answers to the requests that have `${run.last}`."""
    if not definition.incremental:
        return set()
    pages = definition.pages.values()
    names = {start.to for start in definition.start_urls if uses_last_run(start)}
    names |= {rule.to for page in pages for rule in page.follow if uses_last_run(rule)}
    return names | {page.name for page in pages if uses_last_run([page.render, page.steps])}


def note_left_out(visit: Visit, records: Iterable[Record]) -> None:
    if rows := [{**visit.route.carried, **record.values} for record in records]:
        visit.response.facts[LEFT_OUT] = codec.plain(rows)
