"""The contract of a destination."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Generic, TypeVar

from rubberneck.export.dataset import Columns, Dataset
from rubberneck.export.formats import Format
from rubberneck.export.notes import Notes

FormatT = TypeVar("FormatT", bound=Format)


class Destination(ABC, Generic[FormatT]):
    """Where one output goes. It raises `OSError` or `OutputError` with the cause alone; its caller names the target."""

    def __init__(self, target: str, format: FormatT) -> None:
        self.target = target
        self.format = format

    @abstractmethod
    def prepare(self, columns: Columns, append: bool) -> None:
        """Raise if `write` is bound to fail."""

    @abstractmethod
    def write(self, dataset: Dataset, append: bool, notes: Notes) -> list[str]:
        """Write all or nothing, and give the paths written."""

    @abstractmethod
    def remove(self, item_types: Collection[str]) -> None:
        """Undo `write`, if it took place."""

    @abstractmethod
    def may_exist(self, item_types: Collection[str]) -> bool:
        """Whether an earlier output may be there, as far as this machine can tell."""

    @abstractmethod
    def partial_target(self) -> str | None:
        """The target that an unhealthy run writes instead, or None if there is no earlier output to spare."""

    def check_closed(self, item_types: Collection[str]) -> None:
        """Raise if another program has the output open, and so keeps it from being replaced."""
