import gzip
import json
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import pytest

from declarative import compile_site
from rubberneck.errors import UsageError
from tests.support.server import Reply, links, redirect

pytestmark = pytest.mark.usefixtures("echo")


@pytest.mark.parametrize(
    ("start", "targets"),
    [
        (
            "{url: 'SITE/${a}/${n}', for: {a: [x, 'é/ ?'], n: 1..2}}",
            ["/x/1", "/x/2", "/%C3%A9/%20%3F/1", "/%C3%A9/%20%3F/2"],
        ),
        ("{url: 'SITE/?q=${a}', for: {a: ['x&y=/']}}", ["/?q=x%26y%3D%2F"]),
        ("{url: 'SITE/${n}', for: {n: 0..50..20}}", ["/0", "/20", "/40"]),
        ("{url: 'SITE/${n}', for: {n: 10..09}}", ["/10", "/09"]),
        ("{url: 'SITE/${s.id}', for: {s: [{id: 1}, {id: 2}]}}", ["/1", "/2"]),
        ("{url: 'SITE/?a=1', query: {b: [2, x y], d: true}}", ["/?a=1&b=2&b=x+y&d=true"]),
        ("{url: SITE/, method: GET, form: {q: tea}}", ["/?q=tea"]),
        ("{url: SITE/, query: {q: '$${a}'}}", ["/?q=%24%7Ba%7D"]),
    ],
)
def test_start_urls_are_spelled_out_in_order(site, web, start, targets):
    site.headings(start, concurrency=1)
    assert web.targets() == targets


def test_run_and_loop_values_reach_later_pages(site, web):
    web["/7"] = links("/beyond")
    rules = "fields: {title: h1, n: {value: '${n}'}, day: {value: '${run.date}'}, at: {value: '${page.depth}'}}"
    (item,) = site.page(rules + "\nfollow: [a]", "{url: 'SITE/${n}', for: {n: [7]}}")
    assert item == {"title": "/beyond", "n": 7, "day": site.summary.started_at[:10], "at": 1}
    assert datetime.fromisoformat(site.summary.started_at) <= datetime.now(UTC)


@pytest.mark.parametrize(
    ("keys", "method", "kind", "body"),
    [
        ("form: {a: é, b: [1, 2]}", "POST", "application/x-www-form-urlencoded", b"a=%C3%A9&b=1&b=2"),
        ("body: {n: '${n}', s: 'x${n}'}, for: {n: [1]}", "POST", "application/json", b'{"n":1,"s":"x1"}'),
        ("body: []", "POST", "application/json", b"[]"),
        ("body: <é/>, method: put, headers: {Content-Type: text/xml}", "PUT", "text/xml", "<é/>".encode()),
        ("body: {}, headers: {content-type: application/vnd.api+json}", "POST", "application/vnd.api+json", b"{}"),
    ],
)
def test_bodies(site, web, keys, method, kind, body):
    site.headings(f"{{url: SITE/, {keys}}}")
    hit = web.hits[-1]
    assert (hit.method, hit.headers.get_all("Content-Type"), hit.body) == (method, [kind], body)


def test_a_request_is_made_once_per_page_type_and_body(site, web):
    site.crawl("""
        start_urls: [SITE/a, 'SITE/a#top', {url: SITE/a, to: two}, {url: SITE/a, body: x}, {url: SITE/a, body: y}]
        pages: {one: {fields: {title: h1}}, two: {fields: {title: h1}}}
    """)
    assert sorted(hit.body for hit in web.hits if hit.path == "/a") == [b"", b"", b"x", b"y"]


def test_a_loop_that_changes_only_a_header_is_reported(site):
    site.headings("{url: SITE/, for: {lang: [en, de]}, headers: {Accept-Language: '${lang}'}}")
    assert site.note("'lang' is not in a start URL's address")["kind"] == "skipped"


def test_a_fragment_is_kept_for_a_browser(site):
    site.write("start_urls: ['SITE/#/teas']\npages: {main: {render: true, fields: {title: h1}}}")
    (request,) = compile_site("site.yaml").spider_class().start_requests()
    assert request.url.endswith("/#/teas")


def test_ranges_and_files_are_read_lazily(site, web):
    Path("urls.txt").write_text(f"{web.url}/a\n" + f"{web.url}/b\n" * 99 + "x" * 2**21)
    for start in ("{url: 'SITE/${a}/${b}', for: {a: 1..999999999999, b: 1..999999999999}}", "from_file: urls.txt"):
        site.write(f"start_urls:\n  - {start}\npages: {{main: {{fields: {{title: h1}}}}}}")
        assert len(list(islice(compile_site("site.yaml").spider_class().start_requests(), 1))) == 1


def test_a_limit_ends_an_endless_range(site):
    assert len(site.headings("{url: 'SITE/${n}', for: {n: 1..999999999999}}", max_pages=3)) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_list_of_urls(site, web, encoding, end):
    lines = ["# mine", f" {web.url}/é ", "", f'"{web.url}/a,b"', f"{web.url}/c  # checked"]
    Path("urls.txt").write_bytes(end.join(lines).encode(encoding))
    assert site.headings("from_file: urls.txt") == ["/%C3%A9", "/a,b", "/c"]


