"""Puts a definition to one page."""

from dataclasses import dataclass
from typing import Any

from declarative.authoring.trial.matches import Matches, count_matches
from declarative.client.client import Client, FetchError, explained, is_url
from declarative.client.parsing import Link, Parsed
from declarative.client.walk import Walk
from declarative.definition import Definition, walk
from declarative.definition.model import PageType
from declarative.runs.findings import Finding
from rubberneck.errors import RequestError, RubberneckError, UsageError
from rubberneck.model import Note, Render, Response
from rubberneck.registry import suggest


@dataclass(frozen=True, slots=True)
class Trial:
    """What one page gave. `source` is its URL or file, and `error` why its rules could not be put to all of it."""

    source: str
    url: str
    page_type: str
    items: list[dict[str, Any]]
    links: list[Link]
    matches: list[Matches]
    notes: list[Note]
    advice: list[Finding]
    error: RequestError | None
    screenshot: bytes | None

    @property
    def succeeded(self) -> bool:
        return bool(self.items or self.links) and self.error is None


@dataclass(frozen=True, slots=True)
class FailedTrial:
    """The page could not be had. A browser may still have shown something."""

    error: RubberneckError
    advice: list[Finding]
    screenshot: bytes | None


def try_page(
    definition: Definition, url_or_file: str | None, page_type: str | None, *, screenshot: bool
) -> Trial | FailedTrial:
    if screenshot:
        _check_browser(definition, url_or_file)
    with Client(definition) as client:
        client.preview.wants_screenshot = screenshot
        try:
            return _trial(client, definition, url_or_file, page_type)
        except RubberneckError as error:
            # That error lists the JSON addresses itself.
            has_addresses = isinstance(error, FetchError) and error.id == "capture-unmatched"
            return FailedTrial(error, [] if has_addresses else _json_advice(client), client.preview.screenshot)


def _check_browser(definition: Definition, url_or_file: str | None) -> None:
    if url_or_file and not is_url(url_or_file):
        raise UsageError("--screenshot needs a browser, and a saved file is read without one; give a URL")
    downloader = definition.components.downloader
    if not (any(walk(definition, Render)) or (downloader and downloader.name == "browser")):
        raise UsageError("--screenshot needs a browser; add render: true to the page type")


def _trial(client: Client, definition: Definition, url_or_file: str | None, page_type: str | None) -> Trial:
    parsed = _read(client, definition, url_or_file, page_type)
    advice = _later(parsed) if parsed.response.text.strip() else [Finding("page-empty")]
    advice += _json_advice(client)
    if url_or_file is not None and page_type is None and not parsed.items:
        advice += _other_types(client, definition, parsed)
    url = parsed.response.url
    return Trial(
        source=url if url_or_file is None or is_url(url_or_file) else url_or_file,
        url=url,
        page_type=parsed.page_type.name,
        items=parsed.rows(),
        links=parsed.links,
        matches=count_matches(parsed.reading.visit) if parsed.reading else [],
        notes=parsed.own_notes(),
        advice=advice,
        error=parsed.error,
        screenshot=client.preview.screenshot,
    )


def _read(client: Client, definition: Definition, url_or_file: str | None, page_type: str | None) -> Parsed:
    if page_type is not None and page_type not in definition.pages:
        raise UsageError(f"--page: there is no page type '{page_type}'; {suggest(page_type, definition.pages)}")
    if url_or_file is not None:
        return client.parse(client.get(url_or_file, page_type))
    if page_type is not None:
        return _find(client, definition, page_type)
    if starts := client.starts(1):
        return client.parse(client.get_request(starts[0]))
    raise RubberneckError(f"the start_urls of {definition.path} give no page; name a URL or a file to try")


def _json_advice(client: Client) -> list[Finding]:
    """Name the JSON addresses that the latest page asked for, if it was rendered."""
    urls = list(client.preview.json_urls)
    return [Finding("json-requested", urls=urls)] if urls else []


def _find(client: Client, definition: Definition, page_type: str) -> Parsed:
    pages = Walk(client, definition, {page_type: 1})
    if parsed := next(iter(pages), None):
        return parsed
    if pages.misses:
        miss = next((miss for miss in pages.misses if miss.page_type == page_type), pages.misses[0])
        cause = explained(miss.url, miss.error)
        raise FetchError(f"cannot get to a page of the type '{page_type}': {cause}", miss.error.id)
    raise RubberneckError(
        f"no link from the first pages leads to the page type '{page_type}'. "
        "Give such a page's URL, or leave out --page to see what the first page's link rules find"
    )


def _later(parsed: Parsed) -> list[Finding]:
    """Say why some values are null here that a run would fill in."""
    rules = {link.rule: link.to for link in parsed.links}
    advice = []
    if page_type := rules.get("detail"):
        advice.append(Finding("details-later", page_type=page_type))
    if "file" in rules:
        advice.append(Finding("files-later"))
    return advice


def _other_types(client: Client, definition: Definition, parsed: Parsed) -> list[Finding]:
    """A stray link does not show that the first page type fits, so one that gives items is named then too."""
    advice = []
    for page_type in definition.pages.values():
        if page_type is parsed.page_type:
            continue
        other = client.parse(_as_page_of(parsed.response, page_type))
        if (other.items and not _has_followed(parsed)) or (other.links and not parsed.links):
            counts = {"items": len(other.items), "links": len(other.links)}
            advice.append(Finding("other-type-fits", page_type=page_type.name, **counts))
    return advice


def _has_followed(parsed: Parsed) -> bool:
    """Tell whether it is a list that only leads on, and has shown itself one by its next page."""
    return not parsed.page_type.has_items and any(link.rule == "next" for link in parsed.links)


def _as_page_of(response: Response, page_type: PageType) -> Response:
    request = response.request
    return response.replace(request=request.replace(meta=request.meta | {"page": page_type.name}, role="page"))
