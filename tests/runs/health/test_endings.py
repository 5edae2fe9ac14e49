"""A list ends for a reason."""

import pytest

from tests.runs.health.conftest import CHAIN, RANGE, WALL, WATCH, framed, row
from tests.support.server import Reply


def cut_in(page, text):
    return page[: page.index(text) + len(text)]


def test_a_cut_page_is_a_gap_whatever_its_scripts_say(seeds):
    seeds.web["/5"] = "<script>open().write('</body></html>')</script>" + cut_in(seeds.page(5), "seed 55</b><i>1")
    assert seeds.run(CHAIN) == {"page-cut"}
    seeds.run(CHAIN + "expect: {max_gaps: 1}")
    assert seeds.written == list(range(55))


def test_later_pages_may_be_fragments(seeds):
    seeds.web["/5"] = "".join(map(row, range(50, 60)))
    assert seeds.run(CHAIN) == set()


@pytest.mark.parametrize("stray", ["<a href=/2>Back</a>", "<a href=/help>Help</a>", "<a href=/0>More</a>"])
def test_next_may_not_pass_over_the_way_on(seeds, stray):
    seeds.web["/3"] = seeds.page(3).replace("<nav>", f"<nav>{stray}")
    seeds.web["/help"] = framed("Ask us")
    assert seeds.run(CHAIN.replace("a.on", "nav a")) == {"next-strayed"}


@pytest.mark.parametrize(("last", "gaps"), [(0, {"range-repeats"}), (1, set())])
def test_a_range_may_repeat_only_past_its_end(seeds, last, gaps):
    seeds.web["*"] = lambda hit: seeds.page(min(last, int(hit.path[1:]))) if hit.path[1:].isdigit() else None
    assert seeds.run(RANGE) == seeds.run() == gaps


@pytest.mark.parametrize("definition", [CHAIN, RANGE], ids=["chain", "range"])
def test_a_list_is_held_to_its_total(seeds, definition):
    assert seeds.run(definition + "    total: p\n    where: {price: {max: 130}}") == set()
    seeds.web["/2"] = seeds.page(2).replace(row(25), row(35))
    assert seeds.run() == {"total-unmet"}
    del seeds.web.routes["/2"]
    assert seeds.run(None, "--retry-failed") == set() and seeds.written == list(range(31))


def test_a_list_that_goes_in_circles_ends(seeds):
    def page(hit):
        number = int(hit.query.get("n", 0))
        return framed(f"{row(number % 7)}<a class=on href=/0?n={number + 1}>More</a>")

    seeds.web["/0"] = page
    assert seeds.run(CHAIN) == set() and len(seeds.web.targets()) == 10


@pytest.mark.parametrize(("empty", "gaps"), [(100, set()), (101, {"list-endless"})])
def test_while_goes_on_over_a_hundred_empty_pages(seeds, empty, gaps):
    def page(hit):
        number = int(hit.query.get("p", 1))
        return {"rows": [] if 1 < number <= empty + 1 else [{"name": f"seed {number}"}], "more": number <= empty + 1}

    seeds.web["/0"] = page
    rules = "{format: json, each: rows, fields: {name: name}, next: {param: p, while: more}}"
    assert seeds.run(f"start_urls: [SITE/0]\npages: {{list: {rules}}}") == gaps


def test_a_cursor_that_stays_the_same_passes_the_cache(seeds):
    seeds.web["/0"] = lambda hit: {"rows": [{"name": f"seed {min(len(seeds.web.targets()), 4)}"}], "at": "x"}
    rules = "{format: json, each: rows, fields: {name: name}, next: {param: at, json: at}, cache: 1h}"
    seeds.run(f"start_urls: [SITE/0]\npages: {{list: {rules}}}")
    assert seeds.written == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "last", [WALL, None, " ", "Database error"], ids=["a block page", "other markup", "blank", "text"]
)
def test_the_last_page_has_not_simply_gone(seeds, last):
    seeds.run(CHAIN + WATCH)
    seeds.web["/5"] = last or seeds.page(5).replace("li>", "div>")
    assert seeds.run() == {"items-lost"}


@pytest.mark.parametrize(("answer", "gaps"), [(framed("Sold out"), set()), ("Sold out", {"items-lost"})])
def test_a_small_list_may_sell_out(seeds, answer, gaps):
    seeds.web["/2"] = framed(row(900) + row(901))
    seeds.run(RANGE + WATCH)
    seeds.web["/2"] = answer
    assert seeds.run() == gaps and len(seeds.changes) == (0 if gaps else 2)


@pytest.mark.parametrize("answer", [WALL, Reply(iter([b"<html><body><li><b>seed 30"]))], ids=["blocked", "cut"])
def test_a_lookup_needs_all_its_pages(seeds, answer):
    seeds.web["/3"] = answer
    order = "  order: {fields: {cost: {css: b, transform: [{lookup: {in: all, by: name}}]}}}\n"
    start = CHAIN.replace("[SITE/0]", "[{url: SITE/seed/1, to: order}]")
    seeds.cli.crawl(f"{start}{order}lookups: {{all: {{url: SITE/0, to: list}}}}", code=1)
    assert "the lookup 'all' failed" in seeds.cli.said and "/seed/1" not in seeds.web.targets()


def test_hidden_fields_alone_are_no_items(seeds):
    assert seeds.run("start_urls: [SITE/0]\npages: {home: {fields: {_title: h1}}}") == {"too-few-items"}


@pytest.mark.parametrize(("comes_back", "found"), [(True, set()), (False, {"page-failed", "too-many-failed"})])
def test_a_login_that_is_lost_midway_is_made_again(seeds, comes_back, found):
    def page(hit):
        is_guest = not comes_back or seeds.web.targets().count("/in") < 2
        return seeds.page(3).replace("h1>", "h2>").replace("<i>1", "<i>9") if is_guest else seeds.page(3)

    seeds.web["/in"] = framed("")
    seeds.web["/3"] = page
    assert seeds.run(CHAIN + "login: {url: SITE/in, form: {a: b}, success: h1}") == found
    assert seeds.web.targets().count("/in") == 2
