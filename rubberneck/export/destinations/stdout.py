"""Outputs on standard output."""

import os
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from io import FileIO
from pathlib import Path
from typing import BinaryIO

from rubberneck.errors import OutputError
from rubberneck.export.dataset import Columns, Dataset, TableRules
from rubberneck.export.destinations.base import Destination
from rubberneck.export.formats import FileFormat
from rubberneck.export.notes import Notes
from rubberneck.system import is_closed_pipe


class StandardOutput(Destination[FileFormat]):
    def prepare(self, columns: Columns, rules: TableRules) -> None:
        standard_output()

    def write(self, dataset: Dataset, rules: TableRules, notes: Notes) -> list[str]:
        file = standard_output()
        try:
            self.format.write(dataset, {"": _Stream(file)}, notes)
            file.flush()
        except OSError as error:
            abandon(file)
            if not is_closed_pipe(error):
                raise
            notes.add("the reader closed the pipe before the last item")
        return [self.target]

    def remove(self, item_types: Collection[str], rules: TableRules) -> None:
        """What was printed cannot be taken back."""

    def may_exist(self, item_types: Collection[str]) -> bool:
        return False

    def partial_target(self) -> None:
        return None


@dataclass(frozen=True)
class _Stream:
    file: BinaryIO

    def scratch_folder(self) -> Path:
        raise OutputError("this format needs a file, and cannot go to standard output")


def standard_output() -> BinaryIO:
    """Standard output as bytes, so that the locale has no say in the encoding."""
    if sys.stdout is None:
        raise OutputError("standard output is closed")
    file = sys.stdout.buffer
    # Under PYTHONUNBUFFERED it is a raw file, which may write only part of what it is given.
    return open(file.fileno(), "wb", closefd=False) if isinstance(file, FileIO) else file


def abandon(file: BinaryIO) -> None:
    """Point a broken file at nothing, or Python would flush it again at exit and complain."""
    with suppress(OSError), open(os.devnull, "wb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), file.fileno())
