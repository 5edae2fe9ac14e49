import shutil

import pytest

from declarative.practice import PracticeSite
from tests.studio.driver import LocalStudio, Person, chromium


def pytest_collection_modifyitems(items):
    """Let `-k 'not front_end'` leave out the slow tests that click through the studio."""
    for item in items:
        if "window" in item.fixturenames:
            item.extra_keyword_matches.add("front_end")


@pytest.fixture
def studio(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "k3y-of-the-shop")
    with LocalStudio() as running:
        yield running


@pytest.fixture(scope="package")
def window():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with chromium() as running:
        yield running


@pytest.fixture
def person(window, studio):
    visitor = Person(window, studio)
    yield visitor
    visitor.tab.close()
    assert visitor.complaints == []
    assert [url for url in visitor.asked if not url.removeprefix("blob:").startswith((*studio.origins, "data:"))] == []


@pytest.fixture
def build(person, cli):
    """Opens a definition whose page type `main` has these rules, on this page."""

    def opened(page, rules="{}", more=""):
        cli.web["/"] = page
        cli.write(f"start_urls: [SITE/]\npages:\n  main: {rules}\n{more}settings: {{rate: unlimited, retries: 0}}\n")
        person.open("site.yaml")

    return opened


@pytest.fixture
def shop():
    with PracticeSite() as running:
        yield running
