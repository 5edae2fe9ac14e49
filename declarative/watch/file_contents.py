"""A file keeps its path when its bytes change, so the record also has a digest of each."""

from collections.abc import Iterable, Mapping
from typing import Any

from declarative.watch.record import Record
from rubberneck.store import codec

_SHOWN_DIGITS = 12
_FOUND_AGAIN = """
    SELECT known.rowid, known.item FROM known JOIN types ON types.id = known.type
    WHERE series = ? AND known.key IN (SELECT key FROM found)
"""


def enter_contents(record: Record, contents: Iterable[tuple[str, str]]) -> None:
    """Enter each path's digest, before the run's items are compared.

    Where it has changed, known items name the earlier file as `PATH#DIGEST`, which then differs as any value does.
    """
    store = record.store
    earlier_names = {}
    for path, digest in contents:
        earlier = store.value("SELECT digest FROM files WHERE series = ? AND path = ?", record.series, path)
        if earlier != digest:
            store.execute("REPLACE INTO files VALUES (?, ?, ?)", (record.series, path, digest))
            if earlier:
                earlier_names[path] = f"{path}#{earlier[:_SHOWN_DIGITS]}"
    if not earlier_names:
        return
    for row, text in store.execute(_FOUND_AGAIN, (record.series,)):
        item = codec.loads(text)
        if (renamed := _renamed(item, earlier_names)) != item:
            store.execute("UPDATE known SET item = ? WHERE rowid = ?", (codec.dumps(renamed), row))


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, list):
        return [_renamed(entry, names) for entry in value]
    if isinstance(value, dict):
        return {name: _renamed(entry, names) for name, entry in value.items()}
    return names.get(value, value) if isinstance(value, str) else value
