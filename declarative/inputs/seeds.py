"""The user's files of URLs and of rows: text, CSV or a workbook."""

import json
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from declarative.definition.formats import FORMATS
from rubberneck.errors import UsageError
from rubberneck.registry import suggest
from rubberneck.web.sheets import csv, workbook
from rubberneck.web.sheets.cells import BadSheet
from rubberneck.web.sheets.header import folded
from rubberneck.web.textfiles import open_text

# The longest line, far above the longest URL.
_LONGEST_LINE = 2**20
_SCHEMES = ("http://", "https://")


def listed_urls(path: Path) -> Iterator[str]:
    """The addresses in a file. What is above the first and is plainly none, as a heading is, is passed over."""
    with _naming_errors(path):
        entries = map(_address_in, _workbook(path)) if _is_workbook(path) else map(_unquoted, _lines(path))
        has_begun = False
        for url in entries:
            if url and not url.startswith("#"):
                has_begun = has_begun or "/" in url or ("." in url and " " not in url)
                if has_begun:
                    yield url


def seed_rows(path: Path, needed: Collection[str], others: Iterable[str] = ()) -> Iterator[dict[str, str | None]]:
    """Each row by its column names. An empty cell is null.

    The `needed` names must be columns. These and the `others` find theirs whatever its letter case.
    """
    with _naming_errors(path), closing(_rows(path, needed)) as rows:
        header = [name.strip() for name in next(rows, [])]
        places = {name: place for place, name in enumerate(header)}
        for name in (*needed, *others):
            alike = [place for place, title in enumerate(header) if folded(title) == folded(name)]
            found = [place for place in alike if header[place] == name] or alike
            if len(found) == 1:
                places[name] = found[0]
            elif name in needed and found:
                raise UsageError(f"{path} has two columns named '{name}'; rename one")
            elif name in needed:
                raise UsageError(f"{path} has no column '{name}' in its header; {suggest(name, filter(None, header))}")
        for number, row in enumerate(rows, 2):
            if len(row) > len(header) and not _is_workbook(path) and any(map(str.strip, row[len(header) :])):
                raise UsageError(f"{path}: row {number} has more cells than the first; quote any with a delimiter")
            row += [""] * (len(header) - len(row))
            yield {name: row[place].strip() or None for name, place in places.items()}


def lookup_rows(path: Path, needed: Collection[str]) -> Iterator[Any]:
    """The rows of a lookup's file, which may also be a JSON list."""
    if path.suffix.lower() != ".json":
        return seed_rows(path, needed)
    try:
        rows = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error
    if not isinstance(rows, list):
        raise UsageError(f"{path} must hold a list of objects")
    return iter(rows)


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() in FORMATS["xlsx"].media_types


def _rows(path: Path, needed: Collection[str]) -> Generator[list[str], None, None]:
    if _is_workbook(path):
        with path.open("rb") as file:
            yield from workbook.rows(file, needed)
    else:
        with closing(_lines(path)) as lines:
            yield from csv.rows(lines, needed)


def _workbook(path: Path) -> Iterator[list[str]]:
    with path.open("rb") as file:
        yield from workbook.all_rows(file)


def _address_in(row: list[str]) -> str:
    cells = [cell.strip() for cell in row if cell.strip()]
    return next((cell for cell in cells if cell.lower().startswith(_SCHEMES)), cells[0])


def _unquoted(line: str) -> str:
    """A line without the quotes that a spreadsheet puts around a cell that has a comma."""
    url = line.strip().lstrip("\ufeff")
    return url[1:-1].replace('""', '"').strip() if len(url) > 1 and url[0] == url[-1] == '"' else url


def _lines(path: Path) -> Generator[str, None, None]:
    with path.open("rb") as file, open_text(file) as text:
        while line := text.readline(_LONGEST_LINE):
            if "\0" in line or line.startswith("PK\x03\x04"):  # a workbook, or UTF-16 without a BOM
                raise UnicodeError
            if len(line) == _LONGEST_LINE:
                raise UsageError(f"{path} has a line longer than the limit of {_LONGEST_LINE:,} characters")
            yield line


@contextmanager
def _naming_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BadSheet as error:
        raise UsageError(f"{path}: {error}") from error
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}. from_file is relative to the definition") from error
    except UnicodeError as error:
        raise UsageError(f"{path} is not plain text; save it as CSV or text in UTF-8, or as NAME.xlsx") from error
