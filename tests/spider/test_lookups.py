import json
from pathlib import Path

import pytest

from tests.support.server import Reply, redirect

SHOPS = """
lookups:
  cities: {url: SITE/cities, to: city}
start_urls: [SITE/shops]
pages:
  shops:
    each: p
    fields:
      name: b
      city: {attr: data-city, transform: [{lookup: {in: cities, by: id, get: name}}]}
  city: {format: json, each: results, fields: {id: id, name: name}, next: {json: more}}
"""
IN_A_FILE = SHOPS.replace("{url: SITE/cities, to: city}", "{from_file: NAME}").partition("  city: {format")[0]
FOUND = [{"name": "A", "city": "Lund"}, {"name": "B", "city": "Graz"}, {"name": "C", "city": None}]


@pytest.fixture(autouse=True)
def shops(web):
    web["/cities"] = {"results": [{"id": 7, "name": "Graz"}, {"id": 7, "name": "later"}], "more": "/cities/2"}
    web["/cities/2"] = {"results": [{"id": 8.0, "name": "Lund"}]}
    web["/shops"] = "<p data-city=8><b>A</b><p data-city=7><b>B</b><p data-city=007><b>C</b>"


def test_a_lookup_is_read_first_and_is_no_output(site, web):
    assert site.crawl(SHOPS, max_pages=1) == FOUND and web.targets() == ["/cities", "/cities/2", "/shops"]
    assert list(site.summary.tables) == ["site"] and site.note("no row in 'cities'")["example"] == "007"


@pytest.mark.parametrize(
    ("path", "answer", "words"),
    [
        ("/cities/2", Reply(status=500), "/cities/2: HTTP 500"),
        ("/cities/2", None, "/cities/2: HTTP 404"),
        ("/cities", "<h1>Log in", "/cities: the page is not JSON"),
        ("/robots.txt", "User-agent: *\nDisallow: /cities/2", "robots.txt"),
    ],
)
def test_a_lookup_that_is_not_whole_stops_the_run(site, web, path, answer, words):
    web[path] = answer
    assert site.crawl(SHOPS) == [] and "/shops" not in web.targets() and not list(Path().glob("out*"))
    assert "the lookup 'cities' failed" in site.summary.ending and words in site.summary.ending


def test_a_lookup_is_fetched_behind_the_login(site, web):
    answer = web.routes["/cities"]
    web["/login"] = redirect("/shops", cookie="in=1")
    web["/cities"] = lambda hit: answer if hit.headers["Cookie"] else Reply(status=403)
    assert site.crawl(SHOPS + "login: {url: SITE/login}") == FOUND


def test_a_lookup_may_use_one_above_it_only(site, web):
    Path("names.csv").write_text("en,own\nGraz,Gradec\n")
    using = SHOPS.replace(
        "name: name}, next", "name: {json: name, transform: [{lookup: {in: names, by: en, get: own}}]}}, next"
    )
    entry = "  names: {from_file: names.csv}\n"
    assert site.crawl(using.replace("lookups:\n", f"lookups:\n{entry}"))[1]["city"] == "Gradec"
    site.crawl(using.replace("start_urls", f"{entry}start_urls"))
    assert "can only use those above it" in site.summary.ending


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Cities\n\nID;Name\n7;Graz\n8;Lund\n"),
        ("a.json", '[{"id": 7, "name": "Graz"}, {"id": "8", "name": "Lund"}]'),
    ],
)
def test_a_lookup_in_a_file(site, name, content):
    Path(name).write_text(content)
    assert site.crawl(IN_A_FILE.replace("NAME", name)) == FOUND


@pytest.mark.parametrize(
    ("content", "words"), [("code,name\n7,a\n", "no column 'id'"), ("id,name\n" + "1,a\n" * 4, "limit of 3")]
)
def test_a_file_that_will_not_do(site, monkeypatch, content, words):
    monkeypatch.setattr("declarative.spider.lookups.MAX_ROWS", 3)
    Path("a.csv").write_text(content)
    assert site.crawl(IN_A_FILE.replace("NAME", "a.csv")) == [] and words in site.summary.ending


def test_a_run_that_goes_on_has_the_rows_that_it_began_with(cli, web):
    shops, web["/shops"] = web.routes["/shops"], Reply(status=403)
    cli.crawl(SHOPS, code=1)
    web["/shops"], web["/cities"] = shops, None
    assert cli.run("--retry-failed") == FOUND


def test_try_record_and_test(cli, web):
    cli.write(SHOPS)
    cli("try", "site.yaml", "--json")
    assert json.loads(cli.out) == FOUND
    cli("record", "site.yaml")
    assert "'city'" not in cli.said
    web.hits.clear()
    cli.write(SHOPS.replace("get: name", "get: id"))
    cli("test", "site.yaml", code=1)
    assert "Lund" in cli.said and not web.hits
