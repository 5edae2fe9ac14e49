"""The components that a definition names."""

from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Any, get_args

from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.keys.variables import is_broken_anywhere
from declarative.definition.model import Components
from declarative.definition.template import as_text, plain
from declarative.definition.yaml.located import BROKEN, Located
from declarative.definition.yaml.reader import scalar
from rubberneck.errors import RubberneckError
from rubberneck.registry import REGISTRIES, ComponentSpec, Registry, suggest

_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def read_components(node: Located, scope: Scope, values: Mapping[str, str]) -> Components:
    found: dict[str, Any] = {}
    for key, entry in node.items():
        reader = _Reader(REGISTRIES[key.removesuffix("s")], scope, values)
        specs = tuple(filter(None, map(reader.component, entry.entries())))
        if reader.is_middleware:
            found[key] = specs
        elif specs:
            found[key] = specs[0]
    return Components(**found)


class _Reader:
    def __init__(self, registry: Registry, scope: Scope, values: Mapping[str, str]) -> None:
        self.registry = registry
        self.scope = scope
        self.values = values
        self.kind = registry.kind.replace("_", " ")
        self.is_middleware = self.kind.endswith("middleware")
        self.listed: set[str] = set()

    def component(self, node: Located) -> ComponentSpec | None:
        node.only_one_of(*node.names(), hint="name one component here, with its options indented under it")
        written = node.value if isinstance(node.value, str) else next(iter(node.names()), None)
        if written is None:
            return None
        name = self.scope.fill(node.holding(written), self.values, as_text=True)
        if name is BROKEN:
            return None
        name = name or ""
        is_known = name in self.registry
        if not is_known:
            self._unknown(node, written)
        elif name in self.listed:
            node.error("duplicate-key", f"{shown(written)} is listed twice", "remove one of them")
        self.listed.add(name)
        options = node[written]
        if isinstance(options.value, dict):
            return ComponentSpec(name, self._options(name if is_known else None, written, options))
        switch = self.scope.fill(options, self.values)
        if isinstance(switch, str):
            switch = scalar(switch)
        if switch is False and not self.is_middleware:
            options.error("bad-value", "only a middleware can be removed", f"name another {self.kind}, or leave it out")
        elif not (switch is None or switch is BROKEN or isinstance(switch, bool)):
            hint = "write its options as {option: value}"
            options.error("bad-value", f"{shown(options.value)} must stand for true or false", hint)
        return ComponentSpec(name, enabled=switch is not False)

    def _unknown(self, node: Located, written: str) -> None:
        message = f"unknown {self.kind} {shown(written)}"
        hint = suggest(written, self.registry.names())
        if self.scope.has_python:
            node.warn("unknown-component", message, f"that is fine if the Python file registers it; else {hint}")
        else:
            node.error("unknown-component", message, hint)

    def _options(self, name: str | None, written: str, node: Located) -> dict[str, Any]:
        try:
            known = self.registry.options(name) if name and node.value else None
        except (ImportError, RubberneckError) as error:
            node.error("unknown-component", f"{shown(written)} cannot be loaded", str(error), on_key=True)
            known = None
        options = {}
        for option, entry in node.items():
            value = self.scope.fill(entry, self.values)
            if known is not None and option not in known:
                message = f"{shown(written)} has no option {shown(option)}"
                entry.error("unknown-option", message, suggest(option, known), on_key=True)
            elif not is_broken_anywhere(value):
                if known:
                    value = _as_annotated(entry, value, known[option].annotation)
                options[option] = plain(value)
        return options


def _as_annotated(node: Located, value: Any, annotation: Any) -> Any:
    """The value as the kind that the component asks for, where that is a simple one."""
    kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    if str in kinds and isinstance(value, int | float) and not {bool, int, float} & set(kinds):
        return as_text(value)
    if not all(kind is NoneType or kind in tuple(_KINDS) for kind in kinds):
        return value
    if isinstance(value, str) and str not in kinds:
        value = scalar(value)
    kind = type(plain(value))
    if kind not in kinds and not (kind is int and float in kinds):
        wanted = " or ".join(_KINDS[kind] for kind in kinds if kind is not NoneType)
        node.error(
            "wrong-type", f"{node.subject} must be {wanted}, not {shown(as_text(node.value))}", f"write {wanted}"
        )
    return value
