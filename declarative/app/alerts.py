"""A definition's `schedule` and `watch` as a few choices, for someone who doesn't write YAML."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from declarative.definition import Definition
from declarative.definition.model.watch import CHANGES
from declarative.definition.pasted import keep_secret
from declarative.definition.yaml import editing
from declarative.spider.columns import Columns


@dataclass(frozen=True, kw_only=True)
class Alerts:
    """An empty `schedule` is none. `key` is None without `watch`, and "unique" if that says which item is which."""

    schedule: str
    addresses: list[str]
    key: list[str] | str | None
    events: list[str]


def alerts_of(rules: Definition) -> Alerts:
    schedule = rules.schedule.text if rules.schedule else ""
    if rules.watch is None:
        return Alerts(schedule=schedule, addresses=[], key=None, events=list(CHANGES))
    watch = rules.watch
    key = "unique" if watch.identity is None else list(watch.identity)
    return Alerts(
        schedule=schedule, addresses=[address.text for address in watch.notify], key=key, events=[*watch.events]
    )


def key_choices(rules: Definition) -> list[str]:
    """List the columns, those first whose names suggest that they tell items apart."""
    columns = dict.fromkeys(name for names in Columns(rules).tables.values() for name in names)
    return sorted(columns, key=lambda name: not re.search(r"(?i)(?:^|_)(?:url|link|id|sku|isbn|upc)$", name))


def with_alerts(text: str, rules: Definition, wanted: Alerts) -> str:
    """Change only the keys whose choice differs, so that all else stays as it was written."""
    now = alerts_of(rules)
    if wanted.schedule != now.schedule:
        text = _set(text, ("schedule",), wanted.schedule or None, rules)
    if wanted.key is None:
        return text
    if wanted.key != now.key:
        text = _set(text, ("watch", "key"), wanted.key, rules)
    if set(wanted.events) != set(now.events):
        text = _set(text, ("watch", "events"), wanted.events, rules)
    if wanted.addresses != now.addresses:
        text = _set(text, ("watch", "notify"), wanted.addresses or None, rules)
    return text


def with_hidden_addresses(wanted: Alerts, rules: Definition) -> Alerts:
    """Keep each address that was pasted out of the definition, and put a variable in its place."""
    written = alerts_of(rules).addresses
    addresses = [address if address in written else _hidden(address, rules.path) for address in wanted.addresses]
    return replace(wanted, addresses=addresses)


def _hidden(address: str, path: Path) -> str:
    if "${" in address:
        return address
    return f"${{env.{keep_secret(path.parent, 'ALERT_URL', address)}}}"


def _set(text: str, at: tuple[str, ...], value: Any, rules: Definition) -> str:
    """Where there is a base, a key is taken away by a null, or the base's value would come back."""
    if value is None and not rules.bases and editing.has(text, at):
        return editing.drop(text, at)
    return editing.put(text, at, value)
