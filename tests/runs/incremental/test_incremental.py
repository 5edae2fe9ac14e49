import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from declarative.definition import DefinitionError, load
from declarative.runs.incremental import shedding
from tests.runs.incremental.conftest import BLOG, DAILY, LENIENT, LIST, framed
from tests.support.command import read_items
from tests.support.server import Reply

API = """
start_urls: [{url: SITE/api, query: {since: '${run.last}'}}]
pages: {main: {format: json, each: results, fields: {id: id, title: title}}}
incremental: {key: [id], keep: current}
"""
SITEMAP = """
start_urls: [{sitemap: SITE/map.xml}]
pages: {seed: {fields: {url: {value: '${page.url}'}, story: h1}, where: {story: {exclude: '^s3 '}}}}
incremental: {key: [url], keep: current}
"""


def test_only_new_and_changed_items_are_fetched_past_the_cache_and_all_are_kept(seeds):
    first = seeds.run(DAILY.replace("sown: time}", "sown: time}, cache: 7d"))
    seeds.add(2)
    seeds.prices["s1"] = 7
    truth = seeds.truth
    del seeds.prices["s9"]
    items = seeds.run()
    assert (seeds.asked("seed"), seeds.stories) == (["new20", "new21", "s1"], truth)
    assert seeds.stats["incremental"] == {"new": 2, "changed": 1, "unchanged": 18, "not_fetched": 18, "known": 22}
    assert "2 new, 1 changed, 18 unchanged; 18 pages not fetched again" in seeds.cli.said
    assert [item["name"] for item in items] == [*seeds.prices, "s9"] and items[-1] == first[9]
    seeds.cli("export", "site.yaml", "-o", "again.jsonl")
    assert read_items("again.jsonl") == items


@pytest.mark.parametrize("status", [403, 404])
def test_a_failed_page_keeps_its_values_and_is_fetched_from_beyond_the_end(seeds, status):
    seeds.run(BLOG + LENIENT)
    seeds.prices["s4"] = 7
    seeds.refused = {"/seed/s4": status}
    assert [(item["price"], item["story"]) for item in seeds.run()][4] == (7, "s4 at 104")
    seeds.add(11)
    seeds.run()
    seeds.refused = {}
    seeds.run()
    assert (seeds.asked("list"), seeds.asked("seed"), seeds.stories) == (["0"], ["s4"], seeds.truth)


def test_a_row_that_unique_dropped_never_takes_the_place_of_the_first(seeds):
    rows = "<li><b>s12</b><i>999</i><a href=/seed/s12>see</a></li>"
    seeds.web["/list/3"] = f"<html><body><header>Seeds</header><main><ul>{rows}</ul></main></body></html>"
    seeds.refused["/seed/s12"] = 404
    seeds.cli.write(BLOG.replace("each: li,", "each: li, unique: [name],"))
    for _ in range(4):
        assert [item["price"] for item in seeds.run() if item["name"] == "s12"] == [112]


def test_items_that_are_due_are_fetched_without_their_list(seeds):
    seeds.run(BLOG.replace("[name]", "[name], refresh: 0"))
    seeds.word = "for"
    seeds.run()
    assert (seeds.asked("list"), seeds.stories) == (["0"], seeds.truth)


def test_a_lost_page_makes_the_next_run_read_on(seeds):
    seeds.run(BLOG + LENIENT)
    seeds.add(12)
    seeds.refused = {"/list/2": 403}
    seeds.run("", "--accept")
    seeds.refused = {}
    seeds.run()
    assert seeds.stories == seeds.truth
    seeds.run()
    assert seeds.asked("list") == ["0"]


def test_a_broken_selector_shows_in_the_few_pages_that_are_fetched(seeds):
    good = seeds.run(DAILY)
    seeds.add(3)
    seeds.sown = ""
    assert seeds.run(code=1) == good and seeds.problems == {"field-emptied"}


def test_a_sample_changes_nothing_and_only_a_full_run_calls_anything_gone(seeds):
    good = seeds.run(BLOG.replace("key: [name]", "keep: current") + "watch: {key: [name]}")
    del seeds.prices["s17"]
    seeds.add(6)
    assert seeds.run("", "--limit", "30") == good
    assert len(seeds.run()) == 26 and seeds.stats["changes"] == {"new": 6, "changed": 0, "gone": 0, "back": 0}
    seeds.word = "for"
    seeds.run("", "--full")
    assert seeds.stories == seeds.truth and seeds.stats["changes"]["gone"] == 1


