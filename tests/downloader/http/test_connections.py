"""Connecting, TLS, proxies and the address guard, on every downloader."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rubberneck.downloader.http import errors, idle, resolver
from tests.downloader.peers import PUBLIC, Proxy, Raw, closed_port, fault, get
from tests.support.server import Web, wait_until

HELLO = b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello"


def test_nothing_listens(downloader):
    with closed_port() as port:
        error = fault(downloader, f"http://127.0.0.1:{port}/")
    assert (error.id, error.transient) == (errors.REFUSED, True)


def test_an_unknown_host_is_not_worth_another_try(downloader, dns):
    error = fault(downloader, "http://nowhere.test/")
    assert (error.id, error.detail, error.transient) == (errors.NO_HOST, "nowhere.test", False)


@pytest.mark.parametrize(("timeout", "error_id"), [(0.1, errors.TIMEOUT), (30, errors.NO_HOST)])
def test_dns_that_never_answers(make, dns, monkeypatch, timeout, error_id):
    monkeypatch.setattr(resolver, "LOOKUP_SECONDS", 0.3)
    over = threading.Event()
    dns["shop.test"] = lambda: over.wait(20) and []
    assert fault(make(timeout=timeout), "http://shop.test/").id == error_id
    over.set()


def test_the_next_address_is_tried(downloader, dns):
    with Raw(HELLO) as server:
        dns["shop.test"] = ["127.0.0.3", "127.0.0.1"]
        assert get(downloader, f"http://shop.test:{server.port}/").body == b"hello"


def test_connections_are_reused(downloader, name):
    with Raw(HELLO, keep=True) as server:
        assert [get(downloader, server.url).body for _ in range(5)] == [b"hello"] * 5
        assert server.accepted == (5 if name == "urllib" else 1)
        downloader.close()
        wait_until(lambda: not server.open)
        assert fault(downloader, server.url).id == errors.CLOSED
        downloader.open()
        assert get(downloader, server.url).ok


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_connection_that_the_server_closed_is_replaced(downloader, method):
    with Raw(HELLO) as server:
        for _ in range(3):
            assert get(downloader, server.url, method).body == b"hello"
            wait_until(lambda: not server.open)
        assert len(server.heads) == 3


def test_idle_connections_are_bounded_over_many_hosts(downloader, dns):
    with Raw(HELLO, keep=True) as server:
        for number in range(idle.MAX_IDLE + 40):
            dns[f"h{number}.test"] = ["127.0.0.1"]
            get(downloader, f"http://h{number}.test:{server.port}/")
        wait_until(lambda: len(server.open) <= idle.MAX_IDLE, 10)
        assert get(downloader, f"http://h0.test:{server.port}/").body == b"hello"


def test_each_thread_gets_its_own_answer(downloader, web):
    web["*"] = lambda hit: hit.path * 2000
    with ThreadPoolExecutor(32) as pool:
        texts = pool.map(lambda number: get(downloader, f"{web.url}/{number}").text, range(300))
        assert list(texts) == [f"/{number}" * 2000 for number in range(300)]


def test_the_guard(make, dns, web):
    dns.update({"inside.test": ["127.0.0.1"], "www.named.test": ["127.0.0.1"], "unnamed.test": ["127.0.0.1"]})
    downloader, port = make(named_hosts=["Named.test"]), web.server_port
    assert get(downloader, f"http://inside.test:{port}/").private  # and its connection is now idle
    for host in ("inside.test", "unnamed.test", "127.0.0.1", "0x7f.1", "2130706433"):
        error = fault(downloader, f"http://{host}:{port}/", public_only=True)
        assert (error.id, error.transient) == (errors.PRIVATE, False)
    assert len(web.hits) == 1
    assert get(downloader, f"http://www.named.test:{port}/", public_only=True).private


def test_only_the_checked_address_is_used(downloader, dns):
    with Web(PUBLIC) as public:
        answers = iter([["127.0.0.1", PUBLIC]])
        dns["shop.test"] = lambda: next(answers, ["127.0.0.1"])
        assert not get(downloader, f"http://shop.test:{public.server_port}/", public_only=True).private
        assert len(public.hits) == 1


def test_tls(make, secure, ca_file, dns):
    dns.update({"shop.test": ["127.0.0.1"], "other.test": ["127.0.0.1"]})
    error = fault(make(), secure.url)
    assert (error.id, error.hint, error.transient) == (errors.CERTIFICATE, "verify_tls", False)
    trusting = make(verify_tls=ca_file)
    assert (
        get(trusting, secure.url).text == get(trusting, secure.url.replace("127.0.0.1", "shop.test")).text == "secret"
    )
    assert fault(trusting, secure.url.replace("127.0.0.1", "other.test")).id == errors.CERTIFICATE
    assert get(make(verify_tls=False), secure.url.replace("127.0.0.1", "other.test")).text == "secret"


def test_a_ca_file_from_the_environment(make, secure, ca_file, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", ca_file)
    assert get(make(), secure.url).text == "secret"


def test_a_ca_file_with_no_certificates(make, secure):
    Path("junk.pem").write_text("junk")
    error = fault(make(verify_tls="junk.pem"), secure.url)
    assert error.id == errors.CERTIFICATE and "junk.pem" in error.detail


@pytest.mark.parametrize(
    ("answer", "keep", "error_id"),
    [(HELLO, False, errors.TLS), (b"", False, errors.DROPPED), (b"", True, errors.TIMEOUT)],
    ids=["plain HTTP", "hangs up", "silence"],
)
def test_a_handshake_that_fails(make, ca_file, answer, keep, error_id):
    with Raw(answer, keep=keep) as server:
        assert fault(make(timeout=1, verify_tls=ca_file), server.url.replace("http", "https")).id == error_id


@pytest.mark.parametrize("encrypted", [False, True])
def test_a_proxy(make, web, secure, tls, ca_file, dns, encrypted):
    web["*"] = "plain"
    for server, url, text in [(web, "http://shop.test/a%?b", "plain"), (secure, "https://shop.test/a", "secret")]:
        with Proxy(server, password=b"Basic YWRhOnBAc3M=", tls=tls if encrypted else None) as proxy:
            response = get(make(proxy=proxy.url.replace("//", "//ada:p%40ss@"), verify_tls=ca_file), url)
            assert (response.text, response.private) == (text, False) and "X-Proxy" not in response.headers
            error = fault(make(proxy=proxy.url.replace("//", "//ada:wrong@"), verify_tls=ca_file), url)
            assert (error.id, error.transient) == (errors.PROXY, False) and "wrong" not in str(error)
    assert web.targets() == ["http://shop.test/a%?b"] and secure.targets() == ["/a"]
    assert proxy.heads[0].startswith(b"CONNECT shop.test:443 ") and "Proxy-Authorization" not in secure.hits[0].headers


def test_a_site_behind_a_proxy_is_still_verified(make, secure, dns):
    with Proxy(secure) as proxy:
        assert fault(make(proxy=proxy.url), "https://shop.test/").id == errors.CERTIFICATE


def test_the_environments_proxy(make, web, dns, monkeypatch):
    with Proxy(web) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        get(make(), f"{web.url}/proxied")
        get(make(proxy=""), f"{web.url}/off")
        monkeypatch.setenv("NO_PROXY", "example.test, 127.0.0.0/8")
        get(make(), f"{web.url}/bypassed")
        get(make(proxy=proxy.url), f"{web.url}/given")
    assert web.targets() == [f"{web.url}/proxied", "/off", "/bypassed", f"{web.url}/given"]


@pytest.mark.parametrize("url", ["http://shop.test/", "https://shop.test/"])
def test_a_proxy_that_is_not_there(make, dns, url):
    with closed_port() as port:
        for proxy in (f"http://127.0.0.1:{port}", "http://nowhere.test:3128"):
            error = fault(make(proxy=proxy), url)
            assert (error.id, error.hint) == (errors.PROXY, "proxy")


def test_a_proxy_that_hangs_up(make, dns):
    with Raw() as proxy:
        assert fault(make(proxy=proxy.url), "https://shop.test/").id == errors.PROXY


def test_the_guard_holds_behind_a_proxy(make, web, dns):
    dns["inside.test"] = ["127.0.0.1"]
    with Proxy(web) as proxy:
        downloader = make(proxy=proxy.url)
        assert fault(downloader, "http://inside.test/", public_only=True).id == errors.PRIVATE
        assert proxy.heads == [] and get(downloader, "http://inside.test/").private
        assert get(downloader, "http://shop.test/", public_only=True).status == 404
