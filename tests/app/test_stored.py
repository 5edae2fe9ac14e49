"""`status`, `export` and `clean`, and stores that cannot be used."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.chain import ITEMS, RULES, interrupted, page
from tests.support.command import read_items
from tests.support.server import Reply, links

FOLDER = Path(".rubberneck/site")
STORE = FOLDER / "run-0001.db"


def numbers():
    return sorted(int(path.stem[4:]) for path in FOLDER.glob("run-*.db"))


@pytest.fixture
def three_runs(quick, web):
    """Healthy, healthy, unhealthy."""
    web["*"] = page
    quick.crawl(RULES + "vars: {city: Oslo}\nsettings: {cache: 0, retries: 0}")
    quick.run()
    web["/1"] = Reply(status=500)
    quick.run(code=1)
    del web.routes["/1"]
    web.hits.clear()


def test_before_any_run(quick):
    quick.write(RULES)
    quick("status", "site.yaml")
    assert "no runs yet" in quick.out
    quick("export", "site.yaml", "-o", "o.csv", code=1)
    assert "no run yet" in quick.said
    quick("clean", "site.yaml", "--all")
    assert [path.name for path in Path().iterdir()] == ["site.yaml"]


def test_status_lists_runs_and_the_failures_of_the_last(quick, web, three_runs):
    quick("status", "site.yaml")
    states = [line.partition("UTC, ")[2] for line in quick.out.splitlines()[:3]]
    assert states == ["unhealthy, 1 item", "healthy, 6 items", "healthy, 6 items"]
    assert f"{web.url}/1" in quick.out and "HTTP 500" in quick.out and "expect.max_drop" in quick.out
    quick("status", "site.yaml", "--run", "2", "--json")
    stats = json.loads(quick.out)
    assert (stats["run"], stats["healthy"], stats["baseline"]["site"]["items"]) == (2, True, 6)
    quick("status", "site.yaml", "--run", "9", code=1)
    assert "no run 9" in quick.said


def test_export_writes_any_run_and_touches_nothing_else(quick, web, three_runs):
    quick("export", "site.yaml", "-o", "-", "-o", "new/o.csv")
    assert quick.out == '{"n": 0}\n' and "unhealthy" in quick.said and "Wrote new/o.csv." in quick.said
    Path("out.jsonl").unlink()
    quick("export", "site.yaml", "--run", "1", "-o", "out.jsonl")
    assert read_items("out.jsonl") == ITEMS and Path("out.partial.jsonl").exists() and not web.hits


def test_export_says_that_waiting_items_are_left_out(quick, web):
    web["/0"] = "<h1>0</h1>" + links("/2")
    more = "{main: {fields: {n: h1}, detail: {css: a, to: b}}, b: {detail: {css: a, to: c}}, c: {fields: {m: h1}}}"
    interrupted(quick, rules=f"start_urls: [SITE/0]\npages: {more}")
    quick("export", "site.yaml", "-o", "-")
    assert quick.out == "" and "Left out: 1 item still waiting" in quick.said


@pytest.mark.parametrize("command", ["run", "export"])
@pytest.mark.parametrize("target", [STORE, "shops.csv"])
def test_an_output_never_replaces_a_store_or_an_input(quick, web, command, target):
    web["*"] = page
    quick.write("n\n0\n", "shops.csv")
    quick.crawl(RULES.replace("SITE/0", "{from_file: shops.csv, url: 'SITE/${n}'}").replace("{n:", "{m:"))
    before = Path(target).read_bytes()
    quick(command, "site.yaml", "-o", target, code=2)
    assert str(target) in quick.said and Path(target).read_bytes() == before


def test_clean_keeps_the_last_run_and_the_last_healthy_one(quick, three_runs):
    quick("clean", "site.yaml")
    assert numbers() == [2, 3] and "Removed 1 run." in quick.said and (FOLDER / "cache.db").exists()
    quick("clean", "site.yaml", "--all")
    assert [path.name for path in FOLDER.glob("*.db*")] == ["watch.db"] and read_items("out.jsonl") == ITEMS


def test_var_narrows_each_command_to_those_runs(quick, three_runs):
    quick.run("--var", "city=Rome")
    quick("status", "site.yaml", "--var", "city=Oslo")
    assert "run 3" in quick.out and "run 4" not in quick.out
    quick("clean", "site.yaml", "--all", "--var", "city=Oslo")
    assert numbers() == [4] and (FOLDER / "cache.db").exists()


def test_clean_keeps_a_run_that_can_be_resumed(quick):
    interrupted(quick, rules=RULES + "vars: {city: Oslo}")
    quick.run("--var", "city=Rome")
    quick("clean", "site.yaml")
    assert numbers() == [1, 2] and "unfinished" in quick.said


def execute(sql):
    with closing(sqlite3.connect(STORE)) as store, store:
        store.execute(sql)


DAMAGE = {
    "empty": lambda data: STORE.write_bytes(b""),
    "not a database": lambda data: STORE.write_bytes(b"hello" * 2000),
    "truncated": lambda data: STORE.write_bytes(data[:-4096]),
    "a page overwritten": lambda data: STORE.write_bytes(data[:8192] + b"\xff" * 4096 + data[12288:]),
    "a fact overwritten": lambda data: STORE.write_bytes(data.replace(b'{"rules"', b"\0" * 8)),
    "a fact that is not text": lambda data: STORE.write_bytes(data.replace(b'{"rules"', b"\xff" * 8)),
    "another program's": lambda data: execute("PRAGMA application_id = 7"),
    "newer": lambda data: execute("PRAGMA user_version = 99"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_store_that_cannot_be_used_is_named_and_left_alone(quick, web, kind):
    interrupted(quick)
    DAMAGE[kind](STORE.read_bytes())
    before = STORE.read_bytes()
    for command, *args in (["export", "-o", "o.csv"], ["status"], ["run", "--retry-failed"], ["run"]):
        quick(command, "site.yaml", *args, code=1)
        assert f"{STORE} {'was written by a newer' if kind == 'newer' else 'is damaged'}" in quick.said
    assert "--fresh" in quick.said and not web.hits
    assert quick.run("--fresh") == quick.run() == ITEMS
    quick("clean", "site.yaml")
    assert kind == "a page overwritten" or "Kept run 1" in quick.said
    assert kind == "a page overwritten" or STORE.read_bytes() == before


def test_a_damaged_earlier_store_costs_no_comparison(quick, web):
    web["*"] = page
    quick.crawl(RULES)
    STORE.write_bytes(b"")
    quick.run("--fresh")
    assert "; healthy" in quick.said and "Not compared" not in quick.said
