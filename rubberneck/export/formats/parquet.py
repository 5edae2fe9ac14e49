"""Parquet: a file per item type, with one type per column."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, BinaryIO

from rubberneck.errors import OutputError, import_extra
from rubberneck.export.dataset import Dataset, Table
from rubberneck.export.formats import Sink
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes
from rubberneck.export.values import as_date, as_text, note_mixture

arrow = import_extra("pyarrow", "parquet")
parquet = import_extra("pyarrow.parquet", "parquet")

# About how many bytes of values are held before they are written as a row group.
GROUP_BYTES = 8 * 2**20
_COLUMN_NAMES = Naming("column")
_TYPES = {
    "bool": arrow.bool_(),
    "int": arrow.int64(),
    "float": arrow.float64(),
    "date": arrow.date32(),
    "datetime": arrow.timestamp("us"),
    "instant": arrow.timestamp("us", "UTC"),
}


def write(dataset: Dataset, sinks: Mapping[str, Sink], notes: Notes) -> None:
    try:
        with ExitStack() as stack:
            writers = {}
            for item_type, sink in sinks.items():
                table = dataset.tables.get(item_type, Table(item_type))
                writers[item_type] = _Writer(sink.file, table, notes)
                stack.enter_context(writers[item_type].file)
            for item_type, item in dataset.rows():
                writers[item_type].add(item)
            for writer in writers.values():
                writer.flush()
    except arrow.ArrowException as error:
        raise OutputError(str(error)) from error


class _Writer:
    def __init__(self, file: BinaryIO, table: Table, notes: Notes) -> None:
        if table.count and not table.columns:
            notes.add(f"the items of {table.name!r} have no fields, so there are no rows to write")
        types = {column: _column_type(table, column, notes) for column in table.columns}
        names = _COLUMN_NAMES.assign(types, notes)
        self._schema = arrow.schema([(names[column], kind) for column, kind in types.items()])
        self._texts = {column for column, kind in types.items() if kind == arrow.string()}
        self._dates = {column for column, kind in types.items() if arrow.types.is_temporal(kind)}
        self._values: list[list[Any]] = [[] for _ in types]
        self._size = 0
        self._notes = notes
        self.file = parquet.ParquetWriter(file, self._schema)

    def add(self, item: Mapping[str, Any]) -> None:
        for values, (column, value) in zip(self._values, item.items(), strict=True):
            if value is not None and column in self._texts:
                value = as_text(value, column, self._notes)
                self._size += len(value)
            elif value is not None and column in self._dates:
                value = as_date(value)
            values.append(value)
        self._size += 32 * len(item)
        if self._size >= GROUP_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._size:
            self.file.write_batch(arrow.record_batch(self._values, schema=self._schema))
            self._values = [[] for _ in self._values]
            self._size = 0


def _column_type(table: Table, column: str, notes: Notes) -> Any:
    kinds = table.kinds(column)
    if kinds == {"int", "float"} and table.fits(column, {"float"}):
        kinds = {"float"}
    for kind, column_type in _TYPES.items():
        if kinds == {kind}:
            return column_type
    if kinds and kinds <= {"int", "bigint", "float"}:
        notes.add(f"the column {column!r} is text, as it has numbers with more digits than Parquet's hold")
    else:
        note_mixture(column, kinds, notes)
    return arrow.string()
