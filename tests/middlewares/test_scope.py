from pathlib import Path

import pytest

from tests.support.server import Reply, links, redirect

NAMES = ["shop.test", "www.shop.test", "blog.shop.test", "myshop.test", "far.test", "a.far.test"]
SECRETS = "settings: {headers: {X-Key: k}, cookies: {c: d}, auth: {user: a, password: b}}"


@pytest.fixture
def at(web, dns):
    """All the names lead to one server, which heads each page with its host's name."""
    dns.update({name: ["127.0.0.1"] for name in NAMES})
    web["*"] = lambda hit: f"<h1>{hit.headers['Host'].partition(':')[0]}</h1>"
    return lambda name, path="/page": f"http://{name}:{web.server_port}{path}"


def told(server, *names):
    return {hit.headers["Host"].partition(":")[0] for hit in server.hits if any(hit.headers[name] for name in names)}


@pytest.mark.parametrize(
    ("start", "allowed", "reached"),
    [
        ("shop.test", "[]", NAMES[:2]),
        ("www.shop.test", "[]", NAMES[:2]),
        ("shop.test", "[shop.test]", NAMES[:3]),
        ("shop.test", "[FAR.test]", NAMES[:2] + NAMES[4:]),
        ("shop.test", "any", NAMES),
    ],
)
@pytest.mark.parametrize("by", ["link", "redirect"])
def test_scope(site, web, at, start, allowed, reached, by):
    web["/"] = links(*(at(name) if by == "link" else f"/go?to={name}" for name in NAMES))
    web["/go"] = lambda hit: redirect(at(hit.query["to"]))
    assert site.headings(at(start, "/"), allowed_domains=allowed) == reached
    assert told(web, "Host") == set(reached)
    assert reached == NAMES or site.note("on another site")["count"] == len(NAMES) - len(reached)


def test_where_a_start_url_redirects_is_in_scope_but_is_told_no_secret(site, web, at):
    web["/"], web["/hop"] = redirect(at("myshop.test", "/hop")), redirect(at("far.test", "/list"))
    web["/list"] = links("/page", at("a.far.test"), at("shop.test"))
    assert site.headings(at("shop.test", "/"), SECRETS) == ["far.test", "shop.test"]
    assert told(web, "X-Key", "Cookie", "Authorization") == {"shop.test"}


def test_the_hosts_of_a_list_are_in_scope_from_the_start(site, web, at):
    web["/"] = links(at("far.test"), at("myshop.test"))
    Path("urls.txt").write_text(f"{at('shop.test', '/')}\n{at('far.test', '/last')}")
    assert site.headings("from_file: urls.txt") == ["far.test", "far.test"]


def test_credentials_are_decided_at_each_hop(site, web, at):
    web["/"] = links("/out", at("www.shop.test"))
    web["/out"], web["/back"] = redirect(at("far.test", "/back")), redirect(at("shop.test", "/home"))
    start = f"{{url: '{at('shop.test', '/')}', headers: {{X-Start: s}}}}"
    site.headings(start, SECRETS, allowed_domains="any")
    assert told(web, "X-Key", "Cookie", "Authorization", "X-Start") == {"shop.test", "www.shop.test"}
    (home,) = [hit.headers for hit in web.hits if hit.path == "/home"]
    assert [home[name] for name in ("X-Key", "Cookie", "Authorization", "X-Start")] == ["k", "c=d", None, "s"]


def test_a_start_urls_headers_stay_with_its_own_pages_and_host(site, web, at):
    web["/"] = links("/page", at("far.test"))
    starts = f"{{url: '{at('shop.test', '/')}', headers: {{X-Start: s}}}}\n  - {at('shop.test', '/second')}"
    site.headings(starts, SECRETS, allowed_domains="[far.test]", trusted_hosts="far.test")
    assert [hit.path for hit in web.hits if hit.headers["X-Start"]] == ["/", "/page"]
    assert told(web, "X-Key") == {"shop.test", "far.test"}


def test_the_nearest_header_wins_and_cookies_add_up(site, web):
    web["/"] = Reply(links("/a"), headers={"Set-Cookie": "b=site"})
    site.page(
        "follow: [{css: a, headers: {X-A: rule, Referer: rule}}]",
        "{url: SITE/, headers: {X-A: start, X-B: start, Cookie: a=start}}",
        "settings: {headers: {X-A: all, X-B: all, X-C: all, Referer: all}, cookies: {a: all, b: all, c: all}}",
    )
    sent = web.hits[-1].headers
    assert [sent[name] for name in ("X-A", "X-B", "X-C", "Referer")] == ["rule", "start", "all", "rule"]
    assert sent["Cookie"] == "b=site; a=start; c=all"


def test_a_referer_from_the_settings_wins_over_the_page(site, web):
    web["/"] = links("/a")
    site.headings(headers="{Referer: mine}")
    assert web.hits[-1].headers["Referer"] == "mine"


@pytest.fixture
def public(other, at, dns):
    """`other` is on the one address that the fake resolver calls public. Every name of `at` is private."""
    dns["open.test"], dns["inner.open.test"] = ["127.0.0.2"], ["127.0.0.1"]
    return f"http://open.test:{other.server_port}/"


@pytest.mark.parametrize("name", ["127.0.0.1", "shop.test", "inner.open.test"])
@pytest.mark.parametrize("by", ["link", "redirect", "start", "meta", "robots", "sitemap", "file"])
def test_a_public_site_cannot_lead_to_a_private_address(site, web, other, at, public, name, by):
    start, url = public, at(name)
    other["/hop"] = redirect(url)
    other["/"] = {
        "link": links(url),
        "redirect": links("/hop"),
        "start": redirect(url),
        "meta": f'<meta http-equiv=refresh content="0; url={url}">',
        "file": f"<img src={url}>",
    }.get(by, url)
    if by == "robots":
        other["/robots.txt"] = redirect(url)
    elif by == "sitemap":
        start = f"sitemap: {public}"
    site.page("fields: {picture: {css: img, type: image}}\nfollow: [a]", start, allowed_domains="any")
    assert not web.hits and [(one["reason"], one["hint"]) for one in site.summary.failures] == [
        ("private address", "allowed_domains")
    ]


def test_a_private_host_may_be_named(site, other, at, public):
    other["/"] = links(at("shop.test"), at("a.far.test"))
    starts = f"{public}\n  - {at('shop.test', '/second')}"
    assert site.headings(starts, allowed_domains="[far.test]") == ["shop.test", "a.far.test", "shop.test"]


def test_a_private_site_may_lead_anywhere_but_not_back_by_way_of_a_public_one(site, web, other, at, public):
    web["/"], other["/"] = links(at("far.test"), public), links(at("myshop.test"))
    assert site.headings(allowed_domains="any") == ["far.test"]
    assert site.failures == {"private address": [at("myshop.test")]}
