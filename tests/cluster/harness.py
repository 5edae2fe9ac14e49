"""Coordinators and workers as real processes, and a shop for them to crawl."""

import json
import textwrap
import time
from contextlib import closing, contextmanager

import redis

from rubberneck.cluster.broker import BrokerConnection, Delivery
from rubberneck.cluster.messages import Hello, RunInfo, pack, unpack
from rubberneck.cluster.servers import Servers
from tests.support.command import read_items
from tests.support.server import links, redirect, wait_until

SHOP = """
    start_urls: [SITE/list/0]
    pages:
      listing:
        each: li
        fields: {id: {css: b, type: int}}
        detail: {css: a, to: product}
        next: a.next
      product:
        fields: {title: h1}
"""
HEADINGS = "start_urls: [SITE/]\npages: {main: {fields: {title: h1}, follow: [a]}}\n"
PRODUCTS = [{"id": n, "title": f"T{n}"} for n in range(200)]


def shop(hit):
    """10 listings of 20 products, of which every fifth has moved."""
    _, kind, number = hit.path.split("/")
    number = int(number)
    time.sleep(0.02)
    if kind == "list":
        rows = "".join(f"<li><b>{n}</b>{links(f'/p/{n}')}</li>" for n in range(number * 20, number * 20 + 20))
        return f"<ul>{rows}</ul>" + (f"<a class=next href=/list/{number + 1}>next</a>" if number < 9 else "")
    return redirect(f"/moved/{number}") if kind == "p" and number % 5 == 0 else f"<h1>T{number}</h1>"


def said(process):
    return process.said.read_text()


def exit_status(process):
    status = process.wait(60)
    assert "Traceback" not in said(process), said(process)
    return status


class Cluster:
    """Every command is pointed at the private servers."""

    def __init__(self, brokers, cli):
        self.brokers, self.cli, self.web = brokers, cli, cli.web
        self.urls = ["--set", f"amqp_url={brokers.amqp_url}", "--set", f"redis_url={brokers.redis_url}"]
        # The broker is shared by the tests of a module, and a run is found by its name.
        self.name = cli.folder.name

    def write(self, text, file="site.yaml"):
        self.cli.write(f"name: {self.name}\n{textwrap.dedent(text)}", file)

    def coordinator(self, *args, site="site.yaml", output="out.jsonl"):
        return self.cli.start("run", site, "--cluster", "-o", output, *self.urls, *args)

    def worker(self, *args, site="site.yaml"):
        return self.cli.start("worker", site, *self.urls, *args)

    def waiting_workers(self, count, *args, site="site.yaml"):
        workers = [self.worker(*args, site=site) for _ in range(count)]
        wait_until(lambda: all(said(worker) for worker in workers))
        return workers

    def items(self, coordinator, output="out.jsonl"):
        assert exit_status(coordinator) == 0, said(coordinator)
        return read_items(self.cli.folder / output)

    def stats(self):
        return json.loads((self.cli.folder / "stats.json").read_text())

    def after_hits(self, count):
        wait_until(lambda: len(self.web.hits) >= count)

    def redis(self):
        return redis.Redis.from_url(self.brokers.redis_url)

    @contextmanager
    def peer(self):
        """A worker's end of the broker, for a test to speak through."""
        with closing(
            BrokerConnection(Servers(self.brokers.amqp_url, self.brokers.redis_url), self.name, "downloads")
        ) as broker:
            broker.open()
            yield Peer(broker)


class Peer:
    def __init__(self, broker):
        self.broker, self.events = broker, broker.events

    def run_info(self):
        while self.events.empty():
            self.broker.broadcast("results", pack(Hello(self.broker.address)))
            time.sleep(0.1)
        return self.receive(RunInfo)

    def receive(self, kind):
        while True:
            event = self.events.get(timeout=30)
            if isinstance(event, Delivery) and isinstance(message := unpack(event.body), kind):
                return message
