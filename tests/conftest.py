import os
import signal
import sys

import pytest
from hypothesis import settings

from tests.support.command import Cli
from tests.support.server import Web

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A shell's `&` starts pytest with SIGINT ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]

collect_ignore = [] if sys.platform == "win32" else ["windows"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has every server, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def web():
    with Web() as server:
        yield server


@pytest.fixture
def cli(tmp_path, web):
    runner = Cli(tmp_path, web)
    yield runner
    for process in runner.started:
        process.kill()
        process.wait()
