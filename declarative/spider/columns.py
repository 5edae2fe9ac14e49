"""The keys that each type of item has, as far as the definition tells."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from declarative.definition.model import Definition, Field, PageType

# The columns that `incremental` adds to the outputs.
FIRST_SEEN = "_first_seen"
LAST_SEEN = "_last_seen"


class Columns:
    """The names of the items' keys.

    `tables` has each item type's keys, up to the first that only a page or Python can name. By page type, there are
    the names that may be `carried` to it, those that detail pages add `later`, and those that it gives to its items'
    `identities`.
    """

    def __init__(self, definition: Definition) -> None:
        self._pages = definition.pages
        self.carried = _carried(definition)
        self.later = {name: self._later(page_type) for name, page_type in self._pages.items()}
        self.identities = {name: self._identity(page_type) for name, page_type in self._pages.items()}
        self.tables: dict[str, list[str]] = {}
        for name in _visited(definition):
            page_type = self._pages[name]
            if gives_items(page_type):
                known = self.tables.setdefault(page_type.item_type, [])
                known += [column for column in self._known(page_type) if column not in known]

    def _known(self, page_type: PageType) -> list[str]:
        if page_type.process:
            return []
        named = takewhile(lambda field: field is not None, _expanded(page_type))
        known = self.carried[page_type.name] + _names(named)
        if not has_own_columns(page_type):
            known += self.later[page_type.name]
        return list(dict.fromkeys(known))

    def _later(self, page_type: PageType) -> list[str]:
        """The names that a page type's detail pages add, and those of their own detail pages."""
        names = []
        for rule in page_type.details:
            target = self._pages[rule.to]
            if rule.list_name:
                names.append(rule.list_name)
            elif not target.process:
                names += _names(target.page_fields) + _names(target.fields) + self._later(target)
        return names

    def _identity(self, page_type: PageType) -> list[str]:
        """The names that a page type gives to its items' identities.

        A hidden field is not in the stored item, so the page that reads it gives it, whichever has the `unique`.
        """
        before = [other for other in self._pages.values() if page_type in self._chain(other)]
        related = before + self._chain(page_type)
        own = _hidden([page_type])
        theirs = _hidden(related)
        asked_for = [name for other in related for name in other.unique if name in own]
        return [name for name in page_type.unique if name in own or name not in theirs] + asked_for

    def _chain(self, page_type: PageType) -> list[PageType]:
        targets = [self._pages[name] for name in page_type.merged_details]
        return [page for target in targets for page in (target, *self._chain(target))]


def gives_items(page_type: PageType) -> bool:
    return (page_type.has_items or bool(page_type.details)) and not page_type.only_leads_on


def has_own_columns(page_type: PageType) -> bool:
    """Whether the page names some of the fields: in a table's header, or as the keys of expanded objects."""
    if None in _expanded(page_type):
        return True
    return not page_type.fields and page_type.has_rows


def _expanded(page_type: PageType) -> list[Any]:
    """The fields of a page type's items, with None for any that only the page names."""
    fields: list[Any] = [*page_type.page_fields, *page_type.fields]
    for name in page_type.expand:
        for place, field in enumerate(fields):
            if field and field.name == name and field.may_be_objects:
                fields[place : place + 1] = field.fields or [None]
                break
    return fields


def _hidden(page_types: Iterable[PageType]) -> set[str]:
    return {field.name for page in page_types for field in (*page.page_fields, *page.fields) if field.hidden}


def _names(fields: Iterable[Field]) -> list[str]:
    return [field.name for field in fields if not field.hidden]


def _visited(definition: Definition) -> list[str]:
    """The page types that are read for their own items, and not only as detail pages."""
    pages = definition.pages.values()
    details = {rule.to for page_type in pages for rule in page_type.details}
    followed = {start.to for start in definition.start_urls} | {rule.to for page in pages for rule in page.follow}
    return [
        page.name for page in pages if not page.is_for_lookups and (page.name in followed or page.name not in details)
    ]


def _carried(definition: Definition) -> dict[str, list[str]]:
    """The names that may have been carried to each page type, by any way."""
    carried: dict[str, list[str]] = {name: [] for name in definition.pages}
    growing = True
    while growing:
        growing = False
        for page_type in definition.pages.values():
            ways = [(rule.to, _names(rule.carry)) for rule in page_type.follow]
            ways += [(rule.to, []) for rule in page_type.details]
            for to, names in ways:
                new = [name for name in dict.fromkeys(carried[page_type.name] + names) if name not in carried[to]]
                carried[to] += new
                growing |= bool(new)
    return carried
