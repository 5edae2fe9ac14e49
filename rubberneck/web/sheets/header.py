"""Finds a sheet's header, which people often put under a title."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import Literal, TypeAlias

from rubberneck.web.sheets.cells import NoHeader, has_text

MOST_TITLE_ROWS = 10
# The header's row from 1, blank rows included; that there is none; or None if it is to be found.
HeaderRow: TypeAlias = int | Literal["none"] | None


def from_header(
    rows: Iterator[list[str]], wanted: Collection[str], header_row: HeaderRow = None
) -> Iterator[list[str]]:
    """The rows that have any text, from the header on. `wanted` are names that the header is thought to have."""
    remaining = filter(has_text, rows)
    if header_row is None:
        head = list(islice(remaining, MOST_TITLE_ROWS + 1))
        yield from chain(head[header_place(head, wanted) :], remaining)
        return
    if header_row != "none":
        header = next(islice(rows, header_row - 1, None), [])
        if not has_text(header):
            raise empty_header(header_row)
        yield header
    yield from remaining


def empty_header(number: int) -> NoHeader:
    return NoHeader(f"row {number}, which header_row names, is empty; count the rows as a spreadsheet numbers them")


def folded(name: str) -> str:
    """A column's name without what people vary: letter case and spaces."""
    return " ".join(name.split()).casefold()


def header_place(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> int:
    """Which of the first rows is the header: the one with most of the `wanted` names, else the first that is wide."""
    rows = rows[: MOST_TITLE_ROWS + 1]
    names = set(map(folded, wanted))
    names_found = [len(names.intersection(map(folded, row))) for row in rows]
    if any(names_found):
        return names_found.index(max(names_found))
    widths = [_width(row) for row in rows]
    place = next((place for place, width in enumerate(widths) if 2 * width > max(widths)), 0)
    # A wide row that starts with a number is data, under a header that is short.
    if rows and rows[place] and rows[place][0].strip()[:1].isdigit():
        return 0
    return place


def _width(row: Sequence[str]) -> int:
    """The number of cells up to the last that has any text."""
    return max((number for number, cell in enumerate(row, 1) if cell.strip()), default=0)