def test_a_bad_line_fails_alone(site, web):
    Path("urls.txt").write_text(f"example.invalid/a\n{web.url}/b\n")
    assert site.headings("from_file: urls.txt") == ["/b"]
    assert site.failures == {"bad URL": ["example.invalid/a"]}


def test_an_empty_list_is_reported(site):
    Path("urls.txt").write_text("# later\n")
    assert site.headings("from_file: urls.txt") == [] and site.note("urls.txt lists nothing")


def test_a_file_is_beside_the_definition_and_may_be_named_by_a_loop(site, web):
    Path("sub").mkdir()
    for name in "ab":
        Path(f"sub/{name}.txt").write_text(f"{web.url}/{name}")
    rules = "pages: {main: {fields: {title: h1, list: {value: '${k}'}}}}"
    site.write("start_urls: [{from_file: '${k}.txt', for: {k: [a, b]}}]\n" + rules, "sub/site.yaml")
    compile_site("sub/site.yaml").run(output="out.json")
    assert json.loads(Path("out.json").read_bytes()) == [{"title": "/a", "list": "a"}, {"title": "/b", "list": "b"}]


@pytest.mark.parametrize(
    "sheet",
    [
        "id,name\n007,Bond\n,Nobody\n8,\n",
        '\ufeffname;id\r\n"Bond"; 007\r\n;\r\nNobody;\r\n;8\r\n',
        "id\tname\n007\tBond\n\tNobody\n8",
        "Our agents,\n\nid,name\n007,Bond\n,Nobody\n8,\n",
        "Our agents\n\nid;name\n007;Bond\n;Nobody\n8;\n",
    ],
)
def test_a_sheet_of_seeds(site, sheet):
    Path("ids.csv").write_text(sheet, "utf-8", newline="")
    items = site.page("fields: {title: h1, who: {value: '${name}'}}", "{from_file: ids.csv, url: 'SITE/${id}'}")
    assert items == [{"title": "/007", "who": "Bond"}, {"title": "/8", "who": None}]
    assert "Nobody" in site.note("a placeholder with no value")["example"]


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        (b"Idd,name\n1,a\n", "has no column 'id'"),
        (b"id,id\n1,2\n", "two columns named 'id'"),
        (b"id,name\n1,a,b\n", "more cells"),
        (b'id,name\n1,"a\n2,b\n', "line 2"),
        (b"PK\x03\x04", "save it as CSV"),
    ],
)
def test_a_bad_sheet_is_refused_before_any_request(site, web, sheet, words):
    Path("ids.csv").write_bytes(sheet)
    with pytest.raises(UsageError, match=words):
        site.headings("{from_file: ids.csv, url: 'SITE/${id}'}")
    assert not web.hits


def sitemap(web, outer, *paths):
    inner = {"urlset": "url", "sitemapindex": "sitemap"}[outer]
    entries = "".join(f"<{inner}><loc>{web.url * path.startswith('/')}{path}</loc></{inner}>" for path in paths)
    return f"<{outer}>{entries}</{outer}>".encode()


def test_sitemaps_nest_loop_move_and_die(site, web, other):
    web["/robots.txt"] = Reply(f"Sitemap: {web.url}/index", type="text/plain")
    web["/index"] = sitemap(web, "sitemapindex", "/a.gz", "/index", "/gone", "/moved")
    web["/a.gz"] = Reply(gzip.compress(sitemap(web, "urlset", "/p/2", "/about", "/p/x")), type="application/gzip")
    web["/gone"], web["/moved"] = None, redirect("/b")
    web["/b"] = sitemap(web, "urlset", "/p/1", "/p/2", f"{other.url}/p/3")
    start = "{sitemap: SITE/robots.txt, match: /p/, exclude: x$, headers: {X-Key: k}}"
    assert site.headings(start, max_depth=0) == ["/p/2", "/p/1"]
    assert [link["url"] for link in site.summary.dead_links] == [f"{web.url}/gone"]
    assert site.note("on another site")["url"] == f"{other.url}/p/3" and not other.hits
    assert site.summary.pages == 2 and web.hits[-1].headers["X-Key"] == "k"


def test_a_sitemap_that_gives_nothing_says_why(site, web):
    web["/map"] = sitemap(web, "urlset", "/about")
    assert site.headings("{sitemap: SITE/map, match: /p/}") == []
    assert site.note("passes its match")["example"] == f"{web.url}/about"
    web["/map"] = "<html><h1>Welcome</h1>"
    assert site.headings("sitemap: SITE/map") == [] and list(site.failures) == ["not a sitemap"]


def test_a_missing_start_url_is_a_failure(site, web):
    web["/"] = None
    assert site.headings() == [] and site.failures == {"HTTP 404": [f"{web.url}/"]}


def test_a_field_may_be_named_after_the_column_that_it_copies(site, web, echo):
    site.write("id,name\n7,Bond\n", "ids.csv")
    rules = "fields: {title: h1, name: {value: '${name}'}}"
    assert site.page(rules, "{from_file: ids.csv, url: 'SITE/${id}'}") == [{"title": "/7", "name": "Bond"}]
