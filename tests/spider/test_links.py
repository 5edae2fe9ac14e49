import random
import time

import pytest

from tests.support.server import Reply, links, redirect

pytestmark = pytest.mark.usefixtures("echo")


def followed(site, rule, fields="{}"):
    own = "" if fields == "{}" else f"fields: {fields}, "
    items = site.crawl(
        f"start_urls: [SITE/]\npages:\n  main: {{{own}follow: [{{to: far, {rule}}}]}}\n  far: {{fields: {{title: h1}}}}"
    )
    return [item["title"] for item in items if item.get("title")]


@pytest.mark.parametrize(
    ("body", "rule", "targets"),
    [
        (f"<nav>{links('/a', 'mailto:x', 'javascript:x', '/a#b', 'b')}</nav>", "css: nav", ["/a", "/b"]),
        (links("/p/1", "/p/2", "/q/1", "/r"), "css: a, match: [/p/, /q/], exclude: '2$'", ["/p/1", "/q/1"]),
        (links("/a?x=1"), "css: a, query: {y: '${page.status}'}", ["/a?x=1&y=200"]),
        ("<i data-u=/a></i>", "css: i, attr: data-u", ["/a"]),
        ("<script>go('/a'); go('/b')</script>", r"css: script, regex: 'go\(.(.+?).\)'", ["/a", "/b"]),
        ("<i>a b</i><i>${page.url}</i>", "css: i, url: '/i/${value}'", ["/i/a%20b", "/i/%24%7Bpage.url%7D"]),
        ({"ids": [0, None, 2]}, "json: ids, url: 'i/${value}'", ["/i/0", "/i/2"]),
        ({"rows": [{"k": "a", "n": 1}]}, "json: rows, url: '/${value.k}', query: {n: '${value.n}'}", ["/a?n=1"]),
        ("<base href=/x/>", "url: fixed", ["/x/fixed"]),
        ("<form action=/s><input name=q value=a></form>", "submit: form, form: {r: b}", ["/s?q=a&r=b"]),
        ("<form action=/s><input name=q value=a></form>", "submit: form, url: /t", ["/t?q=a"]),
        (
            "<form action=/s><select name=c><option value=1>A<option value=2>B</select></form>",
            "css: option, attr: value, submit: form, form: {c: '${value}'}",
            ["/s?c=1", "/s?c=2"],
        ),
    ],
)
def test_link_rules(site, web, body, rule, targets):
    web["/"] = body
    assert followed(site, rule) == targets


def test_a_rule_can_post(site, web):
    web["/"] = {"ids": [1, 2]}
    followed(site, "json: ids, url: /api, body: {id: '${value}'}, headers: {X-Id: '${value}'}")
    sent = sorted((hit.method, hit.body, hit.headers["X-Id"]) for hit in web.hits if hit.path == "/api")
    assert sent == [("POST", b'{"id":1}', "1"), ("POST", b'{"id":2}', "2")]


@pytest.mark.parametrize("also", ["", ", other: {css: u, required: true}"])
def test_a_rule_can_use_the_pages_fields_even_if_its_item_is_dropped(site, web, also):
    web["/"] = "<b>7</b>"
    assert followed(site, "url: '/i/${_id}'", f"{{_id: b{also}}}") == ["/i/7"]


@pytest.mark.parametrize(
    ("body", "rule", "reason"),
    [
        ("<p>", "css: a.typo", "main: follow found no link with 'a.typo'"),
        (links("/a"), "css: a, match: typo", "main: follow found no link that passes its match and exclude"),
        ("<p>", "submit: form.typo", "main: follow found no link with 'form.typo'"),
        ("<p>", "submit: p", "main: 'p' cannot be sent"),
        (links("http://[x"), "css: a", "main: a link is malformed"),
        ({"rows": [{"k": None}]}, "json: rows, url: '/${value.k}'", "has a placeholder with no value"),
    ],
)
def test_a_rule_that_leads_nowhere_says_why(site, web, body, rule, reason):
    web["/"] = body
    assert followed(site, rule) == [] and site.note(reason)["url"] == f"{web.url}/"


def test_a_leaf_page_is_no_news(site, web):
    web["/"] = "<h1>home</h1>" + links("/leaf")
    assert site.headings() == ["home", "/leaf"] and site.summary.notes == []


