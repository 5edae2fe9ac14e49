"""What every downloader sends."""

import pytest

from rubberneck.downloader.http import errors
from rubberneck.errors import UsageError
from rubberneck.model import Request
from tests.downloader.peers import fault, get
from tests.support.server import Reply, redirect


def test_a_page(downloader, web):
    web["/a"] = Reply("<h1>thé</h1>", headers={"X-One": "1"})
    request = Request(f"{web.url}/a#part")
    (response,) = downloader.fetch(request)
    assert (response.url, response.status, response.text) == (f"{web.url}/a", 200, "<h1>thé</h1>")
    assert response.request is request and response.headers["x-one"] == "1" and response.private
    sent = web.hits[0].headers
    assert sent["User-Agent"].startswith("rubberneck/") and sent["Accept-Encoding"] == "gzip, deflate, br, zstd"
    assert set(sent) - {"Connection"} == {"Host", "User-Agent", "Accept", "Accept-Encoding"}


@pytest.mark.parametrize(
    "target",
    ["/c?/topic/7/&z=1&flag", "/in%252Fout", "/a%2Fb", "/100%/a%20b", "/%7euser", "//a//b", "/q?", "/a?x[]={1}|^"],
)
def test_the_url_is_sent_as_written(downloader, web, target):
    get(downloader, web.url + target)
    assert web.targets() == [target]


def test_what_a_browser_escapes_is_escaped(downloader, web):
    get(downloader, f"{web.url}/café x\r\n?q=é")
    assert web.targets() == ["/caf%C3%A9%20x?q=%C3%A9"]


def test_methods_and_bodies_in_any_order(downloader, web):
    web["*"] = lambda hit: "answer"
    calls = [("POST", b"a\0b"), ("GET", b""), ("HEAD", b""), ("PUT", b"x" * 2_000_000), ("POST", b""), ("GET", b"q")]
    calls += [("DELETE", b""), ("HEAD", b""), ("PUT", b""), ("PATCH", b"p"), ("GET", b""), ("GET", b"")]
    for method, body in calls:
        assert get(downloader, web.url, method, body=body).body == (b"" if method == "HEAD" else b"answer")
    assert [(hit.method, hit.body) for hit in web.hits] == calls
    assert not any(hit.headers["Content-Type"] or hit.headers["Expect"] for hit in web.hits)


def test_given_headers_replace_the_defaults_for_one_request(make, web):
    downloader = make(user_agent="mine/1")
    given = [
        ("accept", "a/b"),
        ("X-Empty", ""),
        ("X-Two", "1"),
        ("X-Two", "2"),
        ("X-Name", "茶"),
        ("Host", "shop.test"),
    ]
    get(downloader, web.url, "POST", [*given, ("Content-Length", "99"), ("Content-Type", "c/d")], b"abc")
    get(downloader, web.url)
    first, second = (hit.headers for hit in web.hits)
    assert first.get_all("Accept") == ["a/b"] and first.get_all("X-Two") == ["1", "2"] and first["X-Empty"] == ""
    assert first["X-Name"].encode("latin-1").decode() == "茶" and first.get_all("Host") == ["shop.test"]
    assert first.get_all("Content-Length") == ["3"] and first.get_all("Content-Type") == ["c/d"]
    assert second["User-Agent"] == "mine/1" and "X-Two" not in second and second["Host"] in web.url


@pytest.mark.parametrize(
    "options",
    [
        {"headers": {"X-A": "hunter2\r\nX-B: 1"}},
        {"headers": {"X-A": "hunter2\nX-B: 1"}},
        {"headers": {"X-A": "hunter2\0"}},
        {"headers": {"X-A: 1\r\nX-B": "1"}},
        {"headers": {"X-A": 1}},
        {"method": "GET / HTTP/1.1\r\nX-B:"},
    ],
)
def test_header_injection_is_refused(downloader, web, options):
    error = fault(downloader, web.url, **options)
    assert (error.id, error.transient, web.hits) == (errors.BAD_HEADER, False, [])
    assert "hunter2" not in str(error)


@pytest.mark.parametrize(
    "url", ["file:///page.html", "http://[x", "/relative", "", "http://a.test/" + "x" * 70_000], ids=len
)
def test_bad_urls(downloader, dns, url):
    assert fault(downloader, url).id == errors.BAD_URL


def test_a_password_in_the_url_becomes_a_header(downloader, web):
    response = get(downloader, web.url.replace("//", "//ada:p%40ss@"))
    assert web.hits[0].headers["Authorization"] == "Basic YWRhOnBAc3M=" and response.url == f"{web.url}/"


def test_no_redirects_or_cookies_of_its_own(downloader, web):
    web["/"] = redirect("/cr\xe8me", cookie=["a=1; Expires=Wed, 01 Jan 2070 00:00:00 GMT", "b=2"])
    response = get(downloader, web.url)
    assert (response.status, response.headers["Location"]) == (302, "/cr\xe8me")
    assert response.headers.get_all("Set-Cookie") == ["a=1; Expires=Wed, 01 Jan 2070 00:00:00 GMT", "b=2"]
    get(downloader, web.url)
    assert web.targets() == ["/", "/"] and "Cookie" not in web.hits[1].headers


@pytest.mark.parametrize(
    "options",
    [{"timeout": 0}, {"max_bytes": "big"}, {"user_agent": "a\nb"}, {"verify_tls": "no.pem"}, {"proxy": "socks4://a"}],
)
def test_bad_options_are_named(make, options):
    with pytest.raises(UsageError, match=next(iter(options))):
        make(**options)
