"""The cells of a workbook, as text. openpyxl reads .xlsx, since it knows number formats, and calamine the others."""

import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import partial
from typing import IO, Any
from zipfile import ZipFile, is_zipfile

from rubberneck.web.sheets.cells import BadSheet, NumberCell, has_text
from rubberneck.web.sheets.header import from_header

_MAX_UNPACKED = 256 * 2**20
_MAX_CELLS = 5_000_000
# An OpenDocument file has the first, and an .xlsb file the second.
_NOT_FOR_OPENPYXL = {"content.xml", "xl/workbook.bin"}


@dataclass(frozen=True, slots=True)
class Sheet:
    """`rows` gives every row from the first, blank ones too, and may raise BadSheet."""

    name: str
    is_visible: bool
    rows: Callable[[], Iterator[list[str]]]


def rows(file: IO[bytes], wanted: Collection[str] = ()) -> Iterator[list[str]]:
    """The first sheet's rows from the header on. `wanted` are names that the header is thought to have."""
    return from_header(all_rows(file), wanted)


def all_rows(file: IO[bytes]) -> Iterator[list[str]]:
    """The cells of each row of a workbook's first sheet that has any text."""
    for sheet in sheets(file):
        if sheet.is_visible:
            return filter(has_text, sheet.rows())
    return iter(())


def sheets(file: IO[bytes]) -> list[Sheet]:
    """The sheets that hold cells, in order. The file must stay open while they are read."""
    with _naming_damage():
        parts = ZipFile(file).infolist() if is_zipfile(file) else []
        if sum(part.file_size for part in parts) > _MAX_UNPACKED:
            raise BadSheet(f"unpacked, it is larger than the limit of {_MAX_UNPACKED >> 20} MB")
        file.seek(0)
        if parts and _NOT_FOR_OPENPYXL.isdisjoint(part.filename for part in parts):
            return _openpyxl_sheets(file, _Room())
        return _calamine_sheets(file, _Room())


class _Room:
    """How many more cells of one workbook may be read."""

    def __init__(self) -> None:
        self._cells = _MAX_CELLS

    def take(self, cells: int) -> None:
        self._cells -= cells
        if self._cells < 0:
            raise BadSheet(f"it has more than the limit of {_MAX_CELLS:,} cells")


def _openpyxl_sheets(file: IO[bytes], room: _Room) -> list[Sheet]:
    from openpyxl import load_workbook

    def read(sheet: Any) -> Iterator[list[str]]:
        with _naming_damage():
            # Some programs write a wrong size.
            sheet.reset_dimensions()
            for row in sheet.iter_rows():
                room.take(len(row) or 1)
                yield [_text(cell.value, cell.number_format) for cell in row]

    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    return [Sheet(sheet.title, sheet.sheet_state == "visible", partial(read, sheet)) for sheet in book.worksheets]


def _calamine_sheets(file: IO[bytes], room: _Room) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def read(name: str) -> Iterator[list[str]]:
        with _naming_damage():
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            room.take((last_row + 1) * (last_column + 1))
            values: Iterable[Iterable[Any]] = sheet.to_python(skip_empty_area=False)
        for row in values:
            yield [_text(value, None) for value in row]

    book = CalamineWorkbook.from_filelike(file)
    return [
        Sheet(sheet.name, sheet.visible == SheetVisibleEnum.Visible, partial(read, sheet.name))
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (BadSheet, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        # openpyxl lets through whatever its ZIP and XML readers raise, and a panic in calamine is no Exception.
        raise BadSheet("it is not an .xlsx workbook, nor .xls or .ods, or is damaged or has a password") from error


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
