"""Reads lists whose tags are never closed, at two sizes, and times `response.css` against plain parsel.

python -m benchmarks.slow_paths [ROWS]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import parsel

from benchmarks.heavy import Page
from declarative.definition import load
from declarative.inputs.hooks import load_hooks
from declarative.spider.reader import Reader
from rubberneck.model import Response

CELLS = "<a href=/item/{0}>Item {0}</a> <span class=price>${0}.50</span> <i>new</i> <i>sale</i>"
ROWS = {
    "closed": f"<div class=row>{CELLS}</div>",
    "an open `div`": f"<div class=row>{CELLS}",
    "an open inner `b`": "<div class=row><a href=/item/{0}>Item {0}</a><b><i>new</i><b><i>sale</i></div>",
    "an open `font`": f"<font><p class=row>{CELLS}</p>",
    "an open `table`": f"<table><tr><td class=row>{CELLS}",
    "nested `svg`": "<svg viewBox='0 0 9 9'><g class=row><text class=price>{0}</text></g>",
}
FIELDS = (
    "{name: 'a::text', url: {css: a, type: url}, price: {css: .price, type: price, visible: true}, "
    "tags: {css: i, many: true}, parts: {css: b, many: true}}"
)
WAYS = {
    "each": f"{{each: .row, fields: {FIELDS}}}",
    "siblings": f"{{each: {{css: .row, siblings: true}}, fields: {FIELDS}}}",
    "many": f"{{fields: {{rows: {{css: .row, many: true, fields: {FIELDS}}}}}, expand: [rows]}}",
}


def seconds(work: Callable[[], object], rounds: int = 3) -> float:
    """The least processor time of a few rounds."""
    times = []
    for _ in range(rounds):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def read(reader: Reader, row: str, count: int) -> None:
    body = "<body><noscript>Turn scripts on</noscript>" + "".join(map(row.format, range(count)))
    items = reader.read(Response("http://shop.test/", body=body), {}).items
    assert len(items) == count


def select(pages: list[str], selector_of: Callable[[str], parsel.Selector]) -> None:
    for page in map(selector_of, pages):
        assert page.css("h1::text").get() and page.css("img::attr(src)").getall() and page.css("#footer a").get()


def reader_of(page_type: str) -> Reader:
    with tempfile.TemporaryDirectory() as folder:
        text = f"start_urls: [http://shop.test/]\npages: {{list: {page_type}}}"
        definition = load(Path(folder, "shop.yaml"), text=text)
        return Reader(definition, load_hooks(definition))


def main(count: int = 4000) -> None:
    for way, page_type in WAYS.items():
        reader = reader_of(page_type)
        for name, row in ROWS.items():
            few, many = (seconds(partial(read, reader, row, size)) for size in (count, 10 * count))
            print(f"{way:10}{name:20}{few:6.2f} s{many:8.2f} s{many / few:6.1f} times", flush=True)
    pages = [Page(seed).html for seed in range(90)]
    ours = seconds(partial(select, pages, lambda text: Response("http://shop.test/", body=text).selector))
    plain = seconds(partial(select, pages, parsel.Selector))
    print(f"response.css {ours / len(pages) * 1000:.1f} ms a page, plain parsel {plain / len(pages) * 1000:.1f} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
