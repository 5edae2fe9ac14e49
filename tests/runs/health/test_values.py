"""Values are compared, item by item."""

import pytest

from tests.runs.health.conftest import framed

GOODS = """
start_urls: [SITE/0]
pages:
  list:
    each: li
    fields:
      {name: b, kind: u, price: {css: i, type: float}, size: {css: s, default: small}, sold: {css: q, type: exists}}
"""
USUAL = {"b": "seed {n}", "u": "Pâtisson {n}", "i": "1{n}.5", "s": "{n} g", "q": "yes"}


def show(seeds, count=30, only=range(99), **changed):
    def row(n):
        tags = USUAL | (changed if n in only else {})
        return "".join(f"<{tag}>{text.format(n=n)}</{tag}>" for tag, text in tags.items() if text)

    seeds.web["/0"] = framed("".join(f"<li>{row(n)}</li>" for n in range(count)))


@pytest.mark.parametrize(
    ("changed", "problem"),
    [
        ({"s": None}, "field-emptied"),
        ({"q": None}, "field-emptied"),
        ({"i": "0"}, "field-uniform"),
        ({"i": "1{n}50"}, "field-scaled"),
        ({"u": "{n} g", "s": "Pâtisson {n}"}, "field-swapped"),
        ({"b": "Pâtisson {n}", "u": "seed {n}"}, "field-swapped"),
        ({"u": "{{{{ kind }}}} {n}"}, "field-templated"),
        ({"u": "PÃ¢tisson {n}"}, "field-garbled"),
    ],
    ids=range(8),
)
def test_a_field_may_not_change_in_kind(seeds, changed, problem):
    show(seeds)
    seeds.run(GOODS)
    show(seeds, **changed)
    assert seeds.run() == {problem}
    show(seeds, only=range(5), **changed)
    assert seeds.run() == set()


def test_a_field_may_not_wear_away(seeds):
    seeds.cli.write(GOODS)
    for lacking, problems in ((0, set()), (6, set()), (12, {"field-emptied"})):
        show(seeds, only=range(lacking), u=None)
        assert seeds.run() == problems


@pytest.mark.parametrize("edited", [GOODS + "expect: {fields: {price: 0%}}", GOODS.replace("css: i", "css: li i")])
def test_a_share_or_an_edit_frees_one_field(seeds, edited):
    show(seeds)
    seeds.run(GOODS)
    show(seeds, i="0")
    assert seeds.run(edited) == set()


@pytest.mark.parametrize(("expect", "problems"), [("{}", set()), ("{max_drop: 50%}", {"items-dropped"})])
def test_a_drop_of_five_is_healthy_unless_max_drop_is_set(seeds, expect, problems):
    show(seeds, 7)
    seeds.run(f"{GOODS}expect: {expect}")
    show(seeds, 2)
    assert seeds.run() == problems
