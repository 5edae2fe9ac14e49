"""What `try` advises about a page."""

from declarative.runs.wording.numbers import counted
from declarative.runs.wording.sentences.table import words


@words("page-empty")
def _page_empty() -> str:
    return "The page is empty."


@words("json-requested")
def _json_requested(urls: list[str]) -> str:
    lead = "The page asked for this JSON. To request it directly, with format: json, needs no browser:"
    return "\n  ".join([lead, *urls])


@words("details-later")
def _details_later(page_type: str) -> str:
    return f"A run adds the fields of each item's detail page. To try one: --page {page_type}"


@words("files-later")
def _files_later() -> str:
    return "A run downloads the files, and puts their paths in the items."


@words("other-type-fits")
def _other_type_fits(page_type: str, items: int, links: int) -> str:
    found = f"{counted(items, 'item')} and {counted(links, 'link')}"
    return f"The page type '{page_type}' finds {found} here: add --page {page_type}"
