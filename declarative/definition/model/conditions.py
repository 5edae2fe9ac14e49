"""The tests that keep or leave out an item, a link or a value."""

import re
from dataclasses import dataclass
from re import Pattern
from typing import TypeAlias

from declarative.definition.model.declaration import declared, key
from declarative.definition.model.value_types import REGEXES, SWITCH, TEXT, either, keys, named, names_to, one_or_list
from declarative.definition.template import Templated

Patterns: TypeAlias = tuple[Pattern[str], ...]
# What a bound on a date may be.
TODAY = "today"
ISO_DATE = re.compile(r"[0-9]{4}-[01][0-9](?:$|-[0-3][0-9])")
_BOUND = either({"title": "a number", "type": "number"}, TEXT)


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    match: Patterns = key((), REGEXES, "Keep only what one of these regexes is found in.")
    exclude: Patterns = key((), REGEXES, "Leave out what one of these regexes is found in.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Condition(Filter):
    """One entry of `where` or `when`. `timezone` is the one in which a bound is `today`."""

    field: str
    min: Templated = key(None, _BOUND, "The least number, or the earliest date, to keep.")
    max: Templated = key(None, _BOUND, "The greatest number, or the latest date, to keep.")
    equals: Templated = key(None, one_or_list(either(SWITCH, _BOUND)), "The value that it must be, or a list of them.")
    exists: bool | None = key(None, SWITCH, "Whether it must have a value, or must have none.")
    timezone: str | None = None


CONDITIONS = named("conditions", names_to(keys("a condition's keys", declared(Condition)), "{price: {max: 20}}"))
