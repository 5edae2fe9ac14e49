"""The command, and its page in the manual."""

import json
import re
import shlex

import pytest

from declarative.practice import PracticeSite
from tests.support.command import PROJECT

PRACTICE_ADDRESS = "http://127.0.0.1:8000"
MUG = "<h1>Blue Mug</h1><p class=price>£4.50</p>"


def test_the_examples_in_the_manual(cli):
    """A `text` block was said by the command before it, and a `yaml` block is part of what that wrote."""
    manual = (PROJECT / "docs/init.md").read_text(encoding="utf-8")
    with PracticeSite() as site:
        for kind, block in re.findall(r"```(\w+)\n(.*?)```", manual.replace(PRACTICE_ADDRESS, site.url), re.DOTALL):
            if kind == "sh":
                cli(*shlex.split(block)[1:])
            else:
                assert set(block.splitlines()) <= set((cli.out if kind == "yaml" else cli.said).splitlines()), cli.said
        assert cli.run("--set", "rate=1000", site="mine.yaml") == [
            {"name": book.title, "cost": float(book.price), "code": book.upc} for book in site.books
        ]


def test_only_the_pages_given_are_fetched(cli, web):
    web["/a"], web["/b"] = MUG, MUG.replace("Blue Mug", "Red Pot")
    cli("init", f"{web.url}/a", f"{web.url}/b", "-e", "name=Blue Mug", "-o", "site.yaml", "--set", "locale=de")
    assert web.targets() == ["/a", "/b"]
    assert "locale: de" in cli.out
    assert cli.run() == [{"name": "Blue Mug"}, {"name": "Red Pot"}]


def test_a_file_is_replaced_only_when_asked(cli, web):
    web["/"] = MUG
    cli.write("mine")
    words = ["init", web.url, "-e", "name=Blue Mug", "-o", "site.yaml"]
    cli(*words, code=2)
    assert "--force" in cli.said and web.hits == [] and (cli.folder / "site.yaml").read_text() == "mine"
    cli(*words, "--force")
    assert "name: h1" in (cli.folder / "site.yaml").read_text()


def test_every_missing_example_is_named(cli, web):
    web["/"] = MUG
    cli("init", web.url, "-e", "name=Blue Mug", "-e", "size=huge", "-e", "by=Ada", "-o", "site.yaml", code=1)
    assert "size: 'huge'" in cli.said and "by: 'Ada'" in cli.said and not (cli.folder / "site.yaml").exists()


@pytest.mark.parametrize(
    ("head", "start"), [("", "PLACEHOLDER"), ("<link rel=canonical href=https://shop.example/m>", "shop.example/m")]
)
def test_a_saved_page(cli, head, start):
    cli.write(head + MUG, "mug.html")
    cli("init", "mug.html", "-e", "name: long=Blue Mug", "-e", "price=4.50", "-o", "site.yaml")
    assert start in (cli.folder / "site.yaml").read_text()
    cli("try", "site.yaml", "mug.html", "--json")
    assert json.loads(cli.out) == [{"name: long": "Blue Mug", "price": 4.5}]


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["-e", "name", "-o", "site.yaml"], 2, "NAME=VALUE"),
        (["-e", "name=Blue Mug", "-o", "books.csv"], 2, ".yaml"),
        (["-e", "name=Blue Mug", "-o", "site.yaml"], 1, "HTTP 404"),
        (["-e", "name=Blue Mug", "--list", "2"], 2, "either --list or -e"),
        (["--not", "name=Blue Mug"], 2, "add -e 'name=VALUE'"),
    ],
)
def test_mistakes(cli, web, words, code, said):
    cli("init", web.url, *words, code=code)
    assert said in cli.said and not list(cli.folder.iterdir())


@pytest.mark.parametrize(
    ("host", "name"), [("www.pots.example", "pots"), ("shop.pots.co.uk", "shop-pots"), ("", "mug")]
)
def test_the_file_is_named_after_the_site(cli, host, name):
    cli.write(f"<link rel=canonical href=https://{host}/m>" * bool(host) + MUG, "mug.html")
    cli("init", "mug.html")
    assert "title: h1" in (cli.folder / f"{name}.yaml").read_text()


def test_a_saved_page_makes_no_request(cli, web):
    items = "".join(f"<li><a href=/{n}>Mug number {n}</a> <b>£{n}.50</b>" for n in range(5))
    cli.write(f"<link rel=canonical href=SITE/><script src=/app.js></script><ul>{items}</ul>", "mugs.html")
    cli("init", "mugs.html", "--detail", code=2)
    cli("init", "mugs.html", "-e", "name=Mug number 1", "-e", "maker=Ada Potts", code=1)
    assert web.hits == []
