"""The top-level `lookups`, and the transform `lookup`."""

from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.model import Lookup, is_hidden_name
from declarative.definition.yaml.located import Located
from rubberneck.registry import suggest


def columns_of_lookups(node: Located, graph: Graph) -> dict[str, list[str] | None]:
    """Each entry with its fields, or None if only the run knows them."""
    columns: dict[str, list[str] | None] = {}
    for name, entry in node.items():
        to = entry["to"].value
        if "to" not in entry and ("url" in entry or "sitemap" in entry) and not entry.is_unsure:
            hint = "add to: PAGE_TYPE, with the page type whose items are the rows"
            entry.error("missing-key", f"the lookup {shown(name)} needs 'to'", hint, on_key=True)
        pages = [to, *graph.details_after(to)] if to in graph.pages else []
        if not pages or any(graph.has_unknown_fields(page) or graph.leads_on(page) for page in pages):
            columns[name] = None
        else:
            columns[name] = [field for field in graph.field_names(pages) if not is_hidden_name(field)]
    return columns


def read_lookup(node: Located, scope: Scope) -> Lookup | None:
    name = node["in"].value
    if name is None:
        return None
    by = node["by"].value
    get = node["get"].value
    every = node["all"].value is True
    if name in scope.lookups and name not in scope.fields:
        _check_columns(node, name, scope.lookups[name])
        return Lookup(name=name, by=by, get=get, all=every)
    if not scope.may_know(name):
        hint = scope.barred.get(name) or suggest(name, [*scope.lookups, *scope.plain_names])
        node["in"].unknown("unknown-field", name, f"there is no lookup, field or var {shown(name)} here", hint)
        return None
    rows = scope.constants.vars.get(name)
    if rule := scope.fields.get(name):
        if rule["many"].value is True:
            _check_columns(node, name, rule["fields"].names() or None)
    elif name not in scope.names and isinstance(rows, list):
        columns = [key for row in rows if isinstance(row, dict) for key in row]
        _check_columns(node, name, list(dict.fromkeys(columns)) or None)
    return Lookup(name=name, by=by, get=get, all=every, held=scope.template(node["in"].holding(f"${{{name}}}")))


def _check_columns(node: Located, name: str, columns: list[str] | None) -> None:
    """Check a lookup in a list of rows. `columns` is None if only the run knows them."""
    if "by" not in node and not node.is_unsure:
        hint = "add by: FIELD, with the field of its rows that the value must equal"
        node.error("missing-key", f"a lookup in {shown(name)} needs 'by'", hint, on_key=True)
    for entry in (*node["by"].texts(), *node["get"].texts()):
        if columns is not None and entry.value not in columns:
            message = f"the rows of {shown(name)} have no field {shown(entry.value)}"
            entry.unknown("unknown-field", entry.value, message, suggest(entry.value, columns))
