"""Runs the examples in docs/recipes.md and docs/outputs.md."""

import json
import re
from pathlib import Path

import pytest

from declarative.practice import PracticeSite, books_definition
from declarative.practice.books import CATEGORIES
from declarative.runs.wording.terminal import describe
from tests.export.outputs import read
from tests.support.command import PROJECT, read_items
from tests.support.in_process import site  # noqa: F401

BOOKS = PracticeSite.books
# By recipe, a field and the values that it should have.
EXPECTED = {
    "A JSON API": ("price", [book.price for book in BOOKS]),
    "A sitemap with JSON-LD": ("name", [f"Reading circle: {book.title}" for book in BOOKS[:8]]),
    "A table": ("subject", sorted([*{book.category for book in BOOKS}] * 3)),
    "A login": ("paid", [book.price for book in BOOKS[:5]]),
    "A postback": ("copies", [book.stock for book in BOOKS]),
    "A lookup": ("subject", [book.category for book in BOOKS[:20]]),
    "A calendar by month": ("book", [book.title for book in BOOKS[:8]]),
    "Variants as rows": ("title", [book.title for book in BOOKS[:20] for _ in range(1 + book.number % 2)]),
    "Articles as Markdown": ("day", ["2030-03-08", "2030-03-15", "2030-03-22"]),
    "A family of sites": ("price", [book.price for book in BOOKS[:20]]),
    "Notices in linked PDFs": ("first_bid", [book.price for book in BOOKS[:3]]),
    "A bin calendar by street": ("day", ["2030-01-09", "2030-01-16", "2030-01-23", "2030-01-30"]),
    "All the sheets of a workbook": ("copies", [b.stock for name in CATEGORIES for b in BOOKS if b.category == name]),
    "A Python hook": ("voucher", [f"HERON-{book.upc[:4].upper()}" for book in BOOKS[:10]]),
}


def blocks(text):
    return re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL)


def doc(name):
    return (PROJECT / "docs" / name).read_text(encoding="utf-8")


RECIPES = {section.partition("\n")[0]: blocks(section) for section in doc("recipes.md").split("\n## ")[1:]}


SHOPS, MANUAL = "Thirty shops in one table", "A manual as Markdown files"
DAILY = {"A blog collected daily": 3, "An API with since": 1}


@pytest.mark.parametrize("title", [title for title in RECIPES if title not in (SHOPS, MANUAL, *DAILY)])
def test_recipe(cli, shop, monkeypatch, title):
    monkeypatch.setenv("SHOP_PASSWORD", "bookworm")
    recipe, (field, values) = dict(RECIPES[title]), EXPECTED[title]
    cli.write(RECIPES[title][0][1], "base.yaml")
    cli.write(recipe["yaml"], "recipe.yaml")
    cli.write(recipe.get("python", ""), "hooks.py")
    cli("run", "recipe.yaml", "--var", f"site={shop.url}")
    items = read_items("recipe.jsonl")
    assert json.dumps(items[0]).replace(shop.url, "http://127.0.0.1:8000") == json.dumps(json.loads(recipe["json"]))
    assert [item[field] for item in items] == values


@pytest.mark.parametrize("title", DAILY)
def test_a_daily_recipe(site, shop, title):  # noqa: F811
    recipe = {kind: text.replace("http://127.0.0.1:8000", shop.url) for kind, text in RECIPES[title]}
    first = site.crawl(recipe["yaml"])
    times = dict.fromkeys(["_first_seen", "_last_seen"], site.summary.started_at[:19] + "+00:00")
    assert list(first[0].items()) == list((json.loads(recipe["json"]) | times).items())
    shop.day = 1
    assert len(site.run()) == len(first) + 1 and site.summary.pages == DAILY[title]
    assert recipe["text"].strip() in describe(site.summary.summary)


def test_the_example_of_incremental(site, shop):  # noqa: F811
    example = dict(blocks(doc("incremental.md").replace("http://127.0.0.1:8000", shop.url)))
    site.crawl(example["yaml"])
    shop.day = 1
    site.run()
    assert example["text"].strip() in describe(site.summary.summary)


def test_the_examples_of_documents(site, shop):  # noqa: F811
    examples = [text.replace("http://127.0.0.1:8000", shop.url) for kind, text in blocks(doc("documents.md"))]
    prices, days, stock, rules = map(site.crawl, examples)
    assert prices == [{"title": book.title, "price": book.price} for book in BOOKS[:20]]
    assert days[:2] == [{"bin": "Paper", "day": "2030-01-07"}, {"bin": "Glass", "day": "2030-01-14"}]
    assert stock == [{"Title": b.title, "Copies": str(b.stock)} for b in BOOKS if b.category == list(CATEGORIES)[1]]
    assert rules[0] == {"name": "User-agent", "value": "*"}


def test_thirty_shops_in_one_table(cli, shop):
    (_, base), (_, own), (_, first) = RECIPES[SHOPS]
    cli.write(base, "base.yaml")
    Path("shops").mkdir()
    names = ["heron", *(f"shop{number}" for number in range(29))]
    for name in names:
        cli.write(own.replace("heron", name).replace("base.yaml", "../base.yaml"), f"shops/{name}.yaml")
    cli("run", *(f"shops/{name}.yaml" for name in names), "--var", f"site={shop.url}")
    cli("run", "shops/heron.yaml", "--var", f"site={shop.url}")
    rows = read("shops.db", "products")
    assert json.loads(first.replace("http://127.0.0.1:8000", shop.url)) in rows
    expected = [(name, book.price) for name in names for book in BOOKS[:20]]
    assert sorted((row["_site"], row["price"]) for row in rows) == sorted(expected)


def test_a_manual_as_markdown_files(cli, shop):
    recipe = dict(RECIPES[MANUAL])
    cli.write(recipe["yaml"], "recipe.yaml")
    cli("run", "recipe.yaml", "--var", f"site={shop.url}")
    assert sorted(path.stem for path in Path("manual").iterdir()) == sorted(f"On reading {b.title}" for b in BOOKS[:3])
    first = Path("manual/On reading The Vanishing in Low Tansy.md").read_text(encoding="utf-8")
    assert first.replace(shop.url, "http://127.0.0.1:8000") == recipe["markdown"]


def test_the_examples_of_outputs(cli, shop):
    examples = [text for kind, text in blocks(doc("outputs.md")) if kind == "yaml"]
    files, history, merged, shared, server, pipeline, per_item, cloud = examples
    rules = books_definition().partition("\noutput:")[0] + "\n"
    cli.write(rules + server)
    cli.write(rules + cloud, "cloud.yaml")
    cli("validate", "site.yaml", "cloud.yaml")
    more = "".join(text.removeprefix("output:\n") for text in (history, merged, shared, per_item))
    cli.write(rules + files + more + pipeline)
    cli("run", "site.yaml", "--var", f"site={shop.url}")
    cli("export", "site.yaml", "-o", "books.parquet")
    codes = [book.upc for book in BOOKS]
    for output in ("shop.csv", "shop.xlsx", "history.db", "catalogue.db", "books.parquet"):
        assert [item["upc"] for item in read(output, "books")] == codes
    assert [(row["_site"], row["upc"]) for row in read("shops.db", "stock")] == [("books", code) for code in codes]
    assert sorted(path.stem for path in Path("data").iterdir()) == sorted(codes)
    assert len(list(Path("pages").iterdir())) == len(codes)
    assert sorted(item["upc"] for item in read("live.db", "books")) == sorted(codes)
