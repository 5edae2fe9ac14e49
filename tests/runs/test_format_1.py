"""Run stores, a cache, recordings and stats that commit 023ed9f wrote. Every release must open them as they are.

Run 1 is healthy. Run 2 was interrupted: /pot had failed, /old-mug had redirected to /mug, and /jug had yet to come.
"""

import json
import shutil
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.command import read_items
from tests.support.server import Reply, links, redirect

FROZEN = Path(__file__).with_name("format_1")
ITEMS = [{"name": name, "price": price} for name, price in [("Mug", 3), ("Pot", 9.5), ("Tasse à thé", 3), ("Jug", 7)]]


def listing(**rows):
    return "".join(f"<li><b>{name}</b>{links(href)}</li>" for name, href in rows.items())


@pytest.fixture
def shop(web, monkeypatch):
    """The stores hold their URLs, so the server stands in as a proxy."""
    first = listing(Mug="/mug", Pot="/pot") + "<a class=next href=/list/2></a>"
    web["/list/1"] = Reply(first, headers={"Set-Cookie": "basket=7; Path=/"})
    web["/list/2"] = listing(**{"Mug": "/mug", "Tasse à thé": "/old-mug", "Jug": "/jug"})
    web["/mug"], web["/pot"], web["/jug"], web["/old-mug"] = "<p>£3", "<p>£9.50", "<p>£7", redirect("/mug")
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *args, **options: look_up("127.0.0.1", *args, **options))
    monkeypatch.setenv("http_proxy", web.url)
    shutil.copy(FROZEN / "site.yaml", ".")


@pytest.fixture
def stores(shop):
    (folder := Path(".rubberneck/shop")).mkdir(parents=True)
    for dump in FROZEN.glob("*.sql"):
        with closing(sqlite3.connect(folder / f"{dump.stem}.db")) as store:
            store.executescript(dump.read_text(encoding="utf-8"))


def test_they_open_and_export(quick, stores):
    quick("status", "site.yaml")
    assert "healthy, 4 items" in quick.out and "unfinished" in quick.out and "shop.example/pot" in quick.out
    quick("export", "site.yaml", "--run", "1", "-o", "1.jsonl")
    quick("export", "site.yaml", "-o", "2.jsonl")
    assert read_items("1.jsonl") == ITEMS
    assert read_items("2.jsonl") == [ITEMS[0], {"name": "Pot", "price": None}, ITEMS[2]]


def test_one_resumes_and_is_compared_with_the_other(quick, web, stores):
    assert quick.run("--set", "resume_within=36500d", "--stats", "stats.json") == ITEMS
    assert [(hit.path, hit.headers["Cookie"]) for hit in web.hits[1:]] == [("/pot", "basket=7"), ("/jug", "basket=7")]
    stats = json.loads(Path("stats.json").read_text())
    assert (stats["run"], stats["baseline"]["shop"]["items"]) == (2, 4)


def test_the_cache_answers_for_the_site(quick, web, stores):
    assert quick.run("--fresh", "--offline") == ITEMS
    assert not web.hits


def test_the_recordings_pass(quick, shop):
    shutil.copytree(FROZEN / "site.recordings", "site.recordings")
    quick("test", "site.yaml")
    Path("site.yaml").write_text(Path("site.yaml").read_text().replace("type: price", "type: text"))
    quick("test", "site.yaml", code=1)
    assert "£7" in quick.said


def test_the_stats_keep_each_key_and_its_meaning(quick, shop):
    quick("run", "site.yaml", "--stats", "stats.json")
    released, stats = (json.loads(path.read_text()) for path in (FROZEN / "stats.json", Path("stats.json")))
    for note in stats["notes"]:
        assert note.pop("id") and note.pop("field") is not None
    clock = {name: stats[name] for name in ("started_at", "seconds")}
    assert {name: stats[name] for name in released} == released | clock


def test_a_new_run_is_compared_with_one_page_by_page(quick, web, stores):
    before = Path(".rubberneck/shop/run-0001.db").read_bytes()
    web["/list/1"] = "<a class=next href=/list/2></a>"
    quick.run("--fresh", "--set", "cache=off", code=1)
    assert "/list/1: no items, where there were 2" in quick.said
    assert Path(".rubberneck/shop/run-0001.db").read_bytes() == before


def test_a_trial_leaves_the_output_of_one(quick, stores):
    Path("shop.jsonl").write_text("earlier")
    quick("run", "site.yaml", "--limit", "1")
    assert Path("shop.jsonl").read_text() == "earlier" and len(read_items("shop.partial.jsonl")) == 1


def test_they_follow_their_definition_when_a_namesake_has_taken_the_folder(quick, web, stores):
    Path("other").mkdir()
    quick.write("name: shop\nstart_urls: [SITE/mug]\npages: {main: {fields: {price: p}}}", "other/site.yaml")
    quick.run(site="other/site.yaml")
    quick("export", "site.yaml", "--run", "1", "-o", "1.jsonl")
    assert read_items("1.jsonl") == ITEMS
    assert quick.run("--set", "resume_within=36500d") == ITEMS and "Going on with run 2" in quick.said
