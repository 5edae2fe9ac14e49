"""JSON Lines on standard output."""

import os
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from io import FileIO
from typing import BinaryIO

from rubberneck.errors import OutputError
from rubberneck.export.dataset import Dataset
from rubberneck.export.jsonl import encoded_items
from rubberneck.export.notes import Notes
from rubberneck.system import is_closed_pipe


def prepare(target: str, tables: Mapping[str, Sequence[str]], append: bool) -> None:
    standard_output()


def write(target: str, dataset: Dataset, append: bool, notes: Notes) -> list[str]:
    file = standard_output()
    try:
        file.writelines(item + b"\n" for item in encoded_items(dataset, notes))
        file.flush()
    except OSError as error:
        abandon(file)
        if not is_closed_pipe(error):
            raise
        notes.add("the reader closed the pipe before the last item")
    return [target]


def remove(target: str, tables: Collection[str]) -> None:
    """What was printed cannot be taken back."""


def standard_output() -> BinaryIO:
    """As bytes, so that the locale has no say in the encoding."""
    if sys.stdout is None:
        raise OutputError("standard output is closed")
    file = sys.stdout.buffer
    # Under PYTHONUNBUFFERED it is a raw file, which may write only part of what it is given.
    return open(file.fileno(), "wb", closefd=False) if isinstance(file, FileIO) else file


def abandon(file: BinaryIO) -> None:
    """Point a broken file at nothing, or Python would flush it again at exit and complain."""
    with suppress(OSError), open(os.devnull, "wb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), file.fileno())
