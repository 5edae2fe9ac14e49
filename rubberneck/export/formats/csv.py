"""CSV that a spreadsheet opens safely: UTF-8 with a BOM, CRLF, and no formulas."""

import codecs
import re
from collections.abc import Iterable, Mapping
from typing import Any

from rubberneck.export.dataset import Dataset
from rubberneck.export.formats import Sink
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_text

# A sign with no letter after it starts a number or a phone number. East Asian Excel also runs the full-width forms.
_FORMULA = re.compile(r"[\s\x00]*+(?:[=@＝＠]|[-+－＋][\W\d_]*+.)", re.DOTALL)
# Where a comma is the decimal mark, a spreadsheet splits lines at `;` or a tab. It then misses our quotes, so
# these and a line break begin a cell.
_AFTER_SEPARATOR = re.compile(r"(?<=[;\t\r\n])[^;\t\r\n]+")
# A line of a list, as in Markdown, that can call no function, program or other file.
_BULLET = re.compile(r" *[-+] [^(|!（｜！]*")
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')


def write(dataset: Dataset, sinks: Mapping[str, Sink], notes: Notes) -> None:
    for sink in sinks.values():
        sink.file.write(codecs.BOM_UTF8)
    for item_type, table in dataset.tables.items():
        if table.columns:
            sinks[item_type].file.write(_line(_cell(column, column, notes) for column in table.columns))
    for item_type, item in dataset.rows():
        sinks[item_type].file.write(_line(_cell(value, column, notes) for column, value in item.items()))


def _line(cells: Iterable[str]) -> bytes:
    """The module `csv` can't be told to quote a cell for a `;` or a tab. A lone empty cell must not be a blank line."""
    return (",".join(cells) or '""').encode() + b"\r\n"


def _cell(value: Any, column: str, notes: Notes) -> str:
    if value is None:
        return ""
    if type(value) in (int, float):
        return str(value)
    text = as_text(value, column, notes)
    if _FORMULA.match(text):
        text = "'" + text
    if not _NEEDS_QUOTES.search(text):
        return text
    text = _AFTER_SEPARATOR.sub(_as_no_formula, text)
    return '"' + text.replace('"', '""') + '"'


def _as_no_formula(piece: re.Match[str]) -> str:
    if piece.string[piece.start() - 1] in "\r\n" and _BULLET.fullmatch(piece[0]):
        return piece[0]
    return "'" + piece[0] if _FORMULA.match(piece[0].lstrip('" ')) else piece[0]
