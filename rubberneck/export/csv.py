"""CSV that a spreadsheet opens safely: UTF-8 with a BOM, CRLF, and no formulas."""

import csv
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from rubberneck.export import files
from rubberneck.export.dataset import Dataset
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_text

# A sign with no letter after it starts a number or a phone number. East Asian Excel also runs the full-width forms.
_FORMULA = re.compile(r"[\s\x00]*+(?:[=@＝＠]|[-+－＋][\W\d_]*+.)", re.DOTALL)


def prepare(target: str, tables: Mapping[str, Sequence[str]], append: bool) -> None:
    files.check_writable(files.paths_by_type(target, tables, Notes()).values())


def write(target: str, dataset: Dataset, append: bool, notes: Notes) -> list[str]:
    paths = files.paths_by_type(target, dataset.tables, notes)
    with files.replacing(paths.values()) as drafts, ExitStack() as stack:
        writers = {}
        for item_type, draft in zip(paths, drafts, strict=True):
            file = stack.enter_context(draft.open("w", encoding="utf-8", newline=""))
            file.write("\ufeff")
            writers[item_type] = csv.writer(file).writerow
        for item_type, table in dataset.tables.items():
            if table.columns:
                writers[item_type]([_cell(column, column, notes) for column in table.columns])
        for item_type, item in dataset.rows():
            writers[item_type]([_cell(value, column, notes) for column, value in item.items()])
    return list(paths.values())


def remove(target: str, tables: Collection[str]) -> None:
    files.remove(target, tables)


def _cell(value: Any, column: str, notes: Notes) -> Any:
    if value is None or type(value) in (int, float):
        return value
    text = as_text(value, column, notes)
    return "'" + text if _FORMULA.match(text) else text
