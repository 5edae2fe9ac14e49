"""Opening, stopping, closing and starting again."""

import itertools
import os
import signal
import threading

import pytest

import rubberneck as rn
from rubberneck.errors import StoreError
from tests.support.crawling import Crawl, Keep, crawl, page_text, spider_of
from tests.support.server import Reply, redirect, wait_until


def endless(web):
    return (f"{web.url}/{n}" for n in itertools.count())


def traced(base, name, trail, fails_in=None):
    def step(action):
        def method(self):
            if action == fails_in:
                raise OSError(f"{name} cannot {action}")
            trail.append(f"{action} {name}")

        return method

    members = {method: lambda self, value: None for method in base.__abstractmethods__}
    return type("Traced", (base,), members | {action: step(action) for action in ("open", "close")})()


def test_what_was_opened_is_closed_when_another_cannot_open():
    trail = []
    parts = {"logger": traced(rn.Logger, "a", trail), "downloader": traced(rn.Downloader, "b", trail, "open")}
    with pytest.raises(OSError, match="b cannot open"):
        crawl([], scheduler="sqlite", **parts)
    assert trail == ["open a", "close a"]
    assert crawl([], scheduler="sqlite").stats.ending == "complete"


def test_the_rest_are_closed_when_one_cannot_close():
    trail = []
    with pytest.raises(OSError, match="b cannot close"):
        crawl([], logger=traced(rn.Logger, "a", trail), downloader=traced(rn.Downloader, "b", trail, "close"))
    assert trail == ["open a", "open b", "close a"]


def test_no_thread_outlives_a_crawl(web):
    web["/"] = "hi"
    earlier = set(threading.enumerate())  # other tests leave a hook or a download hanging, on purpose
    crawl([f"{web.url}/"])
    ours = ("download-", "spider-", "pipeline-", "start-")
    wait_until(lambda: not any(thread.name.startswith(ours) for thread in {*threading.enumerate()} - earlier))


def test_a_graceful_stop_finishes_what_has_begun(web):
    arrived, stopped = threading.Event(), threading.Event()
    web["/slow"] = lambda hit: arrived.set() or (stopped.wait(30) and redirect("/end"))
    web["/end"], web["*"] = "end", lambda hit: arrived.wait(30) and "stop"

    def parse(response):
        yield {"text": response.text}
        if response.text == "stop":
            yield rn.EngineEvent(rn.EngineAction.STOP_GRACEFULLY, {"reason": "enough"})

    class Release(Keep):
        def process_item(self, item):
            stopped.set()
            return super().process_item(item)

    result = crawl(itertools.chain([f"{web.url}/slow"], endless(web)), parse, pipeline=(kept := Release()))
    assert {"text": "end"} in kept.items and len(kept.items) < 100
    assert (result.stats.ending, result.stats.failed) == ("stopped", 0) and result.stats.pending
    assert result.stats.cause == "stopped"
    assert result.log.payloads("stopped") == [{"reason": "enough"}]


def test_stop_now_fails_its_order_and_waits_for_no_download(web):
    arrived, over = threading.Event(), threading.Event()
    web["/hung"], web["/a"] = lambda hit: arrived.set() or str(over.wait(170)), lambda hit: str(arrived.wait(30))
    result = crawl([f"{web.url}/hung", f"{web.url}/a"], lambda response: [rn.EngineEvent(rn.EngineAction.STOP_NOW)])
    over.set()
    assert (result.stats.ending, result.stats.failed, result.stats.pending) == ("aborted", 1, 1)
    assert result.log.payloads("stopped") == [{"reason": None}]


def test_a_stop_does_not_wait_out_a_long_retry(web):
    web["/busy"], web["/"] = Reply(status=500, headers={"Retry-After": "250"}), "hi"
    result = Crawl()
    engine = result.engine(spider_of([f"{web.url}/busy"]))
    threading.Thread(target=lambda: (wait_until(web.targets), engine.stop())).start()
    stats = engine.run()
    assert (stats.ending, stats.failed, stats.pending) == ("interrupted", 0, 1)


def test_ctrl_c_commits_and_then_raises(web):
    web["*"] = lambda hit: hit.path

    def parse(response):
        if response.text == "/0":
            os.kill(os.getpid(), signal.SIGINT)
        return page_text(response)

    starts, first = [f"{web.url}/{n}" for n in range(50)], Crawl()
    with pytest.raises(KeyboardInterrupt):
        first.engine(spider_of(starts, parse), scheduler="sqlite").run()
    assert sorted(first.texts + crawl(starts, scheduler="sqlite").texts) == sorted(f"/{n}" for n in range(50))
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_an_error_in_start_requests_is_raised(web):
    def starts():
        yield f"{web.url}/"
        raise KeyError("list")

    with pytest.raises(KeyError, match="list"):
        crawl(starts())


def test_failed_requests_alone_go_again_on_restart(web):
    web["/a"], web["/b"] = Reply(status=500), "b"
    starts = [f"{web.url}/a", f"{web.url}/b"]
    assert crawl(starts, scheduler="sqlite").texts == ["b"]
    web["/a"] = "a"
    assert [crawl(starts, scheduler="sqlite").texts for _ in range(2)] == [["a"], []]


def test_items_reach_the_pipeline_after_a_restart_if_it_never_flushed_them(web):
    web["/"] = "hi"

    class Lossy(Keep):
        def flush(self):
            if self.items:
                raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        crawl([f"{web.url}/"], scheduler="sqlite", pipeline=Lossy())
    assert crawl([f"{web.url}/"], scheduler="sqlite").texts == ["hi"]


def test_stored_items_that_the_pipeline_had_not_taken_are_delivered_without_a_second_download(web):
    web["/"], over = "hi", threading.Event()

    class Stuck(rn.Pipeline):
        def process_item(self, item):
            engine.stop(now=True)
            over.wait(30)

    engine = Crawl().engine(spider_of([f"{web.url}/"], page_text), scheduler="sqlite", pipeline=Stuck())
    engine.run()
    over.set()
    assert crawl([f"{web.url}/"], scheduler="sqlite").texts == ["hi"]
    assert web.targets() == ["/"]


def test_one_crawl_owns_a_store(web):
    web["/"] = "hi"

    def parse(response):
        with pytest.raises(StoreError, match="in use"):
            crawl([], scheduler="sqlite")
        yield {"text": "refused"}

    assert crawl([f"{web.url}/"], parse, scheduler="sqlite").texts == ["refused"]
