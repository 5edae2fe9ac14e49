import pytest

from rubberneck.web import urls

PAGE = "http://shop.test/a/b/page?x=1"


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("c", "/a/b/c"),
        ("../../../../c", "/c"),
        ("?y=2", "/a/b/page?y=2"),
        ("", "/a/b/page?x=1"),
        ("\n  /ws\n/a  ", "/ws/a"),
        ("/two words?q=a b", "/two%20words?q=a%20b"),
        ("\\x\\y", "/x/y"),
        ("/x//y/../z", "/x//z"),
        ("HTTP://SHOP.test:80/x#top", "/x"),
        ("/c?/topic/7/&z=1&flag", "/c?/topic/7/&z=1&flag"),
        ("/in%252Fout/a%2Fb", "/in%252Fout/a%2Fb"),
        ("/100%/a%20b", "/100%/a%20b"),
        ("/\ud800", "/%EF%BF%BD"),
    ],
)
def test_links_resolve_as_in_a_browser(link, target):
    assert urls.split(urls.join(PAGE, link)).href == "http://shop.test" + target


@pytest.mark.parametrize(
    ("encoding", "query"), [("windows-1252", "th%E9"), ("utf-16le", "th%C3%A9"), ("koi8-r", "th%26%23233%3B")]
)
def test_only_the_query_is_in_the_pages_encoding(encoding, query):
    assert urls.join(PAGE, "/café?q=thé#é", encoding) == f"http://shop.test/caf%C3%A9?q={query}#%C3%A9"


@pytest.mark.parametrize("url", ["http://[your-site/", "http://a b/", "http://h:99999/", "/x", "mailto:a@b.test", ""])
def test_what_cannot_be_requested(url):
    with pytest.raises(urls.BadUrl):
        urls.split(url)
    assert urls.canonical(url) == url


def test_a_long_url_is_refused_in_a_short_message_without_its_password():
    with pytest.raises(urls.BadUrl, match="limit of 65,536") as caught:
        urls.split("http://ada:hidden@shop.test/" + "a" * 70_000)
    assert len(str(caught.value)) < 300 and "hidden" not in str(caught.value)


def test_parts():
    assert urls.split("HTTPS://ada:p%40w@[::1]:8443/a?b#c") == (
        "https://[::1]:8443/a?b", "https", "[::1]:8443", "::1", 8443, "/a?b", "https://[::1]:8443", ("ada", "p@w"),
    )  # fmt: skip
    assert urls.split("http://Bücher.test").href == "http://xn--bcher-kva.test/"
    assert urls.split("http://0x7f.1/").hostname == "127.0.0.1"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (":80/a#top", "/a", True),
        ("/%7Ea%2f", "/~a%2F", True),
        ("/?b=2&a=1", "/?a=1&b=2", True),
        ("/?a=2&a=1", "/?a=1&a=2", False),
        ("/?b&a", "/?a&b", False),
        ("/a%2Fb", "/a/b", False),
        ("/a/", "/a", False),
        ("/A", "/a", False),
        ("/%%32F", "/%2F", False),
    ],
)
def test_canonical(one, other, same):
    assert (urls.canonical("http://h.test" + one) == urls.canonical("http://h.test" + other)) == same


def test_a_location_keeps_its_bytes():
    assert urls.location(PAGE, "/cr\xe8me") == "http://shop.test/cr%E8me"
    assert urls.location(PAGE, "/crème".encode().decode("latin-1")) == "http://shop.test/cr%C3%A8me"


def test_parameters_are_set_in_place_and_the_rest_stays_as_written():
    url = urls.with_query("http://h/?/x&page=1&q=%E9&page=9#top", {"page": "2", "tag": ["a b", "&"]})
    assert url == "http://h/?/x&page=2&q=%E9&tag=a+b&tag=%26#top"
    assert [urls.query_value(url, name) for name in ("q", "tag", "/x", "none")] == ["é", "a b", "", None]


def test_link_header():
    value = '</1,2>; title="a, <b>; rel=next"; rel=prev, </3>; REL="last Next"'
    assert [urls.link_header(value, rel) for rel in ("prev", "next", "first")] == ["/1,2", "/3", None]


def test_is_http():
    assert urls.is_http(" HTTPS://h") and urls.is_http("http://[x")
    assert not urls.is_http("javascript:go('http://h')") and not urls.is_http("httpx://h")


def test_only_some_fragments_are_routes():
    routes, others = ["#/shop/2", "#!/shop/2", "#!shop", "#/?page=2"], ["", "#", "#/", "#!", "#!/", "#reviews"]
    assert [urls.route(f"http://a/{one}") for one in routes + others] == routes + [""] * len(others)
