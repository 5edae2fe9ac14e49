"""Rows as people keep them in a spreadsheet: where the header is, and the cells of a workbook."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from datetime import date, datetime, time
from itertools import chain, islice
from typing import IO, Any
from zipfile import ZipFile

MOST_TITLE_ROWS = 10
_MAX_UNPACKED, _MAX_CELLS = 256 * 2**20, 5_000_000


class BadSheet(ValueError):
    """It cannot be read as rows without a guess; the message says why."""


class NumberCell(str):
    """Its point is a decimal point, whatever the sheet's language."""

    __slots__ = ()


def folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def header_place(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> int:
    """Which of the first rows is the header: the one with most of the `wanted` names, else the first that is wide."""
    names, rows = set(map(folded, wanted)), rows[: MOST_TITLE_ROWS + 1]
    found = [len(names.intersection(map(folded, row))) for row in rows]
    if any(found):
        return found.index(max(found))
    widths = [max((place for place, cell in enumerate(row, 1) if cell.strip()), default=0) for row in rows]
    place = next((place for place, width in enumerate(widths) if 2 * width > max(widths)), 0)
    # Under a header that is short, this is data.
    return 0 if rows and rows[place] and rows[place][0].strip()[:1].isdigit() else place


def workbook_rows(file: IO[bytes], wanted: Collection[str] = ()) -> Iterator[list[str]]:
    """From the header on."""
    rows = all_rows(file)
    head = list(islice(rows, MOST_TITLE_ROWS + 1))
    yield from chain(head[header_place(head, wanted) :], rows)


def all_rows(file: IO[bytes]) -> Iterator[list[str]]:
    """The cells of each row of a workbook's first sheet that has any text."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in ZipFile(file).infolist()) > _MAX_UNPACKED:
            raise BadSheet(f"unpacked, it is larger than the limit of {_MAX_UNPACKED >> 20} MB")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            sheet, room = next(one for one in book.worksheets if one.sheet_state == "visible"), _MAX_CELLS
            # Some programs write a wrong size.
            sheet.reset_dimensions()
            for row in sheet.iter_rows():
                if (room := room - len(row)) < 0:
                    raise BadSheet(f"it has more than the limit of {_MAX_CELLS:,} cells")
                if any(map(str.strip, cells := [_text(cell.value, cell.number_format) for cell in row])):
                    yield cells
    except BadSheet:
        raise
    except Exception as error:
        # openpyxl lets through whatever its ZIP and XML readers raise.
        raise BadSheet("it is not an .xlsx workbook, or is damaged or has a password") from error


def _text(value: Any, format: str | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        text = str(value) if isinstance(value, int) else f"{value:.15g}"
        # As for postcodes, which are often numbers shown with zeros in front.
        return NumberCell(text.zfill(len(format)) if format and not format.strip("0") else text)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value.isoformat() if isinstance(value, date | time) else "" if value is None else str(value)
