"""Who gets the credentials of the settings, and whose pages the cache gives."""

import re
import shutil
from pathlib import Path

import pytest

from declarative.definition import load
from declarative.spider.hosts import NamedHosts
from declarative.spider.trust import TrustedHosts
from rubberneck.web import urls
from tests.support.server import Reply, links

PRIVATE = "settings: {headers: {X-Key: k, Accept-Language: nb}, cookies: {c: d}, auth: {user: a, password: b}}\n"
LOOKUP = """
lookups: {rates: {url: '%s', to: rate}}
pages:
  main: {fields: {rate: {css: h1, transform: [{lookup: {in: rates, by: id, get: rate}}]}}}
  rate: {fields: {id: h1, rate: b}}
"""


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.shop.co.uk/", True),
        ("https://login.test/", True),
        ("https://api.shop.co.uk/", True),
        ("https://a.blog.shop.co.uk/", True),
        ("https://unnamed.shop.co.uk/", False),
        ("http://shop.co.uk/", False),
        ("http://blog.shop.co.uk/", False),
        ("https://other.co.uk/", False),
        ("https://bob.github.io/", False),
        ("https://cdn.test/", True),
        ("http://cdn.test/", False),
        ("https://a.cdn.test/", False),
        ("https://a.wide.test/", True),
    ],
)
def test_which_hosts_are_trusted(url, expected):
    text = """
start_urls: [https://shop.co.uk/, https://ada.github.io/]
login: {url: https://login.test/, form: {user: ada}}
pages: {main: {fields: {title: h1}, follow: [{url: https://api.shop.co.uk/}, {url: https://bob.github.io/}]}}
settings: {allowed_domains: [blog.shop.co.uk, other.co.uk], trusted_hosts: [CDN.test, '*.wide.test']}
"""
    definition = load(Path("site.yaml"), text=text)
    trusted = TrustedHosts(definition, NamedHosts.of(definition), definition.settings)
    for home in (None, urls.split("https://shop.co.uk/")):
        assert trusted.allows(urls.split(url), home) is expected


def test_a_third_partys_lookup_gets_them_only_once_it_is_trusted(site, web, other):
    web["/"] = "<h1>NOK</h1>"
    other["/"] = lambda hit: "<h1>NOK</h1><b>11</b>" if hit.headers["X-Key"] else Reply(status=403)
    site.crawl(f"start_urls: [SITE/]\n{PRIVATE}{LOOKUP % other.url}")
    assert "trusted_hosts" in site.said and other.hits[-1].headers["Accept-Language"] == "nb"
    assert not any(hit.headers[name] for hit in other.hits for name in ("X-Key", "Cookie", "Authorization"))
    assert site.run(trusted_hosts="127.0.0.2") == [{"rate": "11"}]


def test_a_lookup_on_the_host_of_a_listed_start_url_gets_them(site, web):
    web["/"] = lambda hit: f"<h1>NOK</h1><b>{hit.headers['X-Key']}</b>"
    Path("urls.txt").write_text(f"{web.url}/")
    assert site.crawl(f"start_urls: [{{from_file: urls.txt}}]\n{PRIVATE}{LOOKUP % web.url}") == [{"rate": "k"}]


def test_a_401_from_a_host_that_got_nothing_is_no_expired_login(site, web, other):
    web["/"], web["/login"], other["/"] = links(other.url), "in", Reply(status=401)
    site.headings(top=PRIVATE + "login: {url: SITE/login, form: {user: ada}}", allowed_domains="127.0.0.2")
    assert "trusted_hosts" in str(site.failures) and web.targets().count("/login") == 1


@pytest.mark.parametrize(
    ("start", "top"),
    [
        ("SITE/", "login: {url: SITE/login, form: {user: '${env.WHO}'}}"),
        ("SITE/", "settings: {auth: {user: '${env.WHO}', password: pw}}"),
        ("SITE/", "settings: {cookies: {sid: '${env.WHO}'}}"),
        ("SITE/", "settings: {cookies: cookies.txt}"),
        ("SITE/", "settings: {headers: {X-Key: '${env.WHO}'}}"),
        ("{url: SITE/, headers: {X-Key: '${env.WHO}'}}", ""),
        ("{url: SITE/, from_file: who.csv, headers: {X-Key: '${who}'}}", ""),
        ("'http://${env.WHO}:pw@127.0.0.1:PORT/'", ""),
    ],
)
def test_the_cache_keeps_accounts_apart(site, web, monkeypatch, start, top):
    def owner(hit):
        return "B" if re.search("bob|Ym9i", str(hit.headers)) else "A"

    web["/login"] = lambda hit: Reply("in", headers={"Set-Cookie": f"sid={hit.form['user']}-{len(web.hits)}"})
    web["/"] = lambda hit: Reply(links("/orders"), headers={"Set-Cookie": f"seen={'bob' if owner(hit) == 'B' else 0}"})
    web["/orders"] = lambda hit: f"<h1>{owner(hit)}</h1>"
    found = []
    for who in ("ada", "bob", "ada"):
        monkeypatch.setenv("WHO", who)
        Path("who.csv").write_text(f"who\n{who}\n")
        Path("cookies.txt").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t{who}\n")
        found += site.headings(start, top, cache="1d")
    assert found == ["A", "B", "A"] and web.targets().count("/orders") == 2


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_cache_keeps_a_rendered_page_for_each_zone_and_language(site, web):
    web["/"] = "<h1></h1><script>document.querySelector('h1').append(new Date(0).toLocaleString())</script>"
    found = []
    for zone, locale in [("UTC", "de"), ("Asia/Tokyo", "de"), ("Asia/Tokyo", "sv"), ("UTC", "de")]:
        items = site.page("render: true\nfields: {title: h1}", cache="1d", timezone=zone, locale=locale)
        found += [item["title"] for item in items]
    assert found == ["1.1.1970, 00:00:00", "1.1.1970, 09:00:00", "1970-01-01 09:00:00", "1.1.1970, 00:00:00"]
    assert web.targets().count("/") == 3


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_a_rendered_pages_own_request_waits_for_the_challenge_too(site, web, dns):
    dns["shop.test"] = ["127.0.0.1"]
    web["/"] = "<script>fetch('/data').then(r => r.text()).then(t => document.body.innerHTML = t)</script><body>"
    challenge = Reply(status=401, headers={"WWW-Authenticate": "Basic realm=a"})
    web["/data"] = lambda hit: "<h1>in</h1>" if hit.headers["Authorization"] else challenge
    found = site.page("render: {wait_for: h1}\nfields: {title: h1}", "http://shop.test:PORT/", PRIVATE)
    assert found == [{"title": "in"}]
    assert [bool(hit.headers["Authorization"]) for hit in web.hits if hit.path == "/data"] == [False, True]


@pytest.mark.parametrize(("users", "expected"), [(["a"], "Basic YTpi"), (["a", "c"], None)])
def test_a_password_in_a_start_url_serves_its_links_unless_accounts_differ(cli, web, other, users, expected):
    web["/"], web["/next"], other["/"] = links("/next", other.url), "page", "page"
    starts = [web.url.replace("//", f"//{user}:b@") for user in users]
    cli.crawl(f"""
        start_urls: {starts}
        pages: {{main: {{fields: {{url: {{value: '${{page.url}}'}}}}, follow: [{{css: a, to: main}}]}}}}
        settings: {{allowed_domains: any}}
    """)
    assert [hit.headers["Authorization"] for hit in web.hits if hit.target == "/next"] == [expected]
    assert {hit.headers["Authorization"] for hit in other.hits} == {None}
