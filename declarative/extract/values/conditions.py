"""`where`."""

from collections.abc import Iterable, Mapping
from typing import Any

from declarative.definition.model import Condition, Filter
from declarative.definition.template import as_text
from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import read_float
from rubberneck.web import regexes


def accepts(conditions: Iterable[Condition], values: Mapping[str, Any]) -> bool:
    """Whether all hold. A null or absent value passes `exclude` only, and a list passes if one of its values does."""
    return all(holds(condition, values.get(condition.field)) for condition in conditions)


def holds(condition: Condition, value: Any) -> bool:
    present = [one for one in (value if isinstance(value, list) else [value]) if one is not None]
    texts = [as_text(one) for one in present]
    try:
        if not passes(condition, *texts):
            return False
    except regexes.TooSlow as error:
        raise error.of(condition.field) from None
    if condition.min is None and condition.max is None:
        return True
    return any(_reaches(one, condition.min, 1) and _reaches(one, condition.max, -1) for one in present)


def passes(rule: Filter, *texts: str) -> bool:
    """Whether one of the texts has a `match`, if there is any to have, and none has anything to `exclude`."""
    if rule.match and not any(regexes.search(pattern, text) for pattern in rule.match for text in texts):
        return False
    return not (rule.exclude and any(regexes.search(pattern, text) for pattern in rule.exclude for text in texts))


def _reaches(value: Any, bound: float | str | None, direction: int) -> bool:
    if bound is None:
        return True
    if isinstance(bound, str):
        # Cut to the bound's length, so that `max: 2026-03-04` takes in all of that day.
        value = as_text(value)[: len(bound)]
    elif not isinstance(value, int | float):
        try:
            value = read_float(as_text(value))
        except BadValue:
            return False
    return bool(value >= bound if direction > 0 else value <= bound)
