"""Limits, and how much the engine takes on at once."""

import itertools
import threading
from pathlib import Path

import pytest

import rubberneck as rn
from rubberneck.engine import loop
from rubberneck.model import Part
from rubberneck.store.reader import StoreReader
from tests.support.crawling import Crawl, Keep, crawl, page_text, spider_of
from tests.support.server import Reply, Web, in_turn, links, wait_until


def tree(response):
    yield {"text": response.url}
    yield from (rn.Request(f"{response.url}{n}/") for n in range(3))


@pytest.mark.parametrize("limit, count", [({"max_depth": 2}, 13), ({"max_pages": 20}, 20), ({"max_items": 7}, 7)])
def test_limits_are_exact(web, limit, count):
    web["*"] = "hi"
    result = crawl([f"{web.url}/"], tree, **limit)
    assert len(result.texts) == count and result.stats.skipped


def test_max_pages_fetches_no_page_too_many_and_makes_up_for_those_that_fail(web):
    web["*"] = lambda hit: None if hit.path.endswith("1") else "hi"
    result = crawl((f"{web.url}/{n}" for n in itertools.count()), max_pages=30)
    assert result.texts.count("hi") == sum(not target.endswith("1") for target in web.targets()) == 30
    assert (result.stats.ending, result.stats.reason) == ("limit", "max_pages")


def test_start_requests_are_read_lazily(web):
    web["*"], numbers = "hi", itertools.count()
    crawl((f"{web.url}/{n}" for n in numbers), max_items=5)
    assert next(numbers) < 20_000


def test_a_start_request_is_fetched_before_the_next_is_known(web):
    web["*"], parsed = "hi", threading.Event()

    def starts():
        yield f"{web.url}/1"
        assert parsed.wait(30)
        yield f"{web.url}/2"

    assert crawl(starts(), lambda response: parsed.set()).stats.done == 2


def test_a_slow_pipeline_slows_the_downloads(web):
    web["*"], ahead = "hi", []

    class Slow(Keep):
        def process_item(self, item):
            if not self.items:
                wait_until(lambda: len(web.targets()) >= loop._MOST_DELIVERING)
                summaries = len(result.log.payloads("summary"))
                wait_until(lambda: len(result.log.payloads("summary")) > summaries + 1)
                ahead.append(len(web.targets()))
            return super().process_item(item)

    result = Crawl(Slow())
    assert result.engine(spider_of([f"{web.url}/{n}" for n in range(400)], page_text)).run().processed == 400
    assert ahead[0] < 200


def test_a_waiting_host_holds_no_thread_and_hides_no_later_start_request(web):
    with Web("127.0.0.2") as other:
        web["*"], other["*"] = Reply(status=429, headers={"Retry-After": "250"}), "soon"
        starts = [*(f"{web.url}/{n}" for n in range(5000)), f"{other.url}/"]
        stop = rn.EngineEvent(rn.EngineAction.STOP_GRACEFULLY)
        result = crawl(starts, lambda response: [{"text": response.text}, stop], downloader_workers=1)
    assert (result.texts, len(web.targets())) == (["soon"], 1)
    assert any("long pause" in event["reason"] for event in result.log.payloads("event"))


def test_a_wait_too_long_to_keep_fails_the_hosts_requests_without_asking_again(web):
    web["*"] = in_turn(Reply(status=429, headers={"Retry-After": "86400"}), "hi")
    result = crawl([f"{web.url}/{n}" for n in range(5)], per_host=1)
    assert (result.stats.failed, len(web.targets())) == (5, 1)
    assert {failed["reason"] for failed in result.log.payloads("failed")} == {"the host asks for too long a wait"}


def test_robots_txt_is_read_once_for_many_requests(web):
    web["*"] = links()
    assert crawl([f"{web.url}/{n}" for n in range(50)], per_host=16).stats.done == 50
    assert [hit.path for hit in web.hits].count("/robots.txt") == 1 and web.hits[0].path == "/robots.txt"


def test_a_malformed_url_fails_by_itself(web):
    web["/"] = "hi"
    result = crawl(["example.org/no-scheme", "http://[x", f"{web.url}/"])
    assert (result.texts, [failed["reason"] for failed in result.log.payloads("failed")]) == (["hi"], ["bad URL"] * 2)


@pytest.mark.parametrize("limit", ["max_items", "max_pages"])
def test_a_restart_at_the_limit_keeps_its_failures_and_counts_no_skip_twice(web, limit):
    web["/0"], web["*"] = Reply(status=500), "hi"
    once = [rn.ComponentSpec("retry", {"max_retries": 0})]
    options = {limit: 2, "scheduler": "sqlite", "downloader_workers": 1, "downloader_middlewares": once}
    seen = []
    for _ in range(2):
        crawl([f"{web.url}/{n}" for n in range(9)], **options)
        with StoreReader(Path(".rubberneck/walker.db")) as reader:
            seen.append((reader.failure_counts(), reader.notes()))
    assert seen[0] == seen[1] and seen[0][0] == [("HTTP 500", 1)]


def test_at_max_pages_an_item_does_not_wait_for_a_detail_page_that_failed_before(web):
    web["*"], detail = lambda hit: hit.path, rn.Request(f"{web.url}/detail", role="detail", priority=-1)

    def parse(response):
        if response.text == "/detail":
            raise ValueError("no")
        yield rn.Item({"text": response.text}, parts=[Part(detail)])

    options = {"scheduler": "sqlite", "max_pages": 2, "downloader_workers": 1}
    assert crawl([f"{web.url}/1"], parse, **options).texts == ["/1"]

    first = rn.Request(f"{web.url}/2", priority=1)
    assert crawl([first], parse, **options).texts == ["/2"]
    with StoreReader(Path(".rubberneck/walker.db")) as reader:
        assert (len(list(reader.items())), len(reader.failure_counts())) == (2, 1)


def test_a_page_that_failed_in_the_pipeline_is_counted_once(web):
    web["/"] = "hi"

    class Broken(rn.Pipeline):
        def process_item(self, item):
            raise OSError("down")

    crawl([f"{web.url}/"], scheduler="sqlite", max_pages=1, pipeline=Broken())
    result = crawl([f"{web.url}/"], scheduler="sqlite", max_pages=1)
    assert (result.texts, result.log.payloads("summary")[-1]["pages"]) == (["hi"], 1)
