"""The key that an item is known by: the one that is named, else a field that tells items apart, else the whole item."""

from collections.abc import Mapping, Sequence
from typing import Any

from declarative.spider.content import digest_of
from declarative.watch.rules import WatchedType
from rubberneck.store import codec

# In place of the names of fields.
WHOLE_ITEM = ("",)
# A field stays the key while this share of the items has a value of its own there.
_STILL_APART = 0.9


class Key:
    """`sample` has some of the run's items, and `known` some that were known by the fields `before`."""

    def __init__(
        self,
        watched: WatchedType,
        sample: Sequence[Mapping[str, Any]],
        known: Sequence[Mapping[str, Any]],
        before: Sequence[str],
    ) -> None:
        self.is_named = watched.key is not None
        self._own = watched.own
        self.fields = _inferred(self._own, sample, known, before) if watched.key is None else watched.key

    def of(self, item: Mapping[str, Any], identity: Mapping[str, Any]) -> str | None:
        """The key as it is stored, or None if the item has no value for it. `identity` may hold hidden fields."""
        if self.fields == WHOLE_ITEM:
            return digest_of(codec.dumps([item.get(name) for name in self._own]))
        key = {name: plain_key(item.get(name, identity.get(name))) for name in self.fields}
        if key and all(value is None for value in key.values()):
            return None
        return codec.dumps(key)

    def of_part(self, values: Mapping[str, Any], identity: Mapping[str, Any]) -> str | None:
        """The key of an item of which only some values are at hand, if they are enough."""
        has_all = all(values.get(name, identity.get(name)) is not None for name in self.fields)
        return self.of(values, identity) if has_all else None


def _inferred(
    names: Sequence[str], sample: Sequence[Mapping[str, Any]], known: Sequence[Mapping[str, Any]], before: Sequence[str]
) -> tuple[str, ...]:
    """Of the fields that tell items apart: one that finds known items, else the one before, else the first text."""
    if not sample:
        return tuple(before) or WHOLE_ITEM
    different = len({codec.dumps([item.get(name) for name in names]) for item in sample})
    ranks = {}
    for name in names:
        values = _values(sample, name)
        was_key = [*before] == [name]
        if len(values) >= different * (_STILL_APART if was_key else 1):
            finds_known = 2 * len(values & _values(known, name)) >= min(len(values), len(known)) > 0
            is_text = all(isinstance(value, str) for value in values)
            # A rank or a count finds its values again too, but not its items.
            ranks[name] = (finds_known and (is_text or was_key), was_key, is_text)
    return (max(ranks, key=ranks.__getitem__),) if ranks else WHOLE_ITEM


def _values(items: Sequence[Mapping[str, Any]], name: str) -> set[str | float]:
    values = (item.get(name) for item in items)
    return {value for value in values if type(value) in (str, int, float) and value is not None and value != ""}


def plain_key(value: Any) -> Any:
    """7.0 is the key 7, and an empty value is none."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return None if value in ("", []) else value
