"""What the engine does with each value that a stage gives."""

import sqlite3
import threading

import pytest

import rubberneck as rn
from rubberneck.errors import UsageError
from tests.support.crawling import Keep, crawl, page_text, spider_of
from tests.support.server import Reply, Web, links, redirect


def follow(response):
    yield {"text": response.url.rpartition("/")[2], "depth": response.request.depth}
    yield from (response.follow(href) for href in response.css("a::attr(href)").getall())


def test_the_defaults_write_items_to_sqlite(web):
    web["/"] = "hi"
    assert [rn.Engine(spider_of([f"{web.url}/"], page_text)).run().done for _ in range(2)] == [1, 1]
    assert sqlite3.connect("walker.db").execute("select text from items").fetchall() == [("hi",), ("hi",)]


@pytest.mark.parametrize("scheduler", ["memory", "sqlite"])
def test_links_are_followed_once_and_counted(web, scheduler):
    web["*"] = links("/a", "/b#part", "/b")
    result = crawl([f"{web.url}/a"], follow, scheduler=scheduler)
    assert result.pipeline.items == [{"text": "a", "depth": 0}, {"text": "b", "depth": 1}]
    stats = result.stats
    assert (stats.enqueued, stats.filtered, stats.done, stats.failed, stats.pages) == (2, 5, 2, 0, 2)
    assert (stats.items, stats.processed, stats.pending, stats.ending) == (2, 2, 0, "complete")


def test_a_crawl_with_no_requests_ends():
    assert [record.action for record in crawl([]).log.records if record.action != "summary"] == ["start", "finish"]


def test_a_purpose_fetches_one_url_twice(web):
    web["/"] = "hi"
    assert crawl([rn.Request(f"{web.url}/", purpose=purpose) for purpose in "aab"]).texts == ["hi", "hi"]


def test_higher_priority_goes_first_and_otherwise_the_oldest(web):
    web["*"] = "hi"
    later = [rn.Request(f"{web.url}/{n}", priority=priority) for n, priority in enumerate([0, 5, 0, 5, -1])]
    crawl([f"{web.url}/"], lambda response: later, downloader_workers=1)
    assert web.targets() == ["/", "/1", "/3", "/0", "/2", "/4"]


def test_collect_adds_integers_and_replaces_the_rest(web):
    web["*"] = "hi"
    events = [rn.EngineEvent(rn.EngineAction.COLLECT, {"n": 2, "last": name, "flag": True}) for name in "ab"]
    result = crawl([f"{web.url}/1", f"{web.url}/2"], lambda response: [*events, rn.Item({})])
    done = result.log.payloads("done")[0]
    assert (done["n"], done["last"], done["flag"], done["processed"]) == (4, "b", True, 1)
    assert result.stats.collected == {"n": 8, "last": "b", "flag": True}


def test_an_events_record_is_logged_and_masked(web):
    web["/"] = "hi"
    event = rn.EngineEvent(log=rn.LogRecord("mine", "event", {"said": "the key is hunter22"}))
    result = crawl([f"{web.url}/"], lambda response: [event], secrets=["hunter22"])
    assert result.log.payloads("event") == [{"said": "the key is ***"}]


def test_an_item_that_is_changed_and_given_again_comes_out_as_it_was(web):
    web["/"] = "hi"

    def parse(response):
        item = rn.Item({})
        for text in "ab":
            item["text"] = text
            yield item

    assert crawl([f"{web.url}/"], parse).texts == ["a", "b"]


def test_a_lone_value_is_a_stream_of_one(web):
    web["/"] = "hi"
    assert crawl([f"{web.url}/"], lambda response: rn.Item({"text": "only"})).texts == ["only"]


def test_a_spider_sees_a_404(web):
    assert crawl([f"{web.url}/"], lambda response: [{"text": response.status}]).texts == [404]


@pytest.mark.parametrize(
    "given, words",
    [
        (ValueError("no"), "no"),
        (SystemExit(3), "3"),
        ("text", "cannot give a str"),
        ({"a": object()}, "cannot be stored"),
    ],
)
def test_a_fault_in_parse_fails_that_request_only(web, given, words):
    web["*"] = lambda hit: hit.path

    def parse(response):
        if response.text == "/bad" and isinstance(given, BaseException):
            raise given
        yield given if response.text == "/bad" else {"text": response.text}

    result = crawl([f"{web.url}/bad", f"{web.url}/good"], parse, scheduler="sqlite")
    (failed,) = result.log.payloads("failed")
    assert (result.texts, failed["stage"], failed["url"]) == (["/good"], "spider", f"{web.url}/bad")
    assert words in failed["detail"]


def test_on_failure_is_called_once_and_can_give_items_and_requests(web):
    web["/down"], web["/mirror"] = Reply(status=500), "mirror"

    def on_failure(self, request, failure):
        yield {"text": f"{failure.stage} {failure.exception}"}
        yield rn.Request(f"{web.url}/mirror")

    result = crawl(spider_of([f"{web.url}/down"], page_text, on_failure=on_failure))
    assert result.texts == ["downloader HTTP 500", "mirror"]
    assert (result.stats.done, result.stats.failed, web.targets().count("/down")) == (1, 1, 4)


