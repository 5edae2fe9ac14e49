import json

import pytest

from tests.support.server import Reply, links, redirect

LIST = "each: li\nfields: {n: {type: int}, at: {value: '${page.url}'}}\n"


def numbers(site, rules, start="SITE/", **settings):
    return [item["n"] for item in site.page(LIST + rules, start, **settings)]


def page_of(hit):
    return int(hit.query.get("page", 1))


@pytest.mark.parametrize("last", ["", links("#"), links("/?page=2"), links("javascript:void(0)"), "<a>more</a>"])
def test_a_link_ends(site, web, last):
    web["/"] = lambda hit: (
        f"<li>{page_of(hit)}</li>" + (links(f"?page={page_of(hit) + 1}") if page_of(hit) < 3 else last)
    )
    assert numbers(site, "next: a", max_depth=0) == [1, 2, 3] and site.summary.notes == []


def test_a_link_goes_on_past_an_empty_page_and_may_be_dead(site, web):
    web["/"], web["/2"] = links("/2"), "<li>2</li>" + links("/3")
    assert numbers(site, "next: a") == [2] and site.summary.dead_links[0]["url"] == f"{web.url}/3"


def test_a_selector_that_never_matches_is_named(site, web):
    web["/"] = "<li>1</li>" + links("/2")
    assert numbers(site, "next: a.typo") == [1] and site.note("next found no link with 'a.typo'")


@pytest.mark.parametrize(
    "past", ["<ul></ul>", None, Reply(status=410), Reply(status=204), "<li>3</li>", "<li>1</li>", redirect("/")]
)
def test_counting_ends(site, web, past):
    web["/"] = lambda hit: f"<li>{page_of(hit)}</li>" if page_of(hit) <= 3 else past
    assert numbers(site, "next: {param: page}") == [1, 2, 3]
    assert not (site.summary.failed or site.summary.dead_links) and "/?page=5" not in web.targets()
    assert not [note for note in site.summary.notes if note["kind"] != "skipped"]


def test_counting_goes_on_past_pages_whose_items_are_all_dropped(site, web):
    web["/"] = lambda hit: f"<li>{page_of(hit)}</li>" if page_of(hit) <= 4 else ""
    assert numbers(site, "where: {n: {min: 4}}\nnext: {param: page}") == [4]


def test_counting_pages_of_links(site, web):
    web["/"] = lambda hit: links(f"/{min(page_of(hit), 2)}")
    web["*"] = lambda hit: f"<h1>{hit.path}</h1>"
    assert site.crawl("""
        start_urls: [SITE/]
        pages: {list: {follow: [{css: a, to: one}], next: {param: page}}, one: {fields: {at: h1}}}
    """) == [{"at": "/1"}, {"at": "/2"}]


def test_a_parameter_that_the_site_ignores_is_reported(site, web):
    web["/"] = "<li>1</li>"
    assert numbers(site, "next: {param: typo}") == [1] and site.note("the second page, which repeats the first")


@pytest.mark.parametrize(
    ("start", "rule", "sent"),
    [
        ("SITE/", "param: o, start: 0, step: 50", ["GET /", "GET /?o=50", "GET /?o=100"]),
        ("SITE/?p=09&q=a%20b", "param: p", ["GET /?p=09&q=a%20b", "GET /?p=10&q=a%20b", "GET /?p=11&q=a%20b"]),
        ("SITE/?p=3", "param: p, step: -1", ["GET /?p=3", "GET /?p=2", "GET /?p=1"]),
        ("SITE/", "param: p, url: /more", ["GET /", "GET /more?p=2", "GET /more?p=3"]),
        ("{url: SITE/, form: {q: a}}", "param: p", ["POST /q=a", "POST /?p=2q=a", "POST /?p=3q=a"]),
        ("{url: SITE/, form: {p: 0, q: a}}", "param: p, in: form", ["POST /p=0&q=a", "POST /q=a&p=1", "POST /q=a&p=2"]),
        ("{url: SITE/, body: {}}", "param: a.p, in: body", ["POST /{}", 'POST /{"a":{"p":2}}', 'POST /{"a":{"p":3}}']),
        (
            "{url: SITE/, method: GET, body: [{p: 0}]}",
            "param: 0.p, in: body",
            [f'GET /[{{"p":{n}}}]' for n in range(3)],
        ),
    ],
)
def test_what_counting_sends(site, web, start, rule, sent):
    web["*"] = lambda hit: f"<li>{len(web.hits)}</li>"
    numbers(site, f"next: {{{rule}, max_pages: 3}}", start)
    assert [f"{hit.method} {hit.target}{hit.body.decode()}" for hit in web.hits[1:]] == sent
    assert site.note("next reached its limit of pages")["hint"] == "max_pages under next"


