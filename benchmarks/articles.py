"""Scores `article: text` on pages of Zyte's article extraction benchmark.

    python benchmarks/articles.py FOLDER [--verbose]

FOLDER has each page as NAME.html.xz, and an `expected.json` whose `bodies` map each NAME to its article's text.
The measure is the benchmark's: runs of four words, with precision and recall each averaged over the pages.
"""

import argparse
import json
import lzma
import re
from collections import Counter
from pathlib import Path
from statistics import fmean
from time import process_time

from declarative.definition.model import Field, Selection
from declarative.extract import Extractor
from rubberneck.model import Response

TEXT = Field(name="text", selection=Selection(article="text"))


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)) if words)


def article_text(body: bytes) -> str:
    response = Response("http://news.test/", body=body, headers={"Content-Type": "text/html; charset=utf-8"})
    return Extractor().page(response, "main", None, {}).value(TEXT) or ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", action="store_true", help="show each page's precision and recall")
    arguments = parser.parse_args()
    labels = json.loads((arguments.folder / "expected.json").read_bytes())["bodies"]
    article_text(b"<p>This loads the library.</p>")
    precisions = []
    recalls = []
    seconds = 0.0
    for name, label in labels.items():
        body = lzma.decompress((arguments.folder / f"{name}.html.xz").read_bytes())
        began = process_time()
        text = article_text(body)
        seconds += process_time() - began
        found = shingles(text)
        right = shingles(label)
        shared = (found & right).total()
        if found:
            precisions.append(shared / found.total())
        if right:
            recalls.append(shared / right.total())
        if arguments.verbose:
            print(f"{name[:12]}  {shared / (found.total() or 1):.3f}  {shared / (right.total() or 1):.3f}")
    precision = fmean(precisions)
    recall = fmean(recalls)
    print(
        f"{len(labels)} pages: F1 {2 * precision * recall / (precision + recall):.3f}, precision {precision:.3f}, "
        f"recall {recall:.3f}, {seconds / len(labels) * 1000:.0f} ms a page"
    )


if __name__ == "__main__":
    main()
