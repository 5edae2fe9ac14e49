"""Runs, their results, and coming back later, in Chromium."""

import csv
import re
from pathlib import Path

import openpyxl

from declarative.practice.books import BOOKS, books_on
from tests.support.server import wait_until

RULES = """\
start_urls: [{url}/]
pages:
  books:
    each: article.product_pod  # a card
    fields:
      title: h3 a
      price: {{css: p.price_color, type: price}}
    next: li.next a
output: shop.csv
"""


def run(person, mode, verdict):
    person.press("Run")
    person.choose(mode)
    person.tab.get_by_role("heading", name=verdict).wait_for()


def downloaded(person, label):
    with person.tab.expect_download() as download:
        person.press(label)
    download.value.save_as(download.value.suggested_filename)
    return Path(download.value.suggested_filename)


def test_a_sample_and_a_full_run_give_the_previews_rows_to_browse_and_download(person, shop, cli):
    cli.write(RULES.format(url=shop.url))
    person.open("site.yaml")
    previewed = person.rows()
    run(person, "Try a sample of 20 rows", "The sample looks healthy")
    wait_until(lambda: person.rows() == previewed)
    person.press("Run in full")
    person.tab.get_by_text("120 rows from 6 pages, just now").wait_for()
    wait_until(lambda: len(person.rows()) == 100)
    person.tab.locator("tbody tr").last.scroll_into_view_if_needed()
    wait_until(lambda: person.values("title") == [book.title for book in BOOKS])
    assert downloaded(person, "Download CSV").read_bytes() == Path("shop.csv").read_bytes()
    sheet = openpyxl.load_workbook(downloaded(person, "Download Excel")).active
    assert list(sheet.values)[1:] == [(book.title, book.price) for book in BOOKS]
    cli("status", "site.yaml")
    assert "120 items" in cli.said


def test_a_run_shows_its_progress_stops_and_goes_on(person, cli, web):
    web["*"] = lambda hit: f"<h1>{hit.path}</h1><a href=/{int(hit.path[1:]) + 1}>next</a>"
    cli.write(
        "start_urls: [SITE/1]\npages: {main: {fields: {name: h1}, next: a}}\noutput: out.csv\nsettings: {rate: 5}"
    )
    person.open("site.yaml")
    run(person, "Run in full", "Running")
    person.tab.get_by_text(re.compile(r"\d rows from \d+ pages so far")).wait_for()
    person.press("Stop")
    person.tab.get_by_role("heading", name="The run stopped before the end").wait_for()
    assert not Path("out.csv").exists()
    web["*"] = lambda hit: f"<h1>{hit.path}</h1>"
    person.press("Go on")
    person.tab.get_by_role("heading", name="The run is healthy").wait_for()
    assert Path("out.csv").read_text(encoding="utf-8-sig").split() == ["name", *web.targets()[1:]]


def test_later_the_folder_shows_health_and_changes_and_a_repair_is_accepted(person, shop, cli):
    cli.write(RULES.format(url=shop.url) + "watch: {key: [title]}\n")
    cli.write("start_urls: [SITE/]\npages: {main: {feilds: {a: b}}}", "mistaken.yaml")
    for shop.day in (0, 1):
        cli("run", "site.yaml")
    person.tab.reload()
    rows = person.tab.locator(".sites li")
    rows.first.wait_for()
    mistaken, good = rows.all_inner_texts()
    assert "Has a mistake" in mistaken and "Healthy" in good and "1 new" in good
    person.tab.get_by_role("link", name="Results: site.yaml").click()
    person.tab.locator(".changes").get_by_text("The Almanac, Number 1").wait_for()

    shop.redesigned, before = True, Path("shop.csv").read_bytes()
    person.press("Run in full")
    person.tab.get_by_text("It has not replaced your earlier data").wait_for()
    reasons = person.tab.locator(".notice li").all_inner_texts()
    assert any(re.fullmatch(r"Found 0 rows, 100% fewer than .* healthy run's \d+\.", reason) for reason in reasons), (
        reasons
    )
    assert Path("shop.csv").read_bytes() == before
    person.tab.get_by_role("link", name="Look for a repair").click()
    assert "product_pod" in person.tab.locator(".diff del").first.inner_text()
    assert "product_pod" in Path("site.yaml").read_text(encoding="utf-8")
    person.press("Accept and run")
    person.tab.get_by_role("heading", name="The run is healthy").wait_for()
    assert "# a card" in (repaired := Path("site.yaml").read_text(encoding="utf-8")) and "product_pod" not in repaired
    with Path("shop.csv").open(encoding="utf-8-sig") as file:
        assert [row["title"] for row in csv.DictReader(file)] == [book.title for book in books_on(1)]
