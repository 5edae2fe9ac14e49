"""`start_urls`, read lazily."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from declarative.definition import ranges, walk
from declarative.definition.dates import DateChange
from declarative.definition.model import Definition, PageType, RequestKeys, Start
from declarative.definition.template import Template, as_text, with_dates_unchanged
from declarative.extract import passes
from declarative.inputs import seeds
from declarative.spider.content import digest_of
from declarative.spider.layers import Layers
from declarative.spider.listed import LASTMOD
from declarative.spider.requests import Message, placeholder_names
from declarative.spider.route import Route
from declarative.spider.tally import Tally
from rubberneck import confinement
from rubberneck.model import Note, Request, Response
from rubberneck.web import sitemaps, urls

Loops = Sequence[tuple[str, Sequence[Any]]]


def start_requests(definition: Definition, values: Mapping[str, Any]) -> Iterator[Request | Note]:
    for index in range(len(definition.start_urls)):
        yield from requests_of(definition, index, values)


def requests_of(definition: Definition, index: int, values: Mapping[str, Any]) -> Iterator[Request | Note]:
    """The requests of one entry of `start_urls`."""
    start = _for_this_run(definition.start_urls[index], values)
    keys = _without_headers(start.request)
    page_type = definition.pages[start.to]
    kept_index = index if start.request.headers or start.sitemap or start.from_file else None
    is_empty = True
    for url, loops in _variants(definition, start, values):
        is_empty = False
        if url is None:
            reason = "a start URL has a placeholder with no value"
            yield Note(kind="skipped", id="url-lacks-value", reason=reason, example=as_text(loops))
            continue
        message = Message(url).with_keys(keys, Layers(loops, values))
        if start.sitemap:
            yield message.to(page_type, Route(kept_index, loops), "index", purpose=f"\nsitemap {index}", priority=0)
        else:
            yield message.to(page_type, Route(kept_index, loops))
    if is_empty and start.from_file:
        yield Note(
            kind="unmatched", id="empty-start-file", reason=f"{start.from_file.text} lists nothing", hint="from_file"
        )
    for name in _idle_loops(start, keys, page_type):
        reason = f"'{name}' is not in a start URL's address or body, so only its first value was requested"
        yield Note(kind="skipped", id="start-left-out", reason=reason, hint="for")


def is_written_out(definition: Definition, request: Request) -> bool:
    """Whether it is a start URL that stands in the definition in full, and so is meant to exist."""
    route = Route.of(request.meta)
    is_from_file = any(start.from_file for index, start in enumerate(definition.start_urls) if index == route.start)
    return request.referer is None and not (route.loops or is_from_file)


def seed_files(start: Start, values: Mapping[str, Any]) -> Iterator[Path]:
    """The files of a start's `from_file`, which are several if its name has `for` values."""
    return (path for path, _ in _files(_for_this_run(start, values), values) if path)


def sitemap_requests(definition: Definition, response: Response, values: Mapping[str, Any]) -> Iterator[Request | Note]:
    """The requests for what a sitemap lists. Its pages count as start URLs, at depth 0."""
    route = Route.of(response.request.meta)
    start = definition.start_urls[route.start or 0]
    page_type = definition.pages[start.to]
    listed = sitemaps.read(response.body, response.url, definition.settings.max_bytes)
    pages = [url for url in listed.pages if passes(start, url)]
    if listed.pages and not pages:
        reason = "no page in a sitemap passes its match"
        yield Note(kind="unmatched", id="sitemap-unmatched", reason=reason, url=response.url, example=listed.pages[0])
    elif not (listed.pages or listed.sitemaps):
        yield Note(kind="unmatched", id="empty-sitemap", reason="a sitemap lists nothing", url=response.url)
    links = [*pages, *listed.sitemaps]
    Tally(links=len(links), content=digest_of(" ".join(links)) if links else None).note_on(response)
    for url in pages:
        message = _built(start.listed, url, Layers(route.loops, values)) if start.listed else Message(url)
        if message:
            request = message.to(page_type, route, depth=0, with_documents=False)
            if definition.incremental:
                request.meta[LASTMOD] = listed.modified.get(url, "")
            yield request
    for url in listed.sitemaps:
        yield Message(url).to(page_type, route, "index", purpose=f"\nsitemap {route.start or 0}", depth=0)


