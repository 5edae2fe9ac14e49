"""Follows the README and the tutorial on the practice shop, and checks the links between pages."""

import re
import shlex
from pathlib import Path

import pytest

from declarative.practice import PracticeSite
from tests.support.command import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\(([\w./]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        headings = re.findall(
            r"^#+ (.*)", (page.parent / (name or page.name)).read_text(encoding="utf-8"), re.MULTILINE
        )
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
