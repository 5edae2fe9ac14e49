import json
from pathlib import Path

import pytest

from tests.support.command import read_items
from tests.support.server import Reply, Web, in_turn, links, redirect

CHAIN = "start_urls: [SITE/1]\npages: {list: {each: li, fields: {name: b}, next: a.next}}\n"
RANGE = "start_urls: [{url: 'SITE/${n}', for: {n: 1..8}}]\npages: {list: {each: li, fields: {name: b}}}\n"
PARAM = "start_urls: ['SITE/?p=1']\npages: {list: {each: li, fields: {name: b}, next: {param: p}}}\n"
API = "start_urls: ['SITE/?p=1']\npages: {list: {format: json, each: rows, fields: {name: b}, next: {param: p}}}\n"
LENIENT = "expect: {max_failed: 100%, max_drop: 100%, min_items: 0}\n"
HEAD = "<header class=top><nav class=menu><span class=logo></span></nav></header><main class=list><h1>Teas</h1>"
WALL = "<title>Access denied</title><form class=captcha></form>"
GOES_ON = "looks like the end of the list, but the page after it still has items"


def listing(number, last=6, pager="next"):
    rows = "".join(f"<li><b>{number}-{n}</b>{links(f'/item/{number}-{n}')}</li>" for n in range(3))
    return HEAD + rows + f"<a class={pager} href=/{number + 1}>on</a>" * (number < last)


@pytest.fixture
def pages(web):
    for number in range(1, 7):
        web[f"/{number}"] = web[f"/?p={number}"] = listing(number)
    web["*"] = lambda hit: HEAD if hit.query else "<h1>item</h1>" if "item" in hit.path else None
    return web


def stats_of(quick, *args):
    quick.run("--stats", "stats.json", "--set", "retries=0", *args, code=None)
    return json.loads(Path("stats.json").read_text())


def gaps_after(quick, web, definition, changes):
    """The reason for each gap by its page, once the site has changed."""
    good = quick.crawl(definition + LENIENT)
    web.routes.update(changes)
    stats = stats_of(quick)
    assert stats["healthy"] == (not stats["gaps"]) and (stats["healthy"] or read_items("out.jsonl") == good)
    return {gap["url"].removeprefix(web.url): gap["reason"] for gap in stats["gap_pages"]}


@pytest.mark.parametrize("definition", [CHAIN, RANGE], ids=["chain", "range"])
@pytest.mark.parametrize(
    ("page", "answer", "reason"),
    [
        ("/3", Reply(status=500), "HTTP 500"),
        ("/3", Reply(status=410), "HTTP 410"),
        ("/3", HEAD, "no items, where there were 3"),
        ("/3", WALL, 'no items, where there were 3 (its title is "Access denied")'),
        ("/3", Reply(b"PK\0", type="application/zip"), "no items, where there were 3"),
        ("/3", redirect("/1"), "now leads to SITE/1"),
        ("/1", HEAD, "no items, where there were 3"),
        ("/6", HEAD, None),
        ("/6", None, None),
        ("/6", redirect("/5"), None),
        ("/6", Reply(status=403), "HTTP 403"),
        ("/6", WALL, 'no items, where there were 3 (its title is "Access denied")'),
    ],
    ids=range(12),
)
def test_a_lost_page_is_a_gap_unless_the_list_has_shrunk(quick, pages, definition, page, answer, reason):
    found = gaps_after(quick, pages, definition, {page: answer})
    assert found == ({page: reason.replace("SITE", pages.url)} if reason else {})


def test_a_page_that_is_sent_off_the_site_is_a_gap(quick, pages):
    with Web("127.0.0.2") as consent:
        assert list(gaps_after(quick, pages, CHAIN, {"/3": redirect(consent.url)})) == ["/3"]


def test_a_range_may_lose_its_last_values_but_not_all(quick, pages):
    assert gaps_after(quick, pages, RANGE, {"/4": None, "/5": HEAD, "/6": None}) == {}
    assert len(gaps_after(quick, pages, RANGE, dict.fromkeys(["/1", "/2", "/3"], HEAD))) == 3


