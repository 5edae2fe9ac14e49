"""What an output is written from."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

# The names of each item type's columns, as far as they are known before the crawl.
Columns: TypeAlias = Mapping[str, Sequence[str]]

INT64 = range(-(2**63), 2**63)
_KINDS = {str: "text", int: "int", float: "float", bool: "bool"}


@dataclass
class Table:
    """The shape of one item type.

    `columns` gives the kinds of value seen in each: text, int, bigint (outside 64 bits), float, bool or json.
    `filled` counts the values that are not null or empty.
    """

    name: str
    columns: dict[str, set[str]] = field(default_factory=dict)
    count: int = 0
    filled: Counter[str] = field(default_factory=Counter)

    def observe(self, item: Mapping[str, Any]) -> None:
        """Count an item of JSON values, and add its unseen columns at the end."""
        self.count += 1
        for name, value in item.items():
            kinds = self.columns.get(name)
            if kinds is None:
                kinds = self.columns[name] = set()
            if value is None:
                continue
            kind = _KINDS.get(type(value), "json")
            kinds.add("bigint" if kind == "int" and value not in INT64 else kind)
            if value or kind not in ("text", "json"):
                self.filled[name] += 1


@dataclass(frozen=True)
class Dataset:
    """The items of one run, and their tables by item type.

    `rows()` gives (item type, item) in site order, anew at each call. An item has exactly its table's columns.
    """

    tables: Mapping[str, Table]
    rows: Callable[[], Iterator[tuple[str, dict[str, Any]]]]
    run: str


@dataclass(frozen=True)
class Written:
    """Where the items went, and what the format's limits made of them."""

    paths: list[str]
    notes: list[str]
