import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from declarative.extract.select.javascript import literal_as_json
from declarative.extract.select.jsontext import BadJson, parse_text

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda values: st.lists(values) | st.dictionaries(st.text(), values),
    max_leaves=10,
)


@given(st.lists(JSON_VALUES, max_size=3), st.booleans(), st.sampled_from([None, 1]))
def test_json_keeps_its_meaning(values, ensure_ascii, indent):
    assert json.loads(literal_as_json(json.dumps(values, ensure_ascii=ensure_ascii, indent=indent))) == values


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        ("1.", 1.0),
        ("-.5", -0.5),
        ("+1", 1),
        ("-2e3", -2000.0),
        ("-0x1F", -31),
        ("0b11", 3),
        ("0o17", 15),
        ("017", 15),
        ("019", 19),
        ("1_000", 1000),
        ("12345678901234567890n", 12345678901234567890),
        ("1e999", None),
        ("!0", True),
        ("!1", False),
        ("void 0", None),
        ("-Infinity", None),
        ("`a, 'b'`", "a, 'b'"),
        ("'a\\\r\nb\\u{1F600}\\$'", "ab😀$"),
        ("'/* not a comment */'", "/* not a comment */"),
        ("/* 2, */ 1 // }\n", 1),
        ("[[], {}, [1,],]", [[], {}, [1]]),
    ],
)
def test_a_value(spelling, expected):
    found = parse_text(f"x = {{a:{spelling},z:1}}; go('")
    assert (found, type(found["a"])) == ({"a": expected, "z": 1}, type(expected))


def test_keys():
    found = parse_text("x = {$a: 1, é: 2, 7: 3, 'b:c': 4, true: 5, data-id /* c */ : 6}")
    assert found == {"$a": 1, "é": 2, "7": 3, "b:c": 4, "true": 5, "data-id": 6}


@pytest.mark.parametrize(
    "code",
    [
        "shop.name",
        "new Date(2026, 1)",
        "function (a) { return {b: a, c: '}'}; }",
        "(a, b) => { return a / b / 2 }",
        "function (a) { return /[/'}]/.test(a) }",
        "/a,b}/gi",
    ],
)
def test_code_is_kept_as_text(code):
    assert parse_text(f"x = {{a: {code} , z: 1}}") == {"a": code, "z": 1}


@pytest.mark.parametrize(
    "literal",
    [
        "{a: 1",
        "{a: 'x",
        "{a: f(1, 2",
        "{a: [1, 2}",
        "{a: f(1]}",
        "{a: /x}",
        "{a: , b: 2}",
        "{a: b c: 2}",
        "{a: 5,99, b: 1}",
        '{"a": "say "hi" there"}',
        '{"a" "b": 1}',
        "[1 2]",
        "{a: 12 * 100}",
        "{a: 'x' + y}",
        "{{name}}",
        "{color: red; margin: 0}",
        pytest.param("{a:" * 100_000, id="deep"),
    ],
)
def test_what_is_broken_or_computed_is_refused(literal):
    with pytest.raises(BadJson):
        parse_text(f"x = {literal}")
