"""The formats of outputs. Each is a module of this package, which is imported when it is first used."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass
from gzip import GzipFile
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import BinaryIO, Protocol, TypeAlias, cast

from rubberneck.export.dataset import Columns, Dataset
from rubberneck.export.formats.database import Database
from rubberneck.export.notes import Notes


class Sink(Protocol):
    """What a destination gives a format to write to, such as the draft of a local file. The format leaves it open."""

    @property
    def file(self) -> BinaryIO: ...

    def scratch_folder(self) -> Path:
        """A folder for the format's own temporary files."""


class _Gzipped:
    def __init__(self, sink: Sink) -> None:
        # Without a name and a time in it, the same items give the same bytes.
        self.file = cast(BinaryIO, GzipFile("", "wb", compresslevel=6, fileobj=sink.file, mtime=0))
        self.scratch_folder = sink.scratch_folder

    def close(self) -> None:
        self.file.close()


@dataclass(frozen=True)
class FileFormat:
    """A format that turns items into bytes, wherever those go.

    Its module has `write(dataset, sink, notes)`. If a file holds only one item type, that takes a mapping of item
    types to sinks. It may have `check(columns)` too. They raise `OSError` or `OutputError` with the cause alone.
    """

    module: str
    file_per_type: bool = False
    is_json: bool = False
    is_gzipped: bool = False

    def check(self, columns: Columns) -> None:
        """Raise if the format's library is missing, or if it cannot hold these columns."""
        module = _load(self.module)
        if hasattr(module, "check"):
            module.check(columns)

    def write(self, dataset: Dataset, sinks: Mapping[str, Sink], notes: Notes) -> None:
        """Fill the sinks, of which there is one for each item type if `file_per_type`, and otherwise just one."""
        module = _load(self.module)
        with ExitStack() as stack:
            if self.is_gzipped:
                sinks = {name: stack.enter_context(closing(_Gzipped(sink))) for name, sink in sinks.items()}
            if self.file_per_type:
                module.write(dataset, sinks, notes)
            else:
                (sink,) = sinks.values()
                module.write(dataset, sink, notes)


@dataclass(frozen=True)
class DatabaseFormat:
    """A format whose tables are changed in place, beside others that are not ours. Its module has `transaction`."""

    module: str

    def transaction(self, address: str, *, commit: bool = True) -> AbstractContextManager[Database]:
        """A transaction that is committed at its end, unless it fails or `commit` is false."""
        return cast(AbstractContextManager[Database], _load(self.module).transaction(address, commit=commit))


Format: TypeAlias = FileFormat | DatabaseFormat

JSON_LINES = FileFormat("jsonl", is_json=True)
SQLITE = DatabaseFormat("sqlite")
POSTGRES = DatabaseFormat("postgres")

# The formats that a file's name can ask for, by its ending.
FORMATS: dict[str, Format] = {
    ".jsonl": JSON_LINES,
    ".json": FileFormat("json", is_json=True),
    ".csv": FileFormat("csv", file_per_type=True),
    ".xlsx": FileFormat("excel"),
    ".parquet": FileFormat("parquet", file_per_type=True),
    ".db": SQLITE,
    ".sqlite": SQLITE,
    ".jsonl.gz": FileFormat("jsonl", is_json=True, is_gzipped=True),
    ".csv.gz": FileFormat("csv", file_per_type=True, is_gzipped=True),
}


def ending_of(name: str) -> str | None:
    """The key of `FORMATS` that a file's name ends with, in any letter case."""
    return next((ending for ending in FORMATS if name.lower().endswith(ending)), None)


def with_infix(name: str, infix: str) -> str:
    """A known file name with a word before its ending, such as out.partial.csv for out.csv."""
    start = len(name) - len(ending_of(name) or "")
    return f"{name[:start]}.{infix}{name[start:]}"


def _load(module: str) -> ModuleType:
    return import_module(f"{__name__}.{module}")
