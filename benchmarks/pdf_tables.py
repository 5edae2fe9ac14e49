"""How well the main table of a PDF is read: `python benchmarks/pdf_tables.py FOLDER [--show NAME]`.

Each folder in FOLDER has a `file.pdf` and an `expected.json`, with the table's `header`, its `rows`, and its `pages`,
such as "2-3", or null for all. A cell is right if its text and its column are. Empty columns do not count, nor do rows
that have only the header's words. The score is the mean of the files' F1.
"""

import argparse
import json
import re
import time
from collections import Counter
from importlib import import_module
from pathlib import Path

from declarative.definition.model import Each, PageType, Selection
from declarative.extract import Extractor
from rubberneck.model import Response

MAIN = Each(selection=Selection(css=("table.main",)), table=True)


def words(row: list[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(row).lower()))


def cells(rows: list[list[str]]) -> Counter[tuple[int, str]]:
    return Counter((column, text) for row in rows for column, text in enumerate(row) if text)


def table_of(path: Path, pages: tuple[int, int] | None) -> list[list[str]]:
    """The header and the rows, as a definition gets them."""
    page_type = PageType(name="main", format="pdf", each=MAIN, page_range=pages)
    page = Extractor().page_of(Response("http://pdf.test/", body=path.read_bytes()), page_type, {})
    items = [record.values for record in page.items(page_type).records]
    names = list(dict.fromkeys(name for item in items for name in item))
    return [names, *([" ".join((item.get(name) or "").split()) for name in names] for item in items)]


def found_cells(rows: list[list[str]], header: list[str]) -> Counter[tuple[int, str]]:
    rows = [row for row in rows if not words(row) <= words(header)]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    return cells([list(row) for row in zip(*columns, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", help="list the wrong cells of the files whose names have this")
    options = parser.parse_args()
    import_module("declarative.extract.formats.pdf")  # before the clock starts
    scores = []
    seconds = 0.0
    page_count = 0
    for case in sorted(options.folder.iterdir()):
        truth = json.loads((case / "expected.json").read_bytes())
        ends = [int(page) for page in (truth["pages"] or "1").split("-")]
        began = time.process_time()
        header, *rows = table_of(case / "file.pdf", (ends[0], ends[-1]) if truth["pages"] else None)
        seconds += time.process_time() - began
        page_count += ends[-1] - ends[0] + 1
        found = found_cells(rows, truth["header"])
        wanted = cells(truth["rows"])
        scores.append(2 * (found & wanted).total() / (found.total() + wanted.total()))
        print(f"{scores[-1]:.3f}  {case.name}")
        if options.show is not None and options.show in case.name:
            print(f"  header {header}\n  extra {list(found - wanted)[:12]}\n  missing {list(wanted - found)[:12]}")
    print(f"mean cell F1 {sum(scores) / len(scores):.3f}, at {seconds / page_count:.2f} s a page")


if __name__ == "__main__":
    main()
