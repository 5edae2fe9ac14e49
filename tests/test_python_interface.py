"""The public names, and the examples in docs/python.md."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import declarative
import rubberneck
from declarative.practice import PracticeSite, books_definition
from rubberneck.registry import REGISTRIES
from tests.support.command import PROJECT

MANUAL = (PROJECT / "docs/python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", MANUAL, re.DOTALL)
PUBLIC = """
    ChallengeDownloaderMiddleware ComponentSpec Downloader DownloaderMiddleware Engine EngineAction EngineEvent
    EngineStats Failure Item LogRecord Logger Pipeline PipelineMiddleware Request Response RetryDownloaderMiddleware
    RubberneckError Scheduler Spider SpiderMiddleware register
"""


def test_the_public_names_are_these():
    assert (rubberneck.__all__, declarative.__all__) == (PUBLIC.split(), ["Client", "compile_site"])


@pytest.mark.parametrize("package", [rubberneck, declarative])
def test_each_public_name_can_be_imported_and_is_in_the_manual(package):
    for name in package.__all__:
        assert getattr(package, name).__name__ == name
        assert re.search(rf"`@?{name}\b", MANUAL), name


@pytest.mark.parametrize(("package", "names"), re.findall(r"^\| `(rubberneck\.\w+)` \| (.*) \|$", MANUAL, re.MULTILINE))
def test_each_package_exports_what_the_manual_says(package, names):
    module = import_module(package)
    for name in re.findall(r"`(\w+)`", names):
        assert name in module.__all__ and getattr(module, name).__name__ == name


def test_each_built_in_component_is_in_the_docs():
    docs = MANUAL + (PROJECT / "docs/downloaders.md").read_text(encoding="utf-8")
    for registry in REGISTRIES.values():
        for name in registry.names():
            assert f"`{name}`" in docs or not registry.find(name).__module__.startswith("rubberneck."), name


@pytest.mark.parametrize("number", range(MANUAL.count("```python")))
def test_an_example_prints_what_the_manual_says(number):
    code, printed = EXAMPLES[number]
    with PracticeSite() as shop:
        for name, text in {"spider.py": EXAMPLES[0][0], "example.py": code, "books.yaml": books_definition()}.items():
            Path(name).write_text(text.replace("http://127.0.0.1:8000", shop.url), encoding="utf-8")
        done = subprocess.run([sys.executable, "example.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (printed, "")
