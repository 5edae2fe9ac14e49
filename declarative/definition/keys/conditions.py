"""Conditions on fields, as under `where`."""

from declarative.definition.checks import expressions
from declarative.definition.checks.references import Scope
from declarative.definition.model import Condition
from declarative.definition.template import plain
from declarative.definition.yaml.located import Located


def read_conditions(node: Located, scope: Scope) -> tuple[Condition, ...]:
    """The caller checks that the fields exist."""
    return tuple(_condition(field, entry, scope) for field, entry in node.items())


def _condition(field: str, node: Located, scope: Scope) -> Condition:
    least, most = plain(node["min"].value), plain(node["max"].value)
    if isinstance(least, int | float) and isinstance(most, int | float) and least > most:
        node["max"].error("conflict", "'max' is below 'min', so no item is kept", "exchange them")
    match, exclude = expressions.compile_regexes(node["match"]), expressions.compile_regexes(node["exclude"])
    return Condition(field=field, min=least, max=most, match=match, exclude=exclude)
