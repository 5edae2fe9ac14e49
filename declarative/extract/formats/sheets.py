"""What CSV and workbooks have in common."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from declarative.extract.select.tables import Header, Row
from rubberneck.errors import RequestError
from rubberneck.web.sheets.cells import BadSheet, NumberCell


def sheet_rows(sheet: Iterable[list[str]], *, has_header: bool) -> list[Row]:
    """The rows of a sheet, under its first if that is the header."""
    lines = [[cell if type(cell) is NumberCell else cell.strip() for cell in row] for row in sheet]
    first = int(has_header)
    header = Header(lines[:first], max(map(len, lines), default=0))
    return [Row(header, line) for line in lines[first:]]


@contextmanager
def failing_as(format_name: str) -> Iterator[None]:
    """Fail the page if a sheet cannot be read."""
    try:
        yield
    except BadSheet as error:
        raise RequestError(f"the page is not readable as {format_name}", str(error), id="bad-sheet") from error
