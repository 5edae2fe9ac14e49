"""Page types."""

from dataclasses import replace

from declarative.definition.checks import expressions
from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import PAGE, SHEET, Bare, Scope
from declarative.definition.diagnostics import shown
from declarative.definition.formats import format_named
from declarative.definition.keys.building import build
from declarative.definition.keys.conditions import read_conditions
from declarative.definition.keys.fields import bare_inside, read_fields, read_selection, read_test
from declarative.definition.keys.formats import read_format_keys
from declarative.definition.keys.links import read_detail, read_follow, read_next
from declarative.definition.keys.render import read_render, read_steps
from declarative.definition.keys.setting_values import read_page_cache
from declarative.definition.model import Condition, Each, Field, PageType, is_hidden_name
from declarative.definition.yaml.located import Located
from rubberneck.registry import suggest

_BARE_BY_SHAPE: dict[str, Bare] = {"tree": "html", "text": "html", "json": "json", "records": "json", "rows": "row"}


def read_pages(graph: Graph, site: str, scope: Scope, blocked: Field | None) -> dict[str, PageType]:
    others = {to for rules in graph.details.values() for _, to in rules} | graph.for_lookups
    others |= {name for name in graph.pages if _only_leads_on(name, graph)}
    makers = [name for name, page in graph.pages.items() if _has_items(page) and name not in others]
    for name in graph.unreachable:
        hint = f"add to: {name} to a start URL or a link rule, or remove it"
        graph.pages[name].warn("unreachable-page", f"nothing leads to the page type {shown(name)}", hint, on_key=True)
    return {name: _page(name, site if len(makers) == 1 else name, graph, scope, blocked) for name in graph.pages}


def _has_items(page: Located) -> bool:
    return any(page[key].raw for key in ("fields", "page_fields", "detail")) or _has_several(page)


def _follows_per_item(page: Located) -> bool:
    return any(rule["per_item"].value for rule in page["follow"].entries())


def _only_leads_on(name: str, graph: Graph) -> bool:
    """Whether its items would have nothing to show. A detail page's still decide which items are kept."""
    page = graph.pages[name]
    if graph.has_unknown_fields(name) or "detail" in page or "process" in page:
        return False
    fields = graph.fields_of(name)
    if not _follows_per_item(page):
        is_detail = any(to == name for rules in graph.details.values() for _, to in rules)
        if not fields or is_detail or name in graph.for_lookups or "expand" in page:
            return False
        if _has_several(page) and not page["fields"].raw:
            return False  # a table's header names its columns
    return all(is_hidden_name(field) for field in fields)


def _has_several(page: Located) -> bool:
    return "each" in page or format_named(page["format"].value).has_rows


def _page(name: str, item_type: str, graph: Graph, scope: Scope, blocked: Field | None) -> PageType:
    node = graph.pages[name]
    _check_keys(name, graph)
    arriving = _scope_on(name, graph, scope)
    on_page = arriving.with_fields(node["page_fields"].items(), is_open=node["page_fields"].is_unsure)
    in_item = on_page
    if "each" in node:
        in_item = replace(on_page, bare=bare_inside(node["each"], on_page.bare), in_item=True)
    with_item = in_item.with_fields(graph.fields_of(name).items(), is_open=graph.has_unknown_fields(name))
    for_links = on_page.with_fields(node["fields"].items(), is_open=node["fields"].is_unsure or with_item.is_open)
    if _has_several(node):
        why = "that field belongs to each item, and this is read once per page; use detail, per_item or page_fields"
        for_links = on_page.barring(node["fields"].names(), why)
    before_fetch = replace(arriving, names=tuple(known for known in arriving.names if known not in (*PAGE, SHEET)))
    if _format(node).get("html") != "html":
        blocked = None  # the definition's own is for HTML
    return build(
        PageType,
        node,
        name=name,
        is_for_lookups=name in graph.for_lookups,
        only_leads_on=_only_leads_on(name, graph),
        expand=_expand(name, graph),
        item_type=node["item_type"].get(item_type),
        page_fields=read_fields(node["page_fields"], arriving),
        each=_each(node["each"], on_page) if "each" in node else None,
        fields=read_fields(node["fields"], in_item),
        details=tuple(read_detail(rule, to, with_item) for rule, to in graph.details[name]),
        where=_where(name, graph, with_item),
        unique=_unique(name, graph),
        follow=tuple(
            read_follow(rule, graph.target(rule, name), for_links, with_item) for rule in node["follow"].entries()
        ),
        next=read_next(node["next"], name, for_links, with_item) if "next" in node else None,
        total=read_test(node, "total", for_links),
        blocked=read_test(node, "blocked", arriving) or blocked,
        empty=read_test(node, "empty", arriving),
        cache=read_page_cache(node["cache"]),
        format=_format(node).value,
        render=read_render(node["render"], node["next"]["click"].value),
        steps=read_steps(node["render"], before_fetch),
        process=scope.function(node["process"]),
        parse=scope.function(node["parse"]),
        **read_format_keys(node, _format(node).value, before_fetch),
    )


