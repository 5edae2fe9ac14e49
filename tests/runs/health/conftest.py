import json
from pathlib import Path

import pytest

from tests.support.command import read_items

CARDS = "pages:\n  list:\n    each: li\n    fields: {name: b, price: {css: i, type: int}}\n"
CHAIN = f"start_urls: [SITE/0]\n{CARDS}    next: a.on\n"
RANGE = "start_urls: [{url: 'SITE/${n}', for: {n: 0..5}}]\n" + CARDS
WATCH = "watch: {key: [name]}\n"
WALL = "<html><title>Wait</title><body><form>Are you human?</form></body></html>"


def framed(main):
    return f"<html><body><header><h1>Seeds</h1></header><main>{main}</main><footer>Mill Lane</footer></body></html>"


def row(number):
    return f"<li><b>seed {number}</b><i>{100 + number}</i><a href=/seed/{number}>see</a></li>"


class Shop:
    """/N lists ten of the `stock`, and /seed/N is one of them. `run` gives the ids of the problems and gaps."""

    def __init__(self, cli):
        self.cli = cli
        self.web = cli.web
        self.stock = list(range(60))
        self.row = row
        self.web["*"] = self._answer

    def page(self, number):
        onward = f"<a class=on href=/{number + 1}>More</a>" if (number + 1) * 10 < len(self.stock) else ""
        rows = "".join(map(self.row, self.stock[number * 10 : (number + 1) * 10]))
        return framed(f"<p>1 to 10 of {len(self.stock)}</p><ul>{rows}</ul><nav>{onward}</nav>")

    def _answer(self, hit):
        last = hit.path.rpartition("/")[2]
        if not last.isdigit():
            return None
        return framed(self.row(int(last))) if "seed" in hit.path else self.page(int(last))

    def run(self, definition=None, *args):
        if definition:
            self.cli.write(definition)
        self.web.hits.clear()
        output = Path("out.jsonl")
        before = output.read_bytes() if output.exists() else None
        self.cli.run("--stats", "stats.json", "--set", "retries=0", *args, code=None)
        self.stats = json.loads(Path("stats.json").read_text())
        assert self.stats["healthy"] or before == (output.read_bytes() if output.exists() else None)
        found = {finding["id"] for finding in self.stats["findings"] if finding["id"] != "gaps"}
        return found | {gap["id"] for gap in self.stats["gap_pages"]}

    @property
    def written(self):
        return [int(item["name"].split()[1]) for item in read_items("out.jsonl")]

    @property
    def changes(self):
        self.cli("changes", "site.yaml", "--json")
        return [(change["change"], int(change["key"]["name"].split()[1])) for change in json.loads(self.cli.out)]


@pytest.fixture
def seeds(quick):
    return Shop(quick)