def test_an_item_that_its_detail_page_drops_is_known_too(seeds):
    seeds.run(BLOG.replace("sown: time}", "sown: time}, where: {story: {exclude: '^s3 '}}"))
    assert len(seeds.run()) == 19 and (seeds.asked("list"), seeds.asked("seed")) == (["0"], [])


@pytest.mark.parametrize("edit", [("[name]", "[name, price]"), ("name: b", "name: {css: b, transform: [upper]}")])
def test_another_key_doubles_no_row(seeds, edit):
    seeds.run(DAILY)
    seeds.run(DAILY.replace(*edit))
    assert seeds.stories == seeds.truth


def test_a_sitemaps_page_is_fetched_when_its_lastmod_moves_and_when_it_comes_back(seeds):
    def run(dates):
        urls = "".join(f"<url><loc>/seed/{name}</loc><lastmod>{at}</lastmod></url>" for name, at in dates.items())
        seeds.web["/map.xml"] = f"<urlset>{urls}</urlset>"
        return len(seeds.run(SITEMAP)), seeds.asked("seed")

    dates = dict.fromkeys(seeds.prices, "2030-01-01")
    run(dates)
    assert run({name: at for name, at in dates.items() if name != "s5"}) == (18, [])
    assert run(dates | {"s1": "2030-01-02", "s2": ""}) == (19, ["s1", "s2", "s5"])


def test_since_has_quiet_days_but_no_missing_list_or_lost_field(seeds):
    def poll(answer, code=0):
        seeds.web["/api"] = answer
        return len(seeds.run(API, code=code))

    poll({"results": [{"id": number, "title": f"t{number}"} for number in range(30)]})
    began = seeds.stats["started_at"][:19] + "+00:00"
    assert poll({"error": "busy"}, code=1) == 30 and "list-missing" in seeds.problems
    assert poll({"results": []}) == 30 and seeds.web.hits[-1].query == {"since": began}
    assert poll({"results": [{"id": number} for number in (40, 41, 42)]}, code=1) == 30
    assert poll({"results": [{"id": 1, "title": "other"}, {"id": 40, "title": "t"}]}) == 31


def test_a_block_page_is_no_quiet_day(seeds):
    seeds.run(DAILY.replace("[SITE/list/0]", "[{url: SITE/list/0, query: {since: '${run.last}'}}]"))
    seeds.web["/list/0"] = "<html><body><form>Are you human?</form></body></html>"
    seeds.run(code=1)
    seeds.web["/list/0"] = framed("<ul></ul>")
    assert len(seeds.run()) == 20


NEWS = """
start_urls: [{url: SITE/news, query: {since: '${run.last}'}}]
pages: {main: {each: EACH, fields: {name: NAME}}}
incremental: {key: [name]}
"""
CARD = "<div class=post><h2><a href=/{0}>{0}</a></h2><p>Text</p></div>"
# The rules for `each` and the name, the list, an item, a quiet day's page, and an item that `each` does not find.
LISTS = {
    "class": (".post", "h2", "{}", CARD, "<div><h2>No news</h2><p><a href=/>Home</a></div>", CARD.replace("post", "x")),
    "tags": (".post", "h2", "{}", CARD, "", "<section><h3><a href=/{0}>{0}</a></h3></section>" * 3),
    "links": (
        ".new li",
        "a",
        "<ul class=new>{}</ul>",
        "<li><a>{}</a>",
        "<ul class=new></ul>",
        "<ul><li><a>{}</a></ul>",
    ),
    "bare": ("li.new", "':scope'", "<ul>{}</ul>", "<li class=new>{}", "<ul><li>None</ul>", "<ul><li>{0}<li>{0}s</ul>"),
    "table": (
        "{table: '#new'}",
        "Name",
        "<table id=new><tr><th>Name<th>Day{}</table>",
        "<tr><td>{}<td>May",
        "<table><tr><th>Name<th>Day<tr><td colspan=2>None</table>",
        "<table><tr><th>Name<th>Day<tr><td>{}<td>May</table>",
    ),
}


@pytest.mark.parametrize(("each", "name", "whole", "row", "quiet", "missed"), LISTS.values(), ids=LISTS)
def test_a_broken_each_is_no_quiet_day(seeds, each, name, whole, row, quiet, missed):
    def poll(main, code=0):
        seeds.web["/news"] = framed(f"<ul><li><a href=/>Home</a><li><a href=/us>Us</a></ul>{main}")
        return len(seeds.run(NEWS.replace("EACH", each).replace("NAME", name), code=code))

    assert poll(whole.format("".join(map(row.format, "abc")))) == 3
    poll(missed.format("d"), code=1)
    assert "items-unmatched" in seeds.problems
    assert poll(quiet) == 3 and not seeds.stats["notes"]
    assert poll(whole.format(row.format("d"))) == 4


