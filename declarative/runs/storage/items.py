"""A run's items, as a dataset for the outputs."""

from collections.abc import Iterator, Mapping
from typing import Any

from declarative.runs.storage.folder import Run
from rubberneck.errors import UsageError
from rubberneck.export import Dataset, Table
from rubberneck.registry import suggest
from rubberneck.store import StoreReader


def read_dataset(run: Run, reader: StoreReader, only: str | None = None) -> Dataset:
    """All the items, or `only` those of one type. They are read once to learn their shape.

    The reader must stay open while the rows are used.
    """
    known: dict[str, list[str]] = run.facts["tables"]
    kinds = run.facts.get("kinds", {})
    tables = {
        name: Table(name, {column: set() for column in columns}, declared=kinds.get(name, {}))
        for name, columns in known.items()
    }
    default = default_type(run)
    for item_type, item in reader.items():
        name = item_type or default
        if name not in tables:
            tables[name] = Table(name)
        tables[name].observe(item)
    if not tables:
        tables[default] = Table(default)
    if only is not None:
        if only not in tables:
            raise UsageError(f"run {run.number} has no item type '{only}'; {suggest(only, tables)}")
        tables = {only: tables[only]}

    def rows() -> Iterator[tuple[str, dict[str, Any]]]:
        blanks = {name: dict.fromkeys(table.columns) for name, table in tables.items()}
        for item_type, item in reader.items():
            name = item_type or default
            if name in blanks:
                yield name, blanks[name] | item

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