def test_so_may_a_range_of_dates(quick, pages):
    pages.routes.update({f"/2026-0{month}": listing(month) for month in range(1, 5)})
    changes = {"/2026-02": HEAD, "/2026-04": HEAD}
    assert list(gaps_after(quick, pages, RANGE.replace("1..8", "2026-01..2026-04"), changes)) == ["/2026-02"]


def test_a_page_may_have_no_link_that_passes_when(quick, pages):
    rule = "detail: {css: a, to: item, when: {name: {match: '.*-.*'}}}"
    definition = CHAIN.replace("next: a.next}", f"next: a.next, {rule}}}, item: {{fields: {{title: h1}}}}")
    assert gaps_after(quick, pages, definition, {"/2": listing(2).replace("<b>2-", "<b>2/")}) == {}


def test_a_list_of_values_has_no_end_to_shrink_from(quick, pages):
    assert gaps_after(quick, pages, RANGE.replace("1..8", "[1, 2, 3]"), {"/3": None}) == {"/3": "HTTP 404"}


def test_a_renamed_next_link_is_a_gap_and_a_removed_one_is_not(quick, pages):
    (reason,) = gaps_after(quick, pages, CHAIN, {"/4": listing(4, pager="onward")}).values()
    assert reason == f"next found nothing, though the page still links to {pages.url}/5"
    pages["/4"] = listing(4, last=4)
    assert stats_of(quick)["complete"]


@pytest.mark.parametrize(
    ("rule", "reason"),
    [("follow: [{css: li a, to: item}]", "no links"), ("detail: {css: a, to: item}", "no links to detail pages")],
)
def test_a_page_that_loses_its_links_is_a_gap(quick, pages, rule, reason):
    definition = CHAIN.replace("next: a.next}", f"next: a.next, {rule}}}, item: {{fields: {{title: h1}}}}")
    found = gaps_after(quick, pages, definition, {"/2": listing(2).replace("<a href", "<span href")})
    assert found == {"/2": f"{reason}, where there were 3"}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"/?p=4": HEAD, "/?p=5": HEAD}, None),
        ({"/?p=4": listing(1), "/?p=5": listing(1)}, None),
        ({"/?p=4": redirect("/?p=3"), "/?p=5": redirect("/?p=3")}, None),
        ({"/?p=4": HEAD}, GOES_ON),
        ({"/?p=4": listing(3)}, GOES_ON),
        ({"/?p=4": redirect("/?p=1")}, GOES_ON),
        ({"/?p=6": None}, None),
        ({"/?p=4": None}, "HTTP 404, with 2 pages to go"),
        ({"/?p=4": WALL}, 'unlike the page that ended the list before (its title is "Access denied")'),
    ],
    ids=range(9),
)
def test_a_list_by_param_may_end_early_if_it_ends_as_before(quick, pages, changes, reason):
    assert gaps_after(quick, pages, PARAM, changes) == dict.fromkeys(changes if reason else (), reason)


@pytest.mark.parametrize(
    ("end", "early", "is_gap"),
    [({"rows": []}, {"rows": []}, False), ({"rows": []}, {"error": 1}, True), ({}, {}, False), (None, None, False)],
)
def test_json_that_has_no_list_is_a_gap_unless_the_list_ended_so(quick, web, end, early, is_gap):
    web["*"] = lambda hit: {"rows": [{"b": hit.query["p"]}]} if int(hit.query["p"]) < 6 else end
    found = gaps_after(quick, web, API, {"/?p=3": early, "/?p=4": end})
    assert found == ({"/?p=3": "no list at all under each"} if is_gap else {})


