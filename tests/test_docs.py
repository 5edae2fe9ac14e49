"""Runs the examples of the README, the tutorial and the reference pages, and checks the links between pages."""

import json
import re
import shlex
from pathlib import Path

import pytest

from declarative.practice import PracticeSite
from tests.support.command import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
# A page, the definition that reads it, and the items that this gives.
WORKED_EXAMPLES = re.findall(
    r"```html\n(.*?)```.*?```yaml\n(.*?)```.*?```json\n(.*?)```",
    (PROJECT / "docs/language.md").read_text(encoding="utf-8"),
    re.DOTALL,
)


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
                shop.redesigned = "--redesigned" in block
            else:
                for line in block.splitlines():
                    cli(*shlex.split(line, comments=True)[1:], code=1 if "status 1" in line else 0)
    assert len(Path("shop.csv").read_text(encoding="utf-8").splitlines()) == len(shop.books) + 1


def test_the_readmes_first_screen(cli):
    follow(PAGES[0].read_text(encoding="utf-8").partition("## Install")[0], cli, "https://books.toscrape.com")


def test_the_tutorial(cli):
    follow((PROJECT / "docs/tutorial.md").read_text(encoding="utf-8"), cli, "http://127.0.0.1:8000")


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
