"""Parquet: a file per item type, with one type per column."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, BinaryIO

from rubberneck.errors import OutputError, import_extra
from rubberneck.export import files
from rubberneck.export.dataset import Dataset, Table
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_text, note_mixture

arrow = import_extra("pyarrow", "parquet")
parquet = import_extra("pyarrow.parquet", "parquet")

# About how many bytes of values are held before they are written as a row group.
GROUP_BYTES = 8 * 2**20
_COLUMN_NAMES = Naming("column")


def prepare(target: str, tables: Mapping[str, Sequence[str]], append: bool) -> None:
    files.check_writable(files.paths_by_type(target, tables, Notes()).values())


def write(target: str, dataset: Dataset, append: bool, notes: Notes) -> list[str]:
    paths = files.paths_by_type(target, dataset.tables, notes)
    inexact = _inexact_as_floats(dataset)
    try:
        with files.replacing(paths.values()) as drafts, ExitStack() as stack:
            writers = {}
            for item_type, draft in zip(paths, drafts, strict=True):
                table = dataset.tables.get(item_type, Table(item_type))
                writers[item_type] = _Writer(stack.enter_context(draft.open("wb")), table, inexact[item_type], notes)
                stack.enter_context(writers[item_type].file)
            for item_type, item in dataset.rows():
                writers[item_type].add(item)
            for writer in writers.values():
                writer.flush()
    except arrow.ArrowException as error:
        raise OutputError(str(error)) from error
    return list(paths.values())


def remove(target: str, tables: Collection[str]) -> None:
    files.remove(target, tables)


class _Writer:
    def __init__(self, file: BinaryIO, table: Table, inexact: Collection[str], notes: Notes) -> None:
        if table.count and not table.columns:
            notes.add(f"the items of {table.name!r} have no fields, so there are no rows to write")
        types = {
            column: _column_type(column, {"bigint"} if column in inexact else kinds, notes)
            for column, kinds in table.columns.items()
        }
        names = _COLUMN_NAMES.assign(types, notes)
        self._schema = arrow.schema([(names[column], kind) for column, kind in types.items()])
        self._texts = {column for column, kind in types.items() if kind == arrow.string()}
        self._values: list[list[Any]] = [[] for _ in types]
        self._size = 0
        self._notes = notes
        self.file = parquet.ParquetWriter(file, self._schema)

    def add(self, item: Mapping[str, Any]) -> None:
        for values, (column, value) in zip(self._values, item.items(), strict=True):
            if value is not None and column in self._texts:
                value = as_text(value, column, self._notes)
                self._size += len(value)
            values.append(value)
        self._size += 32 * len(item)
        if self._size >= GROUP_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._size:
            self.file.write_batch(arrow.record_batch(self._values, schema=self._schema))
            self._values, self._size = [[] for _ in self._values], 0


def _column_type(column: str, kinds: set[str], notes: Notes) -> Any:
    if kinds == {"bool"}:
        return arrow.bool_()
    if kinds == {"int"}:
        return arrow.int64()
    if kinds in ({"float"}, {"int", "float"}):
        return arrow.float64()
    if kinds and kinds <= {"int", "bigint", "float"}:
        notes.add(f"the column {column!r} is text, as it has numbers with more digits than Parquet's hold")
    else:
        note_mixture(column, kinds, notes)
    return arrow.string()


def _inexact_as_floats(dataset: Dataset) -> dict[str, set[str]]:
    """By item type, the columns of floats that also hold a whole number that a float would round."""
    mixed = {
        item_type: [column for column, kinds in table.columns.items() if kinds == {"int", "float"}]
        for item_type, table in dataset.tables.items()
    }
    found: dict[str, set[str]] = defaultdict(set)
    if any(mixed.values()):
        for item_type, item in dataset.rows():
            found[item_type].update(c for c in mixed[item_type] if type(item[c]) is int and abs(item[c]) > 2**53)
    return found
