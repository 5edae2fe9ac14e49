"""Fetches pages for which there is no definition yet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.lists.unclosed import with_rows_closed
from declarative.authoring.infer.login_form import is_login_page
from declarative.client.client import Client, FetchError, checked_url
from declarative.definition import load
from declarative.definition.formats import FORMATS, format_named
from declarative.definition.yaml.writing import as_yaml
from declarative.extract import Extractor
from declarative.extract.select.jsontext import starts_as_json
from rubberneck.model import Response
from rubberneck.web.http import media

_ROOT = re.compile(r"(?:[\s\ufeff]|<\?[^>]*>|<!--(?:(?!-->).)*-->|<![A-Za-z][^>]*>)*<(?:\w+:)?(\w+)", re.DOTALL)
_HEAD = 4096
_XML_ROOTS = ("rss", "feed", "rdf", "urlset", "sitemapindex")
# How the files begin that are known whatever their address and their type.
_STARTS = {"pdf": re.compile(rb"%PDF-"), "ical": re.compile(rb"(?:\xef\xbb\xbf)?\s*BEGIN:VCALENDAR", re.IGNORECASE)}
_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "application/vnd.ms-excel")


@dataclass(frozen=True)
class Access:
    """How to get at some addresses. `overrides` are settings, and `headers` are those of the start URLs."""

    urls: tuple[str, ...]
    overrides: Mapping[str, str]
    login: Mapping[str, Any] | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict)

    def client(self, *, render: bool = False) -> Client:
        """Make a client by a definition with only these start URLs, so that it goes no further than a run would."""
        keys: dict[str, Any] = {
            "start_urls": [{"url": literal(checked_url(url)), "headers": self.headers} for url in self.urls],
            "pages": {"page": {"fields": {"title": "h1"}, "render": render}},
        }
        if self.login:
            keys["login"] = self.login
        return Client(load("page.yaml", text=as_yaml(keys), overrides=self.overrides))


def literal(text: str) -> str:
    """Escape text so that a definition finds no placeholder in it."""
    return text.replace("${", "$${")


def first_page(client: Client, given: str, locale: str | None = None) -> Outline:
    """Get an address or a file that was given. A login form counts as a page even if its status is a refusal."""
    try:
        return outline(client.get(given), locale)
    except FetchError as error:
        if error.response and error.response.status in (401, 403):
            page = outline(error.response, locale)
            if is_login_page(page):
                return page
        is_document = _names_a_document(given) or (error.response and format_of(error.response))
        if error.id != "not-a-page" or not is_document:
            raise
    return outline(client.get_request(client.request_to(given).replace(text_only=False)), locale)


def outline(response: Response, locale: str | None = None) -> Outline:
    name = format_of(response)
    sent = response
    if name is None and response.kind == "html":
        response = with_rows_closed(response) or response
    page = Extractor(locale=locale).page(response, "page", name, {})
    is_markup = format_named(name).shape == "tree" and response.kind != "binary"
    return Outline(response, page, is_markup=is_markup, sent=sent)


def format_of(response: Response) -> str | None:
    """Name the `format` that a response is in. None stands for HTML, or for XML if the server says so."""
    if served := media.document_kind(response.content_type, response.body):
        return served
    for name, start in _STARTS.items():
        if start.match(response.body):
            return name
    media_type = media.essence(response.content_type)
    extension = _extension(response.url) if media_type in _VAGUE_TYPES else ""
    for entry in FORMATS.values():
        is_named = media_type in entry.media_types.values() or media_type.endswith(entry.name)
        if entry.shape not in ("tree", "text") and (is_named or extension in entry.media_types):
            return entry.name
    if response.kind == "binary":
        return None
    if starts_as_json(response.text) and not response.text.rstrip().endswith(">"):
        return "json"
    return "xml" if root_name(response) in _XML_ROOTS else None


def root_name(response: Response) -> str:
    """Give the name of a document's root element in lower case, whatever media type it came with."""
    found = None if response.kind == "binary" else _ROOT.match(response.text[:_HEAD])
    return found[1].lower() if found else ""


def _names_a_document(url: str) -> bool:
    """Tell whether an address is that of a packed sitemap, or of a format that is no text."""
    extension = _extension(url)
    return extension == ".gz" or any(extension in entry.media_types for entry in FORMATS.values())


def _extension(url: str) -> str:
    return PurePosixPath(urlsplit(url).path).suffix.lower()
