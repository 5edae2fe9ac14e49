"""How what a page gives now differs from what was recorded."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, TypeAlias

from declarative.authoring.recording.folder import Recording
from declarative.authoring.recording.replay import Replayed

_Entry: TypeAlias = Mapping[str, Any]
_ABSENT: Any = object()


@dataclass(frozen=True, slots=True)
class Difference:
    """`subject` is what it has in common with others, such as a field's name. `was` and `now` are JSON, or empty."""

    subject: str
    place: str
    was: str = ""
    now: str = ""


def differences(recording: Recording, replayed: Replayed) -> list[Difference]:
    if replayed.error:
        return [Difference("error", f"it cannot be read: {replayed.error}")]
    # A rule's number changes when another is put before it.
    was, now = ([_without(link, "number") for link in links] for links in (recording.links, replayed.links))
    return [*_compare("item", recording.items, replayed.items), *_compare("link", was, now)]


def _compare(noun: str, was: Sequence[_Entry], now: Sequence[_Entry]) -> Iterator[Difference]:
    for number, old, new in _paired(was, now):
        if old is None or new is None:
            change = "new" if old is None else "missing"
            yield Difference(f"{change} {noun}s", f"{noun} {number} is {change}", _shown(old), _shown(new))
            continue
        for key in {**old, **new}:
            before, after = old.get(key, _ABSENT), new.get(key, _ABSENT)
            if _key(before) != _key(after):
                change = " is new" if before is _ABSENT else " is gone" if after is _ABSENT else ""
                rule = f" ({old['rule']})" if noun == "link" else ""
                subject = key if noun == "item" else f"link {key}"
                yield Difference(subject, f"{noun} {number}{rule}, {key}{change}", _text(before), _text(after))


def _paired(was: Sequence[_Entry], now: Sequence[_Entry]) -> Iterator[tuple[int, _Entry | None, _Entry | None]]:
    """Lined up by the keys that have not changed throughout, so that one missing entry does not shift all the rest."""
    steady = [
        name
        for name in dict.fromkeys(name for entry in was for name in entry)
        if {_key(entry.get(name)) for entry in was} & {_key(entry.get(name)) for entry in now}
    ]
    old, new = ([_key([entry.get(name) for name in steady]) for entry in entries] for entries in (was, now))
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        for offset, (before, after) in enumerate(zip_longest(was[start:end], now[new_start:new_end])):
            yield (new_start if before is None else start) + offset + 1, before, after


def _without(entry: _Entry, key: str) -> _Entry:
    return {name: value for name, value in entry.items() if name != key}


def _key(value: Any) -> str:
    """In JSON, 1, 1.0 and true all differ."""
    return "" if value is _ABSENT else json.dumps(value, sort_keys=True)


def _text(value: Any) -> str:
    return "" if value is _ABSENT else json.dumps(value, ensure_ascii=False)


def _shown(entry: _Entry | None) -> str:
    return "" if entry is None else _text(entry)
