"""`output` and `expect`: where a run's items go, and what they should be like."""

from collections.abc import Mapping

from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import Constants, Scope
from declarative.definition.diagnostics import shown
from declarative.definition.keys.requests import check_one_line
from declarative.definition.model import Expect, Output
from declarative.definition.template import Template
from declarative.definition.yaml.located import BROKEN, Located
from declarative.definition.yaml.reader import scalar
from rubberneck.registry import suggest


def read_outputs(
    node: Located, site: str | None, scope: Scope, values: Mapping[str, str], *, also: str = ""
) -> tuple[Output, ...]:
    """Read `output`. The default is named after the `site`, if one is given. `also` is a further format's ending."""
    outputs: dict[str, Output] = {}
    for entry in node.entries():
        path = entry if isinstance(entry.value, str) else entry["path"]
        append = _append(entry["append"], scope, values)
        if (template := scope.template(path)) is None:
            continue
        if template.text in outputs:
            path.error("duplicate-key", "this output is listed twice", "remove one of them")
        check_one_line(path)
        if not scope.awaits_a_value(template.text):
            _check_target(path, template.render_address(values) or "", append, also)
        outputs[template.text] = Output(path=template, append=append)
    if site and not outputs:
        return (Output(path=Template.literal(f"{site}.jsonl")),)
    return tuple(outputs.values())


def _append(node: Located, scope: Scope, values: Mapping[str, str]) -> bool:
    value = scope.fill(node, values)
    if isinstance(value, str):
        value = scalar(value)
    if not (value is None or value is BROKEN or isinstance(value, bool)):
        node.error("bad-value", f"{shown(node.value)} must stand for true or false", "give it one of those values")
    return value is True


def _check_target(node: Located, target: str, append: bool, also: str) -> None:
    from rubberneck import export  # slow to import, and many definitions name no output

    try:
        # The target may come from the environment, so the message gets it as it was written.
        export.check_target(target, append and not also, also, shown_as=shown(export.shown(node.value)))
    except export.TargetError as error:
        node.error("bad-output", error.cause, error.hint)


def item_fields(graph: Graph, *, has_middlewares: bool) -> list[str] | None:
    """The fields that any item has, or None if only the run knows."""
    if has_middlewares or not graph.is_sure:
        return None
    if any(graph.has_unknown_fields(name) or "process" in page for name, page in graph.pages.items()):
        return None
    known = graph.field_names(graph.pages)
    for arrivals in graph.arrivals.values():
        known += sorted(arrivals.carried)
    return [name for name in dict.fromkeys(known) if not name.startswith("_")]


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
    default = Expect()
    return Expect(
        min_items=None if least is None else int(least),
        max_failed=_share(node["max_failed"].get(default.max_failed)),
        max_drop=_share(node["max_drop"].get(default.max_drop)),
        max_gaps=_share(gaps) if isinstance(gaps, str) or gaps < 1 else int(gaps),
        ignore_vars=tuple(entry.value for entry in node["ignore_vars"].texts()),
        fields={name: _share(entry.get(0)) for name, entry in node["fields"].items()},
    )


def _share(value: str | float) -> float:
    # In one step, so that 7% is exactly the 0.07 that 7 items of 100 give.
    return float(value.strip("% \n") + "e-2") if isinstance(value, str) else float(value)
