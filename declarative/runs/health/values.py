"""Whether a field's values have changed in kind."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from declarative.runs.findings import Finding
from declarative.watch.comparison import Fate
from declarative.watch.record import EXPECTED
from declarative.watch.store import WatchStore
from rubberneck.store import codec

_Item: TypeAlias = Mapping[str, Any]

# Of more items, so many are compared. They are picked by a hash, since every nth might be of one kind.
_SAMPLE = 1000
_PICKED = "{}.rowid * 2654435761 % 4294967296 < :share * 4294967296"
_NOW = f"SELECT item, 1 FROM found NOT INDEXED WHERE type = :found AND {_PICKED.format('found')}"
_BEFORE = f"""
    SELECT item, copies FROM known WHERE type = :known AND {EXPECTED} AND {_PICKED.format("known")} AND NOT EXISTS (
        SELECT 1 FROM missing WHERE (type, key) = (known.type, known.key)
        AND fate IN ('{Fate.EXCUSED}', '{Fate.UNREAD}')
    )
"""
_PAIRS = f"""
    SELECT known.item, found.item
    FROM found NOT INDEXED CROSS JOIN known ON known.type = :known AND known.key = found.key
    WHERE found.type = :found AND {EXPECTED} AND {_PICKED.format("found")}
"""
# Fewer values say nothing of a field.
_ENOUGH_VALUES = 10
# Values are nearly all the same from the first share on, and were not so under the second.
_NEARLY_ALL = 0.9
_VARIED = 0.8
_TIMES = 10 - 1e-6
_TEMPLATE = re.compile(r"\{\{[^{}]{1,200}\}\}")
# UTF-8 that was read as Latin-1 or Windows-1252, or the mark of a byte that could not be read.
_LATER_BYTE = "[\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore") + "]"
_GARBLED = re.compile(f"[\xc2-\xdf]{_LATER_BYTE}|[\xe0-\xf4]{_LATER_BYTE}{{2}}|\ufffd")


@dataclass(frozen=True)
class Samples:
    """Some items of one type: of this run, of those known and not excused, and as they were and are."""

    now: Sequence[_Item]
    before: Sequence[_Item]
    pairs: Sequence[tuple[_Item, _Item]]


def samples_of(store: WatchStore, found_type: int, found: int, known_type: int, known: int) -> Samples:
    """`found` and `known` are how many there are to pick from."""
    given = {"found": found_type, "known": known_type}

    def picked(sql: str, count: int) -> list[Any]:
        return store.execute(sql, given | {"share": _SAMPLE / max(count, 1)}).fetchall()

    def items(sql: str, count: int) -> list[_Item]:
        rows = ((codec.loads(text), min(copies, _SAMPLE)) for text, copies in picked(sql, count))
        return [item for item, copies in rows for _ in range(copies)]

    pairs = [(codec.loads(was), codec.loads(now)) for was, now in picked(_PAIRS, found)]
    return Samples(items(_NOW, found), items(_BEFORE, known), pairs)


def changes_in_kind(samples: Samples, fields: Sequence[str], others: Sequence[str]) -> Iterator[Finding]:
    """At most one finding for each of the `fields`. It may now hold what one of the `others` held."""
    for name in fields:
        now = _values(samples.now, name)
        before = _values(samples.before, name)
        if min(len(now), len(before)) < _ENOUGH_VALUES or now == before:
            continue
        found = (
            _spoiled(now, before) or _uniform(now, before) or _scaled(samples, name) or _swapped(samples, name, others)
        )
        if found:
            yield Finding(found.id, field=name, **found.facts)


def _spoiled(now: list[Any], before: list[Any]) -> Finding | None:
    if _most_have(_TEMPLATE, now) and not _most_have(_TEMPLATE, before):
        return Finding("field-templated")
    # Only a letter beyond ASCII can be garbled.
    at_risk, was_at_risk = ([value for value in values if not str(value).isascii()] for values in (now, before))
    if len(at_risk) >= _ENOUGH_VALUES and _most_have(_GARBLED, at_risk) and not _most_have(_GARBLED, was_at_risk):
        return Finding("field-garbled")
    return None


def _uniform(now: list[Any], before: list[Any]) -> Finding | None:
    share = _commonest_share(now)
    return (
        Finding("field-uniform", share=share) if share >= _NEARLY_ALL and _commonest_share(before) < _VARIED else None
    )


def _scaled(samples: Samples, name: str) -> Finding | None:
    pairs = [pair for pair in samples.pairs if all(_is_sized(item.get(name)) for item in pair)]
    ratios = [abs(now[name] / was[name]) for was, now in pairs]
    larger = sum(ratio >= _TIMES for ratio in ratios)
    smaller = sum(ratio * _TIMES <= 1 for ratio in ratios)
    if len(ratios) >= _ENOUGH_VALUES and 2 * (larger + smaller) > len(ratios):
        return Finding("field-scaled", is_larger=larger >= smaller)
    return None


def _swapped(samples: Samples, name: str, others: Sequence[str]) -> Finding | None:
    """Where the key itself was swapped, no item is found again, and the values are compared as wholes."""
    pairs = [(was, now[name]) for was, now in samples.pairs if _is_value(now.get(name))]
    moved = [(was, value) for was, value in pairs if value != was.get(name)]
    texts = {value for value in _values(samples.now, name) if isinstance(value, str)}
    new_texts = texts - {*map(str, _values(samples.before, name))}
    for other in others:
        if len(pairs) >= _ENOUGH_VALUES:
            taken = [value for was, value in moved if value == was.get(other) and not isinstance(value, bool)]
            is_swapped = 2 * len(taken) > len(pairs)
        else:
            is_swapped = 2 * len(new_texts & {*map(str, _values(samples.before, other))}) > len(texts) >= _ENOUGH_VALUES
        if is_swapped and other != name:
            return Finding("field-swapped", other=other)
    return None


def _values(items: Sequence[_Item], name: str) -> list[Any]:
    return [item[name] for item in items if _is_value(item.get(name))]


def _is_value(value: Any) -> bool:
    return value not in (None, "", [], {})


def _is_sized(value: Any) -> bool:
    """A float can't hold a whole number beyond this."""
    return type(value) in (int, float) and 0 < abs(value) < 1e300


def _most_have(pattern: re.Pattern[str], values: list[Any]) -> bool:
    texts = (text for value in values for text in (value if isinstance(value, list) else [value])[:1])
    return 2 * sum(isinstance(text, str) and bool(pattern.search(text)) for text in texts) > len(values)


def _commonest_share(values: list[Any]) -> float:
    counts = Counter(repr(value) if isinstance(value, list | dict) else value for value in values)
    return max(counts.values()) / len(values)
