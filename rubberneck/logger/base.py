"""The logger's contract."""

from abc import ABC, abstractmethod

from rubberneck.model import LogRecord
from rubberneck.model.component import Component


class Logger(Component, ABC):
    """Called from one thread, which the whole crawl waits for."""

    @abstractmethod
    def emit(self, record: LogRecord) -> None: ...