def test_a_failure_in_the_pipeline_fails_the_order_but_not_its_other_items(web):
    web["/"] = "hi"

    class Picky(Keep):
        def process_item(self, item):
            return [rn.Failure(item, ValueError("odd"))] if item["n"] % 2 else super().process_item(item)

    result = crawl([f"{web.url}/"], lambda response: [{"n": n} for n in range(4)], pipeline=(picky := Picky()))
    assert picky.items == [{"n": 0}, {"n": 2}]
    assert (result.stats.done, result.stats.failed, result.stats.processed) == (0, 1, 2)


def test_urls_that_redirect_to_one_page_give_it_once(web):
    web["/a"] = web["/b"] = redirect("/c")
    web["/c"] = "c"
    result = crawl([f"{web.url}/{name}" for name in "abc"])
    assert (result.texts, result.stats.done) == (["c"], 3)


@pytest.mark.parametrize("kind", ["downloader", "spider", "pipeline"])
def test_inputs_pass_in_order_and_outputs_in_reverse(web, kind):
    web["/"], trail = "hi", []

    class Mark(getattr(rn, f"{kind.title()}Middleware")):
        def __init__(self, mark):
            self.mark = mark

        def process_input(self, value):
            trail.append(f"in {self.mark}")
            return value

        def process_output(self, value, output):
            trail.append(f"out {self.mark}")
            return output

    given = {"downloader_middlewares": [rn.ComponentSpec("robots", enabled=False)]}
    given[f"{kind}_middlewares"] = [*given.get(f"{kind}_middlewares", ()), Mark("a"), Mark("b")]
    assert crawl([f"{web.url}/"], **given).texts == ["hi"]
    assert trail == ["in a", "in b", "out b", "out a"]


def test_a_middleware_can_answer_without_the_network():
    class Canned(rn.DownloaderMiddleware):
        def process_output(self, request, output):
            return [rn.Response(request.url, 200, "canned")]

    with Web() as web:
        assert crawl([f"{web.url}/"], downloader_middlewares=[Canned()]).texts == ["canned"]
        assert web.hits == []


def test_a_downloaders_request_stays_in_its_work_order(web):
    web["/"], web["/other"] = "wait", "ready"

    class Elsewhere(rn.DownloaderMiddleware):
        def process_output(self, request, output):
            for value in output:
                yield rn.Request(f"{web.url}/other") if value.text == "wait" else value

    start = rn.Request(f"{web.url}/", meta={"mine": 1})
    result = crawl([start], lambda r: [{"text": r.text, **r.request.meta}], downloader_middlewares=[Elsewhere()])
    assert (result.stats.enqueued, result.stats.done, result.pipeline.items) == (1, 1, [{"text": "ready", "mine": 1}])


def test_what_a_middleware_drops_is_counted(web):
    web["*"] = "hi"

    class NoItems(rn.PipelineMiddleware):
        def process_output(self, item, output):
            return None

    class NoSecond(rn.DownloaderMiddleware):
        def process_output(self, request, output):
            return None if request.url.endswith("/2") else output

    starts = [f"{web.url}/1", f"{web.url}/2"]
    stats = crawl(starts, pipeline_middlewares=[NoItems()], downloader_middlewares=[NoSecond()]).stats
    assert (stats.processed, stats.dropped.total(), stats.skipped.total()) == (0, 1, 1)


def test_each_stage_has_its_own_threads(web):
    barriers = {name: threading.Barrier(3, timeout=30) for name in ("download", "parse", "pipeline")}
    web["*"] = lambda hit: str(barriers["download"].wait())

    class Together(rn.Pipeline):
        def process_item(self, item):
            barriers["pipeline"].wait()

    def parse(response):
        yield {"n": barriers["parse"].wait()}

    starts = [f"{web.url}/{n}" for n in range(3)]
    assert crawl(starts, parse, pipeline=Together(), spider_workers=3, pipeline_workers=3).stats.done == 3


@pytest.mark.parametrize(
    "options, words",
    [
        ({"downloader": "sesion_pool"}, "did you mean 'session_pool'"),
        ({"pipeline": rn.ComponentSpec("sqlite", {"tabel": "x"})}, "did you mean 'table'"),
        ({"logger": Keep()}, "instance of Logger"),
        ({"spider_middlewares": "link_stats"}, "takes a list"),
        ({"downloader_middlewares": [rn.ComponentSpec("robot", enabled=False)]}, "did you mean 'robots'"),
        ({"spider_workers": 0}, "spider_workers"),
        ({"rate": 0}, "rate"),
    ],
)
def test_a_wrong_option_is_named(options, words):
    with pytest.raises(UsageError, match=words):
        rn.Engine(spider_of([]), **options)


def test_a_registered_component_can_be_named(web):
    web["/"] = "hi"

    @rn.register("shout")
    class Shout(rn.SpiderMiddleware):
        def __init__(self, *, mark):
            self.mark = mark

        def process_output(self, response, output):
            return ({"text": item["text"] + self.mark} for item in output)

    assert crawl([f"{web.url}/"], spider_middlewares=[rn.ComponentSpec("shout", {"mark": "!"})]).texts == ["hi!"]


def test_an_instance_takes_the_place_of_its_default(web):
    web["/"] = Reply(status=500)
    spider, once = spider_of([f"{web.url}/"]), rn.RetryDownloaderMiddleware(max_retries=1, retry_wait=0)
    assert rn.Engine(spider, downloader_middlewares=[once]).run().failed == 1
    assert web.targets() == ["/", "/"]
