"""The contract of a destination."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Generic, TypeVar

from rubberneck.export.dataset import Columns, Dataset, TableRules
from rubberneck.export.formats import FileFormat, Format, with_infix
from rubberneck.export.names import FILE_NAMES
from rubberneck.export.notes import Notes

FormatT = TypeVar("FormatT", bound=Format)


class Destination(ABC, Generic[FormatT]):
    """Where one output goes. It raises `OSError` or `OutputError` with the cause alone; its caller names the target."""

    def __init__(self, target: str, format: FormatT) -> None:
        self.target = target
        self.format = format

    @abstractmethod
    def prepare(self, columns: Columns, rules: TableRules) -> None:
        """Raise if `write` is bound to fail."""

    @abstractmethod
    def write(self, dataset: Dataset, rules: TableRules, notes: Notes) -> list[str]:
        """Write all or nothing, and give the paths written."""

    @abstractmethod
    def remove(self, item_types: Collection[str], rules: TableRules) -> None:
        """Undo `write`, if it took place."""

    @abstractmethod
    def may_exist(self, item_types: Collection[str]) -> bool:
        """Whether an earlier output may be there, as far as this machine can tell."""

    @abstractmethod
    def partial_target(self) -> str | None:
        """The target that an unhealthy run writes instead, or None if there is no earlier output to spare."""

    def check_closed(self, item_types: Collection[str]) -> None:
        """Raise if another program has the output open, and so keeps it from being replaced."""


class Files(Destination[FileFormat]):
    """A file, or one for each item type, that is replaced whole."""

    def partial_target(self) -> str:
        return with_infix(self.target, "partial")

    def paths(self, item_types: Collection[str], notes: Notes) -> dict[str, str]:
        """The files by item type: out.TYPE.csv where several need a file each, and otherwise the target alone."""
        if not self.format.file_per_type or len(item_types) < 2:
            return {next(iter(item_types), ""): self.target}
        names = FILE_NAMES.assign(item_types, notes)
        return {item_type: with_infix(self.target, name) for item_type, name in names.items()}

    def possible_paths(self, item_types: Collection[str]) -> set[str]:
        """The target is always among them, since an earlier run may have had a single item type."""
        return {self.target, *self.paths(item_types, Notes()).values()}
