"""Outputs in a cloud store, such as S3, by way of fsspec."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, BinaryIO

from rubberneck.errors import OutputError, RubberneckError, import_extra
from rubberneck.export.dataset import Columns, Dataset, TableRules
from rubberneck.export.destinations.base import Files
from rubberneck.export.formats import FORMATS, FileFormat, ending_of
from rubberneck.export.notes import Notes

# The package that fsspec needs for each scheme.
PACKAGES = {"s3://": "s3fs", "gs://": "gcsfs", "az://": "adlfs"}


class CloudFiles(Files):
    """Objects that are made on this machine and then uploaded. A store shows an upload only once it is whole."""

    def prepare(self, columns: Columns, rules: TableRules) -> None:
        self.format.check(columns)
        # No store says whether a write would be allowed, other than by taking one.
        probe = f"{self.target.rpartition('/')[0]}/.rubberneck-check"
        with self._store() as store:
            store.pipe_file(probe, b"")
            with suppress(OSError):  # the right to remove is not needed
                store.rm_file(probe)

    def write(self, dataset: Dataset, rules: TableRules, notes: Notes) -> list[str]:
        paths = self.paths(dataset.tables, notes)
        with TemporaryDirectory(prefix="rubberneck-") as folder:
            drafts = {item_type: Path(folder, str(number)) for number, item_type in enumerate(paths)}
            with ExitStack() as stack:
                sinks = {name: _Draft(stack.enter_context(path.open("wb")), folder) for name, path in drafts.items()}
                self.format.write(dataset, sinks, notes)
            with self._store() as store:
                for item_type, path in paths.items():
                    store.put_file(str(drafts[item_type]), path)
        return list(paths.values())

    def remove(self, item_types: Collection[str], rules: TableRules) -> None:
        # Whoever may only upload can neither see nor remove what an unhealthy run left.
        with self._store() as store, suppress(PermissionError):
            for path in self.possible_paths(item_types):
                if store.isfile(path):
                    store.rm_file(path)

    def may_exist(self, item_types: Collection[str]) -> bool:
        return True

    @contextmanager
    def _store(self) -> Iterator[Any]:
        protocol = self.target.partition("://")[0]
        package = PACKAGES[f"{protocol}://"]
        if package == "s3fs":
            import_extra(package, "cloud")
        try:
            import fsspec

            make = fsspec.get_filesystem_class(protocol)
        except ImportError as error:
            raise RubberneckError(f"{protocol}:// needs the package {package}; install it beside Rubberneck") from error
        try:
            yield make(skip_instance_cache=True, use_listings_cache=False)
        except Exception as error:  # each store's library has errors of its own
            cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
            raise OutputError(" ".join(cause.split()) or type(error).__name__) from error


@dataclass(frozen=True)
class _Draft:
    file: BinaryIO
    folder: str

    def scratch_folder(self) -> Path:
        return Path(mkdtemp(dir=self.folder))


def cloud_destination(target: str) -> CloudFiles | None:
    """The destination of a URL, or None unless it names a bucket and a file format."""
    format = FORMATS.get(ending_of(target) or "")
    bucket, _, name = target.partition("://")[2].partition("/")
    return CloudFiles(target, format) if bucket and name and isinstance(format, FileFormat) else None
