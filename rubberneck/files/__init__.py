"""Writes files whole or not at all."""

from rubberneck.files.draft import Draft, sweep
from rubberneck.files.writing import (
    check_writable,
    naming_errors,
    place,
    real_path,
    replacing,
    write_bytes,
    write_text,
)

__all__ = [
    "Draft",
    "check_writable",
    "naming_errors",
    "place",
    "real_path",
    "replacing",
    "sweep",
    "write_bytes",
    "write_text",
]
