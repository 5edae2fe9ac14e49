"""`calc`: arithmetic, which Python's parser reads and nothing runs."""

import ast
import re
import warnings

from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.model import Calc
from declarative.definition.template import Template
from declarative.definition.yaml.located import Located
from rubberneck.registry import suggest

_LONGEST = 500
# The least and the most arguments of each.
_FUNCTIONS = {"round": (1, 2), "abs": (1, 1), "min": (1, _LONGEST), "max": (1, _LONGEST)}
_PLAIN = (ast.BinOp, ast.UnaryOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.USub, ast.UAdd, ast.Name, ast.Load)
_HINT = "use numbers, the names of fields and vars, + - * /, brackets, round(x, n), min, max and abs"


def read_calc(node: Located, scope: Scope) -> Calc | None:
    if node.value is None:
        return None
    text = " ".join(node.value.split())
    if len(text) > _LONGEST:
        node.error("limit", f"'calc' is longer than the limit of {_LONGEST} characters", "split it over several fields")
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        hint = "write a name without ${ }" if "${" in text else _HINT
        node.error("bad-calc", f"{shown(text)} is not a sum that can be worked out", hint)
        return None
    parts = list(ast.walk(tree))
    for part in parts:
        if problem := _problem(part):
            hint = "write decimals with a point, as in 1.5" if re.search(r"\d,\d", text) else _HINT
            node.error("bad-calc", f"{shown(text)} {problem}", hint)
            return None
    called = [part.func for part in parts if isinstance(part, ast.Call)]
    names = dict.fromkeys(part.id for part in parts if isinstance(part, ast.Name) and part not in called)
    operands = {name: _operand(name, node, scope) for name in names}
    return Calc(text, tree, {name: operand for name, operand in operands.items() if operand})


def _problem(part: ast.AST) -> str | None:
    match part:
        case ast.Constant(value=int() | float()) if not isinstance(part.value, bool):
            return None
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            if name not in _FUNCTIONS:
                return f"calls {name}(), which is not a function of calc"
            least, most = _FUNCTIONS[name]
            return None if least <= len(arguments) <= most else f"gives {name}() the wrong number of values"
    return None if isinstance(part, _PLAIN) else "has more than arithmetic in it"


def _operand(name: str, node: Located, scope: Scope) -> Template | None:
    if scope.may_know(name):
        return scope.template(node.holding(f"${{{name}}}"))
    hint = scope.barred.get(name) or suggest(name, scope.plain_names)
    node.unknown("unknown-field", name, f"there is no field or var {shown(name)} here", hint)
    return None
