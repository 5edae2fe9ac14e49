"""From pages, and any examples, to a checked definition."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

from declarative.authoring.infer.details import with_details
from declarative.authoring.infer.doubts import Doubt, doubts
from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.lists.each import each_candidates
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init import kinds, markdown
from declarative.authoring.init.fetching import literal
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.layout import definition_text
from declarative.authoring.init.login import PASSWORD_VARIABLE
from declarative.authoring.init.missing import explain
from declarative.authoring.init.source import Source
from declarative.client.saved import NOWHERE
from declarative.definition import Definition, load
from declarative.definition.diagnostics import shown
from declarative.definition.model import Each, Field, PageType
from declarative.definition.template import as_text
from declarative.extract import Extractor
from rubberneck.downloader import first_hop
from rubberneck.model import Response
from rubberneck.web.tree.elements import Element


@dataclass(frozen=True)
class Draft:
    """A definition for `path`, and the `items` that it finds on so many `pages`. `lists` describe the first page's.

    `variables` name the environment variables that it needs, each with the secret that it stands for.
    """

    path: Path
    pages: int
    text: str
    page_type: PageType
    items: list[dict[str, Any]]
    doubts: list[Doubt]
    lists: list[str]
    has_address: bool
    variables: Mapping[str, str]

    @property
    def lacks_next_link(self) -> bool:
        return bool(self.page_type.each and not self.page_type.next)


def draft(
    path: Path,
    pages: Sequence[Outline],
    source: Source,
    examples: Sequence[Example] = (),
    *,
    number: int | None = None,
    detail: bool = False,
    as_markdown: bool = False,
    keep_text: bool = False,
    show_values: bool = True,
) -> Draft:
    """The examples are on the first page. Without any, `number` picks one of its lists, from 1."""
    job = Job(path, pages, source, examples, number)
    proposal = markdown.propose(job) if as_markdown else kinds.propose(job)
    if detail and len(proposal.page_types) == 1:
        proposal = _with_details(job, proposal)
    if keep_text and not examples:
        proposal = replace(proposal, page_types=list(map(_as_text, proposal.page_types)))
    if not proposal.starts:
        proposal = replace(proposal, starts=_starts(job, proposal))
    proposal = _for_the_pages_as_sent(job, proposal)
    main = proposal.page_types[0]
    if unmet := list(_unmet(examples, main, proposal.pages)):
        raise job.failure("not every value could be kept to", *unmet)
    secrets = source.secrets
    unsure = [doubt.masked(secrets) for doubt in (*doubts(main, proposal.pages), *source.doubts)]
    definition = load(path, text=definition_text(job, proposal, {}, unsure))
    items = secrets.mask_all(_items(definition, proposal.pages))
    values = _first_values(items) | {example.name: ", ".join(example.values) for example in examples}
    return Draft(
        path=path,
        pages=len(proposal.pages),
        text=definition_text(job, proposal, values if show_values else {}, unsure),
        page_type=definition.pages[main.name],
        items=items,
        doubts=unsure,
        lists=secrets.mask_all(list(proposal.lists)),
        has_address=all(start.get("url") != NOWHERE for start in proposal.starts),
        variables=({PASSWORD_VARIABLE: "password"} if source.login else {}) | source.settings.placeholders,
    )


def _with_details(job: Job, proposal: Proposal) -> Proposal:
    page = proposal.pages[0]
    if more := with_details(proposal.page_types[0], page, partial(job.source.open_link, page)):
        return replace(proposal, page_types=more)
    job.source.doubts.append(Doubt("no-detail"))
    return proposal


def _for_the_pages_as_sent(job: Job, proposal: Proposal) -> Proposal:
    """Where rows were closed in a copy, the way to them is another on the page itself."""
    page = next(iter(proposal.pages), None)
    if page is None or page.sent is page.response:
        return proposal
    main, *others = proposal.page_types
    wanted = _reading(main, page.response)
    for each in chain([main.each], _other_ways(page, main.each)):
        if _reading(way := replace(main, each=each), page.sent) == wanted:
            return replace(proposal, page_types=[way, *others])
    job.source.doubts.append(Doubt("rows-unclosed"))
    return proposal


def _other_ways(page: Outline, each: Each | None) -> Iterator[Each]:
    """To the same items, the plainest first."""
    rows = page.select(each.selection) if each else []
    if each and rows and isinstance(rows[0], Element):
        for way, _ in sorted(each_candidates(page, rows[0]), key=itemgetter(1)):
            if page.select(way.selection) == rows:
                yield replace(each, selection=way.selection)


def _reading(page_type: PageType, response: Response) -> tuple[list[dict[str, Any]], list[str]]:
    page = Extractor().page_of(response, page_type, {})
    onward = page_type.next and page_type.next.rule.selection
    return [record.values for record in page.items(page_type).records], page.links(onward) if onward else []


def _as_text(page_type: PageType) -> PageType:
    def untyped(field: Field) -> Field:
        return field if field.type == "url" else replace(field, type=None, locale=None)

    return replace(page_type, fields=tuple(map(untyped, page_type.fields)))


def _starts(job: Job, proposal: Proposal) -> list[dict[str, Any]]:
    # The other pages of a list are reached by its next link.
    pages = proposal.pages[:1] if proposal.page_types[0].next else proposal.pages
    urls = (page.response.url if job.source.is_saved else first_hop(page.response.request).url for page in pages)
    headers = {"headers": job.source.access.headers} if job.source.access.headers else {}
    return [{"url": literal(url), **headers} for url in dict.fromkeys(urls)]


def _first_values(items: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    values: dict[str, str] = {}
    for item in items:
        for name, value in item.items():
            if value and name not in values:
                values[name] = ", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
    return values


def _unmet(examples: Sequence[Example], page_type: PageType, pages: Sequence[Outline]) -> Iterator[str]:
    items = [item for page in pages for item in page.items(page_type.each)] if page_type.each else pages
    for example in examples:
        fields = [field for field in page_type.fields if field.name == example.name]
        corrections = (*example.also, *example.unwanted)
        if corrections and not fields:
            yield f"{example.name}: --also and --not are for a value in the list's items, and this is not"
            continue
        for value in corrections:
            other = example.of_another(value)
            is_wanted = value in example.also
            if any(other.is_given(fields[0], item) for item in items) != is_wanted:
                kept = f"{example.name}: no selector leaves out the item with {shown(other.values[0])}"
                yield explain(other, pages[0]) if is_wanted else kept


def _items(definition: Definition, pages: Sequence[Outline]) -> list[dict[str, Any]]:
    page_type = next(iter(definition.pages.values()))
    extractor = Extractor(locale=definition.settings.locale, timezone=definition.settings.timezone)
    read = (extractor.page_of(page.sent, page_type, {}) for page in pages)
    return [record.values for page in read for record in page.items(page_type).records]
