from pathlib import Path

import pytest

from tests.support.server import Reply, links, redirect


@pytest.fixture(autouse=True)
def pictures(web):
    web["*"] = lambda hit: Reply(hit.target, type="image/png")


def opened(value):
    """The same value, with each file's content for its path."""
    if isinstance(value, list):
        return [opened(one) for one in value]
    if isinstance(value, dict):
        return {name: opened(one) for name, one in value.items()}
    return Path(value).read_text() if str(value).startswith("files/") else value


def test_files_in_lists_and_nested_fields(site, web):
    web["/"] = "<p><b>a</b><img src=/a.png><img src=/gone.png></p><p><b>b</b><img src=x.gif data-src=/a.png?2></p>"
    web["/gone.png"] = None
    items = site.page("""
        fields:
          first: {css: img, type: image}
          all: {css: img, type: image, many: true}
          parts: {css: p, many: true, fields: {name: b, pictures: {css: img, type: image, many: true}}}
          _unwanted: {value: /hidden.png, type: file}
    """)
    parts = [{"name": "a", "pictures": ["/a.png", None]}, {"name": "b", "pictures": ["/a.png?2"]}]
    assert opened(items) == [{"first": "/a.png", "all": ["/a.png", None, "/a.png?2"], "parts": parts}]
    assert sorted(web.targets()) == ["/", "/a.png", "/a.png?2", "/gone.png"] and site.summary.healthy


def test_files_on_every_page_of_an_item(site, web):
    web["/"], web["/list"] = "<img src=/logo.png>" + links("/list"), "<img src=/banner.png><p><img src=/small.png>" * 2
    web["/one"] = "<img src=/large.png>"
    items = site.crawl("""
        start_urls: [SITE/]
        pages:
          home: {follow: [{css: a, to: list, carry: {logo: {css: img, type: image}}}]}
          list:
            page_fields: {banner: {css: img, type: image}}
            each: p
            fields: {small: {css: img, type: image}}
            detail: {url: /one, to: one}
          one: {fields: {large: {css: img, type: image}}}
    """)
    assert opened(items) == [{name: f"/{name}.png" for name in ("logo", "banner", "small", "large")}] * 2
    assert web.targets().count("/logo.png") == 1


def test_a_file_may_move_to_any_host_but_takes_no_secret_there(site, web, other):
    web["/"], web["/doc"] = links("/doc", f"{other.url}/direct"), redirect(f"{other.url}/doc")
    items = site.page("each: a\nfields: {doc: {type: file}}", headers="{X-Key: k}", files_dir="my files/x")
    assert [Path(item["doc"]).read_text() for item in items] == ["<h1>other/doc</h1>", "<h1>other/direct</h1>"]
    assert {Path(item["doc"]).parent for item in items} == {Path("my files/x")}
    assert not any(hit.headers["X-Key"] for hit in other.hits)


def test_a_failed_file_is_null_and_leaves_nothing(site, web):
    web["/"], web["/cut"] = links("/cut"), Reply("half", length=99)
    assert site.page("fields: {name: a, doc: {css: a, type: file}}", retries=0) == [{"name": "link", "doc": None}]
    assert list(site.failures) == ["cut-off body"] and not any(path.is_file() for path in Path("files").rglob("*"))


def test_unique_by_a_file(site, web):
    web["/"] = links("/a.pdf", "/b.pdf", "/a.pdf")
    assert opened(site.page("each: a\nfields: {doc: {type: file}}\nunique: [doc]")) == [
        {"doc": "/a.pdf"},
        {"doc": "/b.pdf"},
    ]


def test_files_are_no_pages(site, web):
    web["/"] = links("/a.pdf", "/b.pdf")
    assert all(item["doc"] for item in site.page("each: a\nfields: {doc: {type: file}}", max_pages=1, max_depth=0))
    assert (site.summary.items, site.summary.pages) == (2, 1)
