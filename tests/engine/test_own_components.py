"""A user's own components, in the forms that people write them. Nothing here touches the network."""

import sqlite3
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

import pytest

import rubberneck as rn
from rubberneck.engine import feeder
from tests.support.crawling import Crawl, Keep, Records, crawl, page_text, spider_of

SITE = "http://127.0.0.1:9"


class Fake(rn.Downloader):
    def __init__(self, answer=lambda request: [page(request)]):
        self.answer, self.asked = answer, []

    def fetch(self, request):
        self.asked.append(request)
        return self.answer(request)


class Fifo(rn.Scheduler):
    def __init__(self):
        self.seen, self.waiting, self.leased, self.ended = set(), deque(), [], []

    def enqueue(self, request):
        if request.fingerprint() in self.seen:
            return False
        self.seen.add(request.fingerprint())
        self.waiting.append(request)
        return True

    def dequeue(self):
        if not self.waiting:
            return None
        self.leased.append(self.waiting.popleft())
        return self.leased[-1]

    def mark_done(self, request):
        self.ended.append(request)

    def mark_failed(self, request, exception):
        self.ended.append(request)


def page(request):
    return rn.Response(request.url, 200, request.url.removeprefix(f"{SITE}/").encode(), {}, request, {})


def at(*names):
    return [f"{SITE}/{name}" for name in names]


def offline(starts, parse=page_text, **options):
    return crawl(starts, parse, **{"downloader": Fake()} | options)


def stop(action):
    return rn.EngineEvent(getattr(rn.EngineAction, action), {"reason": "enough"})


@pytest.mark.parametrize(
    "answer",
    [
        lambda request: [{f"{SITE}/1": page(request)}[request.url]],
        lambda request: [rn.Response(request.url, 200, str(int(request.url.rpartition("/")[2])))],
        lambda request: [page(request)] if request.url.endswith("1") else None,
    ],
)
def test_a_downloader_that_knows_of_no_robots_txt_has_none_and_the_log_says_so(answer):
    result = offline(at(1), downloader=Fake(answer))
    assert result.texts == ["1"] and "robots.txt" in result.log.payloads("event")[0]["reason"]


def test_a_downloaders_network_error_on_robots_txt_still_allows_nothing():
    def answer(request):
        if request.url.endswith("robots.txt"):
            raise OSError("unreachable")
        yield page(request)

    assert offline(at(1), downloader=Fake(answer)).stats.failed == 1


@pytest.mark.parametrize("action, counts", [("STOP_NOW", (0, 1, 2)), ("STOP_GRACEFULLY", (1, 0, 2))])
def test_a_stop_during_robots_txt_belongs_to_the_request_that_needed_it(action, counts):
    result = offline(at(1, 2, 3), downloader=Fake(lambda request: [page(request), stop(action)]), downloader_workers=1)
    assert (result.stats.done, result.stats.failed, result.stats.pending) == counts
    assert result.log.payloads("stopped") == [{"reason": "enough"}]


def test_stop_now_schedules_nothing_more():
    result = offline(at(1), lambda response: [{"a": 1}, stop("STOP_NOW"), response.follow("/2")])
    assert (result.stats.enqueued, result.stats.failed, result.stats.pending) == (1, 1, 0)
    assert result.log.payloads("failed")[0]["stage"] == "spider"


def test_a_downloaders_request_is_never_a_duplicate():
    fake = Fake(lambda request: [rn.Request(f"{SITE}/b") if request.url.endswith("a") else page(request)])
    assert offline(at("a", "b"), downloader=fake).texts == ["b", "b"]


def test_a_request_that_a_middleware_builds_anew_keeps_its_place_in_the_crawl():
    class Rebuild(rn.DownloaderMiddleware):
        def process_input(self, request):
            return rn.Request(request.url, request.method, {**request.headers, "A": "b"}, request.body, {"mine": 1})

    def parse(response):
        return [{"text": response.text, **response.request.meta}, response.follow("/2", jar="red")]

    result = offline(at(1), parse, downloader=(fake := Fake()), downloader_middlewares=[Rebuild()])
    assert (dict(fake.asked[-1].headers), fake.asked[-1].jar) == ({"A": "b", "Referer": f"{SITE}/1"}, "red")
    assert result.pipeline.items == [{"text": "1", "mine": 1}, {"text": "2", "mine": 1}]


