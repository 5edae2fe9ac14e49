import csv
import re
import signal
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest

from declarative import compile_site
from declarative.cli import main
from declarative.practice import books_definition
from tests.support.chain import ITEMS, RULES, interrupted, page
from tests.support.command import PROJECT, read_items
from tests.support.server import wait_until

SPIDER = """
    from rubberneck import Item, Request, Spider

    class Counter(Spider):
        name = "counter"

        def start_requests(self):
            yield Request("SITE/0")

        def parse(self, response):
            for text in response.css("h1::text").getall():
                yield Item({"n": int(text)})
            for href in response.css("a::attr(href)").getall():
                yield response.follow(href)
"""


def books(name="books.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_command_and_option_is_in_the_docs():
    manual = "\n".join(path.read_text(encoding="utf-8") for path in (PROJECT / "docs").glob("*.md"))
    context, missing = click.Context(main), []
    for name in main.list_commands(context):
        missing += [] if re.search(rf"(`|rubberneck-yaml ){name}\b", manual) else [name]
        for option in main.get_command(context, name).params:
            is_listed = any(re.search(rf"(?<![\w-]){flag}(?![\w-])", manual) for flag in option.opts)
            missing += [f"{name} {option.opts[0]}"] if isinstance(option, click.Option) and not is_listed else []
    assert missing == []


@pytest.mark.parametrize(
    ("args", "hint"),
    [
        (["stauts"], "status"),
        (["run", "nothing.yaml"], "nothing.yaml"),
        (["status", "nothing.py"], "nothing.py"),
        (["run", "site.yaml", "--var", "a"], "NAME=VALUE"),
        (["run", "site.yaml", "--set", "timeot=1"], "timeout"),
        (["export", "site.yaml"], "-o"),
        (["demo", "--redesigned"], "--serve"),
    ],
)
def test_bad_usage_exits_with_2(quick, args, hint):
    quick.write(RULES)
    quick(*args, code=2)
    assert hint in quick.said


def test_an_unset_variable_stops_the_run_but_not_its_history(quick, web):
    quick.crawl(RULES.replace("SITE/0", "'SITE/${env.NOT_SET}'"), code=2)
    assert "NOT_SET" in quick.said and not web.hits
    quick("status", "site.yaml")


@pytest.mark.parametrize("login", ["", "login: {url: 'http://shop.example/in', form: {a: b}}"])
def test_with_no_network_the_demo_is_suggested(quick, monkeypatch, login):
    def no_dns(*args, **options):
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    monkeypatch.setattr(socket, "getaddrinfo", no_dns)
    quick.crawl(RULES.replace("SITE", "http://shop.example") + login, "--set", "rate=unlimited", code=1)
    assert "host not found" in quick.said and "rubberneck-yaml demo" in quick.said


def test_several_sites_all_run_and_the_worst_status_counts(quick, web):
    web["*"] = page
    quick.write(RULES.replace("h1", "h6"), "empty.yaml")
    quick.write(RULES.replace("SITE/0", "'SITE/${first}'") + "vars: {first: 0}", "late.yaml")
    quick.write(SPIDER, "counter.py")
    quick("run", "empty.yaml", "late.yaml", "counter.py", "--var", "first=4", code=1)
    assert read_items("late.jsonl") == ITEMS[4:] and read_items("counter.jsonl") == ITEMS
    quick("run", "late.yaml", "counter.py", "-o", "both.db")
    with closing(sqlite3.connect("both.db")) as database:
        assert database.execute("SELECT count(*) FROM late JOIN counter USING (n)").fetchone() == (6,)
    web.hits.clear()
    quick("run", "late.yaml", "counter.py", "-o", "both.csv", code=2)
    quick("run", "late.yaml", "missing.yaml", code=2)
    assert not web.hits


def test_a_python_spider_has_resume_health_and_history(quick, web):
    interrupted(quick, rules=SPIDER, site="spider.py")
    assert quick.run(site="spider.py") == ITEMS and web.targets() == ["/3", "/4", "/5"]
    quick.write(SPIDER.replace("h1", "h6"), "spider.py")
    assert quick.run(site="spider.py", code=1) == [] and read_items("out.jsonl") == ITEMS
    quick("status", "spider.py")
    assert "counter, run 2: 0 items" in quick.out
    quick("export", "spider.py", "--run", "1", "-o", "again.jsonl")
    assert read_items("again.jsonl") == ITEMS
    quick("clean", "spider.py", "--all", "--var", "a=b", code=2)
    quick("clean", "spider.py", "--all")
    assert "Removed 2 runs" in quick.said


def test_an_error_in_a_spider_is_one_safe_line_unless_verbose(quick):
    quick.write(SPIDER.replace('yield Request("SITE/0")', 'raise ValueError("no \\x1b[2J")'), "spider.py")
    quick("run", "spider.py", code=1)
    assert "ValueError at spider.py:7: no \\x1b[2J" in quick.said and "Traceback" not in quick.said
    quick("run", "spider.py", "-v", code=1)
    assert "Traceback" in quick.said


def test_a_run_from_python(quick, web):
    web["*"] = page
    quick.write(RULES)
    site = compile_site("site.yaml", settings={"max_items": 4})
    for number in (1, 2):
        summary = site.run(output=Path("out.jsonl"))
        assert (summary.run, summary.healthy, summary.outputs) == (number, True, ["out.jsonl"])
    assert read_items("out.jsonl") == ITEMS[:4]


def test_explain_shows_the_graph_and_components_and_runs_no_code(quick, web):
    quick.write("raise SystemExit", "hooks.py")
    quick.write("""
        vars: {city: Oslo}
        python: hooks.py
        start_urls: [{url: 'SITE/${city}/${n}', for: {n: 1..3}}, {sitemap: SITE/map.xml, to: product}]
        pages:
          list: {each: li, fields: {name: b}, unique: [name], detail: {css: a, to: product}, next: {param: page}}
          product: {fields: {cost: {css: i, type: price}}, process: tidy}
        settings: {proxy: 'http://ada:hunter2@127.0.0.1:1'}
        components: {downloader_middlewares: [{referer: false}, {retry: {max_retries: 9}}]}
    """)
    quick("explain", "site.yaml", "--var", "city=Rome")
    for part in ("/Rome/${n} for each n -> list", "detail a -> product", "by the parameter page", "max_retries=9"):
        assert part in quick.out
    assert "referer" not in quick.out and "hunter2" not in quick.out and not web.hits


@pytest.mark.parametrize("site", sorted((PROJECT / "sites").glob("*.yaml")), ids=lambda path: path.stem)
def test_each_shipped_site_can_be_explained(quick, site):
    quick("explain", site)
    assert "Page type" in quick.out and "scheduler: sqlite" in quick.out


def test_demo_can_be_repeated_and_leaves_an_edited_definition_alone(quick):
    quick("demo")
    assert len(books()) == 120 and Path("books.yaml").read_text(encoding="utf-8") == books_definition()
    Path("books.yaml").write_text("mine: [")
    quick("demo")
    assert Path("books.yaml").read_text() == "mine: [" and "as it was" in quick.said
    assert sorted(path.name for path in Path().iterdir()) == ["books.csv", "books.yaml"]


def test_demo_spares_real_books_and_needs_no_proxy(quick, web, monkeypatch):
    monkeypatch.setenv("http_proxy", web.url)
    Path("books.csv").write_text("title,url\nReal,http://127.0.0.1:5000/real")
    quick("demo")
    assert len(books("books.demo.csv")) == 120 and len(books()) == 1
    assert not web.hits and "--set proxy=" in quick.said


def test_demo_serves_until_it_is_stopped(cli, quick):
    process = cli.start("demo", "--serve", "--port", "0")
    wait_until(lambda: "Ctrl-C" in process.said.read_text())
    url = re.search(r"http://[\d.:]+", process.said.read_text())[0]
    quick("run", PROJECT / "sites/books.yaml", "--var", f"site={url}", "--limit", "5")
    assert len(books()) == 5
    quick("demo", "--serve", "--port", url.rpartition(":")[2], code=1)
    assert "choose another port" in quick.said
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == 130
