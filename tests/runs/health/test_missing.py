"""A loss is looked at twice, and what was not seen is not gone."""

import shutil
import socket
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from tests.runs.health.conftest import CHAIN, RANGE, WALL, WATCH, framed, row
from tests.support.server import Reply, Web, in_turn, redirect

PRODUCTS = """
start_urls: [SITE/0]
pages:
  list: {follow: [{css: li a, to: seed}], next: a.on}
  seed: {fields: {name: b, price: {css: i, type: int, required: true}}}
"""
FROZEN = Path(__file__).with_name("release_1534c68")


def move_at(seeds, number, stock):
    """The stock changes when this page is first asked for."""

    def page(hit):
        seeds.stock = stock
        return seeds.page(number)

    seeds.web[f"/{number}"] = page


@pytest.mark.parametrize("definition", [CHAIN, CHAIN + WATCH, PRODUCTS + WATCH], ids=["no key", "a key", "links"])
@pytest.mark.parametrize("sold", [1, 17])
def test_items_that_slide_back_turn_up_in_their_place(seeds, definition, sold):
    seeds.run(definition)
    move_at(seeds, 3, list(range(sold, 60)))
    assert seeds.run(None, "--set", "cache=1h") == set()
    assert sorted(seeds.written) == list(range(60)) and max(Counter(seeds.web.targets()).values()) == 2


def test_an_item_that_slides_on_is_written_once(seeds):
    move_at(seeds, 3, [99, *range(60)])
    seeds.run(CHAIN + WATCH)
    assert seeds.written == list(range(60))


@pytest.mark.parametrize("definition", [CHAIN, PRODUCTS], ids=["rows", "links"])
def test_an_item_that_jumps_to_the_top_turns_up(seeds, definition):
    seeds.run(definition + WATCH)
    move_at(seeds, 2, [55, *range(55), *range(56, 60)])
    assert seeds.run() == set() and sorted(seeds.written) == list(range(60)) and seeds.changes == []


@pytest.mark.parametrize("way", ["dead", "redirect", "repeat"])
@pytest.mark.parametrize("rule", ["a.on", "{param: p}"])
def test_a_last_page_that_is_still_linked_has_not_gone(seeds, way, rule):
    def page(hit):
        number = int(hit.query["p"])
        return seeds.page(number).replace("on href=/", "on href=/?p=") if number * 10 < len(seeds.stock) else None

    seeds.web["/"] = page
    seeds.run(CHAIN.replace("SITE/0", "'SITE/?p=0'").replace("a.on", rule) + WATCH)
    before = seeds.page(4).replace("on href=/", "on href=/?p=")
    seeds.web["/?p=5"] = {"dead": Reply(status=404), "redirect": redirect("/?p=0"), "repeat": before}[way]
    assert seeds.run() == {"items-unseen"}
    seeds.stock = list(range(50))
    assert seeds.run() == set() and seeds.changes == [("gone", number) for number in range(50, 60)]


@pytest.mark.parametrize("comes_back", [True, False])
def test_a_last_page_that_is_empty_but_linked_is_believed_at_the_next_run(seeds, comes_back):
    seeds.run(CHAIN + WATCH)
    seeds.web["/5"] = seeds.page(6)
    assert seeds.run() == set() and seeds.changes == []
    seeds.web["/5"] = seeds.page(5 if comes_back else 6)
    assert seeds.run() == set() and len(seeds.changes) == (0 if comes_back else 10)


def test_a_list_that_always_links_one_page_too_far_may_shrink(seeds):
    seeds.web["/5"] = seeds.page(5).replace("<nav>", "<nav><a class=on href=/6>More</a>")
    seeds.web["/6"] = Reply(status=404)
    seeds.run(CHAIN + WATCH)
    seeds.web["/5"] = Reply(status=404)
    assert seeds.run() == set() and len(seeds.changes) == 10


def test_items_that_slid_on_to_a_dead_page_are_not_gone(seeds):
    seeds.run(CHAIN + WATCH)
    seeds.stock.insert(0, 99)
    seeds.web["/6"] = Reply(status=404)
    assert seeds.run() == set() and seeds.changes == [("new", 99)]


def test_a_last_page_may_go_during_the_run(seeds):
    def page(hit):
        seeds.stock = list(range(10, 60))

    seeds.run(CHAIN + WATCH)
    seeds.web["/5"] = page
    assert seeds.run() == set() and {*seeds.written} >= {*range(10, 60)}


def test_products_that_all_lead_to_one_page_are_lost(seeds):
    seeds.run(PRODUCTS + WATCH)
    seeds.web.routes |= {f"/seed/{n}": redirect("/seed/99") for n in range(3)}
    assert seeds.run() == set() and seeds.changes == [("new", 99)]
    seeds.web.routes |= {f"/seed/{n}": redirect("/seed/99") for n in range(9)}
    assert seeds.run() == {"items-unseen"}


