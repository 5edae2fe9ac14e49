"""CSV as spreadsheets and sites write it.

`csv.Sniffer` gives up on rows of unequal length, CleverCSV splits a lone column of `1,50`, and both take the comma in
`Name, full;Cost, net`. So the delimiter is the one with which the `csv` module gives most rows the header's width.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

# Where two fit equally well, the comma is the likelier one to be part of the text.
_DELIMITERS = "\t;,|"
# No text has this, so each line of a one-column sheet stays whole.
_NO_DELIMITER = "\ud800"
_SAMPLE_LINES = 20
_MAX_CELL = 2**31 - 1
_SEP = re.compile(r'"?sep=([^"\r\n])"?[\t;,]*\s*', re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")


class BadCsv(ValueError):
    """The text cannot be read as rows without a guess; the message names the line."""


def rows(lines: Iterable[str]) -> Iterator[list[str]]:
    """The cells of each row that has any text, the header included. Lines may come with or without their ends."""
    csv.field_size_limit(_MAX_CELL)
    source = _whole_lines(lines)
    skipped = 0
    for first in source:
        if first.strip():
            break
        skipped += 1
    else:
        return
    if declared := _SEP.fullmatch(first):
        yield from _read(source, declared[1], skipped + 1)
    else:
        sample = [first, *islice(source, _SAMPLE_LINES)]
        delimiter = _delimiter(sample)
        padded = f"{delimiter} " in first and first.count(delimiter) == first.count(f"{delimiter} ")
        yield from _read(chain(sample, source), delimiter, skipped, padded=padded)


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
    """Of those that split the header, the one that gives most rows the header's width."""

    def fit(delimiter: str) -> tuple[bool, float, int]:
        header, *others = (len(row) for row in csv.reader(sample, delimiter=delimiter) if row)
        return header > 1, others.count(header) / len(others) if others else 1, header if not others else 0

    best = max(_DELIMITERS, key=fit)
    return best if fit(best)[0] else _NO_DELIMITER


def _read(lines: Iterator[str], delimiter: str, skipped: int, *, padded: bool = False) -> Iterator[list[str]]:
    last = ""
    reader = csv.reader((last := line for line in lines), delimiter=delimiter, skipinitialspace=padded, strict=True)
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
                raise BadCsv(
                    f"line {skipped + start}: a cell begins with a quote and does not end with one; "
                    'close it, and write a quote inside a cell as ""'
                ) from error
        if any(map(str.strip, row)):
            width = width or len(row)
            yield row
