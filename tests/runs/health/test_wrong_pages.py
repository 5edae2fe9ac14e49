"""Refusals with status 200, and web pages in place of files."""

import json
from pathlib import Path

import pytest

from tests.support.command import read_items
from tests.support.server import Reply, in_turn, links, redirect

SHOP = """
start_urls: [SITE/]
pages:
  list: {each: li, fields: {name: b}, detail: {css: a, to: item}}
  item: {fields: {title: h1}}
"""
WALL = "<title>Access denied</title><form class=captcha></form>"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


@pytest.fixture
def shop(web):
    web["/"] = "".join(f"<li><b>{n}</b>{links(f'/{n}')}</li>" for n in range(40))
    web["*"] = lambda hit: f"<h1>{hit.path}</h1>"
    return web


def stats_of(quick, *args, code=0):
    quick.run("--stats", "stats.json", *args, code=code)
    return json.loads(Path("stats.json").read_text())


def test_a_blocked_page_is_retried_and_neither_read_nor_kept(quick, shop):
    shop["/1"], shop["/2"] = in_turn(WALL, "<h1>at last</h1>"), WALL + "<h1>Wait</h1>"
    quick.write(SHOP + "blocked: .captcha\nsettings: {cache: 1h}\ncomponents: {downloader_middlewares: [archive]}")
    (failure,) = stats_of(quick)["failures"]
    assert (failure["reason"], failure["count"], shop.targets().count("/2")) == ("blocked", 1, 4)
    assert [item["title"] for item in read_items("out.jsonl")[1:3]] == ["at last", None]
    assert not [path for path in Path("pages").rglob("*.html") if "captcha" in path.read_text()]
    assert [one["reason"] for one in stats_of(quick, "--offline")["failures"]] == ["not in the cache"]


def test_a_redirect_to_a_refusal_is_tried_again_from_its_start(quick, shop):
    shop["/1"], shop["/wall"] = in_turn(redirect("/wall"), "<h1>at last</h1>"), WALL
    assert quick.crawl(SHOP + "blocked: .captcha\nsettings: {cache: 1h}")[1]["title"] == "at last"


@pytest.mark.parametrize(("errors", "code"), [([], 0), (None, 0), ([{"message": "slow down"}], 1), ("No", 1)])
def test_an_api_says_that_it_refuses(quick, errors, code):
    found = quick.page({"a": 1, "errors": errors}, "format: json\nfields: {a: a}\nblocked: errors", code=code)
    assert found == ([] if code else [{"a": 1}])


def test_try_says_that_a_saved_page_is_blocked(quick):
    quick.write(SHOP + "blocked: .captcha")
    Path("saved.html").write_text(WALL)
    quick("try", "site.yaml", "saved.html", code=1)
    assert "blocked" in quick.said


def test_blank_pages_count_beyond_the_share_of_the_baseline(quick, shop):
    shop.routes.update({f"/{n}": WALL for n in range(4)})
    good = quick.crawl(SHOP)
    assert f"4 of 40 pages of the type 'item' gave no value and no link, such as {shop.url}/" in quick.said
    assert 'titled "Access denied"' in quick.said
    shop.routes.update({f"/{n}": in_turn(WALL, f"<h1>/{n}</h1>") for n in range(4, 7)})
    stats = stats_of(quick, "--set", "cache=1h", code=1)
    assert stats["blank_pages"]["item"]["failed"] == 3 and "3 of 41 requests failed or gave a blank" in quick.said
    stats = stats_of(quick, "--set", "cache=1h", "--retry-failed")
    assert (stats["complete"], stats["pages"]) == (True, 41) and read_items("out.jsonl") == good


def test_blank_pages_still_count_after_a_field_is_added_but_not_after_one_is_changed(quick, shop):
    quick.crawl(SHOP)
    shop.routes.update({f"/{n}": WALL for n in range(4)})
    quick.crawl(SHOP.replace("title: h1", "title: h1, text: p"), code=1)
    quick.crawl(SHOP.replace("title: h1", "title: body h1"))
    assert "; healthy" in quick.said


@pytest.mark.parametrize(
    ("kind", "name", "answer", "is_saved"),
    [
        ("image", "a", WALL, False),
        ("image", "a.svg", Reply("<svg></svg>"), True),
        ("image", "a.png", Reply(PNG), True),
        ("file", "a.PDF", Reply("<!doctype html>" + WALL, type="application/pdf"), False),
        ("file", "a.zip", WALL, False),
        ("file", "a.html", WALL, True),
        ("file", "a.xls", Reply("<html><table>", type="application/vnd.ms-excel"), True),
    ],
    ids=range(7),
)
def test_a_web_page_is_no_file(quick, web, kind, name, answer, is_saved):
    web["*"] = answer
    (item,) = quick.page(
        "<h1>a</h1>", f"fields: {{a: h1, b: {{value: /{name}, type: {kind}}}}}", code=int(not is_saved)
    )
    assert [path.as_posix() for path in Path().glob("files/*")] == [item["b"]] * is_saved
    assert is_saved or "a web page came instead of the file" in quick.said


@pytest.mark.parametrize("cache", ["off", "0"])
def test_only_a_healthy_run_replaces_a_file(quick, web, cache):
    rules, setting = "each: p\nfields: {picture: {css: img, type: image}}", f"cache={cache}"
    nine = "".join(f"<p><img src=/{n}.png></p>" for n in range(9))
    for content, body, code, kept in (
        (b"old", nine, 0, b"old"),
        (b"closed", "<p><img src=/0.png>", 1, b"old"),
        (b"new", nine, 0, b"new"),
    ):
        web["*"] = Reply(PNG + content, type="image/png")
        quick.page(body, rules, "--set", setting, code=code)
        assert {Path(item["picture"]).read_bytes() for item in read_items("out.jsonl")} == {PNG + kept}
    assert len(list(Path("files").iterdir())) == 9
