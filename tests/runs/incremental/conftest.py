import json
from pathlib import Path

import pytest

from tests.support.command import read_items
from tests.support.server import Reply

LIST = """
start_urls: [SITE/list/0]
pages:
  listing: {each: li, fields: {name: b, price: {css: i, type: int}}, detail: {css: a, to: seed}, next: a.on}
  seed: {fields: {story: h1, sown: time}}
"""
DAILY = LIST + "incremental: {key: [name]}\n"
BLOG = DAILY.replace("next: a.on", "next: {css: a.on, until: known}")
LENIENT = "expect: {max_failed: 50%, max_gaps: 1}\n"


def framed(main):
    return f"<html><body><header>Seeds</header><main>{main}</main><footer>Mill Lane</footer></body></html>"


class Nursery:
    """/list/N has five of the `prices`, and /seed/NAME tells of one with today's `word`. Some pages are `refused`."""

    def __init__(self, cli):
        self.cli = cli
        self.web = cli.web
        self.prices = {f"s{number}": 100 + number for number in range(20)}
        self.word = "at"
        self.sown = "<time>May</time>"
        self.refused = {}
        self.web["*"] = self._answer

    def add(self, count):
        self.prices = {f"new{len(self.prices) + number}": 50 + number for number in range(count)} | self.prices

    def _answer(self, hit):
        kind, _, name = hit.path[1:].partition("/")
        if hit.path in self.refused:
            return Reply(status=self.refused[hit.path])
        if kind == "seed":
            return framed(f"<h1>{name} {self.word} {self.prices[name]}</h1>{self.sown}")
        if kind != "list":
            return None
        first = int(name) * 5
        listed = list(self.prices.items())[first : first + 5]
        rows = "".join(f"<li><b>{n}</b><i>{price}</i><a href=/seed/{n}?from={name}>see</a></li>" for n, price in listed)
        onward = f"<a class=on href=/list/{int(name) + 1}>Older</a>" if first + 5 < len(self.prices) else ""
        return framed(f"<ul>{rows}</ul>{onward}")

    def run(self, definition=None, *args, code=0):
        if definition:
            self.cli.write(definition)
        self.web.hits.clear()
        self.cli("run", "site.yaml", "--stats", "stats.json", "--set", "retries=0", *args, code=code)
        self.stats = json.loads(Path("stats.json").read_text())
        return read_items("site.jsonl")

    def asked(self, kind):
        return sorted(hit.path.rpartition("/")[2] for hit in self.web.hits if hit.path.startswith(f"/{kind}/"))

    @property
    def stories(self):
        return sorted(str(item["story"]) for item in read_items("site.jsonl"))

    @property
    def truth(self):
        return sorted(f"{name} {self.word} {price}" for name, price in self.prices.items())

    @property
    def problems(self):
        return {finding["id"] for finding in (*self.stats["findings"], *self.stats["gap_pages"])}


@pytest.fixture
def seeds(quick):
    return Nursery(quick)
