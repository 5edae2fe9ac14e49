"""Reads and checks `watch`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from importlib.util import find_spec

from declarative.definition.chats import for_apprise
from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.keys.building import build
from declarative.definition.keys.conditions import read_conditions
from declarative.definition.keys.outputs import read_history_outputs
from declarative.definition.keys.results import item_fields
from declarative.definition.model import PageType, Watch, is_hidden_name
from declarative.definition.template import Template
from declarative.definition.yaml.located import Located
from rubberneck.registry import suggest
from rubberneck.system import install_command

FEED = ".atom"


def read_watch(
    node: Located,
    pages: Mapping[str, PageType],
    graph: Graph,
    scope: Scope,
    values: Mapping[str, str],
    *,
    has_middlewares: bool,
) -> Watch:
    """Read `watch`. `values` are those of the run's placeholders."""
    node.only_one_of("fields", "ignore")
    _check_key(node, pages, graph)
    known = item_fields(graph, has_middlewares=has_middlewares)
    if known is not None:
        _check_names(node, known, [name for page in pages.values() for name in page.unique])
    rules = {name: rule for page in graph.pages for name, rule in graph.fields_of(page).items()}
    return build(
        Watch,
        node,
        where=read_conditions(node["where"], replace(scope, fields=rules).knowing(known or (), is_open=known is None)),
        outputs=read_history_outputs(node["output"], scope, values, FEED),
        notify=_addresses(node["notify"], scope, values),
    )


def _check_key(node: Located, pages: Mapping[str, PageType], graph: Graph) -> None:
    if node["key"].raw is not None or node.is_unsure or any(page.is_unsure for page in graph.pages.values()):
        return
    keyless = []
    for name, page in pages.items():
        gives_items = (page.has_items or page.details) and not (page.is_for_lookups or graph.details_before(name))
        if gives_items and not any(pages[part].unique for part in (name, *graph.details_after(name))):
            keyless.append(name)
    hint = "add key: [FIELD] here, such as key: [url], or unique: [FIELD] to the page type; for a single item, key: []"
    if not any("unique" in page for page in graph.pages.values()):
        node.error("missing-key", "'watch' cannot tell one item from another", hint, on_key=True)
    elif keyless:
        node.warn(
            "missing-key", f"the items of {shown(keyless[0])} have no key, and are not watched", hint, on_key=True
        )


def _check_names(node: Located, known: list[str], unique: list[str]) -> None:
    for entry in node["key"].texts():
        # A hidden field is kept with its item if it is under `unique`.
        if entry.value not in unique:
            _check_name(entry, entry.value, known)
    for entry in (*node["fields"].texts(), *node["ignore"].texts()):
        _check_name(entry, entry.value, known)
    for name, entry in node["where"].items():
        _check_name(entry, name, known, on_key=True)


def _check_name(node: Located, name: str, known: list[str], *, on_key: bool = False) -> None:
    if name not in known:
        hint = "items don't keep a field that starts with _" if is_hidden_name(name) else suggest(name, known)
        node.unknown("unknown-field", name, f"no item has a field {shown(name)}", hint, on_key=on_key)


def _addresses(node: Located, scope: Scope, values: Mapping[str, str]) -> tuple[Template, ...]:
    addresses = {}
    for entry in node.texts():
        if template := scope.template(entry):
            addresses[template.text] = template
            if not scope.awaits_a_value(template.text):
                _check_address(entry, (template.render_address(values) or "").strip())
    return tuple(addresses.values())


def _check_address(entry: Located, address: str) -> None:
    if not re.match(r"\w+://", address):
        hint = "begin it with https:// for a webhook, or with a scheme of Apprise, such as mailto:// or ntfy://"
        entry.error("bad-url", "an entry of 'notify' is not an address", hint)
    elif for_apprise(address) and find_spec("apprise") is None:
        hint = f"to add it, run: {install_command('notify')}"
        entry.warn("missing-extra", "this address needs the extra 'notify', which is not installed", hint)
