"""The pages that are known, and those of one run, in one form."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from declarative.spider.tally import Tally
from declarative.watch.store import WatchStore
from rubberneck.model import Request
from rubberneck.store import codec

COLUMNS = "id, page_type, role, url, parent, alias, next, list, number, is_paged, tally, is_lost"


@dataclass(slots=True)
class Page:
    """A page that was asked for. `parent` (which found it), `alias` (to which it redirects) and `next` are ids.

    A list page has a `number` in its `list`: the pages of one `next`, or else the like pages of one range or parent.
    It `is_paged` if `next` led to it, and `is_lost` if it failed or was a gap. Its `url` is masked.
    """

    id: str
    page_type: str
    role: str
    url: str
    parent: str | None
    alias: str | None
    next: str | None
    list: str | None
    number: int
    is_paged: bool
    tally: Tally
    is_lost: bool

    @property
    def is_list(self) -> bool:
        return self.list is not None

    @property
    def has_its_own(self) -> bool:
        """Whether it gave items or links, and is no copy of another."""
        return self.tally.gave and not self.tally.is_repeat

    @property
    def dead_end(self) -> str | None:
        """How the page fails to be one of its own. One that is merely empty is not such."""
        tally = self.tally
        ways = {"dead": tally.dead, "alias": self.alias, "repeat": tally.is_repeat, "no list": tally.lacks_list}
        return None if tally.is_rightly_empty else next((way for way, holds in ways.items() if holds), None)


def page_id(request: Request) -> str:
    """A page's address, and after a colon its type, so that it is still found once the type has another name."""
    # A sitemap's purpose is its place among the start URLs.
    purpose = "" if request.role == "index" else request.purpose.partition("\n")[2]
    return f"{request.replace(purpose=purpose).fingerprint()}:{request.meta.get('page', '')}"


class Pages:
    """The rows of one series in a table that has `COLUMNS`."""

    def __init__(self, store: WatchStore, table: str, series: int) -> None:
        self._store = store
        self._select = f"SELECT {COLUMNS} FROM {table} WHERE series = {series} AND"

    def get(self, wanted: str | None) -> Page | None:
        return self._first("id = ?", wanted) if wanted else None

    def resolved(self, page: Page | None) -> Page | None:
        """The page that was read in this one's place."""
        seen = set()
        while page and page.alias and page.id not in seen:
            seen.add(page.id)
            page = self.get(page.alias)
        return page

    def counterpart(self, page: Page) -> Page | None:
        """The same page as one of another run. A page whose address holds a token goes by its place in its list."""
        if found := self._at_address(page.id):
            return found
        first = self._at_address(page.list) if page.is_paged and page.list else None
        return first and self._first("list = ? AND number = ? ORDER BY rowid DESC", first.list, page.number)

    def of_list(self, name: str | None, *, backwards: bool = False) -> Iterator[Page]:
        return self.where(f"list = ? ORDER BY number {'DESC' if backwards else ''}", name)

    def beside(self, page: Page, count: int) -> list[Page]:
        """So many pages before this one in its list, and so many after it."""
        before = self.where("list = ? AND number < ? ORDER BY number DESC LIMIT ?", page.list, page.number, count)
        after = self.where("list = ? AND number > ? ORDER BY number LIMIT ?", page.list, page.number, count)
        return [*before, *after]

    def where(self, condition: str, *parameters: Any) -> Iterator[Page]:
        for *columns, tally, is_lost in self._store.execute(f"{self._select} {condition}", parameters):
            values: list[Any] = [*columns, Tally(**codec.loads(tally)), bool(is_lost)]
            yield Page(*values)

    def _at_address(self, wanted: str) -> Page | None:
        address = wanted.partition(":")[0]
        return self.get(wanted) or self._first("id > ? AND id < ?", address, f"{address};")

    def _first(self, condition: str, *parameters: Any) -> Page | None:
        return next(iter(list(self.where(f"{condition} LIMIT 1", *parameters))), None)
