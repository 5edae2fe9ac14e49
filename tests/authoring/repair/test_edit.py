import re
from textwrap import dedent, indent

import pytest

from declarative.authoring.repair.apply import applied
from declarative.authoring.repair.diagnosis import Diagnosis
from declarative.definition import load
from declarative.definition.yaml.selections import keys_of

START = "start_urls: [https://a.example/]\npages:\n  p:\n    fields:\n"
CASES = [
    ("a: h1  # why", {"css": "#new"}, "a: '#new'  # why"),
    ('a: "h1"', {"css": "h2"}, 'a: "h2"'),
    ("a: 'h1'", {"xpath": "//h2"}, "a: '//h2'"),
    ("a: h1  # why", {"label": "Name, full"}, "a: {label: 'Name, full'}  # why"),
    ("a: >-\n  h1\n# why\nb: p", {"css": "h2"}, "a: h2\n# why\nb: p"),
    ("a: {type: int,  css: h1}", {"label": "N"}, "a: {type: int,  label: N}"),
    ("a: {css: h1, type: int}", {"css": "b", "attr": "n"}, "a: {css: b, attr: n, type: int}"),
    ("a: {label: N, css: b, type: int}", {"css": "i"}, "a: {css: i, type: int}"),
    ("a: {css: b, attr: n}", {"css": "i"}, "a: {css: i}"),
    ("a: {type: int}", {"css": "i"}, "a: {css: i, type: int}"),
    ("a:\n  css: b  # why\n  type: int", {"label": "N", "css": "i"}, "a:\n  label: N\n  css: i  # why\n  type: int"),
    ("a:\n  css: b  # why\n  type: int", {"css": "i", "attr": "n"}, "a:\n  css: i  # why\n  attr: n\n  type: int"),
    ("a:\n  css: b\n  attr: n\n  type: int", {"css": "i"}, "a:\n  css: i\n  type: int"),
    ("a:\n  css: b\n  attr: n  # why\n  type: int", {"css": "i"}, "a:\n  css: i\n  # why\n  type: int"),
    (
        "a:\n  css:\n  - b  # one\n  - '#u'  # two\n  type: int",
        {"css": "i"},
        "a:\n  # one\n  css: i  # two\n  type: int",
    ),
    ("a:\n  from:\n    css: p\n  css: b\n\n# why\nb: p", {"css": "i"}, "a:\n  css: i\n\n# why\nb: p"),
    ("b: &n {type: int}\na: {<<: *n, css: b}", {"css": "i"}, "b: &n {type: int}\na: {<<: *n, css: i}"),
    ("b: &n {css: b}\na: {<<: *n, type: int}", {"css": "i"}, None),
    ("b: &n {css: b}\na: *n", {"label": "N"}, None),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("before", "new", "after"), CASES)
def test_only_the_selector_changes(before, new, after, line_end):
    def whole(fields):
        return re.sub("\n", line_end, START + indent(dedent(fields), " " * 6) + "\n")

    def loaded(text):
        return load("site.yaml", text=text)

    (old,) = (one.selection for one in loaded(whole(before)).pages["p"].fields if one.name == "a")
    text, (diagnosis,) = applied(whole(before), [Diagnosis(at=old.at, old=keys_of(old), new=new, message="")], loaded)
    assert text == whole(after or before)
    assert bool(diagnosis.new) == bool(after)
