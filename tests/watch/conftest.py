import json

import pytest

from tests.runs.conftest import hook, quick  # noqa: F401
from tests.support.server import links

LIST = """
start_urls: [SITE/]
pages:
  listing:
    each: li
    fields: {name: b, price: {css: i, type: int}, url: {css: a, type: url}}
"""
DETAILS = LIST + "    detail: {css: a, to: product}\n  product:\n    fields: {title: h1}\n"
STOCK = {f"n{n}": 100 + n for n in range(30)}


class Shop:
    """A watched site. `run` gives that run's changes in short."""

    def __init__(self, cli):
        self.cli, self.web, self._seen = cli, cli.web, 0
        self.web["*"] = lambda hit: f"<h1>{hit.path}</h1>"
        self.stock()

    def stock(self, more="", **prices):
        """A price of None takes the item off."""
        rows = [(name, price) for name, price in (STOCK | prices).items() if price is not None]
        self.web["/"] = (
            "".join(f"<li><b>{name}</b><i>{price}</i>{links(f'/p/{name}')}</li>" for name, price in rows) + more
        )

    def define(self, watch="", definition=LIST, key="key: [name], "):
        self.cli.write(f"{definition}watch: {{{key}{watch}}}\n")

    def begin(self, *args, **more):
        self.define(*args, **more)
        assert self.run() == []

    def run(self, *args, code=0):
        self.cli("run", "site.yaml", "--stats", "stats.json", *args, code=code)
        self.said, self.stats = self.cli.said, json.loads((self.cli.folder / "stats.json").read_bytes())
        changes = self.history()
        news, self._seen = changes[self._seen :], len(changes)
        return [(one["change"], *one["key"].values(), *([one["before"]] if one["before"] else [])) for one in news]

    def history(self, *args):
        self.cli("changes", "site.yaml", "--json", *args)
        return json.loads(self.cli.out)


@pytest.fixture
def shop(quick):  # noqa: F811
    return Shop(quick)
