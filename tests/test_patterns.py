"""Python 3.11.0 to 3.11.4 match a possessive quantifier on a group wrongly (CPython's gh-106052).

An atomic group means the same on every version: `(?>(?:ab)*)` in place of `(?:ab)*+`.
"""

import ast
import importlib
import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
SOURCES = sorted(path for package in ("rubberneck", "declarative") for path in (PROJECT / package).rglob("*.py"))
# Escapes, sets and `()`, as in a list of punctuation, come first, so that they are not taken for the end of a group.
TOKEN = re.compile(r"\\.|\(\)|\[\^?\]?(?:\\.|[^\]\\])*\]|(\)(?:[*+?]|\{[\d,]+\})\+)", re.DOTALL)


def has_possessive_group(pattern):
    return any(TOKEN.findall(pattern.decode("latin-1") if isinstance(pattern, bytes) else pattern))


def patterns_of(path):
    """A module's strings, and its compiled patterns, which may be put together from several."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            yield node.value
    if not path.stem.startswith("__"):
        module = importlib.import_module(".".join(path.relative_to(PROJECT).with_suffix("").parts))
        yield from (value.pattern for value in vars(module).values() if isinstance(value, re.Pattern))


@pytest.mark.parametrize("pattern", ["(ab)*+", "(?:a|b)++", "(a)?+", "(ab){2,}+", rb"\\(a\\)*+", "[(](a)++"])
def test_a_possessive_group_is_noticed(pattern):
    assert has_possessive_group(pattern)


@pytest.mark.parametrize("pattern", ["(?>(?:ab)*)", r"\d++", r"\)*+", "[()*+]", "(a++)+"])
def test_other_repeats_are_allowed(pattern):
    assert not has_possessive_group(pattern)


def test_no_pattern_has_a_possessive_group():
    found = {
        (str(path.relative_to(PROJECT)), pattern)
        for path in SOURCES
        for pattern in patterns_of(path)
        if has_possessive_group(pattern)
    }
    assert not found, "write (?>(?:...)*) in place of (?:...)*+"
