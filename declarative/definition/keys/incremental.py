"""Reads and checks `incremental`, and the `until` that depends on it."""

from collections.abc import Mapping

from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.keys.building import build
from declarative.definition.keys.setting_values import read_amount
from declarative.definition.model import LAST_RUN, Incremental, PageType, Watch, is_hidden_name
from declarative.definition.template import placeholders, with_dates_unchanged
from declarative.definition.yaml.located import Located
from rubberneck.registry import suggest

_TURN_ON = "add at the top of the definition: incremental: {key: [FIELD]}"


def is_incremental(top: Located) -> bool:
    return "incremental" in top and top["incremental"].value is not False


def with_last_run(scope: Scope, top: Located) -> Scope:
    if is_incremental(top) or top.is_unsure:
        return scope.knowing([LAST_RUN])
    return scope.barring([LAST_RUN], f"without incremental, the earlier items would be lost; {_TURN_ON}")


def read_incremental(
    top: Located, pages: Mapping[str, PageType], graph: Graph, watch: Watch | None
) -> Incremental | None:
    node = top["incremental"]
    if not is_incremental(top):
        for page in graph.pages.values():
            if page["next"]["until"].value and not top.is_unsure:
                page["next"]["until"].error("missing-key", "'until' needs to know the items", _TURN_ON, on_key=True)
        return None
    keys = _keys(node, pages, graph, watch)
    for name, page in graph.pages.items():
        until = page["next"]["until"]
        if until.value and not _is_listing(name, pages, graph):
            message = f"'until' looks at a list's own items, and {shown(name)} gives none to the outputs"
            hint = "give the list each and a key field, and reach its pages with detail; or remove until"
            until.error("bad-value", message, hint, on_key=True)
    for start in top["start_urls"].entries():
        _check_address(start if isinstance(start.value, str) else start["url"])
    refresh = None if node["refresh"].value is None else read_amount(node["refresh"])
    return build(Incremental, node, refresh=refresh, keys=keys)


def _is_listing(name: str, pages: Mapping[str, PageType], graph: Graph) -> bool:
    """Whether its items are rows of the outputs, and not parts of other items."""
    page = pages[name]
    if page.is_for_lookups or page.only_leads_on or not (page.has_items or page.details or page.parse):
        return False
    followed = {rule.to for other in pages.values() for rule in other.follow}
    return name in (graph.first, *followed) or not any(name in graph.parts_of(other) for other in pages)


def _keys(
    node: Located, pages: Mapping[str, PageType], graph: Graph, watch: Watch | None
) -> dict[str, tuple[str, ...]]:
    """Of the keys that are named, each page type takes the first that its own fields hold."""
    own = tuple(entry.value for entry in node["key"].texts())
    named = own or (watch and watch.identity) or ()
    listings = [name for name in pages if _is_listing(name, pages, graph)]
    keys = {}
    for name in listings:
        fields = _list_fields(pages[name], graph)
        for key in (named, pages[name].unique):
            if key and (fields is None or {*key} <= {*fields}):
                keys[name] = key
                break
    if node.is_unsure or node["key"].is_broken or not graph.is_sure:
        return keys
    fields = [field for name in listings for field in _list_fields(pages[name], graph) or ()]
    if own and own not in keys.values():
        _refuse_key(node["key"], graph, fields)
    elif not keys:
        hint = "add key: [FIELD] here, such as key: [url]; the list must have that field, and not only its detail page"
        node.error("missing-key", "'incremental' cannot tell the list's items apart", hint, on_key=True)
    elif keyless := [name for name in listings if name not in keys]:
        message = f"the items of {shown(keyless[0])} have no key, so the outputs hold only the last run's"
        node.warn("missing-key", message, "add unique: [FIELD] to that page type", on_key=True)
    return keys


def _list_fields(page: PageType, graph: Graph) -> list[str] | None:
    """The fields that its items have before any other page is read, or None if only the run knows."""
    if graph.has_unknown_fields(page.name) or page.parse or page.process:
        return None
    files = {field.name for field in (*page.page_fields, *page.fields) if field.type in ("file", "image")}
    names = [*graph.fields_of(page.name), *sorted(graph.arrivals[page.name].carried)]
    return [name for name in names if name not in files and (not is_hidden_name(name) or name in page.unique)]


def _refuse_key(node: Located, graph: Graph, fields: list[str]) -> None:
    for entry in node.texts():
        name = entry.value
        if name in fields:
            continue
        if is_hidden_name(name):
            hint = "items keep a field that starts with _ only if it is under unique"
        elif name in graph.field_names(graph.pages):
            hint = "the key decides whether a detail page or a file is fetched, so read it from the list, such as url"
        else:
            hint = suggest(name, fields)
        entry.unknown("unknown-field", name, f"the list has no field {shown(name)} to be its key", hint)
        return
    node.error("bad-value", "no list has all the fields of this key", "give each page type its own unique instead")


def _check_address(url: Located) -> None:
    if isinstance(url.value, str) and LAST_RUN in with_dates_unchanged(placeholders(url.value)):
        message = "${run.last} is null on a first run and with --full, and this URL is then not requested"
        url.warn("bad-placeholder", message, "put it under query, as in query: {since: '${run.last}'}")