def _format(page: Located) -> Located:
    if "capture" in page["render"] and "format" not in page:
        return page["format"].holding("json")
    return page["format"]


def _scope_on(name: str, graph: Graph, scope: Scope) -> Scope:
    format = _format(graph.pages[name])
    arrivals = graph.arrivals[name]
    bare = None if format.is_broken else _BARE_BY_SHAPE[format_named(format.value).shape]
    scope = replace(scope, format=format.value, bare=bare)
    why = "a detail page can use a field of its item only if the detail rule has carry: [FIELD]"
    scope = scope.barring(graph.field_names(graph.details_before(name)), why)
    if format.value in (None, "xlsx"):
        scope = scope.knowing([SHEET])
    return scope.knowing([*sorted(arrivals.loops | arrivals.carried | arrivals.lent), *PAGE], is_open=arrivals.is_open)


def _check_keys(name: str, graph: Graph) -> None:
    node = graph.pages[name]
    for field in node["fields"].names():
        if field in node["page_fields"]:
            message = f"{shown(field)} is in page_fields too"
            node["fields"][field].error("duplicate-key", message, "rename or remove one of them", on_key=True)
    is_html = _format(node).get("html") == "html" and bare_inside(node["each"], "html") == "html"
    for key in ("each", "next"):
        if key not in node and is_html and isinstance(node["fields"][key].value, str):
            hint = f"if it is the page type's '{key}', move it left, to the column of 'fields'"
            node["fields"][key].warn("indentation", f"here, '{key}' is only the name of a field", hint, on_key=True)
    if "capture" in node["render"] and node["format"].get("json") != "json":
        node["format"].error("conflict", "with 'capture', a page is JSON", "remove 'format', or 'capture'")
    if "click" in node["next"] and not (node["render"].raw or node["render"].raw == {} or node.is_unsure):
        hint = "add render: true to the page type; or for a link, write css in place of click"
        node["next"]["click"].error("missing-key", "only a browser can click", hint, on_key=True)
    if not node["item_type"].get("default").strip():
        node["item_type"].error("empty-value", "'item_type' is empty", "give it a name, or remove it")
    has_fields = graph.field_names([name]) or graph.has_unknown_fields(name) or "detail" in node or "process" in node
    if "each" in node and not (has_fields or _follows_per_item(node)):
        hint = "add fields, to say what each item holds"
        node["each"].warn("no-fields", "without fields, the items of 'each' are empty", hint, on_key=True)
    for rule, to in graph.details[name]:
        _check_detail(name, rule, to, graph)


def _check_detail(name: str, rule: Located, to: str, graph: Graph) -> None:
    if to == name and "to" not in rule:
        hint = "write {css: SELECTOR, to: PAGE_TYPE}, with the page type that has the further fields"
        rule.error("missing-key", "'detail' needs 'to'", hint, on_key=True)
    elif to not in graph.pages:
        return
    elif name in graph.parts_of(to):
        circle = [page for page in graph.parts_of(name) if name in graph.parts_of(page)]
        if name == next(page for page in graph.pages if page in circle):
            message = f"'detail' leads back to itself: {' -> '.join([name, *circle])}"
            rule["to"].error("bad-detail", message, "use follow or next for pages that lead to their own kind")
    elif "as" in rule:
        _check_list_name(name, rule["as"], graph)
    else:
        target = graph.pages[to]
        hint = "a detail page adds fields to one item: add as: NAME to the rule for a list, or reach it with follow"
        has_own_columns = format_named(target["format"].value).has_rows and "fields" not in target
        for key in ("each", "expand", "next", "format"):
            if key in target and (key != "format" or has_own_columns):
                what = f"format: {target[key].value} without fields" if key == "format" else f"'{key}'"
                message = f"{shown(to)} is the target of a detail link, so it cannot have {what}"
                target[key].error("bad-detail", message, hint, on_key=True)


