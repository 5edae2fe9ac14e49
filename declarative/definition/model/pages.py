"""`pages`: the rules for each kind of page."""

from dataclasses import dataclass
from typing import Literal

from declarative.definition.formats import FORMATS, PageFormat, format_named
from declarative.definition.model.conditions import CONDITIONS, Condition
from declarative.definition.model.declaration import declared, key
from declarative.definition.model.fields import FIELD, FIELDS, Field, Selection, selector_or
from declarative.definition.model.links import DETAIL, FOLLOW, DetailRule, FollowRule
from declarative.definition.model.paging import NEXT, Next
from declarative.definition.model.render import RENDER, StepRule
from declarative.definition.model.settings import Settings
from declarative.definition.model.value_types import (
    SELECTORS,
    SWITCH,
    TEXT,
    TEXTS,
    choice,
    either,
    keys,
    list_of,
    names_to,
    whole,
)
from declarative.definition.template import Template
from rubberneck.model import Render


@dataclass(frozen=True, slots=True, kw_only=True)
class Each:
    """What makes one item on a list page. With `table`, the selection's `css` finds the tables."""

    selection: Selection
    table: bool = key(False, SELECTORS, "CSS of a table. Each row under its header is an item.")
    header_row: int | None = key(None, whole(1), "Which row of the table is its header, from 1.")
    siblings: bool = key(False, SWITCH, "Make one item of each match and its siblings up to the next match.")


_EACH = selector_or("the keys of each", Each)


@dataclass(frozen=True, slots=True, kw_only=True)
class PageType:
    name: str
    is_for_lookups: bool = False  # and for nothing else, so that its items are no output
    only_leads_on: bool = False  # its items have nothing to show, and are there for its link rules
    fields: tuple[Field, ...] = key((), FIELDS, "What one item holds. Without each, the page is one item.")
    each: Each | None = key(None, _EACH, "Make one item of each match.")
    page_fields: tuple[Field, ...] = key(
        (), FIELDS, "Fields read once from the whole page, and put first in each item."
    )
    expand: tuple[str, ...] = key((), TEXTS, "Make an item of each element of this many field, then of the next.")
    details: tuple[DetailRule, ...] = key(
        (), DETAIL, "Links inside each item, to pages whose fields are added to it.", name="detail"
    )
    where: tuple[Condition, ...] = key((), CONDITIONS, "Keep an item only if all of these hold.")
    unique: tuple[str, ...] = key((), TEXTS, "The fields that identify an item. Of equal items, the first is kept.")
    item_type: str = key("", TEXT, "The name of the items' table or sheet.")
    follow: tuple[FollowRule, ...] = key((), list_of(FOLLOW), "The links to follow.")
    next: Next | None = key(None, NEXT, "How to get the next page of a list.")
    total: Field | None = key(None, FIELD, "How many items the site says that the list has. To see fewer is a gap.")
    blocked: Field | None = key(None, FIELD, "Where this finds something, the page is a refusal, and is retried.")
    empty: Field | None = key(None, FIELD, "Where this finds something, the page is rightly empty.")
    format: str | None = key(None, choice(*FORMATS), "How to read the page. Default: as the server's type says.")
    header_row: int | Literal["none"] | None = key(
        None, either(whole(1), choice("none")), "In CSV or a workbook: the header's row, from 1, or none."
    )
    sheet: Template | int | None = key(
        None, either(whole(1), TEXT), "In a workbook: a sheet's name, its number from 1, or all. Default: the first."
    )
    page_range: tuple[int, int | None] | None = key(None, TEXT, "In a PDF: the pages to read, as in 1..3.")
    between: Template | None = key(
        None, TEXT, "In a calendar: the days on which events start, as in 2026-01-01..2026-12-31."
    )
    render: Render | None = key(None, RENDER, "Read it in a browser.")
    steps: tuple[StepRule, ...] = ()
    cache: float | Literal["off"] | None = key(
        None, declared(Settings)["cache"], "The setting cache, for the pages of this type."
    )
    process: str | None = key(None, TEXT, "A function of the Python file that changes or drops each item.")
    parse: str | None = key(None, TEXT, "A generator or Spider class of the Python file that reads the page.")

    @property
    def page_format(self) -> PageFormat:
        return format_named(self.format)

    @property
    def has_rows(self) -> bool:
        """Whether its items are the rows of a table or a sheet."""
        return self.each.table if self.each else self.page_format.has_rows

    @property
    def has_items(self) -> bool:
        return bool(self.fields or self.page_fields or self.each or self.page_format.has_rows)

    @property
    def merged_details(self) -> list[str]:
        """The names of the page types whose fields are added to its items."""
        return [rule.to for rule in self.details if not rule.list_name]

    @property
    def is_list(self) -> bool:
        """Whether to lose one of its pages is to lose others' data too. In a broad crawl, other ways lead there."""
        if self.each or self.page_format.has_rows:
            return True
        if any(rule.to == self.name for rule in self.follow):
            return False
        return bool(self.next or (self.follow and (self.only_leads_on or not self.fields)))


PAGE = keys("a page type's keys", declared(PageType))
PAGES = names_to(PAGE, "{main: {fields: {title: h1}}}", 1)
