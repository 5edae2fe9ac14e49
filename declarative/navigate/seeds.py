"""The files that start URLs are read from."""

from collections.abc import Collection, Generator, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path

from rubberneck.errors import UsageError
from rubberneck.registry import suggest
from rubberneck.web import csv
from rubberneck.web.textfiles import open_text

# The longest line, far above the longest URL.
_LONGEST_LINE = 2**20
_MOST_TITLE_LINES = 10


def listed_urls(path: Path) -> Iterator[str]:
    for line in _lines(path):
        url = line.strip().lstrip("\ufeff")
        # A spreadsheet quotes a cell that has a comma.
        if len(url) > 1 and url[0] == url[-1] == '"':
            url = url[1:-1].replace('""', '"').strip()
        if url and not url.startswith("#"):
            yield url


def seed_rows(path: Path, needed: Collection[str]) -> Iterator[dict[str, str | None]]:
    """Each row by its column names, of which `needed` must be some. An empty cell is null."""
    try:
        with closing(_lines(path)) as lines:
            rows = csv.rows(_from_header(lines, needed))
            names = [name.strip() for name in next(rows, [])]
            for name in needed:
                if name not in names:
                    hint = suggest(name, filter(None, names))
                    raise UsageError(f"{path} has no column '{name}' in its first row; {hint}")
                if names.count(name) > 1:
                    raise UsageError(f"{path} has two columns named '{name}'; rename one")
            for number, row in enumerate(rows, 2):
                if any(cell.strip() for cell in row[len(names) :]):
                    raise UsageError(f"{path}: row {number} has more cells than the first; quote any with a delimiter")
                cells = [cell.strip() or None for cell in row] + [None] * len(names)
                yield dict(zip(names, cells, strict=False))
    except csv.BadCsv as error:
        raise UsageError(f"{path}: {error}") from error


def _from_header(lines: Iterator[str], needed: Collection[str]) -> Iterator[str]:
    """A title above the row that has the `needed` names becomes blank lines, which keep the others' numbers."""
    head = list(islice(lines, 3 * _MOST_TITLE_LINES))
    for title in range(min(len(head), _MOST_TITLE_LINES + 1)):
        with suppress(csv.BadCsv):
            if {name.strip() for name in next(csv.rows(head[title:]), [])}.issuperset(needed):
                return chain(["\n"] * title, head[title:], lines)
    return chain(head, lines)


def _lines(path: Path) -> Generator[str, None, None]:
    not_text = UsageError(f"{path} is not plain text; save it as CSV or text, in UTF-8")
    try:
        with path.open("rb") as file, open_text(file) as text:
            while line := text.readline(_LONGEST_LINE):
                if "\0" in line or line.startswith("PK\x03\x04"):  # a workbook, or UTF-16 without a BOM
                    raise not_text
                if len(line) == _LONGEST_LINE:
                    raise UsageError(f"{path} has a line longer than the limit of {_LONGEST_LINE:,} characters")
                yield line
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}. from_file is relative to the definition") from error
    except UnicodeError as error:
        raise not_text from error
