"""Logs as JSON Lines."""

import json
import logging
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TextIO

from rubberneck.errors import OutputError
from rubberneck.logger.base import Logger
from rubberneck.logger.lines import Summaries, level_of
from rubberneck.model import LogRecord


class JsonLogger(Logger):
    """Appends to `path`, or writes to standard error. A line has `time`, `level`, `source`, `action` and `payload`."""

    def __init__(self, *, path: str | Path | None = None, interval: float = 10) -> None:
        self._path = Path(path) if path else None
        self._summaries = Summaries(interval)
        self._file: TextIO = sys.stderr

    def open(self) -> None:
        if self._path:
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._file = self._path.open("a", encoding="ascii", buffering=1)
            except OSError as error:
                raise self._error(error) from error

    def close(self) -> None:
        if self._path:
            # Each line was flushed, so any error has been raised already.
            with suppress(OSError):
                self._file.close()

    def emit(self, record: LogRecord) -> None:
        if not self._summaries.passes(record):
            return
        entry = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "level": logging.getLevelName(level_of(record)).lower(),
            "source": record.source,
            "action": record.action,
            "payload": {str(key): value for key, value in record.payload.items()},
        }
        try:
            self._file.write(json.dumps(entry, default=str) + "\n")
        except OSError as error:
            raise self._error(error) from error

    def _error(self, error: OSError) -> OutputError:
        return OutputError(f"cannot write the log {self._path or ''}: {error.strerror or error}")