def test_a_count_in_the_body_is_tried_one_page_past_an_early_end(quick, web):
    lost = []

    def page(hit):
        start = json.loads(hit.body)["from"]
        return {"rows": [{"b": start}] if start < 50 and start not in lost else []}

    web["/"] = page
    rules = "{format: json, each: rows, fields: {name: b}, next: {param: from, in: body, step: 10}}"
    quick.crawl(f"start_urls: [{{url: SITE/, body: {{from: 0}}}}]\npages: {{list: {rules}}}")
    lost.append(30)
    assert [gap["id"] for gap in stats_of(quick)["gap_pages"]] == ["list-goes-on"]
    lost.clear()
    assert stats_of(quick, "--retry-failed")["healthy"] and len(read_items("out.jsonl")) == 5


@pytest.mark.parametrize("answer", [None, "<urlset></urlset>"])
def test_a_lost_sitemap_is_a_gap(quick, pages, answer):
    entries = "".join(f"<sitemap><loc>{pages.url}/{name}</loc></sitemap>" for name in "ab")
    pages["/map"] = f"<sitemapindex>{entries}</sitemapindex>"
    pages["/a"], pages["/b"] = (f"<urlset><url><loc>{pages.url}/item/{n}</loc></url></urlset>" for n in "ab")
    definition = "start_urls: [{sitemap: SITE/map}]\npages: {item: {fields: {title: h1}}}\n"
    assert list(gaps_after(quick, pages, definition, {"/b": answer})) == ["/b"]


def test_a_broad_crawl_has_no_gaps(quick, pages):
    definition = "start_urls: [SITE/1]\npages: {any: {fields: {title: h1}, follow: [a]}}\n"
    assert gaps_after(quick, pages, definition, {"/4": Reply(status=500)}) == {}


@pytest.mark.parametrize("answer", [HEAD + "<p>No teas", Reply("<p>No teas", 404)])
def test_a_rightly_empty_page_is_no_gap(quick, pages, answer):
    assert gaps_after(quick, pages, RANGE.replace("each:", "empty: p, each:"), {"/2": answer}) == {}


@pytest.mark.parametrize(("allowed", "is_healthy"), [("1", False), ("2", True), ("24%", False), ("0.25", True)])
def test_max_gaps(quick, pages, allowed, is_healthy):
    quick.crawl(RANGE + f"expect: {{max_gaps: {allowed}}}")
    pages["/2"] = pages["/3"] = HEAD
    stats = stats_of(quick)
    assert (stats["healthy"], stats["gaps"], stats["list_pages"], stats["complete"]) == (is_healthy, 2, 8, False)


def test_gaps_are_fetched_again_past_the_cache(quick, pages):
    good = quick.crawl(RANGE)
    pages["/2"], pages["/4"] = in_turn(WALL, WALL, listing(2)), in_turn(None, None, listing(4))
    stats_of(quick, "--set", "cache=1h")
    quick("status", "site.yaml")
    assert "/4: HTTP 404" in quick.said and "expect.max_gaps, or run with --accept" in quick.said
    pages.hits.clear()
    stats = stats_of(quick, "--set", "cache=1h", "--retry-failed")
    assert sorted(pages.targets()) == ["/2", "/4"] and read_items("out.jsonl") == good
    assert (stats["complete"], stats["pages"], len(stats["dead_links"])) == (True, 6, 2)


def test_a_gap_that_is_accepted_is_none_the_next_time(quick, pages):
    assert gaps_after(quick, pages, RANGE, {"/2": HEAD})
    assert stats_of(quick, "--retry-failed", "--accept")["gaps"] == 1
    assert stats_of(quick)["complete"]


def test_a_run_that_a_limit_cuts_short_has_no_gaps(quick, pages):
    quick.write(RANGE)
    for _ in range(3):
        stats = stats_of(quick, "--limit", "4")
        assert (stats["healthy"], stats["gaps"], stats["complete"]) == (True, 0, False)


def test_a_gap_is_named_without_its_secret(quick, pages, monkeypatch):
    monkeypatch.setenv("KEY", "hunter-two")
    definition = RANGE.replace("${n}'", "${n}?key=${env.KEY}'")
    assert list(gaps_after(quick, pages, definition, {"/2": HEAD})) == ["/2?key=***"]
