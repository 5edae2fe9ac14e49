"""Components as classes, as plain objects and as subclasses of the built-in ones."""

from types import SimpleNamespace

import pytest
import requests

import rubberneck as rn
from rubberneck.downloader import SessionPoolDownloader, UrllibDownloader
from rubberneck.scheduler import MemoryScheduler, SQLiteScheduler
from tests.support.crawling import Crawl, crawl, page_text, spider_of
from tests.support.server import Reply, in_turn


def test_objects_with_the_right_methods_need_no_base_class():
    items, records, waiting, done = [], [], [], []
    stats = rn.Engine(
        SimpleNamespace(name="plain", start_requests=lambda: [rn.Request("http://127.0.0.1:9/a")], parse=page_text),
        scheduler=SimpleNamespace(
            enqueue=lambda request: waiting.append(request) or True,
            dequeue=lambda: waiting.pop() if waiting else None,
            mark_done=done.append,
            mark_failed=lambda request, error: None,
        ),
        downloader=SimpleNamespace(fetch=lambda request: [rn.Response(request.url, 200, b"a")]),
        spider_middlewares=[SimpleNamespace(process_output=lambda response, output: [*output, {"text": "b"}])],
        pipeline=SimpleNamespace(process_item=items.append),
        logger=SimpleNamespace(emit=records.append),
    ).run()
    assert (items, len(done), stats.done, records[-1].action) == ([{"text": "a"}, {"text": "b"}], 1, 1, "finish")


@pytest.mark.parametrize("base", [MemoryScheduler, SQLiteScheduler])
def test_a_subclass_of_a_scheduler_has_its_methods_called(web, base):
    web["/a"], web["/b"], calls = "a", Reply(status=500), []

    class Choosy(base):
        def enqueue(self, request):
            return not request.url.endswith("c") and super().enqueue(request)

        def mark_done(self, request):
            calls.append(f"done {request.url[-1]}")
            super().mark_done(request)

        def mark_failed(self, request, exception):
            calls.append(f"failed {request.url[-1]}")
            super().mark_failed(request, exception)

    assert crawl([f"{web.url}/{name}" for name in "abc"], scheduler=Choosy()).texts == ["a"]
    assert sorted(calls) == ["done a", "failed b"]


def test_a_subclass_of_the_sqlite_scheduler_resumes(web):
    class Mine(SQLiteScheduler):
        def dequeue(self):
            return super().dequeue()

    web["/a"], web["/b"] = "a", Reply(status=500)
    starts = [f"{web.url}/a", f"{web.url}/b"]
    assert crawl(starts, scheduler=Mine()).texts == ["a"]
    web["/b"] = "b"
    assert (crawl(starts, scheduler=Mine()).texts, web.targets().count("/a")) == (["b"], 1)


def test_mark_failed_takes_the_error_by_name():
    scheduler = MemoryScheduler()
    scheduler.open()
    scheduler.enqueue(rn.Request("http://127.0.0.1:9/"))
    scheduler.mark_failed(scheduler.dequeue(), error=ValueError("no"))
    assert (scheduler.leased, scheduler.dequeue()) == ({}, None)
    scheduler.close()


@pytest.mark.parametrize("downloader", [SessionPoolDownloader, UrllibDownloader])
def test_a_downloaders_user_agent_governs_robots_txt(web, downloader):
    web["/robots.txt"] = Reply("User-agent: mine\nDisallow: /a", type="text/plain")
    web["*"] = lambda hit: hit.path
    assert crawl([f"{web.url}/a", f"{web.url}/b"], downloader=downloader(user_agent="mine/1")).texts == ["/b"]


@pytest.mark.parametrize("error", [ConnectionResetError(), requests.ConnectionError()])
@pytest.mark.parametrize("raises", [True, False])
def test_a_network_error_of_ones_own_downloader_is_retried(error, raises):
    answers = in_turn(error, None)

    def fetch(request):
        if request.url.endswith("robots.txt") or (failed := answers(request)) is None:
            return [rn.Response(request.url, 200, b"a")]
        if raises:
            raise failed
        return [rn.Failure(request, failed, "downloader")]

    result = Crawl()
    stats = result.engine(spider_of(["http://127.0.0.1:9/a"], page_text), downloader=SimpleNamespace(fetch=fetch)).run()
    assert (result.texts, stats.failed) == (["a"], 0)
