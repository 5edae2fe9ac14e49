"""Whole crawls against Werkzeug, since the other tests' server shares our own reading of HTTP."""

import gzip

import pytest
from werkzeug import Response as Answer

from rubberneck import Request
from tests.support.crawling import crawl

pytestmark = pytest.mark.parametrize("downloader", ["session_pool", "urllib", "curl"])


@pytest.fixture(scope="session")
def httpserver_listen_address():
    return "127.0.0.1", 0


@pytest.fixture(autouse=True)
def no_robots(httpserver):
    httpserver.expect_request("/robots.txt").respond_with_data(status=404)


def test_a_post_that_sets_a_cookie_and_redirects(httpserver, downloader):
    moved = {"Location": "/home?name=th%C3%A9", "Set-Cookie": "sid=7; Path=/"}
    httpserver.expect_request("/in", "POST", json={"user": "é"}).respond_with_data(status=303, headers=moved)
    home = httpserver.expect_request("/home", "GET", query_string={"name": "thé"}, headers={"Cookie": "sid=7"})
    home.respond_with_data("welcome")
    start = Request(httpserver.url_for("/in"), "POST", {"Content-Type": "application/json"}, '{"user": "é"}')
    assert crawl([start], downloader=downloader).texts == ["welcome"]


def test_a_compressed_body_of_unknown_length(httpserver, downloader):
    text = " ".join(f"thé{number}" for number in range(50_000))
    packed = gzip.compress(text.encode())
    pieces = (packed[at : at + 1000] for at in range(0, len(packed), 1000))
    httpserver.expect_request("/").respond_with_response(Answer(pieces, headers={"Content-Encoding": "gzip"}))
    assert crawl([httpserver.url_for("/")], downloader=downloader).texts == [text]
