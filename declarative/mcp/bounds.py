"""Keeps a result small enough for a model to read, and says how to get the rest."""

import json
from collections.abc import Iterable
from itertools import islice
from typing import Any

MOST_CHARACTERS = 40_000
_MOST_ENTRIES = 1000


def page_of(key: str, entries: Iterable[Any], offset: int, limit: int, rest: str = "") -> dict[str, Any]:
    """Give some entries under the `key`. `rest` says how to get more, if that is not by another offset."""
    taken: list[Any] = []
    room = MOST_CHARACTERS
    for entry in islice(entries, offset, None):
        fitting = clipped(entry)
        room -= _size(fitting)
        if len(taken) >= min(limit, _MOST_ENTRIES) or (taken and room < 0):
            if rest:
                return {key: taken, "more": rest}
            after = offset + len(taken)
            return {key: taken, "next_offset": after, "more": f"There are more {key}: ask again with offset {after}."}
        taken.append(fitting)
    return {key: taken}


def part_of(key: str, text: str, offset: int) -> dict[str, Any]:
    end = offset + MOST_CHARACTERS
    found = {key: text[offset:end], "length": len(text)}
    if end < len(text):
        return found | {"next_offset": end, "more": f"The text goes on: ask again with offset {end}."}
    return found


def clipped(value: Any) -> Any:
    """Shorten the longest texts and lists in a value until it fits. Each says that it was cut."""
    longest = MOST_CHARACTERS
    fitting = value
    while _size(fitting) > MOST_CHARACTERS and longest > 100:
        longest = longest * 2 // 3
        fitting = _cut(value, longest)
    return fitting if _size(fitting) <= 2 * MOST_CHARACTERS else {"cut": "This is too large to show; see the files."}


def _cut(value: Any, longest: int) -> Any:
    most = max(3, longest // 100)
    if isinstance(value, str) and len(value) > longest:
        return f"{value[:longest]} [cut: {len(value) - longest:,} more characters, which a run's output has]"
    if isinstance(value, list):
        kept = [_cut(entry, longest) for entry in value[:most]]
        return [*kept, f"[cut: {len(value) - most:,} more entries]"] if len(value) > most else kept
    if isinstance(value, dict):
        return {name: _cut(entry, longest) for name, entry in value.items()}
    return value


def _size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False, default=str))