def test_a_header_that_is_set_in_place_goes_with_that_request_only():
    class Sign(rn.DownloaderMiddleware):
        def process_input(self, request):
            if request.url.endswith("1"):
                request.headers["X-Key"] = "k"
                del request.headers["old"]
            return request

    first = rn.Request(f"{SITE}/1", headers={"Old": "o"})
    starts = [first, first.replace(url=f"{SITE}/2"), *at(3)]
    offline(starts, downloader=(fake := Fake()), downloader_middlewares=[Sign()], downloader_workers=1)
    assert [dict(request.headers) for request in fake.asked[-3:]] == [{"X-Key": "k"}, {"Old": "o"}, {}]
    assert first.headers == {"Old": "o"}


@pytest.mark.parametrize("kind", ["downloader", "spider", "pipeline"])
def test_a_failure_from_process_input_fails_the_order(kind):
    class Refuse(getattr(rn, f"{kind.title()}Middleware")):
        def process_input(self, value):
            return rn.Failure(value, ValueError("refused"))

    result = offline(at(1), **{f"{kind}_middlewares": [Refuse()]})
    (failed,) = result.log.payloads("failed")
    assert (result.texts, failed["stage"], failed["detail"]) == ([], kind, "refused")


def test_a_dict_does_for_an_item_in_the_pipeline():
    class Stamp(rn.PipelineMiddleware):
        def process_input(self, item):
            return {**item, "stamp": 1}

        def process_output(self, item, output):
            return [*output, dict(item)]

    assert offline(at(1), pipeline="sqlite", pipeline_middlewares=[Stamp()]).stats.done == 1
    assert sqlite3.connect("walker.db").execute("select text, stamp from items").fetchall() == [("1", 1)]


def test_components_that_are_empty_containers_are_used_all_the_same():
    class Rows(Keep):
        def __len__(self):
            return len(self.items)

    class Lines(Records):
        def __len__(self):
            return len(self.records)

    offline(at(1), pipeline=(rows := Rows()), logger=(lines := Lines()))
    assert rows.items == [{"text": "1"}] and lines.payloads("done")


def test_an_object_with_two_jobs_is_opened_and_closed_once():
    trail = []

    class Both(Keep, rn.Logger):
        emit = staticmethod(lambda record: None)
        open = staticmethod(lambda: trail.append("open"))
        close = staticmethod(lambda: trail.append("close"))

    offline(at(1), pipeline=(both := Both()), logger=both)
    assert trail == ["open", "close"]


def test_a_subclass_of_retry_need_not_call_its_constructor():
    class Mine(rn.RetryDownloaderMiddleware):
        def __init__(self):
            pass

    response = rn.Response(SITE, 500)
    (later,) = Mine().process_output(response.request, [response])
    assert later.request.url == SITE


@pytest.mark.parametrize(
    "value, failed",
    [
        (lambda: rn.EngineEvent(rn.EngineAction.COLLECT, None, rn.LogRecord("me", "event", None, "warning")), 0),
        (lambda: rn.EngineEvent(rn.EngineAction.COLLECT, {"lock": threading.Lock()}), 0),
        (lambda: rn.EngineEvent("collect", {}), 1),
        (lambda: rn.EngineEvent(rn.EngineAction.COLLECT, [1]), 1),
        (lambda: rn.EngineEvent(log="hello"), 1),
        (lambda: rn.Failure(None, "no price", "spider"), 1),
        (lambda: rn.Request(f"{SITE}/3", priority="high"), 1),
        (lambda: rn.Request(f"{SITE}/3", priority=10**30), 1),
    ],
)
def test_an_odd_value_costs_at_most_its_own_request(value, failed):
    stats = offline(at(1, 2), lambda response: [value()] if response.text == "1" else None, logger="standard").stats
    assert (stats.done, stats.failed, stats.pending, stats.ending) == (2 - failed, failed, 0, "complete")


def test_a_collected_processed_adds_to_the_pipelines():
    result = offline(at(1), lambda response: [{"a": 1}, rn.EngineEvent(rn.EngineAction.COLLECT, {"processed": 2})])
    assert result.log.payloads("done")[0]["processed"] == 3


