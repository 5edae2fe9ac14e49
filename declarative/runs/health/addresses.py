"""Tells items whose addresses have changed, as by a session id, from items that have gone while others came."""

from collections.abc import Mapping
from typing import Any

from declarative.watch.record import EXPECTED, Record
from declarative.watch.sightings import SightedType
from rubberneck.store import codec

_SAMPLE = 1000
_ENOUGH = 10
_MISSING = "SELECT item, key FROM missing CROSS JOIN known USING (type, key) WHERE type = ? LIMIT ?"
_NEW = f"""
    SELECT item FROM found WHERE type = ? AND key NOT NULL
    AND NOT EXISTS (SELECT 1 FROM known WHERE known.type = ? AND known.key = found.key AND {EXPECTED})
"""


def have_moved(record: Record, sighted: SightedType) -> bool:
    """Whether the key holds an address, and most known items are back under another, with the same other values."""
    store = record.store
    known = record.types.get(sighted.watched.name)
    if known is None or not sighted.key.is_named:
        return False
    missing = store.value("SELECT count(*) FROM missing WHERE type = ?", known.id)
    if missing < _ENOUGH:
        return False
    sample = store.execute(_MISSING, (known.id, _SAMPLE)).fetchall()
    key = codec.loads(sample[0][1])
    addresses = {name for name, value in key.items() if str(value).startswith(("http://", "https://"))}
    half = store.value(f"SELECT count(*) FROM known WHERE type = ? AND {EXPECTED}", known.id) / 2
    if not addresses or missing <= half:
        return False
    names = [name for name in sighted.watched.own if name not in addresses]
    wanted = {_texts(codec.loads(item), names) for item, _ in sample}
    new = (_texts(codec.loads(item), names) for (item,) in store.execute(_NEW, (sighted.number, known.id)))
    back = wanted.intersection(new)
    return bool(len(back) / len(sample) * missing > half)


def _texts(item: Mapping[str, Any], names: list[str]) -> tuple[str, ...]:
    """Numbers change from day to day, and are alike by chance. Other addresses will have changed with the key."""
    values = (item.get(name) for name in names)
    return tuple(value for value in values if isinstance(value, str) and "://" not in value)
