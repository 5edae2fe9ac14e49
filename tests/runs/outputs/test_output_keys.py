"""The keys of an output, from the definition to what a run, a sample and an export write."""

from pathlib import Path

import pytest

from declarative import compile_site
from declarative.definition import check, load
from declarative.runs.outputs.column_kinds import declared_kinds
from rubberneck.errors import UsageError
from tests.export.outputs import read, sql
from tests.support.in_process import site  # noqa: F401

RULES = """
start_urls: [SITE/]
settings: {rate: unlimited}
pages: {main: {format: json, each: '[*]', fields: {title: title, text: text}}}
"""
TITLES = [f"t{n}" for n in range(10)]


@pytest.fixture
def day(site):  # noqa: F811
    def run(titles, outputs, name="site", **options):
        site.web["/"] = [{"title": title, "text": f"On {title}"} for title in titles]
        site.write(f"{RULES}output: {outputs}", f"{name}.yaml")
        return compile_site(f"{name}.yaml").run(**options)

    return run


def names(folder):
    return sorted(path.stem for path in Path(folder).iterdir())


def test_only_a_whole_healthy_run_removes_files(day):
    docs = "{path: 'docs/${item.title}.md', body: text}"
    day(TITLES, docs)
    assert Path("docs/t1.md").read_text() == "---\ntitle: t1\n---\nOn t1\n"
    assert not day(["odd"], docs).healthy
    assert (names("docs"), names("docs.partial")) == (TITLES, ["odd"])
    day(TITLES, docs, limit=2)
    assert (names("docs"), names("docs.partial")) == (TITLES, TITLES[:2])
    day(TITLES, docs, limit=2, output="docs/${item.title}.md")
    assert names("docs") == TITLES
    day(TITLES[1:], docs)
    assert names("docs") == TITLES[1:] and not Path("docs.partial").exists()


def test_export_keeps_an_outputs_keys_and_removes_nothing(day):
    outputs = "[{path: 'docs/${item.title}.md', body: text}, {path: shop.db, merge: title, table: teas}]"
    day(TITLES, outputs)
    day([*TITLES[1:], "new"], outputs)
    compile_site("site.yaml").export(["docs/${item.title}.md", "./shop.db", "data/${item.title}.json"], 1)
    assert (names("docs"), names("data")) == (["new", *TITLES], TITLES)
    assert Path("docs/t0.md").read_text().endswith("---\nOn t0\n")
    assert sorted(row["title"] for row in read("shop.db", "teas")) == ["new", *TITLES]
    with pytest.raises(UsageError, match="Markdown or JSON"):
        compile_site("site.yaml").export(["data/${item.title}.csv"])


def test_a_merge_says_what_it_left_out_and_takes_a_sample(day):
    merged = "{path: shop.db, merge: [title]}"
    result = day([*TITLES, "t1", "t2", None], merged)
    assert "2 rows with the same key as an earlier one, and 1 row without a key" in str(result.to_json()["remarks"])
    day(["new", *TITLES], merged, limit=1)
    assert len(read("shop.db", "site")) == 11 and not Path("shop.partial.db").exists()


def test_each_site_of_a_shared_table_has_its_own_partial_one(day):
    shared = "{path: shop.db, merge: [title], table: teas}"
    for titles in (TITLES, ["odd"]):
        for name in ("north", "south"):
            day(titles, shared, name)
    day(TITLES, shared, "north")
    assert len(read("shop.db", "teas")) == 20
    assert sql("shop.partial.db", "SELECT name FROM sqlite_master") == [{"name": "teas_south"}]


def test_one_database_takes_several_tables(day):
    for _ in range(2):
        result = day(TITLES, "[{path: shop.db, merge: title, table: now}, {path: shop.db, table: last}]")
    assert (len(read("shop.db", "now")), len(read("shop.db", "last")), result.outputs) == (10, 10, ["shop.db"])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("output: 'docs/${item.titel}.md'", "no item has a field 'titel'"),
        ("output: 'docs/${item}.md'", "needs a field's name"),
        ("output: 'docs/${item.title}.csv'", "Markdown or JSON"),
        ("output: 's3://teas/${item.title}.md'", "only be on this machine"),
        ("output: ['docs/${item.title}.md', 'docs/${item.text}.md']", "same files"),
        ("output: all.md", "holds one item"),
        ("output: {path: 'docs/${item.title}.md', body: txt}", "no item has a field 'txt'"),
        ("output: {path: 'docs/${item.title}.json', body: text}", "'body' is for"),
        ("output: {path: 'docs/${item.title}.json', merge: title}", "is for a database"),
        ("output: {path: a.csv, table: teas}", "is for a database"),
        ("output: {path: a.db, merge: id}", "no item has a field 'id'"),
        ("output: {path: a.db, merge: title, append: true}", "one row for each item"),
        ("watch: {key: title, output: {path: a.db, merge: title}}", "whole history"),
        ("watch: {key: title, output: '${item.title}.json'}", "unknown placeholder"),
    ],
)
def test_a_mistake_is_named(keys, words):
    (found,) = check("site.yaml", text=RULES.replace("SITE", "http://127.0.0.1") + keys)
    assert words in found.message


def test_table_needs_one_item_type():
    pages = "{a: {fields: {n: h1}, follow: [{css: a, to: b}], item_type: a}, b: {fields: {n: h1}, item_type: b}}"
    text = f"start_urls: [http://127.0.0.1/]\npages: {pages}\noutput: {{path: a.db, table: teas}}"
    assert ["several item types: a, b" in found.message for found in check("site.yaml", text=text)] == [True]


def test_a_var_named_item_keeps_its_meaning(day):
    day(TITLES, "'${item.name}.jsonl'\nvars: {item: {name: tea}}")
    assert len(read("tea.jsonl")) == 10


def test_each_field_declares_its_columns_kind():
    text = """
start_urls: [http://127.0.0.1/]
pages:
  index: {follow: [{css: a, to: list, carry: {day: {css: time, type: date}}}]}
  list:
    each: li
    expand: [sizes, offers]
    detail: {css: a, to: product}
    fields:
      name: b
      tags: {css: em, many: true}
      joined: {css: em, type: int, join: ','}
      sizes: {css: i, many: true, type: int}
      offers: {css: p, many: true, fields: {price: {css: b, type: price, default: 0}}}
      stock: {css: u, type: int, default: none left}
      either: {first: [{css: b, type: int}, {css: i, type: float}]}
  product:
    fields: {local: {css: q, type: datetime}, zoned: {css: q, type: datetime, timezone: UTC}}
"""
    assert declared_kinds(load("site.yaml", text=text))["site"] == {
        "day": "date",
        "tags": "json",
        "joined": "text",
        "sizes": "int",
        "price": "float",
        "stock": "mixed",
        "either": "float",
        "local": "datetime",
        "zoned": "instant",
    }
