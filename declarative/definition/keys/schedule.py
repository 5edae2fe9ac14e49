"""Reads and checks `schedule`."""

import re
import time

from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.keys.setting_values import read_settings
from declarative.definition.model.schedule import Schedule
from declarative.definition.yaml.located import Located
from rubberneck.errors import UsageError

_HINT = "write a time such as 30m, 6h or 7d, or a cron expression such as '30 6 * * *' for 06:30 each day"
_NAMED = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * sun",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_CRON_FIELDS = 5
_LONGEST = 3660 * 86400


def read_schedule(node: Located, scope: Scope, timezone: str | None) -> Schedule | None:
    text = scope.fill(node, as_text=True)
    if text is None or node.is_broken or node.holding(text).is_broken:
        return None
    text = " ".join(str(text).lower().split())
    text = _NAMED.get(text, text)
    try:
        # A bare number might be meant as an hour of the day, so a time needs its unit.
        if re.fullmatch(r"[\d.]+ ?[smhd]", text):
            return _interval(text)
        return _cron(text, timezone)
    except ValueError as error:
        node.error("bad-value", f"{shown(str(node.value))} is no schedule: {error}", _HINT)
        return None


def _interval(text: str) -> Schedule:
    try:
        seconds = read_settings({"timeout": text}).timeout
    except UsageError:
        raise ValueError("a time is a number above 0 with its unit") from None
    if seconds > _LONGEST:
        raise ValueError("it is longer than ten years")
    return Schedule(text=text, seconds=seconds)


def _cron(text: str, timezone: str | None) -> Schedule:
    from cronsim import CronSimError

    if len(text.split()) != _CRON_FIELDS:
        raise ValueError("it is neither a time with its unit nor the five fields of cron")
    try:
        Schedule(text=text, timezone="UTC").after(time.time())
    except CronSimError as error:
        raise ValueError(str(error).lower()) from None
    except StopIteration:
        raise ValueError("that day never comes") from None
    return Schedule(text=text, timezone=timezone)
