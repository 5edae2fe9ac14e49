"""An output that has a file for each item."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from declarative.definition.item_paths import MARKDOWN, ItemPath
from declarative.folders import relative
from declarative.runs.outputs import item_record, markdown
from declarative.runs.outputs.item_names import Namer
from rubberneck import files
from rubberneck.export import Dataset, Notes, caseless, json_rows

# These are on disk, so that memory stays flat. `folded` is a name as a system that ignores letter case sees it.
_WORKING_TABLES = """
    CREATE TEMP TABLE wanted (position INTEGER PRIMARY KEY, path TEXT, is_changed INTEGER, content BLOB);
    CREATE TEMP TABLE given (name TEXT PRIMARY KEY, position INTEGER);
    CREATE TEMP TABLE taken (folded TEXT PRIMARY KEY, is_file INTEGER, last_number INTEGER DEFAULT 1);
"""


@dataclass
class Tally:
    """How many files were `renamed` and `removed`, and how many no item has but were `kept`, being edited."""

    renamed: int = 0
    removed: int = 0
    kept: int = 0


@dataclass(frozen=True)
class ItemFiles:
    """One that `is_own` is the definition's, and keeps its files when an edit names them after another field."""

    path: ItemPath
    body: str | None = None
    is_own: bool = True

    def partial(self) -> Self:
        """The same files in another folder: `docs.partial` for `docs`."""
        folder = Namer(self.path).folder
        has_name = os.path.basename(folder[:-1]) not in ("", ".", "..", "~")  # noqa: PTH119 (Path drops a dot)
        beside = f"{folder[:-1]}.partial/" if has_name else f"{folder}partial/"
        return replace(self, path=ItemPath((beside, *Namer(self.path).inside)))

    def prepare(self) -> None:
        """Raise if no file can be made in the folder."""
        with files.naming_errors(f"write {self.path.text}"):
            files.check_writable([self._folder / ".rubberneck-check"])

    def may_exist(self) -> bool:
        return self._folder.is_dir()

    def write(self, dataset: Dataset, state: Path, *, prunes: bool, reserved: Collection[str] = ()) -> Tally:
        """Write each file whole. `state` is the site's folder, and `reserved` are the paths of its other outputs.

        If it `prunes`, the files that it wrote before and that no item has now are removed.
        """
        with files.naming_errors(f"write {self.path.text}"), item_record.opened(state) as record:
            writer = _Writer(record, self._key(state), self._folder, Namer(self.path), reserved)
            writer.write((item, self._content(item)) for item in json_rows(dataset, Notes()))
            if prunes:
                writer.prune()
        return writer.tally

    def remove(self, state: Path) -> None:
        """Remove the files that it wrote, and their folder if that leaves it empty."""
        if self.may_exist() and self.write(Dataset({}, lambda: iter(()), ""), state, prunes=True).removed:
            with suppress(OSError):
                self._folder.rmdir()

    @property
    def _folder(self) -> Path:
        return files.real_path(Namer(self.path).folder)

    def _key(self, state: Path) -> str:
        inside = ItemPath(Namer(self.path).inside)
        return json.dumps([relative(self._folder, state), inside.shape if self.is_own else inside.text])

    def _content(self, item: dict[str, Any]) -> bytes:
        if self.path.ending == MARKDOWN:
            return markdown.document(item, self.body)
        return (json.dumps(item, ensure_ascii=False, indent=2) + "\n").encode(errors="backslashreplace")


