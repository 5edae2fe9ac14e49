from pathlib import Path

import pytest

from declarative import compile_site
from declarative.definition import check
from rubberneck.engine.components import DEFAULT_MIDDLEWARES, merge_middlewares
from rubberneck.errors import UsageError
from rubberneck.registry import ComponentSpec
from tests.support.server import Reply, links, redirect


def middlewares(site, top):
    site.write(f"{top}\nstart_urls: [SITE/]\npages: {{main: {{fields: {{title: h1}}}}}}")
    given = compile_site("site.yaml").components["downloader_middlewares"]
    merged = merge_middlewares("downloader_middleware", DEFAULT_MIDDLEWARES, given)
    return {spec.name: spec.options for spec in merged if isinstance(spec, ComponentSpec)}


def test_listed_middlewares_are_laid_over_the_settings(site):
    found = middlewares(
        site,
        "settings: {retries: 1, retry_wait: 2, robots: false}\n"
        "components: {downloader_middlewares: [{retry: {max_retries: 5}}, {referer: false}, archive]}",
    )
    assert found == {"retry": {"max_retries": 5, "retry_wait": 2}, "redirect": {}, "cookies": {}, "archive": {}}


@pytest.mark.parametrize("settings", [{"user_agent": "TeaBot/2"}, {"headers": "{user-agent: TeaBot/2}"}])
def test_robots_txt_is_read_for_the_user_agent_that_is_sent(site, web, settings):
    web["/robots.txt"] = "User-agent: teabot\nDisallow: /a\n\nUser-agent: *\nDisallow: /"
    web["/"], web["*"] = links("/a", "/b"), lambda hit: f"<h1>{hit.path}</h1>"
    assert site.headings(**settings) == ["/b"] and {hit.headers["User-Agent"] for hit in web.hits} == {"TeaBot/2"}


def test_offline_follows_cached_redirects_and_names_what_is_missing(site, web):
    web["/"], web["/old"], web["/down"] = links("/old", "/down", "/gone"), redirect("/new"), Reply(status=500)
    web["/new"] = "<h1>new</h1>"
    assert site.headings(cache="1h", retries=0) == ["new"]
    web.hits.clear()
    assert site.run(offline=True) == [{"title": "new"}] and not web.hits
    assert site.failures == {"not in the cache": [f"{web.url}/down"]} and site.note("HTTP 404")


def test_the_encoding_applies_to_cached_pages(site, web):
    web["/"] = Reply("<h1>Чай</h1>".encode("cp1251"), type="text/html; charset=iso-8859-1")
    assert site.headings(cache="1h") == ["×àé"]
    assert site.run(offline=True, encoding="windows-1251") == [{"title": "Чай"}]


@pytest.mark.parametrize(
    ("setting", "lists", "details", "again"),
    [
        ("off", "", "cache: 7d", ["/", "/map.xml", "/robots.txt"]),
        ("7d", "cache: off", "", ["/"]),
        ("7d", "", "cache: 0", ["/a", "/b"]),
        ("0", "cache: 1h", "cache: off", ["/a", "/b", "/map.xml", "/robots.txt"]),
    ],
)
def test_a_page_types_cache_overrides_the_setting(site, web, setting, lists, details, again):
    web["/"], web["/old"], web["*"] = links("/old"), redirect("/a"), lambda hit: f"<h1>{hit.path}</h1>"
    web["/map.xml"] = Reply(f"<urlset><url><loc>{web.url}/b</loc></url></urlset>", type="text/xml")
    site.write(f"""
        start_urls: [SITE/, {{sitemap: SITE/map.xml, to: product}}]
        pages:
          list: {{follow: [{{css: a, to: product}}], {lists}}}
          product: {{fields: {{title: h1}}, {details}}}
    """)
    first = site.run(cache=setting)
    web.hits.clear()
    assert site.run(cache=setting) == first == [{"title": "/a"}, {"title": "/b"}]
    assert sorted(hit.path for hit in web.hits) == sorted(again + ["/old"] * ("/a" in again))


def test_a_cookie_file_beside_the_definition(site, web):
    Path("shop").mkdir()
    Path("shop/cookies.txt").write_text(
        "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tour-secret\n"
        "127.0.0.1\tFALSE\t/\tFALSE\t1\tlapsed\t1\n"
        ".bank.test\tTRUE\t/\tTRUE\t0\tsid\tbank-secret\n"
    )
    web["/"] = lambda hit: f"<h1>{hit.headers['Cookie']}</h1>" + links("/gone?sid=our-secret")
    rules = "start_urls: [SITE/]\npages: {main: {fields: {title: h1}, follow: [a]}}\nsettings: {cookies: cookies.txt}"
    site.write(rules, "shop/site.yaml")
    site.summary = compile_site("shop/site.yaml").run(output="out.jsonl")
    assert "sid=our-secret" in Path("out.jsonl").read_text()
    assert "sid=***" in site.said and "our-secret" not in site.said and site.note("expired")["example"] == "lapsed"
    stores = list(Path().rglob("run-*.db"))
    assert stores and not any(b"bank-secret" in store.read_bytes() for store in stores)


def test_only_a_download_needs_the_cookie_file(site, web):
    assert middlewares(site, "settings: {cookies: gone.txt}")["cookies"] == {"file": "gone.txt"}
    assert [(found.severity, found.id) for found in check("site.yaml")] == [("warning", "missing-file")]
    with pytest.raises(UsageError, match=r"cannot read the cookie file other\.txt"):
        site.run(cookies="other.txt")
    assert not web.hits


@pytest.mark.parametrize("text", ["sid=1; theme=dark", "false", "''"])
def test_cookies_that_are_neither_a_mapping_nor_a_path(site, text):
    site.write(f"start_urls: [SITE/]\npages: {{main: {{fields: {{title: h1}}}}}}\nsettings:\n  cookies: {text}")
    assert [found.id for found in check("site.yaml")] == ["wrong-type"]
