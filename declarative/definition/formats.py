"""The formats that a page can be read in.

Checking a definition needs only these facts. The code that reads a format is the module of its name in
`declarative/extract/formats/`, which is imported when the first such page is read.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal


@dataclass(frozen=True, slots=True)
class PageFormat:
    """What the rest of the program knows of a format."""

    name: str
    # What fields select in: a tree of elements, JSON values, plain text, rows under a header, or JSON records.
    # Each row or record is an item.
    shape: Literal["tree", "json", "text", "rows", "records"]
    # The extensions of a saved page, each with the media type that a server would give it.
    media_types: Mapping[str, str]
    # A binary body is downloaded although it is no text, and is recorded byte for byte.
    is_binary: bool = False
    # The keys of a page type that only some formats take.
    keys: tuple[str, ...] = ()
    # The library that it needs from the extra `documents`.
    library: str | None = None

    @property
    def has_rows(self) -> bool:
        return self.shape in ("rows", "records")


_WORKBOOKS = {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".xlsm": "application/vnd.ms-excel.sheet.macroenabled.12",
    ".xls": "application/vnd.ms-excel",
    ".ods": "application/vnd.oasis.opendocument.spreadsheet",
}
FORMATS = {
    entry.name: entry
    for entry in (
        PageFormat("html", "tree", dict.fromkeys((".html", ".htm", ".xhtml"), "text/html")),
        PageFormat("xml", "tree", dict.fromkeys((".xml", ".rss", ".atom"), "application/xml")),
        PageFormat("json", "json", {".json": "application/json"}),
        PageFormat("text", "text", {}),
        PageFormat("csv", "rows", dict.fromkeys((".csv", ".tsv"), "text/csv"), keys=("header_row",)),
        PageFormat("xlsx", "rows", _WORKBOOKS, is_binary=True, keys=("header_row", "sheet")),
        PageFormat(
            "pdf", "tree", {".pdf": "application/pdf"}, is_binary=True, keys=("page_range",), library="pdfminer"
        ),
        PageFormat("ical", "records", {".ics": "text/calendar"}, keys=("between",), library="icalendar"),
    )
}
_PAGES = re.compile(r"\s*([0-9]{1,9})\s*(?:(\.\.)\s*([0-9]{1,9})?\s*)?")


def format_named(name: str | None) -> PageFormat:
    """The format that a page type's `format` key stands for. Without the key, that is HTML until a page has come."""
    return FORMATS.get(name or "html", FORMATS["html"])


def read_page_range(text: str) -> tuple[int, int | None] | None:
    """The first and last page of `2..5`, `2..` or `2`, or None if the text is no such range."""
    if not (found := _PAGES.fullmatch(text)):
        return None
    first = int(found[1])
    if found[2] and not found[3]:
        return (first, None) if first else None
    last = int(found[3] or first)
    return (first, last) if 0 < first <= last else None


def read_days(text: str) -> tuple[date, date] | None:
    """The first and last day of `2026-01-01..2026-12-31` or of one day, or None if the text is no such range."""
    first, dots, last = map(str.strip, text.partition(".."))
    try:
        days = date.fromisoformat(first), date.fromisoformat(last if dots else first)
    except ValueError:
        return None
    return days if days[0] <= days[1] else None
