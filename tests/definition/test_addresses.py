import pytest

from declarative.definition.template import Template


@pytest.mark.parametrize(
    ("written", "value", "expected"),
    [
        ("postgresql://me:${v}@host/db", "a:b@c/d 5%", "postgresql://me:a%3Ab%40c%2Fd%205%25@host/db"),
        ("postgresql://me:${v}@host/db", "p%40s", "postgresql://me:p%40s@host/db"),
        ("postgresql://${v}:x${v}@host", "@%40", "postgresql://%40%2540:x%40%2540@host"),
        ("mailto://host?pass=${v}&to=${v}", "a&b", "mailto://host?pass=a%26b&to=a&b"),
        ("postgresql://${v}@host/db", "me:pw", "postgresql://me:pw@host/db"),
        ("json://host:${v}/a@b", "80/x", "json://host:80/x/a@b"),
        ("${v}", "mailto://me:pw@host", "mailto://me:pw@host"),
        ("out/${v}.csv", "a b", "out/a b.csv"),
    ],
)
def test_only_a_login_is_encoded(written, value, expected):
    assert Template.parse(written, {"v": value}).render_address({}) == expected
