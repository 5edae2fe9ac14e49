"""Outputs on this machine's disks."""

from collections.abc import Collection
from contextlib import suppress

from rubberneck import files, system
from rubberneck.errors import OutputError
from rubberneck.export.dataset import Columns, Dataset
from rubberneck.export.destinations.base import Destination
from rubberneck.export.formats import FORMATS, DatabaseFormat, FileFormat, ending_of, with_infix
from rubberneck.export.names import FILE_NAMES
from rubberneck.export.notes import Notes


class LocalFiles(Destination[FileFormat]):
    """A file, or one for each item type, that is replaced whole."""

    def prepare(self, columns: Columns, append: bool) -> None:
        self.format.check(columns)
        files.check_writable(self._paths(columns, Notes()).values())

    def write(self, dataset: Dataset, append: bool, notes: Notes) -> list[str]:
        paths = self._paths(dataset.tables, notes)
        with files.replacing(paths.values()) as drafts:
            self.format.write(dataset, dict(zip(paths, drafts, strict=True)), notes)
        return list(paths.values())

    def remove(self, item_types: Collection[str]) -> None:
        for path in map(files.real_path, self._possible_paths(item_types)):
            if path.is_file():
                path.unlink()

    def may_exist(self, item_types: Collection[str]) -> bool:
        return any(files.real_path(path).exists() for path in self._possible_paths(item_types))

    def partial_target(self) -> str:
        return with_infix(self.target, "partial")

    def check_closed(self, item_types: Collection[str]) -> None:
        for path in self._possible_paths(item_types):
            check_closed(path)

    def _paths(self, item_types: Collection[str], notes: Notes) -> dict[str, str]:
        """The files by item type: out.TYPE.csv where several need a file each, and otherwise the target alone."""
        if not self.format.file_per_type or len(item_types) < 2:
            return {next(iter(item_types), ""): self.target}
        names = FILE_NAMES.assign(item_types, notes)
        return {item_type: with_infix(self.target, name) for item_type, name in names.items()}

    def _possible_paths(self, item_types: Collection[str]) -> set[str]:
        """The target is always among them, since an earlier run may have had a single item type."""
        return {self.target, *self._paths(item_types, Notes()).values()}


class DatabaseFile(Destination[DatabaseFormat]):
    """A database in a file. It is written in place, so other programs may keep it open."""

    def prepare(self, columns: Columns, append: bool) -> None:
        files.check_writable([self.target])
        path = files.real_path(self.target)
        with self.format.transaction(str(path) if path.exists() else ":memory:", commit=False) as database:
            database.check(columns, append)

    def write(self, dataset: Dataset, append: bool, notes: Notes) -> list[str]:
        path = files.place(self.target)
        is_new = not path.exists()
        try:
            with self.format.transaction(str(path)) as database:
                database.write(dataset, append, notes)
        except BaseException:
            with suppress(OSError):
                if is_new and not path.stat().st_size:
                    path.unlink()
            raise
        return [self.target]

    def remove(self, item_types: Collection[str]) -> None:
        path = files.real_path(self.target)
        if not path.is_file():
            return
        with self.format.transaction(str(path)) as database:
            database.drop(item_types)
            holds_more = database.execute("SELECT 1 FROM sqlite_master").fetchall()
        if not holds_more:
            path.unlink()

    def may_exist(self, item_types: Collection[str]) -> bool:
        return files.real_path(self.target).exists()

    def partial_target(self) -> str:
        return with_infix(self.target, "partial")


def local_destination(target: str) -> LocalFiles | DatabaseFile | None:
    """The destination of a path, or None if its ending names no format."""
    ending = ending_of(target)
    if ending is None:
        return None
    format = FORMATS[ending]
    if isinstance(format, DatabaseFormat):
        return DatabaseFile(target, format)
    return LocalFiles(target, format)


def check_closed(path: str) -> None:
    """Windows can't replace a file that a program has open, nor rename it, even to its own name."""
    real = files.real_path(path)
    if system.IS_WINDOWS and real.is_file():
        try:
            real.rename(real)
        except PermissionError as error:
            raise OutputError(f"cannot write {path}: another program has it open; close it there") from error