@pytest.mark.parametrize(("name", "changes"), [("seed", 0), ("bulb", 120)])
def test_new_addresses_for_the_same_items_are_no_news(seeds, name, changes):
    seeds.run(CHAIN.replace("name: b", "name: b, url: {css: a, type: url}") + "watch: {key: [url]}")
    seeds.row = lambda number: row(number).replace(">see<", "?sid=7>see<").replace("seed ", f"{name} ")
    assert seeds.run() == set() and sum(seeds.stats["changes"].values()) == changes
    seeds.stock.pop()
    assert seeds.run() == set() and seeds.stats["changes"]["gone"] == 1


def test_a_second_look_asks_only_around_the_place(seeds):
    seeds.run(CHAIN + WATCH)
    seeds.run()
    assert len(seeds.web.targets()) == 6
    seeds.stock.remove(5)
    seeds.run()
    assert sorted(seeds.web.targets()[6:]) == ["/0", "/1"] and seeds.changes == [("gone", 5)]
    assert seeds.stats["pages"] == 6


def test_a_second_look_that_fails_is_not_retried_and_confirms_nothing(seeds):
    seeds.run(CHAIN + WATCH)
    seeds.stock.remove(5)
    seeds.web["/1"] = in_turn(seeds.page(1), Reply(status=500))
    assert seeds.run(None, "--set", "retries=3") == set() and seeds.changes == []
    assert seeds.web.targets().count("/1") == 2


def test_a_block_page_that_passes_loses_nothing(seeds):
    seeds.run(CHAIN + WATCH)
    seeds.web["/2"] = in_turn(WALL, seeds.page(2))
    assert seeds.run() == set() and seeds.written == list(range(60)) and seeds.changes == []


@pytest.mark.parametrize("way", ["required", "dead", "elsewhere", "robots"])
def test_items_that_are_listed_are_not_gone_and_count_as_failed(seeds, way):
    seeds.run(PRODUCTS + WATCH)
    with Web("127.0.0.2") as other:
        answers = {"required": framed("<b>seed</b>"), "dead": Reply(status=410), "elsewhere": redirect(other.url)}
        for lost, problems in ((2, set()), (9, {"items-unseen"})):
            if way == "robots":
                seeds.web["/robots.txt"] = "User-agent: *\n" + "".join(f"Disallow: /seed/{n}$\n" for n in range(lost))
            else:
                seeds.web.routes |= {f"/seed/{n}": answers[way] for n in range(lost)}
            assert seeds.run() == problems and seeds.changes == []


@pytest.mark.parametrize("lacks", ["<i>107</i>", "<b>seed 7</b>"], ids=["price", "key"])
def test_a_row_that_lacks_a_required_field_is_not_gone(seeds, lacks):
    seeds.run(
        CHAIN.replace("name: b", "name: {css: b, required: true}").replace("int}", "int, required: true}") + WATCH
    )
    seeds.row = lambda number: row(number).replace(lacks, "")
    seeds.stock.remove(55)
    assert seeds.run() == seeds.run() == set() and seeds.changes == [("gone", 55)]


def test_a_list_page_that_always_fails_holds_back_only_its_own(seeds):
    seeds.run(RANGE + WATCH + "expect: {max_gaps: 1, max_failed: 20%}")
    seeds.web["/1"] = Reply(status=403)
    seeds.run()
    seeds.stock.remove(59)
    seeds.run()
    assert seeds.changes == [("gone", 59)]


def test_a_value_that_is_unreadable_is_no_change_and_one_that_went_is(seeds):
    seeds.run(CHAIN + WATCH)
    seeds.row = lambda number: row(number).replace(">101<", ">ask<").replace("<i>102</i>", "")
    seeds.run()
    assert seeds.changes == [("changed", 2)]


@pytest.mark.parametrize("has_stores", [True, False])
def test_what_the_last_release_knew_is_taken_over(seeds, monkeypatch, has_stores):
    """Commit 1534c68 ran twice, and seed 0 had gone the second time. The server stands in as a proxy for its site."""
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *args, **options: look_up("127.0.0.1", *args, **options))
    monkeypatch.setenv("http_proxy", seeds.web.url)
    shutil.copy(FROZEN / "site.yaml", ".")
    folder = Path(".rubberneck/site")
    folder.mkdir(parents=True)
    for dump in FROZEN.glob("*.sql" if has_stores else "watch.sql"):
        with closing(sqlite3.connect(folder / f"{dump.stem}.db")) as store:
            store.executescript(dump.read_text(encoding="utf-8"))
    assert seeds.changes == [("gone", 0)]
    seeds.stock = list(range(1, 30))
    seeds.web["/1"] = WALL
    assert seeds.run() == ({"items-lost", "items-dropped"} if has_stores else {"items-dropped"})
    del seeds.web.routes["/1"]
    seeds.stock = list(range(29))
    seeds.row = lambda number: row(number).replace(">105<", ">5<")
    assert seeds.run() == set() and seeds.changes == [("gone", 0), ("back", 0), ("changed", 5), ("gone", 29)]
