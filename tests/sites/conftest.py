import pytest

from declarative.practice import PracticeSite


@pytest.fixture
def shop():
    with PracticeSite() as site:
        yield site
