"""Conditions on fields, as under `where` and `when`."""

import re
from typing import Any

from declarative.definition.checks import expressions
from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.model import ISO_DATE, TODAY, Condition
from declarative.definition.template import Template, as_text
from declarative.definition.yaml.located import Located
from rubberneck.registry import suggest

_NUMBERS = ("int", "float", "price", "duration")
_DATES = ("date", "datetime")


def read_conditions(node: Located, scope: Scope) -> tuple[Condition, ...]:
    """Read a condition for each field. The caller checks that the fields exist."""
    return tuple(_condition(field, entry, scope) for field, entry in node.items())


def read_when(node: Located, scope: Scope) -> tuple[Condition, ...]:
    for field, entry in node.items():
        if field not in scope.names and (field in scope.constants.vars or not scope.may_know(field)):
            hint = scope.barred.get(field) or suggest(field, [name for name in scope.names if "." not in name])
            entry.unknown("unknown-field", field, f"there is no field {shown(field)} here", hint, on_key=True)
    return read_conditions(node, scope)


def _condition(field: str, node: Located, scope: Scope) -> Condition:
    rule = scope.fields.get(field)
    type = rule["type"].value if rule else None
    least = _bound(node["min"], field, type, scope)
    most = _bound(node["max"], field, type, scope)
    if isinstance(least, int | float) and isinstance(most, int | float) and least > most:
        node["max"].error("conflict", "'max' is below 'min', so no item is kept", "exchange them")
    equals = None
    if "equals" in node:
        equals = [scope.template(entry) or entry.value for entry in node["equals"].entries()]
    return Condition(
        field=field,
        min=least,
        max=most,
        match=expressions.compile_regexes(node["match"]),
        exclude=expressions.compile_regexes(node["exclude"]),
        equals=equals,
        exists=node["exists"].value,
        timezone=(rule and rule["timezone"].value) or scope.timezone,
    )


def _bound(node: Located, field: str, type: str | None, scope: Scope) -> Any:
    bound = scope.templated(node)
    if bound is None or (isinstance(bound, Template) and (bound.names or scope.awaits_a_value(bound.text))):
        return bound
    text = as_text(bound.render({}) if isinstance(bound, Template) else bound).strip()
    what = f"{shown(as_text(node.value))} cannot be compared with {shown(field)}"
    if type in _NUMBERS and not re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text):
        node.error("bad-value", f"{what}, which is a number", "write a number with only digits and a point, as in 19.5")
    elif type in _DATES and not (text == TODAY or ISO_DATE.match(text) or re.fullmatch("[0-9]{4}", text)):
        node.error("bad-value", f"{what}, which is a date", "write today, or a date as in 2026-03-31")
    return bound
