"""JSON: one array, with an item a line."""

from rubberneck.export import files
from rubberneck.export.dataset import Dataset
from rubberneck.export.jsonl import encoded_items, prepare, remove
from rubberneck.export.notes import Notes

__all__ = ["prepare", "remove", "write"]


def write(target: str, dataset: Dataset, append: bool, notes: Notes) -> list[str]:
    with files.replacing([target]) as (draft,), draft.open("wb") as file:
        file.write(b"[")
        separator = b"\n"
        for item in encoded_items(dataset, notes):
            file.write(separator + item)
            separator = b",\n"
        file.write(b"\n]\n")
    return [target]
