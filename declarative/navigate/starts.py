"""`start_urls`, read lazily."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from declarative.definition.model import Definition, Start
from declarative.navigate import seeds
from declarative.navigate.requests import Message, placeholder_names
from declarative.navigate.route import Route
from rubberneck.model import Note, Request, Response
from rubberneck.web import sitemaps


def start_requests(definition: Definition, values: Mapping[str, Any]) -> Iterator[Request | Note]:
    for index in range(len(definition.start_urls)):
        yield from requests_of(definition, index, values)


def requests_of(definition: Definition, index: int, values: Mapping[str, Any]) -> Iterator[Request | Note]:
    """One entry's requests. Its headers are not among their own: they are added as each is sent."""
    start = definition.start_urls[index]
    keys, page_type = replace(start.request, headers={}), definition.pages[start.to]
    kept_index = index if start.request.headers or start.sitemap else None
    for url, loops in _variants(definition, start, values):
        if url is None:
            yield Note(kind="skipped", reason="a start URL has a placeholder with no value", example=str(loops))
            continue
        message = Message(url).with_keys(keys, ChainMap(loops, values))  # type: ignore[arg-type]
        if start.sitemap:
            yield message.to(page_type, Route(kept_index, loops), "index", purpose=f"\nsitemap {index}", priority=0)
        else:
            yield message.to(page_type, Route(kept_index, loops))


def seed_file(definition: Definition, start: Start, values: Mapping[str, Any]) -> Path | None:
    if start.from_file is None:
        return None
    return definition.path.parent / Path(start.from_file.render_text(values) or "").expanduser()


def sitemap_requests(definition: Definition, response: Response) -> Iterator[Request | Note]:
    """A sitemap's pages count as start URLs, at depth 0."""
    route = Route.of(response.request.meta)
    start = definition.start_urls[route.start or 0]
    page_type = definition.pages[start.to]
    listed = sitemaps.read(response.body, response.url, definition.settings.max_bytes)
    pages = [url for url in listed.pages if passes(start, url)]
    if listed.pages and not pages:
        yield Note(kind="unmatched", reason="no page in a sitemap passes its match", url=response.url)
    elif not (listed.pages or listed.sitemaps):
        yield Note(kind="unmatched", reason="a sitemap lists nothing", url=response.url)
    for url in pages:
        yield Message(url).to(page_type, route, depth=0)
    for url in listed.sitemaps:
        yield Message(url).to(page_type, route, "index", purpose=response.request.purpose, depth=0)


def passes(rule: Any, url: str) -> bool:
    """Whether a URL gets past the `match` and `exclude` of a start or link rule."""
    if rule.match and not any(pattern.search(url) for pattern in rule.match):
        return False
    return not (rule.exclude and any(pattern.search(url) for pattern in rule.exclude))


def _variants(
    definition: Definition, start: Start, values: Mapping[str, Any]
) -> Iterator[tuple[str | None, dict[str, Any]]]:
    template, path = start.request.url, seed_file(definition, start, values)
    loops = list(start.loops.items())
    if template is None:
        assert path is not None
        for url in seeds.listed_urls(path):
            yield from ((url, combination) for combination in _combinations(loops))
        return
    needed = [name for name in placeholder_names(start.request) if name not in values and not _is_in(name, start.loops)]
    for row in seeds.seed_rows(path, [name for name in needed if name not in definition.vars]) if path else [{}]:
        for combination in _combinations(loops):
            own = row | combination
            yield template.render_url(ChainMap(own, values)), own  # type: ignore[arg-type]


def _is_in(name: str, loops: Mapping[str, Any]) -> bool:
    return name in loops or name.partition(".")[0] in loops


def _combinations(loops: Sequence[tuple[str, Sequence[Any]]]) -> Iterator[dict[str, Any]]:
    """As `itertools.product`, which would first spell out every range."""
    if not loops:
        yield {}
        return
    name, choices = loops[0]
    for choice in choices:
        for rest in _combinations(loops[1:]):
            yield {name: choice, **rest}
