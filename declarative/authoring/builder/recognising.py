"""Which page type a page is of, where no link says so."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from declarative.authoring.builder.effects import is_empty
from declarative.authoring.builder.tab import Tab
from declarative.definition import Definition
from declarative.definition.model import PageType


def likeliest_type(tab: Tab, definition: Definition, known: Sequence[tuple[str, str]]) -> str:
    """Go by what each type's rules find, and by the `known` addresses, each with its type. A tie keeps the tab's."""
    own = _shape(tab.url)

    def score(name: str) -> tuple[float, bool]:
        shapes = {_shape(url) for other, url in known if other == name}
        likeness = max((SequenceMatcher(None, own, shape).ratio() for shape in shapes), default=0.5)
        return _fit(tab, definition.pages[name]) + likeness, name == tab.type

    format = definition.pages[tab.type].format
    return max((name for name, page in definition.pages.items() if page.format == format), key=score)


def _fit(tab: Tab, page_type: PageType) -> float:
    """The share of cells that have a value. A heading is on any page, so several rows count for more than one."""
    if not page_type.has_items:
        return 0.5
    rows = tab.rows(page_type).values()
    filled = [not is_empty(value) for row in rows for value in row.values()]
    share = sum(filled) / len(filled) if filled else 0
    return share * (1.0 if len(rows) > 1 else 0.8)


def _shape(url: str) -> tuple[str, ...]:
    return tuple(re.sub(r"\d+", "0", part) for part in re.findall(r"[/?=]|[^/?=]+", url)[4:])
