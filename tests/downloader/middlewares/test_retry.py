from itertools import pairwise

import pytest

from rubberneck import ComponentSpec, Failure, Request, Response
from rubberneck.downloader.middlewares.retry import Retries, RetryDownloaderMiddleware
from rubberneck.errors import UsageError
from rubberneck.model.signals import Later, SlowDown
from tests.support.server import Reply, in_turn, redirect

URL = "http://shop.test/"
NOW = "Wed, 21 Oct 2026 07:28:00 GMT"


def signals(status, headers=None, retries=0, **options):
    request = Request(URL, trail=(Retries(retries),))
    output = RetryDownloaderMiddleware(**options).process_output(request, [Response(URL, status, headers=headers)])
    return {type(value): value for value in output}


@pytest.mark.parametrize(("status", "tries"), [(408, 4), (500, 4), (599, 4), (400, 1), (403, 1), (404, 1)])
def test_what_is_retried(visit, web, status, tries):
    web["/"] = Reply(status=status)
    spider = visit("/")
    assert len(web.targets()) == tries
    assert (spider.failures, spider.pages) == (({"/": f"HTTP {status}"}, {}) if tries > 1 else ({}, {"/": status}))


def test_a_retry_repeats_only_the_hop_that_failed_with_its_body(visit, web):
    web["/"], web["/to"] = redirect("/to", 307), in_turn(Reply("cut", length=9), Reply(status=502), "whole")
    assert visit(Request("/", "POST", body="x")).pages == {"/": "whole"}
    assert [(hit.path, hit.body) for hit in web.hits[1:]] == [("/", b"x")] + [("/to", b"x")] * 3


def test_the_wait_doubles_with_jitter_up_to_a_minute():
    for retries, middle in enumerate([1, 2, 4, 8, 16, 32, 60, 60]):
        waits = {signals(500, retries=retries, max_retries=9)[Later].seconds for _ in range(9)}
        assert len(waits) > 1 and all(0.8 * middle <= wait <= 1.2 * middle for wait in waits)


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("120", 120),
        (" 2.5 ", 2.5),
        ("Wed, 21 Oct 2026 07:29:00 GMT", 60),
        ("Wednesday, 21-Oct-26 07:29:00 GMT", 60),
        ("Wed Oct 21 07:29:00 2026", 60),
        *(
            (text, 0)
            for text in ("Wed, 21 Oct 2020 07:29:00 GMT", "-5", "soon", "", "²", "inf", "1 Jan 99999999999 0:0")
        ),
    ],
)
def test_retry_after(status, text, seconds):
    found = signals(status, {"Retry-After": text, "Date": NOW}, retry_wait=0)
    assert found[Later].seconds == found[SlowDown].pause == seconds


@pytest.mark.parametrize("text", ["86400", "9" * 400, "Fri, 31 Dec 2100 00:00:00 GMT"], ids=["day", "huge", "date"])
def test_too_long_a_wait_fails_the_hosts_requests_and_no_others(visit, web, other, text):
    web["*"] = Reply(status=429, headers={"Retry-After": text})
    spider = visit("/1", "/2", "/3", f"{other.url}/", per_host=1)
    assert spider.failures == dict.fromkeys(["/1", "/2", "/3"], "the host asks for too long a wait")
    assert web.targets() == ["/1"] and list(spider.pages.values()) == ["other"]


def test_the_whole_host_waits(visit, web):
    web["*"] = in_turn(Reply(status=429, headers={"Retry-After": "0.3"}), "page")
    assert len(visit("/1", "/2", per_host=1).pages) == 2
    assert web.hits[2].at - web.hits[1].at > 0.25


def test_a_host_that_limits_its_rate_is_crawled_whole(visit, web):
    served = [0]

    def limited(hit):
        if hit.at - served[-1] < 0.03:
            return Reply(status=429)
        served.append(hit.at)
        return "page"

    web["*"] = limited
    assert len(visit(*(f"/{n}" for n in range(15))).pages) == 15


def test_a_slowdown_ends_once_requests_succeed(visit, web):
    web["*"] = in_turn(Reply(status=429), "page")
    visit(*(f"/{n}" for n in range(30)), per_host=1)
    gaps = [later.at - earlier.at for earlier, later in pairwise(web.hits[1:])]
    assert gaps[0] > 0.08 and min(gaps[-15:]) < 0.08


def test_a_429_that_lasts_points_to_the_rate():
    assert signals(429, retries=3)[Failure].exception.hint == "rate"


def test_a_bad_option_is_refused(visit):
    with pytest.raises(UsageError, match="max_retries"):
        visit(middlewares=[ComponentSpec("retry", {"max_retries": -1})])