def test_priority_holds_among_start_requests_that_take_a_moment(monkeypatch):
    monkeypatch.setattr(feeder, "_HEAD_START", 30)

    def starts():
        yield rn.Request(f"{SITE}/low")
        time.sleep(0.005)
        yield rn.Request(f"{SITE}/high", priority=1)

    assert [item["text"] for item in offline(starts(), downloader_workers=1).pipeline.items] == ["high", "low"]


def test_a_graceful_stop_ends_every_lease_of_ones_own_scheduler():
    result = offline(at(*range(500)), lambda response: [stop("STOP_GRACEFULLY")], scheduler=(fifo := Fifo()))
    assert sorted(map(id, fifo.leased)) == sorted(map(id, fifo.ended))
    assert result.stats.done == len(fifo.ended) < 100


def test_a_waiting_host_does_not_block_ones_own_scheduler():
    def answer(request):
        busy = request.url.startswith(SITE) and not request.url.endswith("robots.txt")
        yield rn.Response(request.url, 429, headers={"Retry-After": "250"}) if busy else page(request)

    starts = [*at(*range(200)), "http://127.0.0.2:9/"]
    result = offline(starts, lambda response: [stop("STOP_GRACEFULLY")], scheduler=Fifo(), downloader=Fake(answer))
    assert result.stats.done == 1


def test_an_engine_with_ones_own_scheduler_goes_on_after_a_stop():
    def parse(response):
        yield {"text": response.text}
        yield stop("STOP_GRACEFULLY") if response.text == "0" else response.follow("/moved")

    def answer(request):
        yield rn.Response(request.url, 302, headers={"Location": "/end"}) if "moved" in request.url else page(request)

    result = Crawl()
    engine = result.engine(spider_of(at(*range(300)), parse), scheduler=Fifo(), downloader=Fake(answer))
    assert [engine.run().ending for _ in range(2)] == ["stopped", "complete"]
    assert result.texts == sorted([*map(str, range(300)), "end"])


def test_an_engine_runs_again_from_another_thread_and_after_its_file_is_gone(web):
    web["/"] = "hi"
    engine = rn.Engine(spider_of([f"{web.url}/"], page_text))
    engine.run()
    Path("walker.db").unlink()
    thread = threading.Thread(target=engine.run)
    thread.start()
    thread.join()
    assert sqlite3.connect("walker.db").execute("select text from items").fetchall() == [("hi",)]


def test_one_secret_need_not_be_in_a_list():
    assert offline(at("hunter22"), secrets="hunter22").log.payloads("done")[0]["url"] == f"{SITE}/***"


@pytest.mark.parametrize(
    "options, words",
    [
        ({"scheduler": None}, "instance of Scheduler"),
        ({"downloader": None}, "instance of Downloader"),
        ({"spider_middlewares": rn.SpiderMiddleware()}, "takes a list"),
        ({"max_pages": "5"}, "max_pages"),
        ({"max_items": -1}, "max_items"),
    ],
)
def test_an_option_that_cannot_work_is_refused_at_once(options, words):
    with pytest.raises(rn.RubberneckError, match=words):
        rn.Engine(spider_of([]), **options)


def breaks(value):
    yield {"text": "first"}
    raise KeyError("price")


def test_a_middleware_that_keeps_only_items_hides_no_exception():
    class OnlyItems(rn.SpiderMiddleware):
        def process_output(self, response, output):
            return (value for value in output if isinstance(value, dict))

    result = offline(at(1), breaks, spider_middlewares=[OnlyItems()])
    assert (result.texts, result.log.payloads("failed")[0]["detail"]) == (["first"], "'price'")


def test_a_middleware_can_catch_what_a_spider_or_pipeline_raises():
    class Broken(rn.Pipeline):
        process_item = staticmethod(breaks)

    def forgiving(base):
        def process_output(self, value, output):
            with suppress(KeyError):
                yield from output

        return [type("Forgiving", (base,), {"process_output": process_output})()]

    options = {"spider_middlewares": forgiving(rn.SpiderMiddleware), "pipeline": Broken()}
    assert offline(at(1), breaks, pipeline_middlewares=forgiving(rn.PipelineMiddleware), **options).stats.done == 1
