"""Every failure and note that we make has an id, and docs/ids.md lists it."""

import ast
import re

from declarative.runs.wording.sentences.table import WORDS
from rubberneck.downloader import errors
from rubberneck.downloader.middlewares import redirect
from rubberneck.store import upgrade
from tests.support.command import PROJECT

SOURCES = {
    path: ast.parse(path.read_bytes())
    for package in ("rubberneck", "declarative")
    for path in (PROJECT / package).rglob("*.py")
}
PAGE = (PROJECT / "docs" / "ids.md").read_text(encoding="utf-8")
MAKERS = ("Note", "RequestError", "TooSlow")


def listed(text):
    return {id for cell in re.findall(r"^\| (`.*?) \|", text, re.MULTILINE) for id in re.findall(r"`(.+?)`", cell)}


def calls(*names):
    for path, tree in SOURCES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in names:
                yield path, node


def texts(tree):
    return {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def test_none_is_made_without_an_id():
    lacking = [
        f"{path.name}:{call.lineno}"
        for path, call in calls(*MAKERS)
        if not any(keyword.arg in ("id", None) for keyword in call.keywords)
    ]
    assert lacking == []


def test_each_id_in_the_source_is_listed():
    given = [keyword.value for _, call in calls(*MAKERS, "note") for keyword in call.keywords if keyword.arg == "id"]
    ids = {value.value for value in given if isinstance(value, ast.Constant)}
    ids |= {*errors._REASONS, redirect.TOO_MANY, redirect.BAD_TARGET}
    ids |= {*upgrade._FAILURE_IDS.values(), *upgrade._NOTE_IDS.values()}
    assert len(ids) > 100
    assert ids - listed(PAGE) == set()
    assert [id for id in ids if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id)] == []


def test_each_finding_has_words_and_is_listed():
    made = {call.args[0].value for _, call in calls("Finding") if call.args and isinstance(call.args[0], ast.Constant)}
    assert made | {"earlier-release"} == set(WORDS)
    assert set(WORDS) - listed(PAGE) == set()


def test_each_listed_id_is_in_the_source():
    in_use = set().union(*(texts(tree) for path, tree in SOURCES.items() if path.name != "upgrade.py"))
    assert listed(PAGE) - in_use == set()
