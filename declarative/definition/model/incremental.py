"""`incremental`: fetch only what is new, and keep what is known."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from declarative.definition.model.declaration import declared, key
from declarative.definition.model.settings import DURATION
from declarative.definition.model.value_types import SWITCH, TEXTS, choice, either, keys, optional

# The placeholder for when the last healthy, complete run began.
LAST_RUN = "run.last"


@dataclass(frozen=True, slots=True, kw_only=True)
class Incremental:
    """`keys` has the key that each page type's items go by, with the defaults filled in."""

    identity: tuple[str, ...] = key(
        (), TEXTS, "The list's fields that identify an item. Default: watch.key, else unique.", name="key"
    )
    refresh: float | None = key(
        None, DURATION, "Fetch an unchanged item's pages again after this long. Default: never."
    )
    keep: Literal["all", "current"] = key(
        "all", choice("all", "current"), "With current, the items that are gone leave the outputs. Default: all."
    )
    keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


INCREMENTAL = optional(either(SWITCH, keys("the keys of incremental", declared(Incremental))))
