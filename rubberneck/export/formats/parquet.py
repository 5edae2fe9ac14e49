"""Parquet: a file per item type, with one type per column."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from typing import Any, BinaryIO

from rubberneck.errors import OutputError, import_extra
from rubberneck.export.dataset import Dataset, Table
from rubberneck.export.formats import Sink
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_text, note_mixture

arrow = import_extra("pyarrow", "parquet")
parquet = import_extra("pyarrow.parquet", "parquet")

# About how many bytes of values are held before they are written as a row group.
GROUP_BYTES = 8 * 2**20
_COLUMN_NAMES = Naming("column")


def write(dataset: Dataset, sinks: Mapping[str, Sink], notes: Notes) -> None:
    inexact = _inexact_as_floats(dataset)
    try:
        with ExitStack() as stack:
            writers = {}
            for item_type, sink in sinks.items():
                table = dataset.tables.get(item_type, Table(item_type))
                writers[item_type] = _Writer(sink.file, table, inexact[item_type], notes)
                stack.enter_context(writers[item_type].file)
            for item_type, item in dataset.rows():
                writers[item_type].add(item)
            for writer in writers.values():
                writer.flush()
    except arrow.ArrowException as error:
        raise OutputError(str(error)) from error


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
            self._values = [[] for _ in self._values]
            self._size = 0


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
    """Find each item type's columns of floats that also hold a whole number that a float would round."""
    mixed = {
        item_type: [column for column, kinds in table.columns.items() if kinds == {"int", "float"}]
        for item_type, table in dataset.tables.items()
    }
    found: dict[str, set[str]] = defaultdict(set)
    if any(mixed.values()):
        for item_type, item in dataset.rows():
            for column in mixed[item_type]:
                if type(item[column]) is int and abs(item[column]) > 2**53:
                    found[item_type].add(column)
    return found
