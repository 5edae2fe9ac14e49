"""Excel: a sheet per item type. Text is never read as a formula, number or link."""

import re
import shutil
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from rubberneck.errors import OutputError
from rubberneck.export.dataset import DATES, Columns, Dataset, Table
from rubberneck.export.formats import Sink
from rubberneck.export.names import Naming, caseless
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_text

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL = 32_767  # UTF-16 units
_EXACT_INTS = range(1 - 10**15, 10**15)
# Excel reads _x0001_ as that character, so text that only looks like such a code has its underscore written as one.
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}[_\x00-\x1f\ufffe\uffff])")
_FIRST_YEAR = 1900
_SHEET_NAMES = Naming(
    "sheet", r"[\x00-\x1f\ud800-\udfff\ufffe\uffff\[\]:*?/\\]|^'|'$", caseless, ("History",), 2 * 31, "utf-16-le"
)


def check(columns: Columns) -> None:
    for item_type, names in columns.items():
        _check_width(item_type, len(names))


def write(dataset: Dataset, sink: Sink, notes: Notes) -> None:
    spans = _measure(dataset)
    scratch = sink.scratch_folder()
    # Given the sink itself, a ZIP writer that failed would try to end the file again when it is collected.
    packed = scratch / "book.xlsx"
    book = Workbook(str(packed), {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True})
    try:
        names = _SHEET_NAMES.assign(dataset.tables, notes)
        sheets = {
            item_type: _Sheets(book, names[item_type], item_type, table, spans[item_type], notes)
            for item_type, table in dataset.tables.items()
        }
        for item_type, item in dataset.rows():
            sheets[item_type].add(item)
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None
    finally:
        for sheet in book.worksheets():
            with suppress(OSError):
                sheet.row_data_fh.close()
    with packed.open("rb") as file:
        shutil.copyfileobj(file, sink.file)


class _Sheets:
    """The rows of one item type. What does not fit goes on in more columns, or on another sheet."""

    def __init__(self, book: Any, name: str, item_type: str, table: Table, spans: Counter[str], notes: Notes) -> None:
        self._book = book
        self._type = item_type
        self._notes = notes
        self._rows_left = table.count
        self._declared = table.declared
        self._dates = {column for column, kinds in table.columns.items() if kinds and kinds <= set(DATES)}
        self._day_format = book.add_format({"num_format": "yyyy-mm-dd"})
        self._time_format = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._header: list[str] = []
        self._starts: list[int] = []
        for column in table.columns:
            self._starts.append(len(self._header))
            self._header.append(column)
            self._header.extend(f"{column} (part {part})" for part in range(2, spans[column] + 1))
        _check_width(item_type, len(self._header))
        if any(len(_pieces(as_text(title, title, Notes()))) > 1 for title in self._header):
            raise OutputError(f"a field of {item_type!r} has a name longer than an Excel cell; use .csv or .jsonl")
        self._sheet_count = 0
        self._begin(name)

    def add(self, item: Mapping[str, Any]) -> None:
        if self._row == MAX_ROWS:
            naming = _SHEET_NAMES.besides(sheet.name for sheet in self._book.worksheets())
            name = naming.assign([self._type], Notes(), ending=f" ({self._sheet_count + 1})")[self._type]
            self._notes.add(f"a sheet holds {MAX_ROWS:,} rows, so {self._type!r} goes on in the sheet {name!r}")
            self._begin(name)
        for start, (column, value) in zip(self._starts, item.items(), strict=True):
            if value is None:
                continue
            if column in self._dates:
                self._put_date(start, column, value)
            else:
                self._put(start, column, value)
        self._row += 1

    def _begin(self, name: str) -> None:
        self._sheet = self._book.add_worksheet(name, _Worksheet)
        self._row = 0
        self._sheet_count += 1
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_row(0, None, self._book.add_format({"bold": True}))
        for place, title in enumerate(self._header):
            # A date that is wider than its column shows as ####.
            least = 20 if title in self._dates else 16
            self._sheet.set_column(place, place, min(max(len(title) + 4, least), 40))
            self._put(place, title, title)
        rows = min(self._rows_left, MAX_ROWS - 1)
        self._rows_left -= rows
        if self._header:
            self._sheet.autofilter(0, 0, rows, len(self._header) - 1)
        self._row = 1

    def _put_date(self, place: int, column: str, text: str) -> None:
        moment = datetime.fromisoformat(text)
        if moment.year < _FIRST_YEAR:
            self._notes.count(column, f"a date before {_FIRST_YEAR} is written as text, as Excel has none")
            self._put(place, column, text)
            return
        if moment.tzinfo and self._declared[column] != "instant":
            self._notes.count(column, "Excel has no time zones, so a time is written as the site gave it, without one")
        days = (moment.replace(tzinfo=None) - datetime(1899, 12, 31)) / timedelta(days=1)
        # Excel counts a 29 February 1900.
        number = days + 1 if days >= 60 else days
        self._sheet.write_number(self._row, place, number, self._time_format if "T" in text else self._day_format)

    def _put(self, place: int, column: str, value: Any) -> None:
        kind = type(value)
        if kind is bool:
            self._sheet.write_boolean(self._row, place, value)
        elif kind is float:
            self._sheet.write_number(self._row, place, _Exact(value))
        elif kind is int and value in _EXACT_INTS:
            self._sheet.write_number(self._row, place, value)
        else:
            if kind is int:
                self._notes.count(column, "a number of more than 15 digits is written as text, or Excel would round it")
            pieces = _pieces(as_text(value, column, self._notes))
            if len(pieces) > 1:
                self._notes.count(column, f"a cell holds {MAX_CELL:,} characters, so text goes on in the next column")
            for offset, text in enumerate(pieces, place):
                self._sheet.write_string(self._row, offset, text)


class _Worksheet(Worksheet):  # type: ignore[misc]
    @staticmethod
    def _escape_control_characters(data: Any) -> Any:
        """XlsxWriter's own misses the second of two codes that share an underscore, which Excel would then decode."""
        return _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", data) if isinstance(data, str) else data


class _Exact(float):
    """XlsxWriter formats a number with 16 digits, and some floats need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self)


def _check_width(item_type: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise OutputError(f"{item_type!r} needs {columns:,} columns and Excel has {MAX_COLUMNS:,}; use .csv or .jsonl")


def _measure(dataset: Dataset) -> dict[str, Counter[str]]:
    """How many cells each column's longest value fills. The header needs that, and cannot be written last."""
    spans: dict[str, Counter[str]] = {item_type: Counter() for item_type in dataset.tables}
    unheard = Notes()
    for item_type, item in dataset.rows():
        for column, value in item.items():
            if isinstance(value, str | list | dict):
                span = len(_pieces(as_text(value, column, unheard)))
                spans[item_type][column] = max(span, spans[item_type][column])
    return spans


def _pieces(text: str) -> list[str]:
    """The text in pieces that each fit a cell."""
    if len(text) <= MAX_CELL // 2:
        return [text]
    pieces = []
    start = 0
    while start < len(text):
        units = text[start : start + MAX_CELL].encode("utf-16-le")[: 2 * MAX_CELL]
        pieces.append(units.decode("utf-16-le", "ignore"))  # half an emoji waits for the next piece
        start += len(pieces[-1])
    return pieces
