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


@words("items-unmatched")
def _items_unmatched(url: str) -> str:
    return "each found nothing, though the page seems to list items"


@words("odd-end")
def _odd_end(url: str, title: str) -> str:
    return f"unlike the page that ended the list before{_titled(title)}"


@words("page-cut")
def _page_cut(url: str) -> str:
    return "stops half way: it lacks the closing </body> or </html> that such pages have"


@words("next-strayed")
def _next_strayed(url: str, target: str) -> str:
    return f"next left the list, which goes on at {target}; make its selector match only that link"


@words("page-repeated")
def _page_repeated(url: str) -> str:
    return "ends the list with items that it has shown, where it went on before"


@words("list-goes-on")
def _list_goes_on(url: str) -> str:
    return "looks like the end of the list, but the page after it still has items"


@words("range-repeats")
def _range_repeats(url: str, repeated: int, pages: int) -> str:
    return f"repeats another page, as {repeated:,} of the {pages:,} in its range do"


@words("total-unmet")
def _total_unmet(url: str, items: int, total: int) -> str:
    return f"its list gave {counted(items, 'item')}, and the site states {total:,}"


@words("list-endless")
def _list_endless(url: str, pages: int) -> str:
    return f"over {pages} empty pages in a row, and while is still true"


def _titled(title: str) -> str:
    return f' (its title is "{title}")' if title else ""