def test_counting_starts_from_the_request_and_not_from_where_it_led(site, web):
    web["/"] = lambda hit: redirect(f"/list/{page_of(hit)}")
    web["/list/1"], web["/list/2"] = "<li>1</li>", "<li>2</li>"
    assert numbers(site, "next: {param: page}") == [1, 2]


@pytest.mark.parametrize(
    ("start", "rule", "reason"),
    [
        ("SITE/?p=one", "param: p", "'p' is not a whole number"),
        ("{url: SITE/, form: {a: b}}", "param: p, in: body", "no JSON body with room"),
        ("{url: SITE/, body: {a: 1}}", "param: a.p, in: body", "no JSON body with room"),
    ],
)
def test_a_parameter_that_cannot_be_set_is_reported(site, web, start, rule, reason):
    web["/"] = "<li>1</li>"
    assert numbers(site, f"next: {{{rule}}}", start) == [1] and site.note(reason)


def api(site, web, rule, pages):
    """`pages` are by their `after` parameter."""
    web["/"] = lambda hit: pages[hit.query.get("after")]
    return [item["n"] for item in site.page(f"format: json\neach: rows\nfields: {{n: '@'}}\nnext: {{{rule}}}")]


@pytest.mark.parametrize("end", [{}, {"to": None}, {"to": ""}, {"to": False}, {"to": "a+b/="}])
def test_a_cursor_ends(site, web, end):
    pages = {None: {"rows": [1], "to": 0}, "0": {"rows": [2], "to": "a+b/="}, "a+b/=": {"rows": [3], **end}}
    assert api(site, web, "param: after, json: to", pages) == [1, 2, 3]
    assert len(web.targets()) == (4 if end.get("to") else 3)


def test_a_cursor_that_is_left_behind_is_reported(site, web):
    assert api(site, web, "param: after, json: to", {None: {"rows": [1], "to": "x"}, "x": {"rows": [], "to": "y"}}) == [
        1
    ]
    assert site.note("though it had a cursor")


@pytest.mark.parametrize(
    ("rule", "first", "second"),
    [
        ("param: after, while: more", {"more": True}, {"more": False}),
        ("param: after, while: more", {"more": "yes"}, {}),
        ("param: after, max_pages: total", {"total": 2}, {}),
        ("json: to", {"to": "/?after=2"}, {"to": None}),
        ("json: to, query: {after: '${value}'}", {"to": 2}, {}),
    ],
)
def test_the_page_says_when_to_stop(site, web, rule, first, second):
    assert api(site, web, rule, {None: {"rows": [1], **first}, "2": {"rows": [2], **second}}) == [1, 2]
    assert len(web.targets()) == 2 and site.summary.notes == []


@pytest.mark.parametrize(
    ("rule", "headers", "last"),
    [
        ("response_header: Link", {"Link": ["</x>; rel=prev", '<?after=2>; rel="next"']}, {"Link": "</x>; rel=prev"}),
        ("response_header: X-Next", {"X-Next": "/?after=2"}, {}),
        ("response_header: X-Next, param: after", {"X-Next": "2"}, {"X-Next": ""}),
    ],
)
def test_a_header_leads_on(site, web, rule, headers, last):
    pages = {None: Reply({"rows": [1]}, headers=headers), "2": Reply({"rows": [2]}, headers=last)}
    assert api(site, web, rule, pages) == [1, 2] and len(web.targets()) == 2


def test_a_cursor_keeps_its_type_in_a_body(site, web):
    web["/"] = lambda hit: (
        {"rows": [2]} if json.loads(hit.body).get("after") == [1, "a"] else {"rows": [1], "to": [[1, "a"]]}
    )
    rules = "format: json\neach: rows\nfields: {n: '@'}\nnext: {param: after, in: body, json: to}"
    assert site.page(rules, "{url: SITE/, body: {}}") == [{"n": 1}, {"n": 2}]


@pytest.mark.parametrize("enctype", ["", "enctype=multipart/form-data"])
def test_a_form_with_a_counted_parameter(site, web, enctype):
    def page(hit):
        number = next((n for n in (2, 3, 4) if f"p={n}".encode() in hit.body or f"\n{n}\r".encode() in hit.body), 1)
        return f"<form method=post {enctype}><input name=p></form>" + f"<li>{number}</li>" * (number < 4)

    web["/"] = page
    assert numbers(site, "next: {submit: form, param: p}") == [1, 2, 3]


@pytest.mark.parametrize("cache", ["off", "1h"])
def test_a_site_that_counts_in_its_session(site, web, cache):
    web["/"] = lambda hit: f"<form method=post></form><li>{min(len(web.targets()), 4)}</li>"
    assert numbers(site, "next: {submit: form}", cache=cache) == [1, 2, 3, 4]
