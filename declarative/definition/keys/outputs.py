"""Reads and checks `output`: where a run's items go."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.item_paths import ITEM, MARKDOWN, ItemPath
from declarative.definition.keys.requests import check_one_line
from declarative.definition.keys.results import item_fields
from declarative.definition.model import Output, PageType, is_hidden_name
from declarative.definition.template import Template, prefixes
from declarative.definition.yaml.located import BROKEN, Located
from declarative.definition.yaml.reader import scalar
from rubberneck.registry import suggest


@dataclass(frozen=True)
class Items:
    """What the definition tells of its items. `fields` is None if only the run knows them."""

    site: str
    fields: list[str] | None
    types: Collection[str]

    @classmethod
    def of(cls, site: str, pages: Mapping[str, PageType], graph: Graph, *, has_middlewares: bool) -> Self:
        types: dict[str, None] = {}
        for name, page in pages.items():
            if (page.has_items or page.details) and not (page.is_for_lookups or graph.details_before(name)):
                types[page.item_type] = None
        return cls(site, item_fields(graph, has_middlewares=has_middlewares), types)


def read_outputs(node: Located, items: Items, scope: Scope, values: Mapping[str, str]) -> tuple[Output, ...]:
    """Read the `output` at the top. The default is named after the site."""
    # A var of that name keeps its meaning.
    path_scope = scope if ITEM in scope.constants.vars else scope.knowing([ITEM])
    outputs: dict[tuple[str, str], Output] = {}
    for entry in node.entries():
        path = _path_of(entry)
        append = _append(entry["append"], scope, values)
        table = scope.template(entry["table"])
        if (template := path_scope.template(path)) is None:
            continue
        merge = tuple(name.value for name in entry["merge"].texts())
        output = Output(path=template, append=append, merge=merge, table=table, body=entry["body"].value)
        item_path = ItemPath.of(template, values)
        _check_keys(entry, output, items)
        check_one_line(path)
        place = template.text
        if not scope.awaits_a_value(template.text):
            _check_path(entry, output, item_path, items, values)
            if item_path:
                place = item_path.shape
        _add(outputs, (place, table.text if table else ""), output, path)
    return tuple(outputs.values()) or (Output(path=Template.literal(f"{items.site}.jsonl")),)


def read_history_outputs(node: Located, scope: Scope, values: Mapping[str, str], also: str) -> tuple[Output, ...]:
    """Read the `output` of `watch`. `also` is a further format's ending."""
    outputs: dict[tuple[str, str], Output] = {}
    for entry in node.entries():
        for name in ("append", "merge", "table", "body"):
            if entry[name].value:
                message = "an output of watch always holds the whole history"
                entry[name].error("bad-output", message, f"remove '{name}'", on_key=True)
        path = _path_of(entry)
        if (template := scope.template(path)) is None:
            continue
        check_one_line(path)
        output = Output(path=template)
        if not scope.awaits_a_value(template.text):
            _check_target(path, output, values, also)
        _add(outputs, (template.text, ""), output, path)
    return tuple(outputs.values())


def _path_of(entry: Located) -> Located:
    return entry if isinstance(entry.value, str) else entry["path"]


def _add(outputs: dict[tuple[str, str], Output], place: tuple[str, str], output: Output, path: Located) -> None:
    if place in outputs and outputs[place].path.text == output.path.text:
        path.error("duplicate-key", "this output is listed twice", "remove one of them")
    elif place in outputs:
        path.error("duplicate-key", "this output may name the same files as another", "give each its own folder")
    outputs[place] = output


def _append(node: Located, scope: Scope, values: Mapping[str, str]) -> bool:
    value = scope.fill(node, values)
    if isinstance(value, str):
        value = scalar(value)
    if not (value is None or value is BROKEN or isinstance(value, bool)):
        node.error("bad-value", f"{shown(node.value)} must stand for true or false", "give it one of those values")
    return value is True


def _check_keys(entry: Located, output: Output, items: Items) -> None:
    for name in (*entry["merge"].texts(), *entry["body"].texts()):
        _check_field(name, name.value, items)
    if output.merge and output.append:
        message = "'merge' keeps one row for each item, and 'append' one for each run"
        hint = "remove one of them; to have both, list the database twice, each with its own 'table'"
        entry["merge"].error("bad-output", message, hint, on_key=True)
    if output.table and len(items.types) > 1:
        message = f"'table' names one table, and there are several item types: {', '.join(items.types)}"
        entry["table"].error("bad-output", message, "name each table with its page type's item_type", on_key=True)


def _check_path(
    entry: Located, output: Output, item_path: ItemPath | None, items: Items, values: Mapping[str, str]
) -> None:
    path = _path_of(entry)
    is_markdown = item_path is not None and item_path.ending == MARKDOWN
    if output.body is not None and not is_markdown:
        message = "'body' is for a Markdown file for each item"
        entry["body"].error("bad-output", message, "use a path such as docs/${item.title}.md", on_key=True)
    if ITEM in output.path.names:
        path.error("bad-placeholder", "${item} needs a field's name", "write it as in ${item.title}")
    elif item_path is None:
        _check_target(path, output, values)
    else:
        _check_item_path(entry, item_path, items)


def _check_item_path(entry: Located, item_path: ItemPath, items: Items) -> None:
    path = _path_of(entry)
    if fault := item_path.fault():
        path.error("bad-output", *fault)
    for name in ("append", "merge", "table"):
        if entry[name].value:
            entry[name].error("bad-output", f"'{name}' is for a database", "remove it", on_key=True)
    known = items.fields or ()
    for name in item_path.placeholders:
        if not any(prefix in known for prefix in prefixes(name)):
            _check_field(path, name.partition(".")[0], items)


def _check_field(node: Located, name: str, items: Items) -> None:
    if items.fields is not None and name not in items.fields:
        hint = "items don't keep a field that starts with _" if is_hidden_name(name) else suggest(name, items.fields)
        node.unknown("unknown-field", name, f"no item has a field {shown(name)}", hint)


def _check_target(node: Located, output: Output, values: Mapping[str, str], also: str = "") -> None:
    from rubberneck import export  # slow to import, and many definitions name no output

    target = output.path.render_address(values) or ""
    if target.lower().endswith(MARKDOWN) and not also:
        hint = "name it after one of the item's fields, as in docs/${item.title}.md"
        node.error("bad-output", "a Markdown file holds one item", hint)
        return
    rules = export.TableRules(output.append, output.merge, output.table.text if output.table else None)
    try:
        # The target may come from the environment, so the message gets it as it was written.
        export.check_target(target, rules, also, shown_as=shown(export.shown(node.value)))
    except export.TargetError as error:
        node.error("bad-output", error.cause, error.hint)
