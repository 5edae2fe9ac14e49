"""`calc`, in decimal numbers, so that 0.1 + 0.2 is 0.3."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from declarative.definition.model import Calc
from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import read_float


def _round(number: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-int(places)), ROUND_HALF_UP)


_OPERATIONS: dict[object, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    "round": _round,
    "abs": operator.abs,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
}


def calculate(calc: Calc, placeholders: Mapping[str, Any]) -> int | float | None:
    """The result, or None for a missing value or a division by zero. BadValue holds a value that is no number."""
    values = {name: operand.render(placeholders) for name, operand in calc.operands.items()}
    if any(value is None for value in values.values()):
        return None
    try:
        result = _value(calc.tree, {name: _number(value) for name, value in values.items()})
    except ArithmeticError:
        return None
    if not math.isfinite(result):
        return None
    return int(result) if result == result.to_integral_value() else float(result)


def _number(value: Any) -> Decimal:
    if isinstance(value, int):
        return Decimal(value)
    try:
        if isinstance(value, float | str):
            return Decimal(repr(value if isinstance(value, float) else read_float(value)))
    except BadValue:
        pass
    raise BadValue(value)


def _value(part: ast.expr, numbers: Mapping[str, Decimal]) -> Decimal:
    match part:
        case ast.BinOp(left, sign, right):
            return _OPERATIONS[type(sign)](_value(left, numbers), _value(right, numbers))
        case ast.UnaryOp(sign_before, operand):
            return _OPERATIONS[type(sign_before)](_value(operand, numbers))
        case ast.Call(ast.Name(name), arguments):
            return _OPERATIONS[name](*(_value(argument, numbers) for argument in arguments))
        case ast.Name(name):
            return numbers[name]
    return _number(ast.literal_eval(part))
