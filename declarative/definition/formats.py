"""The formats that a page can be read in.

Checking a definition needs only these facts. The code that reads a format is the module of its name in
`declarative/extract/formats/`, which is imported when the first such page is read.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class PageFormat:
    """What the rest of the program knows of a format."""

    name: str
    # What fields select in: a tree of elements, JSON values, or rows under a header, each of which is an item.
    shape: Literal["tree", "json", "rows"]
    # The extensions of a saved page, each with the media type that a server would give it.
    media_types: Mapping[str, str]
    # A binary body is downloaded although it is no text, and is recorded byte for byte.
    is_binary: bool = False

    @property
    def has_rows(self) -> bool:
        return self.shape == "rows"


FORMATS = {
    entry.name: entry
    for entry in (
        PageFormat("html", "tree", dict.fromkeys((".html", ".htm", ".xhtml"), "text/html")),
        PageFormat("xml", "tree", dict.fromkeys((".xml", ".rss", ".atom"), "application/xml")),
        PageFormat("json", "json", {".json": "application/json"}),
        PageFormat("csv", "rows", dict.fromkeys((".csv", ".tsv"), "text/csv")),
        PageFormat(
            "xlsx",
            "rows",
            {".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
            is_binary=True,
        ),
    )
}


def format_named(name: str | None) -> PageFormat:
    """The format that a page type's `format` key stands for. Without the key, that is HTML until a page has come."""
    return FORMATS.get(name or "html", FORMATS["html"])
