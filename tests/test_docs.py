"""Runs the examples of the README, the tutorial and the reference pages, and checks the links between pages."""

import json
import re
import shlex
from pathlib import Path

import feedparser
import pytest
import yaml

from declarative.practice import PracticeSite
from declarative.practice.books import books_on
from tests.support.command import PROJECT
from tests.support.server import Reply

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
PRACTICE_ADDRESS = "http://127.0.0.1:8000"


def doc(name):
    return (PROJECT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, kind):
    return re.findall(rf"```{kind}\n(.*?)```", text, re.DOTALL)


# A page, the definition that reads it, and the items that this gives.
WORKED_EXAMPLES = re.findall(
    r"```html\n(.*?)```.*?```yaml\n(.*?)```.*?```json\n(.*?)```", doc("language.md"), re.DOTALL
)


def type_in(commands, cli):
    for line in commands.splitlines():
        cli(*shlex.split(line, comments=True)[1:], code=1 if "status 1" in line else 0)


def follow(text, cli, address):
    """A `yaml` block is saved as shop.yaml. The lines of a `text` block were said, and a `csv` block was written."""
    with PracticeSite() as shop:
        for kind, block in re.findall(r"```(\w+)\n(.*?)```", text.replace(address, shop.url), re.DOTALL):
            if kind == "yaml":
                cli.write(block, "shop.yaml")
            elif kind == "text":
                assert set(block.splitlines()) <= set(cli.said.splitlines()), cli.said
            elif kind == "csv":
                assert Path("shop.csv").read_text(encoding="utf-8-sig").startswith(block)
            elif "demo --serve" in block:
                shop.redesigned, shop.day = "--redesigned" in block, int(block.partition("--day")[2] or 0)
            elif kind == "sh":
                type_in(block, cli)
    assert len(Path("shop.csv").read_text(encoding="utf-8").splitlines()) == len(books_on(shop.day)) + 1


@pytest.fixture
def tutorials_shop(cli):
    """Saves the tutorial's definition as shop.yaml, for a practice shop that is running."""
    with PracticeSite() as shop:
        (definition,) = blocks(doc("tutorial.md").replace(PRACTICE_ADDRESS, shop.url), "yaml")
        cli.write(definition, "shop.yaml")
        yield shop


def test_the_readmes_first_screen(cli):
    follow(PAGES[0].read_text(encoding="utf-8").partition("## Install")[0], cli, "https://books.toscrape.com")


def test_the_tutorial(cli):
    follow(doc("tutorial.md"), cli, PRACTICE_ADDRESS)


def test_the_examples_of_watching(cli, web, monkeypatch):
    examples, _, scheduling = doc("watching.md").partition("### cron")
    web["*"] = "ok"
    monkeypatch.setenv("ALERT_URL", f"{web.url}/alert")
    follow(examples, cli, PRACTICE_ADDRESS)
    assert [json.loads(hit.body)["event"] for hit in web.hits] == ["test", "changes"]
    shown, sent = json.loads(blocks(examples, "json")[0]), json.loads(web.hits[1].body)["changes"][0]
    assert shown.keys() == sent.keys() and (shown["item"]["price"], shown["before"]) == (
        sent["item"]["price"],
        sent["before"],
    )
    assert "New: The Almanac, Number 3" in [entry.title for entry in feedparser.parse("new.atom").entries]
    (workflow,) = map(yaml.safe_load, blocks(scheduling, "yaml"))
    type_in(next(step["run"] for step in workflow["jobs"]["watch"]["steps"] if "env" in step) + " --help", cli)


def test_the_commands_of_runs(cli, tutorials_shop):
    first, *later = blocks(doc("runs.md"), "sh")
    type_in(first, cli)
    assert blocks(doc("runs.md"), "text")[0] in cli.said
    type_in("".join(later), cli)
    assert len(Path("sample.csv").read_text(encoding="utf-8").splitlines()) == 11
    assert all(Path(name).stat().st_size for name in ("report.html", "stats.json", "log.jsonl"))
    assert not Path(".rubberneck/shop/run-0001.db").exists()


def test_the_commands_of_outputs(cli, tutorials_shop):
    type_in("".join(blocks(doc("outputs.md"), "sh")), cli)
    assert [item["upc"] for item in json.loads(Path("shop.json").read_bytes())] == [
        book.upc for book in tutorials_shop.books
    ]


def test_the_settings_of_the_real_web(cli, web):
    web["/"] = Reply("<h1>Café</h1>".encode(), type="text/html; charset=windows-1252")
    rules = "start_urls: [SITE/]\npages: {main: {fields: {name: h1}}}\n"
    names = [cli.crawl(rules + settings)[0]["name"] for settings in blocks(doc("web.md"), "yaml")]
    assert names == ["CafÃ©", "CafÃ©", "CafÃ©", "Café"]


@pytest.mark.parametrize(("page", "definition", "items"), WORKED_EXAMPLES, ids=range(len(WORKED_EXAMPLES)))
def test_a_worked_example_of_the_language(cli, web, page, definition, items):
    web["/"] = page
    found = cli.crawl(definition.replace("https://shop.example.org", web.url))
    assert found == [json.loads(line) for line in items.splitlines()]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_to_one_heading(page):
    broken = []
    for link in re.findall(r"\]\((?!https?://)([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        if not target.exists() or (anchor and anchors(target).count(anchor) != 1):
            broken.append(link)
    assert broken == []


def test_the_readme_lists_every_page():
    readme, *manual = PAGES
    assert [page.name for page in manual if f"(docs/{page.name})" not in prose(readme)] == []


def test_the_commands_of_installing(cli):
    type_in(blocks(doc("install.md"), "sh")[0], cli)
    assert all(f"`{extra}`" in doc("install.md") for extra in re.findall(r"Extra (\w+)", cli.out))
    assert "Extra browser" in cli.out
