"""CSV as spreadsheets and sites write it.

`csv.Sniffer` gives up on rows of unequal length, CleverCSV splits a lone column of `1,50`, and both take the comma in
`Name, full;Cost, net`. So the delimiter is the one with which the `csv` module gives most rows the header's width.
"""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from rubberneck.web.sheets.cells import BadSheet, has_text
from rubberneck.web.sheets.header import MOST_TITLE_ROWS, HeaderRow, empty_header, header_place

# Where two fit equally well, the comma is the likelier one to be part of the text.
_DELIMITERS = "\t;,|"
# No text has this, so each line of a one-column sheet stays whole.
_NO_DELIMITER = "\ud800"
_SAMPLE_LINES = 20
_MAX_CELL = 2**31 - 1
_SEP = re.compile(r'"?sep=([^"\r\n])"?[\t;,]*\s*', re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")


class _Fit(NamedTuple):
    """How well a delimiter suits a sample. The greater is the better."""

    splits_header: bool
    share: float  # of the rows that are as wide as the header
    lone_header_width: int  # decides where there are no other rows


def rows(lines: Iterable[str], wanted: Collection[str] = (), header_row: HeaderRow = None) -> Iterator[list[str]]:
    """The cells of each row that has any text, from the header on. Lines may come with or without their ends.

    `wanted` are names that the header is thought to have. Raises BadSheet, which names the line.
    """
    csv.field_size_limit(_MAX_CELL)
    source = _whole_lines(lines)
    if isinstance(header_row, int):
        yield from _from_row(source, header_row)
        return
    head = list(islice(source, _SAMPLE_LINES + 2 * MOST_TITLE_ROWS))
    # Each of these lines may be the header, but for a first that declares the delimiter.
    starts = [number for number, line in enumerate(head) if line.strip()][: MOST_TITLE_ROWS + 2]
    if not starts:
        if head:
            yield from rows(source, wanted, header_row)
        return
    declared = _SEP.fullmatch(head[starts[0]])
    if declared:
        del starts[0]
        if not starts:
            return
    place, delimiter = _header([head[start:] for start in starts], declared[1] if declared else None, wanted)
    padded = not declared and _is_padded(head[starts[place]], delimiter)
    start = starts[0 if header_row == "none" else place]
    yield from _read(chain(head[start:], source), delimiter, start, padded=padded)


def _from_row(source: Iterator[str], number: int) -> Iterator[list[str]]:
    """Rows are counted as a spreadsheet shows them: a cell may have several lines, and a `sep=` line is none."""
    head = list(islice(source, number + _SAMPLE_LINES))
    declared = _SEP.fullmatch(head[0]) if head else None
    sample = [line for line in head[number - 1 :] if line.strip()]
    if not sample:
        raise empty_header(number)
    lines = chain(head[bool(declared) :], source)
    above = csv.reader(lines, delimiter=declared[1] if declared else _delimiter(sample))
    for _ in range(number - 1):
        next(above, None)
    head = list(islice(lines, _SAMPLE_LINES))
    if not head or not head[0].strip(f' "\r\n{_DELIMITERS}'):
        raise empty_header(number)
    delimiter = declared[1] if declared else _delimiter(head)
    padded = not declared and _is_padded(head[0], delimiter)
    yield from _read(chain(head, lines), delimiter, above.line_num + bool(declared), padded=padded)


def _is_padded(header: str, delimiter: str) -> bool:
    return 0 < header.count(f"{delimiter} ") == header.count(delimiter)


def _header(readings: list[list[str]], declared: str | None, wanted: Collection[str]) -> tuple[int, str]:
    """Which reading begins with the header, and its delimiter. Each has the lines from one further down."""
    delimiter = declared or _delimiter(readings[0])
    fit = _fit(readings[0], delimiter)
    if fit.splits_header and fit.share > 1 / 2:
        firsts = [next(csv.reader(lines, delimiter=delimiter)) for lines in readings]
        return header_place([row[: len(firsts[0])] for row in firsts], wanted), delimiter
    # A title need not have the delimiter. One comma and a space is text there, as in a lone column of `Smith, John`.
    delimiters = [declared or _delimiter(lines) for lines in readings]
    firsts = [next(csv.reader(lines, delimiter=own)) for lines, own in zip(readings, delimiters, strict=True)]
    place = header_place([[row[0]] if len(row) == 2 and row[1][:1] == " " else row for row in firsts], wanted)
    return place, delimiters[place]


def _whole_lines(lines: Iterable[str]) -> Iterator[str]:
    """One line at a time, each with its end, which a quoted cell keeps."""
    for number, line in enumerate(lines):
        if not number:
            line = line.removeprefix("\ufeff")
        if not line.endswith(("\n", "\r")):
            line += "\n"
        if line.find("\r", 0, -2) < 0:
            yield line
        else:
            yield from _LINE.findall(line)


def _delimiter(sample: list[str]) -> str:
    """Of the delimiters that split the header, the one that gives most rows the header's width."""
    best = max(_DELIMITERS, key=partial(_fit, sample))
    return best if _fit(sample, best).splits_header else _NO_DELIMITER


def _fit(sample: list[str], delimiter: str) -> _Fit:
    header_width, *widths = (len(row) for row in csv.reader(sample, delimiter=delimiter) if row)
    if not widths:
        return _Fit(header_width > 1, 1, header_width)
    return _Fit(header_width > 1, widths.count(header_width) / len(widths), 0)


def _read(lines: Iterator[str], delimiter: str, skipped: int, *, padded: bool = False) -> Iterator[list[str]]:
    last = ""

    def remembered() -> Iterator[str]:
        nonlocal last
        for line in lines:
            last = line
            yield line

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=padded, strict=True)
    width = 0
    while True:
        start = reader.line_num + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # `"Emma" by Austen` in a sheet that quotes nothing is plain text.
            row = last.rstrip("\r\n").split(delimiter)
            if reader.line_num > start or len(row) != width or "end of data" in str(error):
                raise BadSheet(
                    f"line {skipped + start}: a cell begins with a quote and does not end with one; "
                    'close it, and write a quote inside a cell as ""'
                ) from error
        if has_text(row):
            width = width or len(row)
            yield row