class _Writer:
    """A file is in the record before it is on the disk, so that a kill leaves none that passes for the user's."""

    def __init__(
        self, record: sqlite3.Connection, output: str, folder: Path, namer: Namer, reserved: Collection[str]
    ) -> None:
        self.tally = Tally()
        self._record = record
        self._output = output
        self._folder = folder
        self._namer = namer
        self._reserved = {caseless(str(files.real_path(path))) for path in reserved}
        record.executescript(_WORKING_TABLES)

    def write(self, items: Iterable[tuple[dict[str, Any], bytes]]) -> None:
        self._record.execute("BEGIN")
        for item, content in items:
            names, is_changed = self._namer.names(item)
            self._record.execute("INSERT INTO wanted VALUES (NULL, ?, ?, ?)", ("/".join(names), is_changed, content))
        self._record.execute("COMMIT")

        self._record.execute("BEGIN IMMEDIATE")
        self._settle_after_a_kill()
        self._give_names()
        claim = """
            INSERT INTO files VALUES (?, ?, NULL, ?)
            ON CONFLICT (output, name) DO UPDATE SET pending = excluded.pending
        """
        self._record.executemany(claim, ((self._output, name, _digest(content)) for name, content in self._files()))
        self._record.execute("COMMIT")

        for name, content in self._files():
            path = self._folder / name
            # A file that is right already keeps its date, for the programs that go by it.
            if _digest_of_file(path) != _digest(content):
                with files.Draft(files.place(path)) as draft:
                    draft.keep_permissions()
                    draft.write(content)
                    draft.commit()
        done = "UPDATE files SET written = pending, pending = NULL WHERE output = ? AND pending IS NOT NULL"
        self._record.execute(done, (self._output,))

    def prune(self) -> None:
        stale = "FROM files WHERE output = ? AND name NOT IN (SELECT name FROM given)"
        for name, written in self._record.execute(f"SELECT name, written {stale}", (self._output,)):
            path = self._folder / name
            found = _digest_of_file(path)
            if found == written:
                path.unlink()
                self.tally.removed += 1
                self._remove_empty_folders(name)
            elif found is not None:
                self.tally.kept += 1
        self._record.execute(f"DELETE {stale}", (self._output,))

    def _files(self) -> Iterator[tuple[str, bytes]]:
        return self._record.execute("SELECT name, content FROM given JOIN wanted USING (position)")

    def _settle_after_a_kill(self) -> None:
        """Find out which files an attempt that broke off has written."""
        query = "SELECT name, pending FROM files WHERE output = ? AND pending IS NOT NULL"
        swept = None
        for name, pending in self._record.execute(query, (self._output,)):
            path = self._folder / name
            if path.parent != swept:
                swept = path.parent
                files.sweep(swept)
            if _digest_of_file(path) == pending:
                self._record.execute(
                    "UPDATE files SET written = pending WHERE output = ? AND name = ?", (self._output, name)
                )
        self._record.execute("DELETE FROM files WHERE output = ? AND written IS NULL", (self._output,))
        self._record.execute(
            "UPDATE files SET pending = NULL WHERE output = ? AND pending IS NOT NULL", (self._output,)
        )

    def _give_names(self) -> None:
        # Names that need no change go first, so that a changed one never takes their place.
        for position, path in self._record.execute("SELECT position, path FROM wanted WHERE NOT is_changed"):
            *folders, _ = path.split("/")
            above = ["/".join(folders[: depth + 1]) for depth in range(len(folders))]
            if all(self._take(folder, is_file=False) for folder in above) and self._take(path, is_file=True):
                self._record.execute("INSERT INTO given VALUES (?, ?)", (path, position))
        self._record.execute("CREATE TEMP TABLE named AS SELECT position FROM given")
        left = "SELECT position, path FROM wanted WHERE position NOT IN (SELECT position FROM named)"
        for position, path in self._record.execute(left):
            *folders, name = path.split("/")
            inside = ""
            for folder in folders:
                inside = self._take_nearest(inside, folder, is_file=False) + "/"
            given = self._take_nearest(inside, name, is_file=True)
            self._record.execute("INSERT INTO given VALUES (?, ?)", (given, position))
            self.tally.renamed += 1

    def _take_nearest(self, inside: str, name: str, *, is_file: bool) -> str:
        """Take the name, or else the first with a number that is free."""
        if self._take(inside + name, is_file=is_file):
            return inside + name
        # Files go on from the last number, since many may want one name. Items share a folder, so those start anew.
        folded = caseless(inside + name)
        last = self._record.execute("SELECT last_number FROM taken WHERE folded = ?", (folded,)).fetchone()
        number = last[0] if last and is_file else 1
        while True:
            number += 1
            choice = inside + self._namer.numbered(name, number, is_file=is_file)
            if self._take(choice, is_file=is_file):
                break
        if is_file:
            remember = "INSERT INTO taken VALUES (?, 1, ?) ON CONFLICT (folded) DO UPDATE SET last_number = ?"
            self._record.execute(remember, (folded, number, number))
        return choice

    def _take(self, name: str, *, is_file: bool) -> bool:
        folded = caseless(name)
        taken = self._record.execute("SELECT is_file FROM taken WHERE folded = ?", (folded,)).fetchone()
        if taken and (is_file or taken[0]):
            return False
        if not self._is_free(name, is_file=is_file):
            return False
        self._record.execute("INSERT OR IGNORE INTO taken (folded, is_file) VALUES (?, ?)", (folded, is_file))
        return True

    def _is_free(self, name: str, *, is_file: bool) -> bool:
        path = self._folder / name
        # A link may lead out of the folder.
        if path.is_symlink() or caseless(str(path)) in self._reserved:
            return False
        if not path.exists():
            return True
        if not is_file:
            return path.is_dir()
        ours = self._record.execute("SELECT 1 FROM files WHERE output = ? AND name = ?", (self._output, name))
        return path.is_file() and ours.fetchone() is not None

    def _remove_empty_folders(self, name: str) -> None:
        with suppress(OSError):
            for folder in Path(name).parents[:-1]:
                (self._folder / folder).rmdir()


def _digest(content: bytes) -> bytes:
    return sha256(content).digest()


def _digest_of_file(path: Path) -> bytes | None:
    """None if there is no ordinary file, or if a link leads to it."""
    if not path.is_file() or files.real_path(path) != path:
        return None
    return _digest(path.read_bytes())
