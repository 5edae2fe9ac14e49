"""Logs through Python's `logging`."""

import logging
from collections.abc import Iterable

from rubberneck.logger.base import Logger
from rubberneck.logger.lines import Summaries, level_of, line, traceback_of
from rubberneck.model import LogRecord


class StandardLogger(Logger):
    """Passes on the records whose action is in `actions` (by default all), with a summary every `interval` seconds."""

    def __init__(self, *, name: str = "rubberneck", actions: Iterable[str] | None = None, interval: float = 10) -> None:
        self._logger = logging.getLogger(name)
        self._actions = None if actions is None else {actions} if isinstance(actions, str) else set(actions)
        self._summaries = Summaries(interval)

    def emit(self, record: LogRecord) -> None:
        wanted = self._actions is None or record.action in self._actions
        if wanted and self._logger.isEnabledFor(level := level_of(record)) and self._summaries.passes(record):
            self._logger.log(level, "%s", line(record))
            if traceback := traceback_of(record):
                self._logger.debug("%s", traceback)
