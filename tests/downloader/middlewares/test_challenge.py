import pytest

from rubberneck import ChallengeDownloaderMiddleware, ComponentSpec, Request
from tests.support.server import Reply, in_turn, links, redirect


class Consent(ChallengeDownloaderMiddleware):
    def is_challenge(self, response):
        return "consent?" in response.text

    def answer(self, response):
        return response.follow("/agree", method="POST", body="yes")


class Queue(ChallengeDownloaderMiddleware):
    def is_challenge(self, response):
        return "queue" in response.text

    def answer(self, response):
        return None


@pytest.mark.parametrize("wall", ["consent?", Reply("consent?", 403), Reply("consent?", 503), redirect("/wall")])
def test_the_original_request_is_repeated_after_the_answer(visit, web, wall):
    web["/"] = lambda hit: f"{hit.method} {hit.body.decode()}" if hit.headers["Cookie"] else wall
    web["/wall"], web["/agree"], web["/set"] = "consent?", redirect("/set"), redirect("/thanks", cookie="ok=1")
    web["/thanks"] = links("/never")
    spider = visit(Request("/", "POST", body="q", jar="mine"), middlewares=[Consent()])
    assert spider.pages == {"/": "POST q"} and spider.stats.done == 1


def test_attempts_are_bounded(visit, web):
    web["/"], web["/agree"] = "consent?", "noted"
    assert visit("/", middlewares=[Consent(max_attempts=2)]).failures == {"/": "the challenge came back"}
    assert web.targets() == ["/", "/agree", "/", "/agree", "/"]


def test_each_kind_of_challenge_has_attempts_of_its_own(visit, web):
    web["/"], web["/agree"] = in_turn("queue", "queue", "consent?", "page"), "noted"
    assert visit("/", middlewares=[Consent(max_attempts=1), Queue()]).pages == {"/": "page"}


def test_the_cache_ends_up_with_the_page(visit, web):
    web["/"] = in_turn("queue", "page")
    middlewares = [Queue(), ComponentSpec("cache", {"path": "cache.db"})]
    assert visit("/", middlewares=middlewares).pages == visit("/", middlewares=middlewares).pages == {"/": "page"}
    assert web.targets() == ["/", "/"]


def test_an_exception_fails_that_request_only(visit, web):
    class Broken(Consent):
        def answer(self, response):
            raise KeyError("token")

    web["/a"], web["/b"] = "consent?", "page"
    spider = visit("/a", "/b", middlewares=[Broken()])
    assert spider.pages == {"/b": "page"} and spider.failures["/a"].startswith("KeyError at test_challenge.py:")
