"""The command, and its page in the manual."""

import json
import re
import shlex

import pytest

from declarative.practice import PracticeSite
from tests.support.command import PROJECT

MUG = "<h1>Blue Mug</h1><p class=price>£4.50</p>"


def test_the_example_in_the_manual(cli):
    manual = (PROJECT / "docs/init.md").read_text(encoding="utf-8")
    command, shown = (re.search(rf"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("sh", "yaml"))
    with PracticeSite() as site:
        cli(*shlex.split(command.replace("$SITE", site.url))[1:])
        assert shown in (cli.folder / "shop.yaml").read_text(encoding="utf-8")
        assert "It finds 20 items" in cli.said
        assert cli.run(site="shop.yaml") == [{"title": book.title, "price": float(book.price)} for book in site.books]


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
    ],
)
def test_mistakes(cli, web, words, code, said):
    cli("init", web.url, *words, code=code)
    assert said in cli.said and not list(cli.folder.iterdir())


def test_a_json_page_is_refused_with_advice(cli, web):
    web["/"] = [{"name": "Blue Mug"}]
    cli("init", web.url, "-e", "name=Blue Mug", "-o", "site.yaml", code=1)
    assert "format: json" in cli.said
