"""One pipeline or logger that stands for several, since the engine takes one of each."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Generic, TypeVar

from rubberneck.engine import stream
from rubberneck.logger import Logger
from rubberneck.model import Component, Context, Item, LogRecord, Stream
from rubberneck.pipeline import Pipeline

Member = TypeVar("Member", bound=Component)


class _Several(Component, Generic[Member]):
    def __init__(self, members: Sequence[Member]) -> None:
        self.members = members

    def bind(self, context: Context) -> None:
        for member in self.members:
            member.bind(context)

    def open(self) -> None:
        with ExitStack() as stack:
            for member in self.members:
                member.open()
                stack.callback(member.close)
            self._opened = stack.pop_all()

    def close(self) -> None:
        self._opened.close()


class Pipelines(_Several[Pipeline], Pipeline):
    def process_item(self, item: Item) -> Stream:
        for pipeline in self.members:
            yield from stream(pipeline.process_item(item.replace(item)))

    def flush(self) -> None:
        for pipeline in self.members:
            pipeline.flush()


class Loggers(_Several[Logger], Logger):
    def emit(self, record: LogRecord) -> None:
        for logger in self.members:
            logger.emit(record)
