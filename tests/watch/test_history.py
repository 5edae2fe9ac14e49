"""Where changes are written, and how they are kept."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import feedparser
import openpyxl
import pyarrow.parquet
import pytest
from lxml import html

from tests.support.command import read_items
from tests.watch.conftest import LIST

KEPT = Path(".rubberneck/site/watch.db")
HOSTILE = "&lt;script&gt;boom()&lt;/script&gt; \x1b[2J\ufffe"


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_every_format_holds_the_whole_history_whatever_o_says(shop):
    shop.begin("ignore: url, output: [c.csv, c.json, c.jsonl, c.xlsx, c.parquet, c.db]")
    header = ["change", "at", "run", "name", "price", "url", "price_before"]
    assert table("c.csv") == [header]
    for prices in ({"n1": 5}, {"n1": 5, "mug": 1}):
        shop.stock(**prices)
        shop.run("-o", "other.csv")
    changed, new = history = shop.history()
    assert json.loads(Path("c.json").read_bytes()) == read_items("c.jsonl") == history
    rows = [
        ("changed", changed["at"], 2, "n1", 5, changed["item"]["url"], 101),
        ("new", new["at"], 3, "mug", 1, new["item"]["url"], None),
    ]
    assert list(openpyxl.load_workbook("c.xlsx")["site"].values) == [tuple(header), *rows]
    assert [tuple(row.values()) for row in pyarrow.parquet.read_table("c.parquet").to_pylist()] == rows
    with closing(sqlite3.connect("c.db")) as database:
        assert database.execute(f"SELECT {', '.join(header)} FROM site").fetchall() == rows


def test_a_field_with_the_name_of_a_column_of_ours_moves_aside(shop):
    shop.begin("output: c.csv", LIST.replace("price:", "change:").replace("url:", "change_before:"))
    shop.stock(n1=5)
    shop.run()
    row = dict(zip(*table("c.csv"), strict=True))
    assert (row["change"], row["change_2"], row["change_2_before"]) == ("changed", "5", "101")
    assert row["change_before"].endswith("/p/n1") and "'change' is named 'change_2'" in shop.said


def test_a_feed_parser_reads_the_newest_changes_as_text(shop):
    shop.begin("output: c.atom")
    empty = feedparser.parse("c.atom")
    assert (empty.bozo, empty.version, empty.entries) == (False, "atom10", [])
    shop.stock(**{f"m{n}": n for n in range(220)})
    shop.run()
    shop.stock(f"<li><b>{HOSTILE}</b><a href='javascript:boom()'></a></li>", n1=5, **{f"m{n}": n for n in range(220)})
    shop.run()
    feed = feedparser.parse("c.atom")
    assert not feed.bozo and feed.feed.id == empty.feed.id
    assert [entry.id for entry in feed.entries] == [f"urn:uuid:{one['id']}" for one in shop.history()[:-201:-1]]
    hostile, changed, *_ = feed.entries
    assert (changed.title, changed.link) == ("Changed: n1 (price: 101 → 5)", f"{shop.web.url}/p/n1")
    assert hostile.title.startswith("New: <script>boom()</script>") and not hostile.get("links")
    assert hostile.title_detail.type == hostile.content[0].type == "text/plain"


def test_the_report_lists_changes_and_draws_numbers_and_the_terminal_is_safe(shop):
    shop.begin()
    for price in (90, 95):
        shop.stock(f"<li><b>{HOSTILE}{price}</b></li>", n1=price)
        shop.run("--report", "r.html")
    page = html.parse("r.html")
    assert page.xpath("//*[@class='totals charts']//svg/@aria-label") == ["price: 101, 90, 95"]
    assert "price: 90 → 95" in page.getroot().text_content() and not page.xpath("//script")
    shop.cli("changes", "site.yaml", "--since", "1h")
    assert len(shop.cli.out.splitlines()) == 6 and "price: 101 → 90" in shop.cli.out and "\x1b" not in shop.cli.out


def test_an_output_of_watch_replaces_nothing_else(shop):
    shop.define("output: site.jsonl")
    shop.cli("run", "site.yaml", code=2)
    assert "given twice" in shop.cli.said and shop.web.hits == []
    shop.begin("output: c.atom")
    shop.cli("changes", "site.yaml", "-o", KEPT, code=2)
    shop.cli.write(Path("site.yaml").read_text(encoding="utf-8"), "other.yaml")
    shop.cli("run", "site.yaml", "other.yaml", code=2)
    assert "would both write c.atom" in shop.cli.said


def test_an_output_that_fails_holds_up_no_message_and_records_nothing_twice(shop, hook):
    shop.begin(f"output: c.csv, notify: '{hook.url}'")
    shop.stock(mug=1)
    page = shop.web.routes["/"]
    shop.web["/"] = lambda hit: Path("c.csv").unlink() or Path("c.csv").mkdir() or page
    assert shop.run(code=1) == [("new", "mug")] and "cannot write c.csv" in shop.said
    Path("c.csv").rmdir()
    assert shop.run() == [] and "Changes: 1 new" in shop.said
    assert len(table("c.csv")) == 2
    assert [json.loads(hit.body)["event"] for hit in hook.hits] == ["changes", "unhealthy", "recovered"]


def test_only_clean_watch_forgets(shop):
    shop.begin()
    for price in (1, 2):
        shop.cli("clean", "site.yaml", "--all")
        shop.stock(n1=price)
        assert len(shop.run()) == 1 and shop.stats["changes"]["changed"] == 1
    shop.cli("clean", "site.yaml", "--watch")
    assert shop.history() == [] and not KEPT.exists()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data[:60] + (9).to_bytes(4) + data[64:], "newer Rubberneck (format 9"),
        (lambda data: b"nonsense" * 1000, "clean --watch"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(shop, spoil, words):
    shop.begin()
    KEPT.write_bytes(spoiled := spoil(KEPT.read_bytes()))
    for command in ("run", "changes"):
        shop.cli(command, "site.yaml", code=1)
        assert words in shop.cli.said and KEPT.read_bytes() == spoiled
    shop.cli("clean", "site.yaml", "--watch")
    assert shop.run() == []
