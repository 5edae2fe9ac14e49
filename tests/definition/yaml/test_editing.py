import pytest

from declarative.definition.yaml import editing

CASES = [
    ("a:\n  b: 1  # why\n", editing.put, [("a", "b"), "#x"], "a:\n  b: '#x'  # why\n"),
    ("a:\n  b: 1  # why\nc: 2\n", editing.put, [("a", "d"), [1]], "a:\n  b: 1  # why\n  d: [1]\nc: 2\n"),
    ("a: 1\n", editing.put, [("b", "c", "d"), 2], "a: 1\nb:\n  c:\n    d: 2\n"),
    ("a: {}  # why\n", editing.put, [("a", "b"), 2], "a:  # why\n  b: 2\n"),
    ("a:\nc: 1\n", editing.put, [("a", "b"), 2], "a:\n  b: 2\nc: 1\n"),
    ("a:\nc: 1\n", editing.put, [("a",), 2], "a: 2\nc: 1\n"),
    ("a: {b: {}}\n", editing.put, [("a", "b", "c, d"), 2], "a: {b: {'c, d': 2}}\n"),
    ("a: [x, y]\n", editing.put, [("a", 1), "z"], "a: [x, z]\n"),
    ("a:\n  b: 1  # why\n  c: 2\n", editing.drop, [("a", "b")], "a:\n  c: 2\n"),
    ("a:  # why\n  b: 1\nc: 2\n", editing.drop, [("a", "b")], "a: {}  # why\nc: 2\n"),
    ("a: {b: 1, c: 2}\n", editing.drop, [("a", "c")], "a: {b: 1}\n"),
    ("a: &a 1\nb: *a\nc: 2\n", editing.drop, [("b",)], "a: &a 1\nc: 2\n"),
    ("a: &a 1\nb:\n- *a\n", editing.put, [("c",), 2], "a: &a 1\nb:\n- *a\nc: 2\n"),
    ("a: 1\nb: 2\n", editing.drop, [("a",)], "b: 2\n"),
    ("a:\n- b: 1\n  c: 2\n", editing.drop, [("a", 0, "b")], "a:\n- c: 2\n"),
    ("a:\n- b: 1\n", editing.drop, [("a", 0, "b")], "a:\n- {}\n"),
    ("a: 1  # why\n", editing.rename, [("a",), "b: c"], "'b: c': 1  # why\n"),
    ("x:\n  # up\n  a: 1\n  b: 2 # by\n", editing.swap, [("x", "b"), ("x", "a")], "x:\n  b: 2 # by\n  # up\n  a: 1\n"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("before", "edit", "arguments", "after"), CASES)
def test_an_edit_changes_nothing_else(before, edit, arguments, after, line_end):
    assert edit(before.replace("\n", line_end), *arguments) == after.replace("\n", line_end)


def test_a_merged_key_is_not_written_in_its_mapping():
    text = "a: &a {b: 1}\nc: {<<: *a}\n"
    assert editing.has(text, ("a", "b"))
    assert not editing.has(text, ("c", "b"))
    assert editing.put(text, ("c", "b"), 2) == "a: &a {b: 1}\nc: {<<: *a, b: 2}\n"
    with pytest.raises(KeyError):
        editing.drop(text, ("c", "b"))
