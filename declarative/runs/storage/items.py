"""A run's items, as a dataset for the outputs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from declarative.runs.storage.folder import Run
from rubberneck.errors import UsageError
from rubberneck.export import Dataset, IncompleteRow, Table
from rubberneck.registry import suggest
from rubberneck.store import Store, StoreReader


class Entry(NamedTuple):
    """An item for the outputs. The page or the file of its `unread` fields did not come."""

    type: str
    item: dict[str, Any]
    unread: Sequence[str] = ()


def read_dataset(run: Run, reader: StoreReader, only: str | None = None) -> Dataset:
    """What the outputs get: all of it, or `only` the items of one type. They are read once to learn their shape.

    The reader must stay open while the rows are used.
    """
    if not reader.has_collection():
        return read_own_items(run, reader, only)
    return _dataset(run, reader.collection, only)


def read_own_items(run: Run, reader: StoreReader, only: str | None = None) -> Dataset:
    """The items as the run found them, without those that it has kept from earlier ones."""
    default = default_type(run)
    return _dataset(run, lambda: ((name or default, item, ()) for name, item in reader.items()), only)


def keep_collection(run: Run, entries: Iterable[Entry] | None) -> None:
    """Have the outputs get these in place of the run's own items. None takes that back."""
    with closing(Store(run.path, check=False)) as store:
        store.keep_collection(entries)
        store.commit()


def _dataset(run: Run, entries: Callable[[], Iterable[Sequence[Any]]], only: str | None) -> Dataset:
    known: dict[str, list[str]] = run.facts["tables"]
    kinds = run.facts.get("kinds", {})
    tables = {
        name: Table(name, {column: set() for column in columns}, declared=kinds.get(name, {}))
        for name, columns in known.items()
    }
    for name, item, _ in entries():
        if name not in tables:
            tables[name] = Table(name)
        tables[name].observe(item)
    if not tables:
        tables[default_type(run)] = Table(default_type(run))
    if only is not None:
        if only not in tables:
            raise UsageError(f"run {run.number} has no item type '{only}'; {suggest(only, tables)}")
        tables = {only: tables[only]}

    def rows() -> Iterator[tuple[str, dict[str, Any]]]:
        blanks = {name: dict.fromkeys(table.columns) for name, table in tables.items()}
        for name, item, unread in entries():
            if name in blanks:
                row = blanks[name] | item
                yield name, IncompleteRow(row, unread) if unread else row

    return Dataset(tables, rows, run.facts["started_at"], run.facts["name"])


def default_type(run: Run) -> str:
    """An item from Python may name no type."""
    name: str = next(iter(run.facts["tables"])) if len(run.facts["tables"]) == 1 else run.facts["name"]
    return name


def measure(dataset: Dataset) -> dict[str, Any]:
    """For each item type, its count of `items`, and of those how many have each field `filled`."""
    return {
        name: {"items": table.count, "filled": {column: table.filled[column] for column in table.columns}}
        for name, table in dataset.tables.items()
    }


def fill(table: Mapping[str, Any] | None, field: str) -> float:
    """The share of a measured table's items that have a value in the field."""
    return table["filled"].get(field, 0) / table["items"] if table and table["items"] else 0
