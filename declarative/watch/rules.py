"""What tells each item type's items apart, what is watched in them, and by which rules their fields are read."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from declarative.definition import Definition, walk
from declarative.definition.checks.references import RUN
from declarative.definition.model import LAST_RUN, Condition, Field, PageType, Transform, Watch
from declarative.definition.template import Template, placeholders, with_dates_unchanged
from declarative.spider.columns import Columns, gives_items

_CLOCK = {*RUN, LAST_RUN, "page.fetched_at"}


@dataclass(frozen=True)
class RuleDigests:
    """Digests of the definition: of the rules that can name a column, of the fields by page type, and of its Python."""

    crawl: str
    fields: Mapping[str, Mapping[str, str]]
    python: str | None


class WatchedType:
    """`key` is None unless the definition names one. A Python spider has no definition."""

    def __init__(self, definition: Definition | None, name: str, columns: Collection[str]) -> None:
        self.name = name
        self.columns = columns
        self.watch = (definition and definition.watch) or Watch()
        self._definition = definition
        self._declared: list[str] = []
        self.pages: list[PageType] = []
        self.fields: list[Field] = []
        self._unsteady = set(_CLOCK)
        if definition:
            self._read(definition)
        self._uses = _uses(self.fields, definition.vars if definition else {})
        unique = tuple(dict.fromkeys(field for page in self.pages for field in page.unique))
        key = self.watch.identity
        is_for_others = key and unique and not {*key} & {*columns, *unique}
        self.key = (unique or None) if key is None or is_for_others else key
        listed = definition.incremental.keys if definition and definition.incremental else {}
        if self.key is None:
            self.key = next((listed[page.name] for page in self.pages if page.name in listed), None)

    def _read(self, definition: Definition) -> None:
        self._declared = Columns(definition).tables.get(self.name, [])
        pages = definition.pages.values()
        for page in pages:
            if page.item_type == self.name and gives_items(page) and not page.is_for_lookups:
                self.pages += with_details(definition, page)
        carried = [field for page in pages for rule in page.follow for field in rule.carry]
        self.fields = carried + fields_of(self.pages)
        self._unsteady |= {*definition.expect.ignore_vars}

    @property
    def steady(self) -> list[str]:
        """The columns that follow neither the clock nor a var that is ignored."""
        return [name for name in self.columns if not self._made_from(name) & self._unsteady]

    @property
    def watched(self) -> list[str]:
        """The columns whose change counts."""
        # A file can change under one key.
        fixed = {*(self.key or ())} - {field.name for field in self.fields if field.type in ("file", "image")}
        return [
            name
            for name in self.steady
            if name in (self.watch.fields or self.columns) and name not in (*self.watch.ignore, *fixed)
        ]

    @property
    def own(self) -> list[str]:
        """The columns that are the same wherever and whenever an item is shown."""
        of_page = {field.name for page in self.pages if page.each for field in page.page_fields}
        if any(page.is_list for page in self.pages[:1]):
            of_page.add("page.url")
        return [name for name in self.steady if name not in self.watch.ignore and not self._made_from(name) & of_page]

    def made_from_any(self, names: Collection[str]) -> set[str]:
        return {name for name in self.columns if not self._made_from(name).isdisjoint(names)}

    def rule(self, name: str, digests: RuleDigests) -> str:
        """Text that changes with any edit that may change this column's values. It is part of the store's format."""
        if self._definition is None:
            return digests.crawl
        sources = self._made_from(name)
        settings = self._definition.settings
        parts = [settings.locale, settings.timezone]
        if not any(field.name == name for field in self.fields):
            # It comes from a table's header, a hook, or a field that stands for several columns.
            sources |= {field.name for field in self.fields if field.name not in self._declared}
            parts.append(digests.crawl)
        steps = walk([field for field in self.fields if field.name in sources], Transform)
        if any(step.name == "python" for step in steps) or any(page.process for page in self.pages):
            parts.append(digests.python)
        by_page = [digests.fields.get(page, {}) for page in ("", *(page.name for page in self.pages))]
        return json.dumps(parts + sorted({rules[used] for rules in by_page for used in sources if used in rules}))

    def key_rule(self, key: Iterable[str], digests: RuleDigests) -> str:
        """Text that changes with any edit that may change which keys a run finds."""
        max_depth = self._definition.settings.max_depth if self._definition else None
        return json.dumps([max_depth, {name: self.rule(name, digests) for name in key}])

    def _made_from(self, name: str) -> set[str]:
        """The name itself, the placeholders that it uses, and theirs."""
        found = {name}
        while more := {used for user in found for used in self._uses.get(user, ())} - found:
            found |= more
        return found


def with_details(definition: Definition, page: PageType) -> list[PageType]:
    later = [other for name in page.merged_details for other in with_details(definition, definition.pages[name])]
    return [page, *later]


def fields_of(pages: Iterable[PageType]) -> list[Field]:
    """With those that `expand` makes columns of."""
    fields: list[Field] = []
    for page in pages:
        fields += (*page.page_fields, *page.fields)
        for name in page.expand:
            fields += [inner for field in fields if field.name == name for inner in field.fields]
    return fields


def _uses(fields: Collection[Field], vars: Mapping[str, object]) -> dict[str, set[str]]:
    texts = [(field.name, template.text) for field in fields for template in walk(field, Template)]
    uses: defaultdict[str, set[str]] = defaultdict(set)
    for field in fields:
        uses[field.name] |= {condition.field for condition in walk(field, Condition)}
    for name, text in texts + [(name, str(value)) for name, value in vars.items()]:
        for used in with_dates_unchanged(placeholders(text)):
            uses[name].add(used if used.startswith(("run.", "page.")) else used.partition(".")[0])
    return uses
