"""What an edit does to the rows of the open pages, and whether that is what the person has asked for."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from declarative.authoring.builder.tab import Row, Tab
from declarative.definition.model import PageType
from declarative.runs.wording.numbers import counted
from rubberneck.errors import UsageError

Rows: TypeAlias = Mapping[Row, Mapping[str, Any]]


@dataclass(frozen=True)
class Mark:
    """A value that the person has included or left out. Without a `column`, it is about the whole row."""

    page_type: str
    url: str
    node: int
    column: str
    is_included: bool


@dataclass
class Claim:
    """What a click is about, and so may change unasked."""

    rows: set[Row] = field(default_factory=set)
    cells: set[tuple[Row, str]] = field(default_factory=set)
    columns: set[str] = field(default_factory=set)
    may_add_rows: bool = False

    def has(self, row: Row, column: str) -> bool:
        return row in self.rows or column in self.columns or (row, column) in self.cells


def is_empty(value: Any) -> bool:
    return value in (None, [])


def side_effects(tabs: Iterable[Tab], old: PageType, new: PageType, claim: Claim, marks: Iterable[Mark]) -> list[str]:
    """Say what changes beyond the claim, such as "removes 32 rows". A change that nobody can want raises."""
    counts: Counter[str] = Counter()
    for tab in tabs:
        before, after = tab.rows(old), tab.rows(new)
        counts += _count_changes(before, after, claim)
        for mark in marks:
            if (mark.page_type, mark.url) == (tab.type, tab.url) and mark.node < len(tab.elements):
                _check_mark(mark, tab, old, new, claim)
    if counts["replaces"]:
        others = counted(counts["replaces"], "other cell")
        raise UsageError(f"no rule was found that does this without changing {others}, so nothing was changed")
    nouns = {"removes": "row", "adds": "row", "empties": "cell", "fills": "cell"}
    return [
        f"{verb} {counted(counts[verb] + counts[f'{verb} as asked'], noun)}"
        for verb, noun in nouns.items()
        if counts[verb]
    ]


def _count_changes(before: Rows, after: Rows, claim: Claim) -> Counter[str]:
    counts: Counter[str] = Counter()
    for verb, own, other in (("removes", before, after), ("adds", after, before)):
        # Another `each` may find the same row at another element.
        moved = Counter(repr(values) for row, values in other.items() if row not in own)
        for row in own.keys() - other.keys():
            if moved[repr(own[row])]:
                moved[repr(own[row])] -= 1
            elif row in claim.rows or (verb == "adds" and claim.may_add_rows):
                counts[f"{verb} as asked"] += 1
            else:
                counts[verb] += 1
    for row in before.keys() & after.keys():
        for column in before[row].keys() & after[row].keys():
            old, new = before[row][column], after[row][column]
            if old != new:
                verb = _verb(old, new)
                counts[f"{verb} as asked" if claim.has(row, column) else verb] += 1
    return counts


def _verb(old: Any, new: Any) -> str:
    if is_empty(old):
        return "fills"
    return "empties" if is_empty(new) else "replaces"


def _check_mark(mark: Mark, tab: Tab, old: PageType, new: PageType, claim: Claim) -> None:
    """A mark that no longer held before the edit has been undone or typed over, and does not count."""
    if mark.column and all(other.name != mark.column for other in (*old.page_fields, *old.fields)):
        return
    element = tab.elements[mark.node]
    row = tab.row_at(old.each, element) or tab.row_at(new.each, element)
    if (row and claim.has(row, mark.column)) or not _holds(mark, tab, old) or _holds(mark, tab, new):
        return
    what = f"a value of “{mark.column}”" if mark.column else "a row"
    if mark.is_included:
        raise UsageError(f"that would lose {what} that you have included, so nothing was changed")
    raise UsageError(f"that would bring back {what} that you have left out, so nothing was changed")


def _holds(mark: Mark, tab: Tab, page_type: PageType) -> bool:
    row = tab.row_at(page_type.each, tab.elements[mark.node])
    values = tab.rows(page_type).get(row) if row else None
    is_there = values is not None and not (mark.column and is_empty(values.get(mark.column)))
    return is_there == mark.is_included
