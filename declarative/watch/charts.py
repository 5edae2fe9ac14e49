"""How the watched numbers went over time, for the report."""

from dataclasses import dataclass
from itertools import islice

from declarative.watch.store import Change, WatchStore
from rubberneck.store import codec

_CHARTS, _SEARCHED, _VALUES = 12, 5000, 60


@dataclass(frozen=True)
class Chart:
    """`values` has a step for each change, oldest first. `since` is the day of the first, and `change` the last."""

    change: Change
    field: str
    since: str
    values: list[float]

    def line(self, width: int, height: int) -> str:
        low, high, step = min(self.values), max(self.values), width / len(self.values)
        levels = (height * (high - value) / (high - low) for value in self.values)
        return " ".join(f"{n * step:.1f},{y:.1f} {(n + 1) * step:.1f},{y:.1f}" for n, y in enumerate(levels))


def charts_of(store: WatchStore, series: int) -> list[Chart]:
    """Of the numbers that changed last."""
    chosen: dict[tuple[str, str, str], Change] = {}
    for change in islice(store.changes([series], "kind = 'changed'", order="started_at DESC, number"), _SEARCHED):
        for name in change["before"]:
            if len(chosen) < _CHARTS and _has_moved(change, name):
                chosen.setdefault((change["type"], codec.dumps(change["key"]), name), change)
    charts = []
    for (item_type, key, name), change in chosen.items():
        own = store.changes([series], "json_extract(change, '$.key') = ?", key)
        steps = [one for one in own if one["type"] == item_type and _has_moved(one, name)][-_VALUES:]
        values = [steps[0]["before"][name], *(one["item"][name] for one in steps)]
        charts.append(Chart(change, name, steps[0]["at"][:10], values))
    return charts


def _has_moved(change: Change, name: str) -> bool:
    return all(type(change[part].get(name)) in (int, float) for part in ("before", "item"))
