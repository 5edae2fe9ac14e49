"""The kind of value that each column is meant to hold, by its field's `type`."""

from collections.abc import Iterator

from declarative.definition.model import Definition, Field, PageType
from declarative.spider.columns import FIRST_SEEN, LAST_SEEN, Columns
from rubberneck.export import MIXED, Table

# Any other type gives text.
_KINDS = {
    "int": "int",
    "float": "float",
    "price": "float",
    "duration": "float",
    "bool": "bool",
    "exists": "bool",
    "date": "date",
    "datetime": "datetime",
}


def declared_kinds(definition: Definition) -> dict[str, dict[str, str]]:
    """By item type and column, a kind of `Table`. A field that may give values of any kind is left out."""
    columns = Columns(definition)
    zone = definition.settings.timezone
    carried = [field for page in definition.pages.values() for rule in page.follow for field in rule.carry]
    found: dict[str, dict[str, set[str | None]]] = {}
    for page in definition.pages.values():
        if page.item_type not in columns.tables or page.is_for_lookups:
            continue
        own = dict(_page_kinds(page, definition))
        pairs = [(field.name, _kind(field, zone)) for field in carried if field.name in columns.carried[page.name]]
        for name, kind in [*(pair for pair in pairs if pair[0] not in own), *own.items()]:
            found.setdefault(page.item_type, {}).setdefault(name, set()).add(kind)
    seen = dict.fromkeys((FIRST_SEEN, LAST_SEEN), "instant") if definition.incremental else {}
    return {
        item_type: {name: kind for name, kinds in found.get(item_type, {}).items() if (kind := _common(kinds))} | seen
        for item_type in columns.tables
    }


def _page_kinds(page: PageType, definition: Definition) -> Iterator[tuple[str, str | None]]:
    """Each field of a page type's items with its kind. Of two with one name, the later counts."""
    zone = definition.settings.timezone
    fields = {field.name: field for field in (*page.page_fields, *page.fields)}
    for name in page.expand:
        if name in fields and fields[name].fields:
            fields |= {inner.name: inner for inner in fields.pop(name).fields}
    for name, field in fields.items():
        yield name, _kind(field, zone, is_expanded=name in page.expand)
    for rule in page.details:
        if rule.list_name:
            yield rule.list_name, "json"
        else:
            yield from _page_kinds(definition.pages[rule.to], definition)


def _kind(field: Field, zone: str | None, *, is_expanded: bool = False) -> str | None:
    zone = field.timezone or zone
    kind: str | None
    if field.join is not None and field.type not in ("date", "datetime"):
        kind = "text"
    elif (field.many and not is_expanded) or field.fields:
        kind = "json"
    elif field.type == "datetime" and zone:
        kind = "instant"
    elif field.type:
        kind = _KINDS.get(field.type, "text")
    else:
        kind = _common({_kind(choice, zone) for choice in field.selection.first})
    if kind is None:
        return None
    # A default such as "sold out" is no number, and would change the column on the days when it is used.
    trial = Table("", declared={"": kind})
    trial.observe({"": field.default})
    return kind if trial.fits("", {kind}) else MIXED


def _common(kinds: set[str | None]) -> str | None:
    """The kind of a column that several rules fill."""
    if len(kinds) == 1:
        return next(iter(kinds))
    if kinds == {"int", "float"}:
        return "float"
    return MIXED if kinds and None not in kinds else None
