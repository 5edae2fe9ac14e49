"""Outputs on this machine's disks."""

from collections.abc import Collection
from contextlib import suppress

from rubberneck import files, system
from rubberneck.errors import OutputError
from rubberneck.export.dataset import Columns, Dataset, TableRules
from rubberneck.export.destinations.base import Destination, Files
from rubberneck.export.formats import FORMATS, DatabaseFormat, ending_of, with_infix
from rubberneck.export.formats.tables import Tables
from rubberneck.export.notes import Notes


class LocalFiles(Files):
    """Files that are written under another name, and renamed when they are whole."""

    def prepare(self, columns: Columns, rules: TableRules) -> None:
        self.format.check(columns)
        files.check_writable(self.paths(columns, Notes()).values())

    def write(self, dataset: Dataset, rules: TableRules, notes: Notes) -> list[str]:
        paths = self.paths(dataset.tables, notes)
        with files.replacing(paths.values()) as drafts:
            self.format.write(dataset, dict(zip(paths, drafts, strict=True)), notes)
        return list(paths.values())

    def remove(self, item_types: Collection[str], rules: TableRules) -> None:
        for path in map(files.real_path, self.possible_paths(item_types)):
            if path.is_file():
                path.unlink()

    def may_exist(self, item_types: Collection[str]) -> bool:
        return any(files.real_path(path).exists() for path in self.possible_paths(item_types))

    def check_closed(self, item_types: Collection[str]) -> None:
        for path in self.possible_paths(item_types):
            check_closed(path)


class DatabaseFile(Destination[DatabaseFormat]):
    """A database in a file. It is written in place, so other programs may keep it open."""

    def prepare(self, columns: Columns, rules: TableRules) -> None:
        files.check_writable([self.target])
        path = files.real_path(self.target)
        with self.format.transaction(str(path) if path.exists() else ":memory:", commit=False) as database:
            Tables(database, rules, Notes()).check(columns)

    def write(self, dataset: Dataset, rules: TableRules, notes: Notes) -> list[str]:
        path = files.place(self.target)
        is_new = not path.exists()
        try:
            with self.format.transaction(str(path)) as database:
                Tables(database, rules, notes).write(dataset)
        except BaseException:
            with suppress(OSError):
                if is_new and not path.stat().st_size:
                    path.unlink()
            raise
        return [self.target]

    def remove(self, item_types: Collection[str], rules: TableRules) -> None:
        path = files.real_path(self.target)
        if not path.is_file():
            return
        with self.format.transaction(str(path)) as database:
            Tables(database, rules, Notes()).drop(item_types)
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
