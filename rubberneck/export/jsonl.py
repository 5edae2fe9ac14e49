"""JSON Lines: an item a line."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from rubberneck.export import files
from rubberneck.export.dataset import Dataset
from rubberneck.export.notes import Notes
from rubberneck.export.values import json_bytes, with_type


def prepare(target: str, tables: Mapping[str, Sequence[str]], append: bool) -> None:
    files.check_writable([target])


def write(target: str, dataset: Dataset, append: bool, notes: Notes) -> list[str]:
    with files.replacing([target]) as (draft,), draft.open("wb") as file:
        file.writelines(item + b"\n" for item in encoded_items(dataset, notes))
    return [target]


def remove(target: str, tables: Collection[str]) -> None:
    files.remove(target)


def json_rows(dataset: Dataset, notes: Notes) -> Iterator[dict[str, Any]]:
    """Each item, with its type if there are several."""
    several = len(dataset.tables) > 1
    for item_type, item in dataset.rows():
        yield with_type(item_type, item, notes) if several else item


def encoded_items(dataset: Dataset, notes: Notes) -> Iterator[bytes]:
    return map(json_bytes, json_rows(dataset, notes))
