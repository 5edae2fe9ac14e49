"""`expect`: what a run's items should be like."""

from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import Constants
from declarative.definition.diagnostics import shown
from declarative.definition.model import Expect, is_hidden_name
from declarative.definition.yaml.located import Located
from rubberneck.registry import suggest


def item_fields(graph: Graph, *, has_middlewares: bool) -> list[str] | None:
    """The fields that any item has, or None if only the run knows."""
    if has_middlewares or not graph.is_sure:
        return None
    if any(graph.has_unknown_fields(name) or "process" in page for name, page in graph.pages.items()):
        return None
    known = graph.field_names(graph.pages)
    for arrivals in graph.arrivals.values():
        known += sorted(arrivals.carried)
    return [name for name in dict.fromkeys(known) if not is_hidden_name(name)]


def read_expect(node: Located, graph: Graph, constants: Constants, *, has_middlewares: bool) -> Expect:
    known = item_fields(graph, has_middlewares=has_middlewares)
    for name, entry in node["fields"].items():
        if known is not None and name not in known:
            entry.unknown(
                "unknown-field", name, f"no item has a field {shown(name)}", suggest(name, known), on_key=True
            )
    for entry in node["ignore_vars"].texts():
        if entry.value not in constants.vars and not constants.lacks(entry.value):
            hint = suggest(entry.value, constants.vars) if constants.vars else "declare it under vars"
            entry.error("bad-value", f"there is no var {shown(entry.value)}", hint)
    least = node["min_items"].value
    gaps = node["max_gaps"].get(0)
    drop = node["max_drop"].value
    default = Expect()
    return Expect(
        min_items=None if least is None else int(least),
        max_failed=_share(node["max_failed"].get(default.max_failed)),
        max_drop=None if drop is None else _share(drop),
        max_gaps=_share(gaps) if isinstance(gaps, str) or gaps < 1 else int(gaps),
        ignore_vars=tuple(entry.value for entry in node["ignore_vars"].texts()),
        fields={name: _share(entry.get(0)) for name, entry in node["fields"].items()},
    )


def _share(value: str | float) -> float:
    # In one step, so that 7% is exactly the 0.07 that 7 items of 100 give.
    return float(value.strip("% \n") + "e-2") if isinstance(value, str) else float(value)
