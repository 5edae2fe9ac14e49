import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.command import PROJECT, read_items
from tests.support.server import Reply, links

LIST = "start_urls: [SITE/]\npages: {main: {each: li, fields: {name: b, cost: i}, follow: [a]}}\n"
TWO_TYPES = """
    start_urls: [SITE/]
    pages:
      shop: {each: li, fields: {name: b, cost: i}, follow: [{css: a, to: product}]}
      product: {fields: {title: h1, cost: i}}
    output: [o.csv, {path: o.db, append: true}]
"""


def rows(count, priced=None):
    return "".join(f"<li><b>{n}</b>{'<i>1</i>' * (priced is None or n < priced)}</li>" for n in range(count))


@pytest.mark.parametrize(
    ("expect", "body", "problem"),
    [
        ("{}", rows(0), "found 0 items, and expect.min_items is 1"),
        ("{min_items: 0}", rows(0), None),
        ("{min_items: 10}", rows(10), None),
        ("{min_items: 10}", rows(9), "found 9 items, and expect.min_items is 10"),
        ("{fields: {cost: 90%}}", rows(10, 9), None),
        ("{fields: {cost: 90%}}", rows(10, 8), "'cost' has a value in 80% of items, and expect.fields asks for 90%"),
        ("{fields: {cost: 100%}}", rows(3000, 2999), "in 99.9% of items"),
        ("{max_gaps: 1}", rows(1) + links("/bad", *range(18)), None),
        ("{}", rows(1) + links("/bad", *range(17)), "1 of 19 requests failed (5.3%), and expect.max_failed is 5%"),
        ("{max_failed: 50%, max_gaps: 1}", rows(1) + links("/bad"), None),
    ],
    ids=range(10),
)
def test_expect(quick, web, expect, body, problem):
    web["/"], web["/bad"], web["*"] = body, Reply(status=403), "<p>"
    quick.crawl(f"{LIST}expect: {expect}", code=1 if problem else 0)
    assert (problem or "; healthy") in quick.said
    assert (Path("out.jsonl").exists(), Path("out.partial.jsonl").exists()) == (not problem, bool(problem))


@pytest.mark.parametrize(
    ("before", "after", "problem"),
    [
        (rows(20), rows(10), None),
        (rows(20), rows(9), "55% fewer than the last healthy run's 20, and expect.max_drop is 50%"),
        (rows(20, 18), rows(20, 1), "'cost' has a value in 5% of items; in a recent healthy run, in 90%"),
        (rows(20, 18), rows(20, 12), "'cost' has a value in 60% of items; in a recent healthy run, in 90%"),
        (rows(20, 18), rows(20, 13), None),
        (rows(19), rows(19, 2), None),
        (rows(19), rows(19, 1), "'cost' has a value in 5.3% of items"),
        (rows(20, 5), rows(20, 0), None),
    ],
    ids=range(8),
)
def test_a_run_is_compared_with_the_last_healthy_one(quick, web, before, after, problem):
    web["/"] = before
    good = quick.crawl(LIST)
    web["/"] = after
    for _ in range(2):
        found = quick.run(code=1 if problem else 0)
    if problem:
        assert problem in quick.said and "repair site.yaml" in quick.said and read_items("out.jsonl") == good
        assert quick.run("--accept") == quick.run() == found and not Path("out.partial.jsonl").exists()


@pytest.mark.parametrize("args", [["--limit", "2"], ["--var", "a=2"]])
def test_only_runs_of_the_same_kind_are_compared(quick, web, args):
    web["/"] = rows(20)
    quick.crawl(LIST + "vars: {a: 1}")
    web["/"] = rows(2)
    quick.run(*args)
    quick.run(code=1)


def test_the_manuals_example(quick, web):
    (example,) = re.findall(r"```yaml\n(.*?)```", (PROJECT / "docs/runs.md").read_text(encoding="utf-8"), re.DOTALL)
    web["/"] = rows(900, 891)
    quick.crawl(LIST.replace("cost", "price") + example)
    web["/"] = rows(719, 700)
    quick.run(code=1)
    assert all(f"expect.{key}" in quick.said for key in ("min_items", "max_drop", "fields"))


def test_a_limit_below_min_items_is_no_fault(quick, web):
    web["/"] = rows(20)
    assert len(quick.crawl(LIST + "expect: {min_items: 15}", "--limit", "3")) == 3


def test_a_definition_without_fields_needs_one_page(quick):
    quick.page("<p>", "follow: [a]")
    quick.page(None, "follow: [a]", code=1)
    assert "no page was fetched" in quick.said and "HTTP 404" in quick.said


def test_dead_links_and_robots_are_no_failures(quick, web):
    web["/"], web["/robots.txt"] = rows(1) + links("/404", "/410", "/secret"), "User-agent: *\nDisallow: /secret"
    web["/410"] = Reply(status=410)
    quick.crawl(LIST + "expect: {max_failed: 0%}")
    assert f"{web.url}/410, linked from {web.url}/" in quick.said and "/404" in quick.said
    assert "forbidden by robots.txt (see robots)" in quick.said and "Failed" not in quick.said


def test_finding_nothing_names_the_selector(quick):
    quick.page("<p>", "each: div.card\nfields: {a: b}", "-q", code=1)
    assert "div.card" in quick.said and "rubberneck-yaml try site.yaml" in quick.said


def test_a_type_that_vanishes_leaves_every_output_and_the_history_alone(quick, web):
    web["/"], web["/p"] = rows(10) + links("/p"), "<h1>Mug</h1>"
    quick.write(TWO_TYPES)
    quick("run", "site.yaml")
    quick("run", "site.yaml")
    good = {path: path.read_bytes() for path in Path().glob("o.*")}
    web["/"] = rows(10)
    quick("run", "site.yaml", code=1)
    assert "found no items of the type 'product'; the last healthy run had 1" in quick.said
    assert {path: path.read_bytes() for path in good} == good and len(good) == 3
    partial = {path.name for path in Path().glob("*.partial.*")}
    assert partial == {"o.partial.shop.csv", "o.partial.product.csv", "o.partial.db"}
    quick("run", "site.yaml", "--accept", "-o", "./o.db")
    with closing(sqlite3.connect("o.db")) as database:
        assert database.execute("SELECT count(DISTINCT _run), count(*) FROM shop").fetchone() == (3, 30)


def test_an_expected_field_is_named_with_its_type(quick, web):
    web["/"], web["/p"] = rows(10) + links("/p"), "<h1>Mug</h1>"
    quick.crawl(TWO_TYPES + "    expect: {fields: {cost: 50%}}", code=1)
    assert "'product.cost' has a value in 0%" in quick.said and "'shop.cost'" not in quick.said


def test_a_healthy_run_points_out_a_field_that_is_always_empty(cli):
    assert cli.page("<h1>a</h1>", "fields: {title: h1, price: p.cost}") == [{"title": "a", "price": None}]
    assert "No item has a value for 'price'" in cli.said and "rubberneck-yaml try site.yaml" in cli.said
