"""What every scheduler promises, and what the one with a file adds."""

import random
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from rubberneck import Request, Scheduler
from rubberneck.registry import REGISTRIES
from rubberneck.scheduler import frontier
from tests.support.crawling import crawl


@contextmanager
def opened(name):
    scheduler = REGISTRIES["scheduler"].build(name)
    scheduler.open()
    try:
        yield scheduler
    finally:
        scheduler.close()


@pytest.fixture(params=["memory", "sqlite"])
def scheduler(request):
    with opened(request.param) as scheduler:
        yield scheduler


def test_a_duplicate_is_refused_in_any_state_and_spelling(scheduler):
    first, same = Request("http://a.test/p?x=1&y=%7E"), Request("HTTP://A.test:80/p?y=~&x=1#top")
    assert [scheduler.enqueue(first), scheduler.enqueue(same)] == [True, False]
    leased = scheduler.dequeue()
    assert not scheduler.enqueue(same) and scheduler.dequeue() is None
    scheduler.mark_done(leased)
    assert not scheduler.enqueue(same)


def test_method_body_and_purpose_tell_requests_apart(scheduler):
    variants = [{}, {"method": "POST"}, {"method": "POST", "body": "a"}, {"purpose": "again"}]
    assert all(scheduler.enqueue(Request("http://a.test/", **variant)) for variant in variants)


def test_order_is_by_priority_and_then_age_whatever_is_in_memory(scheduler, monkeypatch):
    monkeypatch.setattr(frontier, "IN_MEMORY", 5)
    chance, waiting = random.Random(7), []
    for number in range(600):
        request = Request(f"http://h{chance.randrange(4)}.test/{number}", priority=chance.randrange(-1, 3))
        scheduler.enqueue(request)
        waiting.append(request)
        while waiting and chance.random() < (0.3 if number < 599 else 1):
            waiting.remove(first := max(waiting, key=lambda one: one.priority))
            assert scheduler.dequeue() == first
            if chance.random() < 0.8:
                scheduler.mark_done(first)
    assert scheduler.dequeue() is None


def test_threads_neither_add_nor_lease_a_request_twice(scheduler):
    with ThreadPoolExecutor(8) as pool:
        added = pool.map(scheduler.enqueue, [Request(f"http://a.test/{n // 8}") for n in range(800)])
        assert sum(added) == 100
        leased = [request for request in pool.map(lambda _: scheduler.dequeue(), range(200)) if request]
    assert len({request.url for request in leased}) == len(leased) == 100


def test_sqlite_makes_leased_and_failed_requests_pending_again():
    requests = [Request(f"http://a.test/{n}", "PUT", {"A": "b"}, b"\xff", {"n": [n, "\ud800"]}) for n in range(4)]
    with opened("sqlite") as scheduler:
        for request in requests:
            scheduler.enqueue(request)
        scheduler.mark_done(scheduler.dequeue())
        scheduler.mark_failed(scheduler.dequeue(), ValueError("no"))
        scheduler.dequeue()
    with opened("sqlite") as scheduler:
        assert list(iter(scheduler.dequeue, None)) == requests[1:]


def test_sqlite_names_what_it_cannot_store():
    with opened("sqlite") as scheduler, pytest.raises(TypeError, match=r"in the meta of .*a\.test"):
        scheduler.enqueue(Request("http://a.test/", meta={"callback": print}))


def test_the_engine_takes_a_scheduler_that_has_only_the_contract(web):
    class Stack(Scheduler):
        def __init__(self):
            self.seen, self.waiting, self.ended = set(), deque(), []

        def enqueue(self, request):
            if request.url in self.seen:
                return False
            self.seen.add(request.url)
            self.waiting.append(request)
            return True

        def dequeue(self):
            return self.waiting.pop() if self.waiting else None

        def mark_done(self, request):
            self.ended.append(request.url[-1])

        def mark_failed(self, request, exception):
            self.ended.append(str(exception))

    def parse(response):
        if response.url.endswith("b"):
            raise ValueError("no")
        return [Request(f"{web.url}/{name}") for name in "abc"]

    web["*"] = "hi"
    crawl([f"{web.url}/a"], parse, scheduler=(stack := Stack()), downloader_workers=1)
    assert web.targets() == ["/a", "/c", "/b"] and sorted(stack.ended) == ["a", "c", "no"]
