"""Finds a sheet's header, which people often put under a title."""

from collections.abc import Collection, Sequence

MOST_TITLE_ROWS = 10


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
