"""CSV that a spreadsheet opens safely: UTF-8 with a BOM, CRLF, and no formulas."""

import codecs
import csv
import re
from collections.abc import Mapping
from typing import Any

from rubberneck.export.dataset import Dataset
from rubberneck.export.formats import Sink
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_text

# A sign with no letter after it starts a number or a phone number. East Asian Excel also runs the full-width forms.
_FORMULA = re.compile(r"[\s\x00]*+(?:[=@＝＠]|[-+－＋][\W\d_]*+.)", re.DOTALL)


def write(dataset: Dataset, sinks: Mapping[str, Sink], notes: Notes) -> None:
    writers = {}
    for item_type, sink in sinks.items():
        sink.file.write(codecs.BOM_UTF8)
        writers[item_type] = csv.writer(codecs.getwriter("utf-8")(sink.file))
    for item_type, table in dataset.tables.items():
        if table.columns:
            writers[item_type].writerow([_cell(column, column, notes) for column in table.columns])
    for item_type, item in dataset.rows():
        writers[item_type].writerow([_cell(value, column, notes) for column, value in item.items()])


def _cell(value: Any, column: str, notes: Notes) -> Any:
    if value is None or type(value) in (int, float):
        return value
    text = as_text(value, column, notes)
    return "'" + text if _FORMULA.match(text) else text
