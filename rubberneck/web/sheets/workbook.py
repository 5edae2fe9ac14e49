"""The cells of an .xlsx workbook, as text."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import closing
from datetime import date, datetime, time
from itertools import chain, islice
from typing import IO, Any
from zipfile import ZipFile

from rubberneck.web.sheets.cells import BadSheet, NumberCell
from rubberneck.web.sheets.header import MOST_TITLE_ROWS, header_place

_MAX_UNPACKED = 256 * 2**20
_MAX_CELLS = 5_000_000


def rows(file: IO[bytes], wanted: Collection[str] = ()) -> Iterator[list[str]]:
    """The rows from the header on. `wanted` are names that the header is thought to have."""
    remaining = all_rows(file)
    head = list(islice(remaining, MOST_TITLE_ROWS + 1))
    yield from chain(head[header_place(head, wanted) :], remaining)


def all_rows(file: IO[bytes]) -> Iterator[list[str]]:
    """The cells of each row of a workbook's first sheet that has any text."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in ZipFile(file).infolist()) > _MAX_UNPACKED:
            raise BadSheet(f"unpacked, it is larger than the limit of {_MAX_UNPACKED >> 20} MB")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            sheet = next(sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            room = _MAX_CELLS
            # Some programs write a wrong size.
            sheet.reset_dimensions()
            for row in sheet.iter_rows():
                room -= len(row)
                if room < 0:
                    raise BadSheet(f"it has more than the limit of {_MAX_CELLS:,} cells")
                cells = [_text(cell.value, cell.number_format) for cell in row]
                if any(map(str.strip, cells)):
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
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else str(value)
