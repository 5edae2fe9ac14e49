"""The conditions of `where` and `when`."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from declarative.definition.model import ISO_DATE, TODAY, Condition, Filter
from declarative.definition.template import as_text, render
from declarative.extract.document import Document
from declarative.extract.select.nodes import as_list, is_blank
from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import read_float
from rubberneck.web import regexes

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


class Unmet(NamedTuple):
    """A condition that does not hold. `mismatch` shows a value and a bound that cannot be compared, if so."""

    field: str
    value: Any
    mismatch: str = ""

    @property
    def note_id(self) -> str:
        return "not-comparable" if self.mismatch else "condition-unmet"

    def as_note(self, key: str) -> tuple[str, str]:
        """The reason and the example for a note. `key` is `where` or `when`."""
        if self.mismatch:
            return f"'{self.field}' cannot be compared with its bound under {key}", self.mismatch
        return f"'{self.field}' does not pass {key}", "" if self.value is None else as_text(self.value)


def accepts(conditions: Iterable[Condition], values: Mapping[str, Any]) -> bool:
    return first_unmet(conditions, values) is None


def is_met(when: Iterable[Condition], document: Document, values: Mapping[str, Any]) -> bool:
    """Whether all the conditions hold. One that does not is noted only if its value cannot be compared."""
    if (unmet := first_unmet(when, document.placeholders(values))) and unmet.mismatch:
        document.note("unreadable", *unmet.as_note("when"), id=unmet.note_id, field=unmet.field)
    return unmet is None


def first_unmet(conditions: Iterable[Condition], values: Mapping[str, Any]) -> Unmet | None:
    """The first condition that does not hold. `values` has the fields, and the placeholders for the bounds."""
    for condition in conditions:
        value = values.get(condition.field)
        try:
            if not _holds(condition, value, values):
                return Unmet(condition.field, value)
        except BadValue as error:
            return Unmet(condition.field, value, str(error))
        except regexes.TooSlow as error:
            raise error.of(condition.field) from None
    return None


def passes(rule: Filter, *texts: str) -> bool:
    """Whether one of the texts has a `match`, if there is any to have, and none has anything to `exclude`."""
    if rule.match and not any(regexes.search(pattern, text) for pattern in rule.match for text in texts):
        return False
    return not (rule.exclude and any(regexes.search(pattern, text) for pattern in rule.exclude for text in texts))


def equality_key(value: Any) -> str:
    """A text to compare by, which is the same for `7`, `7.0` and `"7"`, but not for `"007"`."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(float(value))
    return as_text(value).strip()


def _holds(condition: Condition, value: Any, values: Mapping[str, Any]) -> bool:
    """Whether a value passes. Null passes only `exclude` and `exists: false`, and a list if any of it does."""
    present = [entry for entry in as_list(value) if entry is not None]
    if condition.exists is not None and condition.exists == all(map(is_blank, present)):
        return False
    if not passes(condition, *map(as_text, present)):
        return False
    if condition.equals is not None and not _equals_any(present, render(condition.equals, values)):
        return False
    if condition.min is None and condition.max is None:
        return True
    # A value is within a bound if their comparison has this sign, or is zero.
    bounds = ((condition.min, 1), (condition.max, -1))
    filled = [(_filled(bound, condition.timezone, values), sign) for bound, sign in bounds if bound is not None]
    return any(all(_compared(entry, bound) * sign >= 0 for bound, sign in filled) for entry in present)


def _equals_any(present: list[Any], choices: list[Any]) -> bool:
    """Whether one of the values is among the choices. A placeholder may have made a list of a choice."""
    wanted = [entry for choice in choices for entry in as_list(choice)]
    spellings = {*map(equality_key, wanted), *map(as_text, wanted)}
    return not spellings.isdisjoint(map(equality_key, present))


def _filled(bound: Any, timezone: str | None, values: Mapping[str, Any]) -> Any:
    bound = render(bound, values)
    if bound == TODAY:
        now = datetime.fromisoformat(values["run.started_at"]) if "run.started_at" in values else datetime.now(UTC)
        return now.astimezone(ZoneInfo(timezone) if timezone else UTC).date().isoformat()
    return float(bound) if isinstance(bound, str) and _NUMBER.fullmatch(bound.strip()) else bound


def _compared(value: Any, bound: Any) -> int:
    """1 if the value is above the bound, -1 if it is below, and else 0."""
    value, bound = _comparable(value, bound)
    return int(value > bound) - int(value < bound)


def _comparable(value: Any, bound: Any) -> tuple[Any, Any]:
    if isinstance(bound, int | float):
        with suppress(BadValue):
            return value if isinstance(value, int | float) else read_float(as_text(value)), bound
    elif (
        isinstance(bound, str) and isinstance(value, str) and bool(ISO_DATE.match(bound)) == bool(ISO_DATE.match(value))
    ):
        with suppress(ValueError):
            moments = datetime.fromisoformat(value), datetime.fromisoformat(bound)
            if moments[0].tzinfo and moments[1].tzinfo:
                return moments
        bound = re.sub(r"(?<=^\d{4}-\d\d-\d\d) ", "T", bound)
        if ISO_DATE.match(value):
            bound = bound[: len(value)]
        # Cut to the bound's length, so that `max: 2026-03-04` takes in all of that day.
        return value[: len(bound)], bound
    raise BadValue(f"{as_text(value)}, against {'null' if bound is None else as_text(bound)}")
