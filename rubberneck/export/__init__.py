"""Writes items to files and databases, with one module per format."""

from rubberneck.export.dataset import Dataset, Table, Written
from rubberneck.export.formats import STANDARD_OUTPUT, is_database, naming_errors, shown
from rubberneck.export.jsonl import json_rows
from rubberneck.export.names import Naming
from rubberneck.export.notes import Notes
from rubberneck.export.stdout import abandon

__all__ = [
    "STANDARD_OUTPUT",
    "Dataset",
    "Naming",
    "Notes",
    "Table",
    "Written",
    "abandon",
    "is_database",
    "json_rows",
    "naming_errors",
    "shown",
]
