"""`expect`: what a run is judged by."""

from collections.abc import Mapping
from dataclasses import dataclass

from declarative.definition.model.declaration import declared, key
from declarative.definition.model.value_types import COUNT_OR_SHARE, SHARE, TEXTS, keys, names_to, optional, whole


@dataclass(frozen=True, slots=True, kw_only=True)
class Expect:
    """What a healthy run looks like. Shares are floats, from 0 to 1."""

    min_items: int | None = key(None, whole(0), "The fewest items of a healthy run. Default: 1.")
    max_failed: float = key(0.05, SHARE, "The largest share of requests that may fail. Default: 5%.")
    max_drop: float | None = key(
        None, SHARE, "The largest fall in each type's items from the recent healthy runs. Default: 50%, or five items."
    )
    max_gaps: int | float = key(0, COUNT_OR_SHARE, "How many list pages may be lost, or what share. Default: 0.")
    ignore_vars: tuple[str, ...] = key((), TEXTS, "Vars that may change without making it another crawl.")
    fields: Mapping[str, float] = key(
        {}, names_to(SHARE, "{price: 99%}"), "For each field, the least share of items with a value."
    )


EXPECT = optional(keys("the keys of expect", declared(Expect)))
