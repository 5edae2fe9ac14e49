"""Records as lines of text."""

import logging
import re

from rubberneck.model import LogRecord

# Control characters and direction overrides, by which scraped text could drive or fool a terminal.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that is safe to show."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def level_of(record: LogRecord) -> int:
    if isinstance(record.level, str):
        return logging.getLevelNamesMapping().get(record.level.upper(), logging.INFO)
    return record.level


def line(record: LogRecord) -> str:
    shown = {key: value for key, value in record.payload.items() if value not in (None, "") and key != "traceback"}
    source = "" if record.source == "engine" else f"{record.source}: "
    return printable(" ".join([f"{source}{record.action}", *(f"{key}={value}" for key, value in shown.items())]))


def traceback_of(record: LogRecord) -> str:
    return "\n".join(map(printable, str(record.payload.get("traceback", "")).splitlines()))


class Summaries:
    """The engine gives a summary twice a second. This lets one through every `interval`."""

    def __init__(self, interval: float) -> None:
        self._interval = self._due = interval

    def passes(self, record: LogRecord) -> bool:
        if record.action == "start" and record.source == "engine":
            self._due = self._interval
        if record.action != "summary" or record.source != "engine":
            return True
        if (seconds := record.payload.get("seconds", self._due)) < self._due:
            return False
        self._due = seconds + self._interval
        return True
