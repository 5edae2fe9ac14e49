import json
import textwrap
from pathlib import Path

import pytest

from declarative import compile_site
from tests.downloader.conftest import dns  # noqa: F401
from tests.support.command import read_items
from tests.support.server import Web


class Site:
    """Runs definitions in this process. In what it writes, SITE stands for the server's URL and PORT for its port."""

    def __init__(self, web):
        self.web = web

    def write(self, text, name="site.yaml"):
        text = textwrap.dedent(text).lstrip("\n")
        Path(name).write_text(text.replace("SITE", self.web.url).replace("PORT", str(self.web.server_port)), "utf-8")

    def run(self, *, offline=False, **settings):
        """The items written: the output of a healthy run, else the partial one."""
        site = compile_site(
            "site.yaml", settings={"retry_wait": 0.01, "rate": "unlimited", **settings}, offline=offline
        )
        self.summary = site.run(output="out.jsonl")
        path = Path("out.jsonl" if self.summary.healthy else "out.partial.jsonl")
        return read_items(path) if path.exists() else []

    def crawl(self, text, **settings):
        self.write(text)
        return self.run(**settings)

    def page(self, rules, start="SITE/", top="", **settings):
        """One start URL with one page type."""
        rules = textwrap.indent(textwrap.dedent(rules).strip("\n"), "    ")
        return self.crawl(f"{textwrap.dedent(top)}\nstart_urls:\n  - {start}\npages:\n  main:\n{rules}\n", **settings)

    def headings(self, start="SITE/", top="", **settings):
        """Follow every link and give the h1 of each page that has one."""
        return [item["title"] for item in self.page("fields: {title: h1}\nfollow: [a]", start, top, **settings)]

    def note(self, words):
        (found,) = [note for note in self.summary.notes if words in note["reason"]] or [self.summary.notes]
        assert isinstance(found, dict), found
        return found

    @property
    def failures(self):
        return {one["reason"]: [example["url"] for example in one["examples"]] for one in self.summary.failures}

    @property
    def said(self):
        return json.dumps(self.summary.to_json(), ensure_ascii=False)


@pytest.fixture
def site(web):
    return Site(web)


@pytest.fixture
def echo(web):
    """Every page without a route has its own target as its heading."""
    web["*"] = lambda hit: f"<h1>{hit.target}</h1>"


@pytest.fixture
def other():
    with Web("127.0.0.2") as server:
        server["*"] = lambda hit: f"<h1>other{hit.target}</h1>"
        yield server
