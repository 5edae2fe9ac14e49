"""Writes items to outputs. A target, such as `out.csv`, names a destination and a format, and each has a table."""

from rubberneck.export.dataset import MIXED, REPLACE, Dataset, IncompleteRow, Table, TableRules, Written
from rubberneck.export.destinations import STANDARD_OUTPUT, is_server, shown
from rubberneck.export.destinations.stdout import abandon
from rubberneck.export.formats.jsonl import json_rows
from rubberneck.export.names import Naming, caseless
from rubberneck.export.notes import Notes
from rubberneck.export.targets import (
    TargetError,
    check_closed,
    check_target,
    discard,
    is_database,
    is_json,
    may_exist,
    partial_target,
    prepare,
    write,
)

__all__ = [
    "MIXED",
    "REPLACE",
    "STANDARD_OUTPUT",
    "Dataset",
    "IncompleteRow",
    "Naming",
    "Notes",
    "Table",
    "TableRules",
    "TargetError",
    "Written",
    "abandon",
    "caseless",
    "check_closed",
    "check_target",
    "discard",
    "is_database",
    "is_json",
    "is_server",
    "json_rows",
    "may_exist",
    "partial_target",
    "prepare",
    "shown",
    "write",
]
