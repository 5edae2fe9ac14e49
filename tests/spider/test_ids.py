"""What the store and the engine's stats say of a crawl, as data."""

import socket
from pathlib import Path

import pytest

from declarative import compile_site
from rubberneck import Engine
from rubberneck.downloader import errors
from rubberneck.store import StoreReader
from tests.support.server import Reply

SHOP = """
start_urls: [SITE/]
pages:
  main: {each: p, fields: {price: {css: b, type: price}}, follow: [a]}
"""
LOOKUP = "lookups: {rates: {url: SITE/rates, to: rate}}" + SHOP + "  rate: {fields: {name: h1}}"


def crawl(site, text, secrets=(), **settings):
    site.write(text)
    compiled = compile_site("site.yaml", settings={"retries": 0, "rate": "unlimited", **settings})
    options = compiled.components | {"pipeline": None, "secrets": secrets, "store": Path("run.db")}
    return Engine(compiled.spider_class(), **options).run()


def test_ids_and_fields_are_stored_unmasked(site, web):
    web["/"] = "<p><b>ask</b><a href=/broken></a><a href=/gone></a>"
    web["/broken"] = Reply(status=500)
    assert crawl(site, SHOP, secrets=["price", "value", "status", "dead", "HTTP"]).cause is None
    with StoreReader(Path("run.db")) as reader:
        assert {("unreadable-value", "price"), ("dead-link", "")} <= {(note.id, note.field) for note in reader.notes()}
        (failure,) = reader.failures_with_id("http-status", 5)
        assert (failure.id, failure.reason) == ("http-status", "*** 500")
        assert [outcome.failure_id for outcome in reader.outcomes.failed()] == ["http-status"]


@pytest.mark.parametrize("limit", ["max_items", "max_pages"])
def test_a_limit_is_the_cause(site, web, limit):
    web["/"] = web["/2"] = "<p><b>1</b><p><b>2</b><a href=/2></a>"
    assert crawl(site, SHOP, secrets=["items", "pages"], **{limit: 1}).cause == limit


@pytest.mark.parametrize("text", [LOOKUP, SHOP + "login: {url: SITE/login}"], ids=["lookup", "login"])
def test_what_the_crawl_needs_first_got_no_answer(site, text):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        stats = crawl(site, text.replace("SITE", f"http://127.0.0.1:{closed.getsockname()[1]}"), robots=False)
    assert stats.ending == "aborted" and stats.cause in errors.NO_NETWORK


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(None, "dead-link"), (Reply(b"\x89PNG\r\n\x1a\n", headers={"Content-Type": "image/png"}), "not-a-page")],
)
def test_a_secret_does_not_hide_that_a_lookup_lacks_a_page(site, web, monkeypatch, answer, cause):
    monkeypatch.setenv("FIRST", "page")
    monkeypatch.setenv("SECOND", "dead")
    web["/rates"] = "<h1>Euro</h1><a href=/more></a>"
    web["/more"] = answer
    text = LOOKUP.replace("h1}}", "h1}, follow: [a]}") + "\nsettings: {headers: {X-Key: '${env.FIRST} ${env.SECOND}'}}"
    assert crawl(site, text).cause == cause
