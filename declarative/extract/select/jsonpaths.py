"""JMESPath, compiled once."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from declarative.extract.select import nuxt
from declarative.extract.values.errors import BadValue

_KEYS = re.compile(r"[A-Za-z_]\w*+(?>(?:\.[A-Za-z_]\w*+)*)", re.ASCII)


def compile_path(expression: str) -> Callable[[Any], Any]:
    """A function from a JSON value to what the expression finds in it."""
    if expression == "@":
        return lambda value: value
    if _KEYS.fullmatch(expression):
        return _by_keys(expression.split("."))

    import jmespath
    from jmespath.exceptions import JMESPathTypeError

    parsed = jmespath.compile(expression)
    options = _options()

    def search(value: Any) -> Any:
        try:
            return parsed.search(value, options)
        except (ValueError, TypeError, ArithmeticError, RecursionError) as error:
            # A function of something that is missing, such as length(tags), is missing too.
            if isinstance(error, JMESPathTypeError) and error.current_value is None:
                return None
            raise BadValue from error

    return search


def _by_keys(keys: list[str]) -> Callable[[Any], Any]:
    def search(value: Any) -> Any:
        for key in keys:
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        return value

    return search


@cache
def _options() -> Any:
    from jmespath import Options, functions

    class Functions(functions.Functions):
        @functions.signature({"types": ["object"]})
        def _func_entries(self, mapping: dict[str, Any]) -> list[dict[str, Any]]:
            return [{"key": key, "value": value} for key, value in mapping.items()]

        @functions.signature({"types": ["array"]})
        def _func_nuxt(self, flat: list[Any]) -> Any:
            return nuxt.unpack(flat)

    return Options(custom_functions=Functions())
