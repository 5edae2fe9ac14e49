"""Puts a definition to one page."""

from dataclasses import dataclass, field

from declarative.authoring.trial.matches import Matches, count_matches
from declarative.client.client import Client, explained, is_url
from declarative.client.parsing import Parsed
from declarative.client.walk import Walk
from declarative.definition import Definition
from declarative.definition.model import PageType
from declarative.runs.wording.numbers import counted
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.model import Response
from rubberneck.registry import suggest


@dataclass(frozen=True, slots=True)
class Trial:
    """`source` is the page's URL or file."""

    source: str
    parsed: Parsed
    matches: list[Matches] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    @property
    def succeeded(self) -> bool:
        return bool(self.parsed.items or self.parsed.links) and self.parsed.error is None


def try_page(client: Client, definition: Definition, url_or_file: str | None, page_type: str | None) -> Trial:
    if page_type is not None and page_type not in definition.pages:
        raise UsageError(f"--page: there is no page type '{page_type}'; {suggest(page_type, definition.pages)}")
    if url_or_file is not None:
        parsed = client.parse(client.get(url_or_file, page_type))
    elif page_type is not None:
        parsed = _find(client, definition, page_type)
    elif starts := client.starts(1):
        parsed = client.parse(client.get_request(starts[0]))
    else:
        raise RubberneckError(f"the start_urls of {definition.path} give no page; name a URL or a file to try")
    advice = _later(parsed) if parsed.response.text.strip() else ["The page is empty."]
    advice += json_advice(client)
    if url_or_file is not None and page_type is None and not parsed.items:
        advice += _other_types(client, definition, parsed)
    source = parsed.response.url if url_or_file is None or is_url(url_or_file) else url_or_file
    return Trial(source, parsed, count_matches(parsed.reading.visit) if parsed.reading else [], advice)


def json_advice(client: Client) -> list[str]:
    """The JSON addresses that the latest page asked for, if it was rendered."""
    lines = [f"  {url}" for url in client.preview.json_urls]
    return lines and [
        "The page asked for this JSON. To request it directly, with format: json, needs no browser:",
        *lines,
    ]


def _find(client: Client, definition: Definition, page_type: str) -> Parsed:
    walk = Walk(client, definition, {page_type: 1})
    if parsed := next(iter(walk), None):
        return parsed
    if walk.misses:
        miss = next((one for one in walk.misses if one.page_type == page_type), walk.misses[0])
        raise RubberneckError(f"cannot get to a page of the type '{page_type}': {explained(miss.url, miss.error)}")
    raise RubberneckError(
        f"no link from the first pages leads to the page type '{page_type}'. "
        "Give such a page's URL, or leave out --page to see what the first page's link rules find"
    )


def _later(parsed: Parsed) -> list[str]:
    """Why some values are null here that a run would fill in."""
    rules = {link.rule: link.to for link in parsed.links}
    advice = []
    if to := rules.get("detail"):
        advice.append(f"A run adds the fields of each item's detail page. To try one: --page {to}")
    if "file" in rules:
        advice.append("A run downloads the files, and puts their paths in the items.")
    return advice


def _other_types(client: Client, definition: Definition, parsed: Parsed) -> list[str]:
    """A stray link does not show that the first page type fits, so one that gives items is named then too."""
    advice = []
    for page_type in definition.pages.values():
        if page_type is not parsed.page_type:
            other = client.parse(_as_page_of(parsed.response, page_type))
            if (other.items and not _has_followed(parsed)) or (other.links and not parsed.links):
                found = f"{counted(len(other.items), 'item')} and {counted(len(other.links), 'link')}"
                advice.append(f"The page type '{page_type.name}' finds {found} here: add --page {page_type.name}")
    return advice


def _has_followed(parsed: Parsed) -> bool:
    """Whether it is a list that only leads on, and has shown itself one by its next page."""
    return not parsed.page_type.has_items and any(link.rule == "next" for link in parsed.links)


def _as_page_of(response: Response, page_type: PageType) -> Response:
    request = response.request
    return response.replace(request=request.replace(meta=request.meta | {"page": page_type.name}, role="page"))
