import pytest

from declarative import compile_site
from rubberneck.engine.components import DEFAULT_MIDDLEWARES, merge_middlewares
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
