"""JSON Lines: an item a line."""

from collections.abc import Iterator
from typing import Any

from rubberneck.export.dataset import Dataset
from rubberneck.export.formats import Sink
from rubberneck.export.notes import Notes
from rubberneck.export.values import json_bytes, with_type


def write(dataset: Dataset, sink: Sink, notes: Notes) -> None:
    sink.file.writelines(item + b"\n" for item in encoded_items(dataset, notes))


def encoded_items(dataset: Dataset, notes: Notes) -> Iterator[bytes]:
    return map(json_bytes, json_rows(dataset, notes))


def json_rows(dataset: Dataset, notes: Notes) -> Iterator[dict[str, Any]]:
    """Each item, with its type if there are several."""
    has_several_types = len(dataset.tables) > 1
    for item_type, item in dataset.rows():
        yield with_type(item_type, item, notes) if has_several_types else item