def test_every_skip_has_its_reason_url_and_setting(site, web, other):
    web["/"] = "<h1>home</h1>" + links("/gone", "/zip", "/secret", f"{other.url}/", "/1", "/old")
    web["/1"], web["/gone"], web["/old"] = links("/2"), Reply(status=410), redirect("/1")
    web["/zip"], web["/robots.txt"] = Reply(b"PK", type="application/zip"), "User-agent: *\nDisallow: /secret"
    assert site.headings(max_depth=1) == ["home"] and site.summary.healthy
    assert {
        (note["reason"], note["url"], note["hint"]) for note in site.summary.notes if note["kind"] != "unmatched"
    } == {
        ("HTTP 410", f"{web.url}/gone", ""),
        ("not a page", f"{web.url}/zip", ""),
        ("forbidden by robots.txt", f"{web.url}/secret", "robots"),
        ("on another site", f"{other.url}/", "allowed_domains"),
        ("too deep", f"{web.url}/2", "max_depth"),
        ("redirects to a page that is read anyway", f"{web.url}/old", ""),
    }


def test_carried_values_come_first_and_go_all_the_way(site, web):
    web["/"] = "<b>shop</b>" + links("/shelf") + "<p><a href=/direct>x</a></p>"
    web["/shelf"] = "<b>green</b>" + links("/tea") + "<link rel=next href=/shelf2>"
    web["/shelf2"] = "<b>black</b>" + links("/tea2")
    items = site.crawl("""
        start_urls: [SITE/]
        pages:
          home:
            follow:
              - {css: body > a, to: shelf, carry: {shop: b, _key: {value: 'k-${shop}'}}}
              - {css: p a, to: tea, carry: {shop: b, _key: b}}
          shelf: {follow: [{css: a, to: tea, carry: {shelf: b}}], next: link}
          tea: {fields: {title: h1, key: {value: '${_key}'}}}
    """)
    assert [list(item.items()) for item in items] == [
        [("shop", "shop"), ("shelf", shelf), ("title", title), ("key", key)]
        for shelf, title, key in [("green", "/tea", "k-shop"), ("black", "/tea2", "k-shop"), (None, "/direct", "shop")]
    ]


def test_where_and_unique_see_carried_values(site, web):
    web["/a"], web["/b"] = "<b>a</b>" + links("/1", "/2"), "<b>b</b>" + links("/3")
    assert site.crawl("""
        start_urls: [SITE/a, SITE/b]
        pages:
          shelf: {follow: [{css: a, to: tea, carry: {shelf: b}}]}
          tea: {fields: {title: h1}, where: {shelf: {exclude: b}}, unique: [shelf]}
    """) == [{"shelf": "a", "title": "/1"}]
    assert site.note("'shelf' does not pass where")["example"] == "b"


def test_a_tables_columns_keep_their_names(site, web):
    web["/"], web["/t"] = "<b>x</b>" + links("/t"), "<table><tr><th>_id<th>n<tr><td>1<td>2</table><i>y</i>"
    assert site.crawl("""
        start_urls: [SITE/]
        pages:
          home: {follow: [{css: a, to: rows, carry: {shop: b, _own: b}}]}
          rows: {each: {table: table}, page_fields: {_also: i}}
    """) == [{"shop": "x", "_id": "1", "n": "2"}]


def test_where_on_a_column_that_is_not_there_is_not_ignored(site, web):
    web["/"] = "<table><tr><th>Price<tr><td>90</table>"
    assert site.page("each: {table: table}\nwhere: {price: {max: 5}}") == []
    assert site.note("where names 'price', which the item lacks")


def test_site_order_whatever_the_threads_do(site, web):
    pages = {
        "/a": links("/a1", "/shared", "/a2") + "<link href=/a-next>",
        "/a1": links("/deep"),
        "/a-next": links("/a3"),
        "/b": links("/shared", "/b1", "/a"),
    }
    delays = random.Random(1)
    web["*"] = lambda hit: time.sleep(delays.random() / 50) or f"<h1>{hit.path}</h1>{pages.get(hit.path, '')}"
    items = site.crawl("start_urls: [SITE/a, SITE/b]\npages: {main: {fields: {at: h1}, follow: [a], next: link}}")
    assert " ".join(item["at"] for item in items) == "/a /a1 /deep /shared /a2 /a-next /a3 /b /b1"
