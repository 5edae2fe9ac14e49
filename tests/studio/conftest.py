import shutil

import pytest

from declarative.practice import PracticeSite
from tests.studio.driver import Person, Studio, chromium


@pytest.fixture
def studio(tmp_path):
    with Studio(tmp_path, env={"SHOP_KEY": "k3y-of-the-shop"}) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with chromium() as running:
        yield running


@pytest.fixture
def person(browser, studio):
    one = Person(browser, studio)
    yield one
    one.tab.context.close()
    assert one.complaints == []
    assert [url for url in one.asked if not url.startswith((studio.origin, f"blob:{studio.origin}", "data:"))] == []


@pytest.fixture
def shop():
    with PracticeSite() as running:
        yield running
