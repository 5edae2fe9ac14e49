"""SOCKS5 proxies, on every downloader."""

import pytest

from rubberneck.downloader.http import errors, resolver
from tests.downloader.peers import PUBLIC, Raw, Socks, closed_port, fault, get


@pytest.mark.parametrize(("scheme", "asked"), [("socks5", PUBLIC), ("socks5h", "shop.test")])
def test_who_looks_the_name_up(make, web, secure, ca_file, dns, scheme, asked):
    web["*"], dns["shop.test"] = "plain", [PUBLIC]
    for server, url, port, text in [
        (web, "http://shop.test/a", 80, "plain"),
        (secure, "https://shop.test/a", 443, "secret"),
    ]:
        with Socks(server, password=b"\1\3ada\4p@ss") as proxy:
            downloader = make(proxy=proxy.url.replace("socks5://", f"{scheme}://ada:p%40ss@"), verify_tls=ca_file)
            assert [get(downloader, url).text for _ in range(2)] == [text, text] and set(proxy.asked) == {(asked, port)}
        assert server.targets() == ["/a", "/a"] and "Proxy-Authorization" not in server.hits[0].headers


def test_a_name_that_only_the_proxy_knows(make, web, dns, monkeypatch):
    with Socks(web) as proxy:
        assert fault(make(proxy=proxy.url), "http://shop.test/").id == errors.NO_HOST
        monkeypatch.setenv("ALL_PROXY", proxy.url.replace("socks5", "socks5h"))
        assert get(make(), "http://shop.test/").status == 404


@pytest.mark.parametrize("login", ["", "ada:wrong@"])
def test_a_refused_password(make, web, login):
    with Socks(web, password=b"\1\3ada\4p@ss") as proxy:
        error = fault(make(proxy=proxy.url.replace("//", f"//{login}")), web.url)
    assert (error.id, error.detail, error.transient) == (errors.PROXY, "it wants a valid user and password", False)


@pytest.mark.parametrize(
    ("answer", "keep", "error_id"),
    [(b"HTTP/1.1 400 Bad\r\n\r\n", False, errors.PROXY), (b"", False, errors.PROXY), (b"", True, errors.TIMEOUT)],
    ids=["HTTP", "hangs up", "silence"],
)
def test_a_proxy_that_does_not_speak_socks(make, web, answer, keep, error_id):
    with Raw(answer, keep=keep) as proxy:
        assert fault(make(proxy=f"socks5://127.0.0.1:{proxy.port}", timeout=0.5), web.url).id == error_id


def test_each_address_of_the_proxy_is_tried(make, web, dns):
    dns["proxy.test"] = ["127.0.0.3", "127.0.0.1"]
    with Socks(web) as proxy, closed_port() as port:
        assert get(make(proxy=f"socks5://proxy.test:{proxy.port}"), web.url).status == 404
        error = fault(make(proxy=f"socks5://proxy.test:{port}"), web.url)
    assert (error.id, error.detail) == (errors.PROXY, "connection refused")


def test_with_socks5h_no_name_is_looked_up_here(make, web, monkeypatch):
    asked = []
    monkeypatch.setattr(resolver, "_Lookup", asked.append)
    with Socks(web) as proxy:
        downloader = make(proxy=proxy.url.replace("socks5", "socks5h"))
        assert get(downloader, "http://shop.test/", public_only=True).status == 404 and asked == []


@pytest.mark.parametrize(
    ("scheme", "host"), [("socks5", "inside.test"), ("socks5h", "127.0.0.1"), ("socks5h", "localhost")]
)
def test_the_guard_and_certificates_hold(make, secure, dns, scheme, host):
    dns["inside.test"] = ["127.0.0.1"]
    with Socks(secure) as proxy:
        downloader = make(proxy=proxy.url.replace("socks5", scheme))
        assert fault(downloader, f"https://{host}:{secure.server_port}/", public_only=True).id == errors.PRIVATE
        assert not proxy.asked
        assert fault(downloader, secure.url).id == errors.CERTIFICATE
