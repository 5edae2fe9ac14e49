"""What an output is written from."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Any, TypeAlias

# The names of each item type's columns, as far as they are known before the crawl.
Columns: TypeAlias = Mapping[str, Sequence[str]]

INT64 = range(-(2**63), 2**63)
# An instant is a time with a zone, and a datetime one without.
DATES = ("date", "datetime", "instant")
# What is declared for a column that is meant to hold values of several kinds.
MIXED = "mixed"
_KINDS = {str: "text", int: "int", float: "float", bool: "bool"}
_EXACT_AS_FLOAT = range(-(2**53), 2**53 + 1)
# PostgreSQL takes none beyond this, and no place has one.
_MAX_OFFSET = timedelta(hours=15, minutes=59)


@dataclass
class Table:
    """The shape of one item type.

    `columns` gives the kinds of value seen in each: text, int, bigint (outside 64 bits), float, bool or json.
    `declared` gives the kind that a column is meant to have. Where that is one of `DATES`, so is text in ISO 8601.
    `filled` counts the values that are not null or empty. The `inexact` have a whole number that a float would round.
    """

    name: str
    columns: dict[str, set[str]] = field(default_factory=dict)
    count: int = 0
    filled: Counter[str] = field(default_factory=Counter)
    declared: Mapping[str, str] = field(default_factory=dict)
    inexact: set[str] = field(default_factory=set)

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
            if value or kind not in ("text", "json"):
                self.filled[name] += 1
            if kind == "text" and self.declared.get(name) in DATES:
                kind = _kind_of_date(value)
            elif kind == "int" and value not in _EXACT_AS_FLOAT:
                self.inexact.add(name)
                kind = "int" if value in INT64 else "bigint"
            kinds.add(kind)

    def kinds(self, column: str) -> set[str]:
        """The kinds that a column's type is chosen for: what is declared, unless its values are something else."""
        seen = self.columns[column]
        declared = self.declared.get(column)
        if declared == MIXED:
            return seen | {"text"}
        if declared and self.fits(column, {declared}):
            return {declared}
        return seen

    def fits(self, column: str, kinds: set[str]) -> bool:
        """Whether a column that holds these kinds would hold each of this one's values unchanged."""
        others = self.columns[column] - kinds
        if "float" in kinds and column not in self.inexact:
            others.discard("int")
        return not others


def _kind_of_date(text: str) -> str:
    try:
        if len(text) == len("2026-03-04"):
            return "date" if date.fromisoformat(text).isoformat() == text else "text"
        moment = datetime.fromisoformat(text)
        if moment.isoformat() != text:
            return "text"
        offset = moment.utcoffset()
        if offset is None:
            return "datetime"
        moment.astimezone(UTC)  # raises at the ends of the calendar
    except (ValueError, OverflowError):
        return "text"
    return "instant" if abs(offset) <= _MAX_OFFSET else "text"


class IncompleteRow(dict[str, Any]):
    """An item whose `unread` fields say nothing, as their page did not come. A merge keeps what it has there."""

    def __init__(self, item: Mapping[str, Any], unread: Sequence[str]) -> None:
        super().__init__(item)
        self.unread = unread


@dataclass(frozen=True)
class Dataset:
    """The items of one run of a site, and their tables by item type.

    `rows()` gives (item type, item) in site order, anew at each call. An item has exactly its table's columns.
    """

    tables: Mapping[str, Table]
    rows: Callable[[], Iterator[tuple[str, dict[str, Any]]]]
    run: str
    site: str = ""


@dataclass(frozen=True)
class TableRules:
    """How a database takes the rows. By default they replace those of the table that is named after their type.

    With `append` they go beside those of other runs. With `merge` they update the rows that agree in those fields.
    """

    append: bool = False
    merge: tuple[str, ...] = ()
    table: str | None = None

    @property
    def keeps_rows(self) -> bool:
        return self.append or bool(self.merge)

    @property
    def is_shared(self) -> bool:
        """Whether several sites may have their rows in the table."""
        return self.keeps_rows and self.table is not None


REPLACE = TableRules()


@dataclass(frozen=True)
class Written:
    """Where the items went, and what the format's limits made of them.

    A merge leaves out the rows whose key is `repeated`, and those that are `keyless`.
    """

    paths: list[str]
    notes: list[str]
    repeated: int = 0
    keyless: int = 0
