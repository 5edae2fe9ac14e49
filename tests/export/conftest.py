import pytest

from tests.support.postgres import private_postgres


@pytest.fixture(scope="session")
def postgres():
    with private_postgres() as server:
        yield server


@pytest.fixture
def target(request):
    """Parametrized by an extension, or 'postgres'."""
    if request.param != "postgres":
        return f"out.{request.param}"
    server = request.getfixturevalue("postgres")
    return server.url(server.new_database())
