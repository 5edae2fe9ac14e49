import pytest

from rubberneck import ComponentSpec, Request
from rubberneck.errors import UsageError
from tests.support.server import Reply, redirect


@pytest.mark.parametrize(
    ("status", "method", "then"),
    [
        (301, "POST", "GET"),
        (302, "POST", "GET"),
        (302, "PUT", "PUT"),
        (303, "PUT", "GET"),
        (307, "POST", "POST"),
        (308, "PUT", "PUT"),
    ],
)
def test_the_method_changes_as_in_a_browser(visit, web, status, method, then):
    web["/"], web["/to"] = redirect("to#part", status), "there"
    assert visit(Request("/", method, {"Content-Type": "text/plain"}, "x")).pages == {"/": "there"}
    hit = web.hits[-1]
    assert (hit.method, hit.target) == (then, "/to")
    assert (hit.body, hit.headers["Content-Type"]) == ((b"", None) if then == "GET" else (b"x", "text/plain"))


def test_twenty_hops_are_followed(visit, web):
    web["*"] = lambda hit: redirect(f"/{int(hit.path[1:]) - 1}") if hit.path != "/0" else "end"
    assert visit("/20").pages == {"/20": "end"}
    assert visit("/21").failures == {"/21": "too many redirects"}


@pytest.mark.parametrize("location", ["http://[x", "ftp://127.0.0.1/", "file:///nothing"])
def test_a_bad_target_fails(visit, web, location):
    web["/"] = redirect(location)
    assert visit("/").failures == {"/": "redirect to a bad URL"}


def test_without_a_location_the_response_goes_to_the_spider(visit, web):
    web["/"] = Reply(status=302)
    assert visit("/").pages == {"/": 302}


@pytest.mark.parametrize(
    ("markup", "followed"),
    [
        ("<meta http-equiv=Refresh content='0;URL=to'>", True),
        ("<meta http-equiv=refresh content='900; url=to'>", False),
        ("<meta http-equiv=refresh content='1; url=/#top'>", False),
        ("<noscript><meta http-equiv=refresh content='0; url=to'></noscript>", False),
    ],
)
def test_meta_refresh(visit, web, markup, followed):
    web["/"], web["/to"] = markup, "there"
    assert visit("/").pages == {"/": "there" if followed else markup}


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("0; url=/to", "/to"),
        ('3;URL="to?a=1&copy=2"', "/to?a=1&copy=2"),
        ("0, /caf\xc3\xa9", "/caf%C3%A9"),
        ("900; url=/to", "/"),
        ("5", "/"),
        ("soon", "/"),
        ("0; url=javascript:go()", "/"),
    ],
)
@pytest.mark.parametrize("kind", ["text/html", "text/plain"])
def test_a_refresh_header(visit, web, header, target, kind):
    web["/"], web["*"] = Reply("/", type=kind, headers={"Refresh": header}), lambda hit: hit.target
    assert visit("/").pages == {"/": target}


def test_headers_stay_with_their_host(visit, web, other):
    web["/"], web["/near"] = redirect("/near"), redirect(f"{other.url}/")
    visit(Request("/", headers={"X-Key": "k", "Cookie": "a=b", "Accept-Language": "nb"}))
    sent = [
        [server.hits[-1].headers[name] for name in ("X-Key", "Cookie", "Accept-Language")] for server in (web, other)
    ]
    assert sent == [["k", "a=b", "nb"], [None, None, "nb"]]


def test_a_bad_limit_is_refused(visit):
    with pytest.raises(UsageError, match="max_redirects"):
        visit(middlewares=[ComponentSpec("redirect", {"max_redirects": "many"})])
