"""Attributes that are worked out at their first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """As `functools.cached_property`, whose lock in Python 3.11 lets only one thread at a time parse any page."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return cast(Value, self)
        value = instance.__dict__[self._name] = self._compute(instance)
        return value
