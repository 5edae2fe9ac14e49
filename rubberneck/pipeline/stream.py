"""Prints items as they are found, for `-o -`."""

import threading
from collections.abc import Mapping, Sequence
from typing import BinaryIO

from rubberneck.export.destinations.stdout import abandon, standard_output
from rubberneck.export.notes import Notes
from rubberneck.export.values import json_bytes, with_type
from rubberneck.files import naming_errors
from rubberneck.model import EngineAction, EngineEvent, Item, Note
from rubberneck.model.component import Stream
from rubberneck.pipeline.base import Pipeline
from rubberneck.store import codec
from rubberneck.system import is_closed_pipe

_READER_LEFT = "standard output was closed"


class StreamPipeline(Pipeline):
    """Writes JSON Lines in UTF-8 to a binary `file`, by default standard output.

    `columns` gives the keys that every item of a type begins with. With several types, an item also has `_type`.
    """

    def __init__(self, *, columns: Mapping[str, Sequence[str]] | None = None, file: BinaryIO | None = None) -> None:
        self._blanks = {item_type: dict.fromkeys(names) for item_type, names in (columns or {}).items()}
        # The type of an item that names none.
        self._default = next(iter(self._blanks)) if len(self._blanks) == 1 else "items"
        self._file = file or standard_output()
        self._lock = threading.Lock()  # guards the file and all that follows
        self._types = set(self._blanks)
        self._reader_left = False
        self._error: OSError | None = None

    def process_item(self, item: Item) -> Stream | None:
        item_type = item.type or self._default
        notes = Notes()
        data = self._blanks.get(item_type, {}) | codec.plain(item.data)
        with self._lock:
            self._types.add(item_type)
            if not (self._reader_left or self._error):
                self._write(json_bytes(with_type(item_type, data, notes) if len(self._types) > 1 else data) + b"\n")
            if self._reader_left:
                return [EngineEvent(EngineAction.STOP_GRACEFULLY, {"cause": "reader_left", "reason": _READER_LEFT})]
        self.flush()
        return [
            Note(kind="notice", id="changed-to-fit", reason="changed to fit standard output", example=note)
            for note in notes
        ]

    def flush(self) -> None:
        """After a failed write this ends the run, before the items that were not written count as done."""
        if self._error:
            with naming_errors("write to standard output"):
                raise self._error

    def close(self) -> None:
        if self._error or self._reader_left:
            abandon(self._file)

    def _write(self, line: bytes) -> None:
        try:
            self._file.write(line)
            self._file.flush()
        except OSError as error:
            if is_closed_pipe(error):
                self._reader_left = True
            else:
                self._error = error