def test_a_field_that_is_accepted_as_empty_fails_no_later_day(seeds):
    seeds.run(BLOG)
    seeds.sown = ""
    seeds.add(3)
    seeds.run(code=1)
    seeds.run(None, "--accept")
    seeds.add(3)
    assert len(seeds.run()) == 26


def test_old_runs_give_up_the_items_that_they_did_not_see(seeds, monkeypatch):
    def poll(*numbers):
        seeds.web["/api"] = {"results": [{"id": number, "title": "t" * 2000} for number in numbers]}
        seeds.run(API)

    def exported(number):
        seeds.cli("export", "site.yaml", "--run", str(number), "-o", "old.jsonl")
        return len(read_items("old.jsonl")), "without 200 other known items" in seeds.cli.said

    monkeypatch.setattr(shedding, "WHOLE_RUNS", 2)
    poll(*range(200))
    poll(200)
    poll(201)
    second = Path(".rubberneck/site/run-0002.db")
    size = second.stat().st_size
    poll()
    assert second.stat().st_size < size / 3
    assert [exported(number) for number in (1, 2, 3, 4)] == [(200, False), (1, True), (202, False), (202, False)]


def test_a_file_that_was_removed_is_fetched_again(seeds):
    seeds.web["/list/0"] = "".join(f"<li><b>{name}</b><a href=/file/{name}.txt>get</a></li>" for name in "ab")
    seeds.web["/file/a.txt"] = seeds.web["/file/b.txt"] = Reply("text", type="text/plain")
    rules = "start_urls: [SITE/list/0]\npages: {main: {each: li, fields: {name: b, file: {css: a, type: file}}}}\n"
    Path(seeds.run(rules + "incremental: {key: [name]}")[1]["file"]).unlink()
    assert all(Path(item["file"]).exists() for item in seeds.run()) and seeds.asked("file") == ["b.txt"]


def test_a_merge_keeps_the_values_of_a_page_that_failed(seeds):
    seeds.run(LIST + LENIENT + "output: [site.jsonl, {path: shop.db, merge: [name]}]")
    seeds.prices["s1"] = 7
    seeds.refused = {"/seed/s1": 403}
    seeds.web["/seed/s2"] = framed("<h1>unsown</h1>")
    assert seeds.run()[1]["story"] is None
    seeds.cli("export", "site.yaml", "-o", "shop.db")
    with closing(sqlite3.connect("shop.db")) as database:
        rows = database.execute("SELECT price, story, sown FROM site WHERE name IN ('s1', 's2')").fetchall()
    assert rows == [(7, "s1 at 101", "May"), (102, "unsown", None)]


def test_a_value_that_cannot_be_stored_fails_only_its_page(seeds):
    seeds.cli.write(
        "def spoil(item, response):\n    return item | {'odd': object() if item['price'] == 117 else 1}", "h.py"
    )
    rules = DAILY.replace("each: li", "each: li, process: spoil") + "python: h.py\n"
    assert len(seeds.run(rules + LENIENT)) == 15 and seeds.stats["failed"] == 1


def test_an_unread_item_gives_way_to_one_that_unique_takes_for_the_same(seeds):
    seeds.run(BLOG.replace("each: li", "each: li, unique: [price]"))
    seeds.prices = {"twin": 119} | seeds.prices
    assert [item["name"] for item in seeds.run() if item["price"] == 119] == ["twin"]


def test_the_times_of_sight_are_real_ones(seeds):
    from pyarrow import parquet

    seeds.run(DAILY + "output: [site.jsonl, site.parquet]")
    schema = parquet.read_schema("site.parquet")
    assert [schema.field(name).type.tz for name in ("_first_seen", "_last_seen")] == ["UTC", "UTC"]


@pytest.mark.parametrize(
    ("definition", "problem"),
    [
        (LIST + "incremental: true", "missing-key"),
        (LIST + "incremental: {key: [story]}", "unknown-field"),
        (BLOG.partition("incremental")[0], "missing-key"),
        (API.partition("incremental")[0], "unknown-placeholder"),
    ],
)
def test_a_mistake(quick, definition, problem):
    quick.write(definition)
    with pytest.raises(DefinitionError) as raised:
        load(Path("site.yaml"))
    assert [found.id for found in raised.value.diagnostics] == [problem]
