"""Random sites, crawled through faults, stops and restarts, give what an undisturbed crawl would."""

import random
from collections import Counter
from pathlib import Path

import pytest

import rubberneck as rn
from rubberneck.model import Part
from rubberneck.scheduler import frontier
from rubberneck.store import requests
from rubberneck.store.reader import StoreReader
from tests.support.crawling import Crawl, Keep, spider_of

PAGES, DETAILS = 60, 25


def url(kind, number):
    """A `moved-` kind redirects to the plain one, on another host."""
    return f"http://127.0.0.{1 + (number + len(kind)) % 7}:9/{kind}/{number}"


class Site(rn.Downloader, Keep):
    """The downloader, spider and pipeline. Each goes wrong now and then, while `trouble` is above 0."""

    def __init__(self, seed):
        super().__init__()
        self.chance, self.trouble, self.engine = random.Random(seed), 0.05, None
        self.links = [[(n + 1) % PAGES, *self.chance.sample(range(PAGES), 3)] for n in range(PAGES)]

    def unlucky(self, share=1):
        return self.chance.random() < self.trouble * share

    def fetch(self, request):
        kind, _, number = request.url.partition(":9/")[2].partition("/")
        if self.unlucky(0.2):
            self.engine.stop(now=self.chance.random() < 0.5)
        if self.unlucky(2):
            raise ConnectionError("reset")
        if kind.startswith("moved-"):
            return rn.Response(request.url, 302, headers={"Location": url(kind[6:], int(number))})
        return rn.Response(request.url, 500 if self.unlucky() else 200, f"{kind} {number}")

    def parse(self, response):
        kind, number = response.text.split()
        number = int(number)
        if self.unlucky():
            raise ValueError("no")
        if kind == "detail":
            yield {"detail": number}
        else:
            detail = rn.Request(url("detail" if number % 3 else "moved-detail", number % DETAILS), role="detail")
            yield rn.Item({"page": number, "detail": None}, parts=[Part(detail)])
            yield rn.Item({"group": number % 10}, identity={"group": number % 10})
            for link in self.links[number]:
                yield rn.Request(url("page" if (link + number) % 3 else "moved-page", link), priority=link % 3)
        if self.unlucky(0.2):
            yield rn.EngineEvent(rn.EngineAction.STOP_NOW)

    def process_item(self, item):
        if self.unlucky(0.5):
            raise ValueError("no")
        super().process_item(item)


def crawl_through_trouble(seed, **limit):
    site, retry = Site(seed), rn.ComponentSpec("retry", {"max_retries": 1, "retry_wait": 0.001})
    options = {"scheduler": "sqlite", "downloader": site, "pipeline": site, "downloader_middlewares": [retry], **limit}
    for trouble in [0.05] * 8 + [0]:
        site.trouble, site.engine = trouble, Crawl().engine(spider_of([url("page", 0)], site.parse), **options)
        stats = site.engine.run()
    return site, stats


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_lost_doubled_or_miscounted(seed, monkeypatch):
    monkeypatch.setattr(frontier, "IN_MEMORY", 4)
    monkeypatch.setattr(requests, "_RECENT", 10)
    site, stats = crawl_through_trouble(seed)
    assert (stats.ending, stats.failed, stats.pending) == ("complete", 0, 0)

    expected = [{"page": n, "detail": n % DETAILS} for n in range(PAGES)] + [{"group": n} for n in range(10)]
    with StoreReader(Path(".rubberneck/walker.db")) as reader:
        assert Counter(str(data) for _, data in reader.items()) == Counter(map(str, expected))
        assert (reader.item_count(), reader.waiting_items(), reader.failure_counts()) == (len(expected), 0, [])
        assert sum(reader.facts()["pages"].values()) == PAGES + DETAILS
    assert {item.get("page") for item in site.items} == {None, *range(PAGES)}
    assert {item.get("group") for item in site.items} == {None, *range(10)}


@pytest.mark.parametrize("seed", range(2))
def test_limits_stay_exact(seed):
    crawl_through_trouble(seed, max_pages=40)
    with StoreReader(Path(".rubberneck/walker.db")) as reader:
        assert (sum(reader.facts()["pages"].values()), reader.waiting_items()) == (40, 0)
    Path(".rubberneck/walker.db").unlink()
    crawl_through_trouble(seed, max_items=25)
    with StoreReader(Path(".rubberneck/walker.db")) as reader:
        assert len(list(reader.items())) == reader.item_count() == 25
