import pytest
from click.testing import CliRunner

from declarative.cli import main
from tests.support.command import Cli
from tests.support.server import Web


class InProcess(Cli):
    """Much quicker than the real command, where signals and real streams are not the point."""

    def __call__(self, *args, code=0):
        result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
        self.out, self.said = result.stdout, result.output
        assert code is None or result.exit_code == code, self.said
        return result.exit_code


@pytest.fixture
def quick(tmp_path, web):
    return InProcess(tmp_path, web)


@pytest.fixture
def hook():
    """Takes the messages of `watch`."""
    with Web() as server:
        server["*"] = "ok"
        yield server
