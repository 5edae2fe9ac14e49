"""`session_factory`: what a user's session brings, and what it cannot switch off."""

import pytest
import requests
from requests.adapters import HTTPAdapter

from rubberneck.downloader import SessionPoolDownloader
from rubberneck.errors import UsageError
from tests.downloader.peers import Raw, drip, fault, get
from tests.support.server import redirect


@pytest.fixture
def name():
    return "session_pool"


def factory(adapter=None, **attributes):
    def make_session():
        session = requests.Session()
        session.headers.update(attributes.get("headers", {}))
        vars(session).update({name: value for name, value in attributes.items() if name != "headers"})
        if adapter:
            session.mount("http://", adapter)
        return session

    return make_session


class Marking(HTTPAdapter):
    def send(self, request, **options):
        request.headers["X-Adapter"] = "mine"
        return super().send(request, **options)


def test_its_headers_auth_and_params_are_sent_and_a_requests_own_headers_win(make, web):
    web["*"] = "page"
    headers = {"X-Team": "a", "X-Own": "session", "User-Agent": "mine/1"}
    downloader = make(session_factory=factory(headers=headers, auth=("u", "p"), params={"key": "k"}))
    get(downloader, f"{web.url}/?a=1", headers={"X-Own": "request"})
    (hit,) = web.hits
    assert [hit.headers[name] for name in (*headers, "Authorization")] == ["a", "request", "mine/1", "Basic dTpw"]
    assert (hit.target, downloader.user_agent) == ("/?a=1&key=k", "mine/1")


@pytest.mark.parametrize("adapter", [None, Marking()], ids=["our adapter", "its own"])
def test_it_follows_no_redirect_and_stores_no_cookie(make, web, adapter):
    web["/old"], web["/new"] = redirect("/new", cookie="a=1"), "page"
    downloader = make(session_factory=factory(adapter))
    assert [get(downloader, f"{web.url}/{path}").status for path in ("old", "new")] == [302, 200]
    assert [(hit.headers["Cookie"], hit.headers["X-Adapter"]) for hit in web.hits] == [(None, adapter and "mine")] * 2


@pytest.mark.parametrize("adapter", [None, Marking()], ids=["our adapter", "its own"])
def test_it_keeps_the_address_guard(make, web, dns, adapter):
    dns["inside.test"] = ["127.0.0.1"]
    downloader = make(session_factory=factory(adapter))
    assert "private" in str(fault(downloader, f"http://inside.test:{web.server_port}/", public_only=True))
    assert web.hits == []


def test_it_keeps_the_deadline(make):
    def slowly():
        yield b"HTTP/1.1 200 OK\r\nContent-Length: 200\r\n\r\n"
        yield from drip()

    with Raw(slowly) as server:
        assert "timed out" in str(fault(make(session_factory=factory(), timeout=0.3), server.url))


def test_a_session_is_used_again(make, web):
    web["*"], made = "page", []
    downloader = make(session_factory=lambda: made.append(requests.Session()) or made[-1])
    assert ([get(downloader, web.url).text for _ in range(3)], len(made)) == (["page"] * 3, 1)


@pytest.mark.parametrize("wrong", [requests.Session(), dict])
def test_anything_else_is_refused_at_once(wrong):
    with pytest.raises(UsageError, match=r"session_factory must .* a requests\.Session"):
        SessionPoolDownloader(session_factory=wrong)


@pytest.mark.parametrize(
    ("home", "listed", "is_trusted"),
    [
        ("http://api.shop.test:PORT", [], True),
        ("https://api.shop.test:PORT", [], False),
        ("http://other.test", [], False),
        ("http://other.test", ["shop.test"], False),
        ("http://other.test", ["API.shop.test"], True),
        ("http://other.test", "*.shop.test", True),
        ("https://other.test", ["*.shop.test"], False),
    ],
)
def test_its_credentials_go_only_to_the_start_urls_host_and_those_listed(make, web, dns, home, listed, is_trusted):
    def make_session():
        session = factory(headers={"X-Key": "k", "Accept-Language": "nb"}, auth=("u", "p"), params={"key": "k"})()
        session.cookies.set("anywhere", "1")
        session.cookies.set("own", "2", domain="api.shop.test")
        return session

    dns["api.shop.test"], web["*"] = ["127.0.0.1"], "page"
    downloader = make(session_factory=make_session, session_hosts=listed)
    get(downloader, f"http://api.shop.test:{web.server_port}/", home=home.replace("PORT", str(web.server_port)))
    (hit,) = web.hits
    cookies = hit.headers["Cookie"]
    sent = ["key" in hit.target, "anywhere" in cookies, "X-Key" in hit.headers, "Authorization" in hit.headers]
    assert sent == [is_trusted] * 4
    assert hit.headers["Accept-Language"] == "nb" and "own=2" in cookies
