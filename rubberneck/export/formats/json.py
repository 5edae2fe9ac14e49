"""JSON: one array, with an item a line."""

from rubberneck.export.dataset import Dataset
from rubberneck.export.formats import Sink
from rubberneck.export.formats.jsonl import encoded_items
from rubberneck.export.notes import Notes


def write(dataset: Dataset, sink: Sink, notes: Notes) -> None:
    sink.file.write(b"[")
    separator = b"\n"
    for item in encoded_items(dataset, notes):
        sink.file.write(separator + item)
        separator = b",\n"
    sink.file.write(b"\n]\n")
