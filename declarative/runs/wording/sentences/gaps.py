"""Why a list page is a gap."""

from declarative.runs.wording.numbers import counted
from declarative.runs.wording.sentences.table import words


@words("page-failed")
def _page_failed(url: str, reason: str) -> str:
    return reason


@words("page-dead")
def _page_dead(url: str, status: int, pages_to_go: int = 0) -> str:
    return f"HTTP {status}, with {counted(pages_to_go, 'page')} to go" if pages_to_go else f"HTTP {status}"


@words("items-lost")
def _items_lost(url: str, before: int, title: str) -> str:
    return f"no items, where there were {before:,}{_titled(title)}"


@words("links-lost")
def _links_lost(url: str, before: int, title: str) -> str:
    return f"no links, where there were {before:,}{_titled(title)}"


@words("details-lost")
def _details_lost(url: str, before: int) -> str:
    return f"no links to detail pages, where there were {before:,}"


@words("page-merged")
def _page_merged(url: str, target: str) -> str:
    return f"now leads to {target}"


@words("next-lost")
def _next_lost(url: str, target: str) -> str:
    return f"next found nothing, though the page still links to {target}"


@words("list-missing")
def _list_missing(url: str) -> str:
    return "no list at all under each"


@words("odd-end")
def _odd_end(url: str, title: str) -> str:
    return f"unlike the page that ended the list before{_titled(title)}"


def _titled(title: str) -> str:
    return f' (its title is "{title}")' if title else ""
