import pytest

from rubberneck import ComponentSpec, Request
from rubberneck.downloader.middlewares.referer import RefererDownloaderMiddleware
from tests.support.server import links, redirect


@pytest.mark.parametrize(
    ("source", "target", "sent"),
    [
        ("https://ada:pw@a.test/x?q=1#top", "https://a.test/y", "https://a.test/x?q=1"),
        ("https://a.test/x?q=1", "https://b.test/", "https://a.test/"),
        ("https://a.test/x", "http://a.test/", None),
        ("https://a.test/" + "x" * 5000, "https://a.test/", "https://a.test/"),
        ("nonsense", "https://a.test/", None),
    ],
    ids=["same origin", "another", "unencrypted", "long", "malformed"],
)
def test_what_is_told(source, target, sent):
    assert RefererDownloaderMiddleware().process_input(Request(target, referer=source)).headers.get("referer") == sent


def test_it_is_the_page_with_the_link_at_every_hop(visit, web, other):
    web["/"], web["/page"], web["/go"] = redirect("/page"), links("/go"), redirect(f"{other.url}/")
    visit("/")
    assert [hit.headers["Referer"] for hit in web.hits[1:]] == [None, None, f"{web.url}/page"]
    assert other.hits[-1].headers["Referer"] == f"{web.url}/"


def test_it_can_be_removed(visit, web):
    web["/"] = links("/to")
    visit("/", middlewares=[ComponentSpec("referer", enabled=False)])
    assert (web.hits[-1].path, web.hits[-1].headers["Referer"]) == ("/to", None)
