"""`start_urls` and `lookups`: the requests that a crawl begins with."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from declarative.definition.diagnostics import KeyPath
from declarative.definition.model.conditions import Filter
from declarative.definition.model.declaration import declared, key
from declarative.definition.model.requests import RequestKeys
from declarative.definition.model.value_types import ANYTHING, TEXT, either, keys, list_of, names_to, optional
from declarative.definition.template import Template


@dataclass(frozen=True, slots=True, kw_only=True)
class Start(Filter):
    """An entry of `start_urls` or `lookups`.

    A sitemap's address is its request's `url`, and `listed` builds the request for each address in it, if that is not
    asked for as it is. `from_file` counts from `folder`. A loop is as `ranges.choices` takes it.
    """

    at: KeyPath = ()
    request: RequestKeys
    listed: RequestKeys | None = None
    folder: Path = Path()
    to: str = key("", TEXT, "The page type that reads it. Default: the first.")
    loops: Mapping[str, Any] = key(
        {},
        names_to(either(TEXT, list_of(ANYTHING, 1)), "{n: 1..50}"),
        "Placeholders, each with a list or a range such as 1..50. Every combination is requested.",
        name="for",
    )
    from_file: Template | None = key(None, TEXT, "A file with a URL a line; or with url, a CSV file of placeholders.")
    sitemap: bool = key(False, TEXT, "The URL of a sitemap, a sitemap index, or a robots.txt that lists some.")


_START = keys("a start URL's keys", declared(RequestKeys, Start))
STARTS = list_of(either(TEXT, _START), 1)
LOOKUPS = optional(names_to(_START, "{owners: {from_file: owners.csv}}"))