def _built(keys: RequestKeys, listed: str, values: Mapping[str, Any]) -> Message | None:
    values = Layers({"value": listed}, values)
    link = keys.url.render_url(values) if keys.url else None
    if link is None:
        return None
    with suppress(urls.BadUrl):
        link = urls.join(listed, link)
    return Message(link).with_keys(_without_headers(keys), values)


def _without_headers(keys: RequestKeys) -> RequestKeys:
    """Leave out the headers that are added as a request is sent: all but the one that describes its body."""
    return replace(
        keys, headers={name: value for name, value in keys.headers.items() if name.lower() == "content-type"}
    )


def _variants(
    definition: Definition, start: Start, values: Mapping[str, Any]
) -> Iterator[tuple[str | None, dict[str, Any]]]:
    """Each URL with its `for` values and cells: file by file, row by row, and then the other loops."""
    template = start.request.url
    of_file = _roots(RequestKeys(url=start.from_file))
    inner = [loop for loop in start.loops.items() if loop[0] not in of_file]
    known = Layers(values, definition.vars, start.loops)
    unknown = [name for name in placeholder_names(start.request) if name not in known]
    # `day-1d` may be a column, or the column `day` with a shift.
    columns = sorted(name for name in unknown if _root(name) not in start.loops and not DateChange.of(name))
    others: Iterable[str] = ()
    if start.from_file:
        others = with_dates_unchanged(name for used in walk(definition, Template) for name in used.names)
    for path, outer in _files(start, values):
        if template is None:
            assert path is not None
            for url in seeds.listed_urls(path):
                yield from ((url, outer | combination) for combination in _combinations(inner))
            continue
        rows: Iterable[dict[str, Any]] = [{}]
        if path:
            rows = seeds.seed_rows(path, columns, others)
        for row in rows:
            for combination in _combinations(inner):
                own = row | outer | combination
                yield template.render_url(Layers(own, values)), own


def _for_this_run(start: Start, values: Mapping[str, Any]) -> Start:
    return replace(start, loops={name: ranges.choices(loop, values) for name, loop in start.loops.items()})


def _files(start: Start, values: Mapping[str, Any]) -> Iterator[tuple[Path | None, dict[str, Any]]]:
    """Each file of `from_file`, with the `for` values in its name. A start that has none gives None, once."""
    in_name = _roots(RequestKeys(url=start.from_file))
    for loops in _combinations([loop for loop in start.loops.items() if loop[0] in in_name]):
        if start.from_file:
            name = start.from_file.render_text(Layers(loops, values)) or ""
            path = start.folder / Path(name).expanduser()
            confinement.check_read(path)
            yield path, loops
        else:
            yield None, loops


def _idle_loops(start: Start, keys: RequestKeys, page_type: PageType) -> list[str]:
    """The `for` names that leave the request as it is. A request is made once, whatever its headers."""
    used = _roots([keys, start.listed, start.from_file, page_type.steps])
    return [name for name, choices in start.loops.items() if name not in used and choices[1:]]


def _roots(part: object) -> set[str]:
    return {spelling for name in placeholder_names(part) for spelling in (name, _root(name))}


def _root(name: str) -> str:
    return name.partition(".")[0]


def _combinations(loops: Loops) -> Iterator[dict[str, Any]]:
    """Every combination of the values, lazily. `itertools.product` would first spell out every range."""
    if not loops:
        yield {}
        return
    name, choices = loops[0]
    for choice in choices:
        for rest in _combinations(loops[1:]):
            yield {name: choice, **rest}
