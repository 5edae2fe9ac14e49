"""Shows a person how the crawl is going."""

import logging
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rubberneck.logger.base import Logger
from rubberneck.logger.lines import Summaries, level_of, line, printable, traceback_of
from rubberneck.model import LogRecord

# More would bury the summary, which has them all by reason.
_MOST_WARNINGS = 10


class ProgressLogger(Logger):
    """On standard error: a live line on a terminal, else one every `interval` seconds. `verbose` shows every record."""

    def __init__(self, *, verbose: bool = False, interval: float = 30) -> None:
        self._verbose = verbose
        self._summaries = Summaries(interval)
        self._live = sys.stderr.isatty()
        self._width = 0  # of the live line on the screen
        self._warnings = 0

    def close(self) -> None:
        self._show("")

    def emit(self, record: LogRecord) -> None:
        if record.action == "summary" and record.source == "engine":
            if self._live:
                self._show(_progress(record.payload)[: shutil.get_terminal_size().columns - 1])
            elif self._summaries.passes(record):
                self._print(_progress(record.payload))
        elif self._verbose:
            self._print(f"{line(record)}\n{traceback_of(record)}".rstrip())
        elif record.source != "engine":
            if level_of(record) >= logging.INFO:
                self._print(line(record))
        elif record.action in ("failed", "event") and level_of(record) >= logging.WARNING:
            self._warnings += 1
            if self._warnings <= _MOST_WARNINGS or record.payload.get("kind") == "stopping":
                parts = (record.payload.get(key) for key in ("reason", "url", "example"))
                lead = "failed" if record.action == "failed" else "note"
                self._print(printable(f"{lead}: " + ", ".join(str(part)[:300] for part in parts if part)))

    def _print(self, text: str) -> None:
        self._show("")
        self._write(text + "\n")

    def _show(self, text: str) -> None:
        if text or self._width:
            self._write(f"\r{text:{self._width}}\r")
            self._width = len(text)

    def _write(self, text: str) -> None:
        # A closed terminal is no reason to stop a crawl.
        with suppress(OSError):
            sys.stderr.write(text)
            sys.stderr.flush()


def _progress(counts: Mapping[str, Any]) -> str:
    minutes, seconds = divmod(int(counts.get("seconds", 0)), 60)
    names = {"pages": "pages", "items": "items", "pending": "to go", "failed": "failed", "workers": "workers"}
    shown = [f"{counts[key]:,} {name}" for key, name in names.items() if key in counts]
    return f"{minutes}:{seconds:02}  " + ", ".join(shown)
