"""Lets an object serve as a component without inheriting from the base class."""

from typing import Any

from rubberneck.model.component import Middleware


def fits(given: object, base: type) -> bool:
    """Whether it has the methods of this kind of component. A middleware needs one of its two."""
    if issubclass(base, Middleware):
        return any(callable(getattr(given, name, None)) for name in ("process_input", "process_output"))
    return all(callable(getattr(given, name, None)) for name in getattr(base, "__abstractmethods__", ()))


def adapt(given: object, base: type) -> Any:
    """An instance of `base` that has what `given` has of the contract, and the defaults for the rest. Else None."""
    if isinstance(given, base):
        return given
    if isinstance(given, type) or not fits(given, base):
        return None
    members = {name: getattr(given, name) for name in dir(base) if not name.startswith("_") and hasattr(given, name)}
    members["adapted"] = given
    return type(type(given).__name__, (base,), {name: staticmethod(value) for name, value in members.items()})()