def _check_list_name(name: str, node: Located, graph: Graph) -> None:
    if node.value is None:
        return
    related = [*graph.details_before(name), name, *graph.details_after(name)]
    if not node.value.strip() or node.value.startswith("_"):
        node.error("bad-value", f"{shown(node.value)} cannot be a list's name", "write a name such as reviews")
    elif graph.field_names(dict.fromkeys(related)).count(node.value) > 1:
        node.error("duplicate-key", f"the item has another field named {shown(node.value)}", "rename one of them")


def _each(node: Located, scope: Scope) -> Each:
    for other in ("css", "xpath", "siblings", "attr", "regex", "json"):
        node.only_one_of("table", other)
    node.only_with("table", "header_row")
    selection = read_selection(node, scope)
    if "table" in node:
        selection = replace(selection, css=tuple(map(expressions.check_css, node["table"].texts())))
    return build(Each, node, selection=selection, table="table" in node)


def _expand(name: str, graph: Graph) -> tuple[str, ...]:
    entries = graph.pages[name]["expand"].texts()
    is_open = graph.pages[name]["fields"].is_unsure
    for done, entry in enumerate(entries):
        fields = graph.fields_of(name, done)
        rule = fields.get(entry.value)
        if rule is None:
            if not is_open:
                lists = [key for key, field in fields.items() if field["many"].value]
                hint = suggest(entry.value, lists or fields)
                entry.unknown("unknown-field", entry.value, f"there is no field {shown(entry.value)} to expand", hint)
            is_open = True
            continue
        if not (rule["many"].value or rule["many"].is_broken or rule.is_unsure):
            entry.error("bad-value", f"{shown(entry.value)} is not a list", "give that field many: true")
        for key, inner in rule["fields"].items():
            if key in fields and key != entry.value and not is_hidden_name(key):
                message = f"once {shown(entry.value)} is expanded, there are two fields named {shown(key)}"
                inner.error("duplicate-key", message, "rename one of them", on_key=True)
        is_open |= "fields" not in rule
    return tuple(entry.value for entry in entries)


def _known_fields(name: str, pages: list[str], graph: Graph) -> list[str] | None:
    """The fields that an item has from these page types, or None if only the run knows."""
    if graph.arrivals[name].is_open and not graph.is_sure:
        return None
    if any(graph.has_unknown_fields(page) or "process" in graph.pages[page] for page in pages):
        return None
    return [field for page in pages for field in sorted(graph.arrivals[page].carried)] + graph.field_names(pages)


def _where(name: str, graph: Graph, scope: Scope) -> tuple[Condition, ...]:
    known = _known_fields(name, [name], graph)
    if known is not None:
        known = [field for field in known if field not in graph.list_names(name)]
    for field, node in graph.pages[name]["where"].items():
        if known is not None and field not in known:
            others = graph.details_after(name) + graph.details_before(name)
            home = next((page for page in others if field in graph.field_names([page])), None)
            hint = f"move this condition to the page type {shown(home)}" if home else suggest(field, known)
            node.unknown("unknown-field", field, f"this page type has no field {shown(field)}", hint, on_key=True)
    return read_conditions(graph.pages[name]["where"], scope)


def _unique(name: str, graph: Graph) -> tuple[str, ...]:
    entries = graph.pages[name]["unique"].texts()
    known = _known_fields(name, [*graph.details_before(name), name, *graph.details_after(name)], graph)
    for entry in entries:
        field = entry.value
        if known is not None and field not in known:
            entry.unknown("unknown-field", field, f"these items have no field {shown(field)}", suggest(field, known))
    return tuple(entry.value for entry in entries)
