import random
from copy import deepcopy
from datetime import date
from decimal import Decimal
from enum import Enum
from pathlib import PurePosixPath

import pytest

from declarative.definition import as_yaml, load
from declarative.definition.template import Number
from declarative.definition.yaml.writing import inline
from rubberneck.errors import UsageError

SITE = {"start_urls": ("https://a.example/",), "pages": {"p": {"fields": {"z": "#z", "a": "[id=a]", "m": "b, i"}}}}
TEXTS = ["", " a ", "1", "1.10", "no", "null", "true", "~", "a: b", "a #b", "*a", "<<", "\\b\n", "“a”", "😀", "... a"]


def written_vars(values):
    definition = load("site.yaml", text=as_yaml(SITE | {"vars": {"all": values}}))
    assert not definition.warnings
    return definition.vars["all"]


def test_a_mapping_keeps_its_order_and_is_left_alone():
    before = deepcopy(SITE)
    fields = load("site.yaml", text=as_yaml(SITE)).pages["p"].fields
    assert [field.name for field in fields] == ["z", "a", "m"]
    assert [field.selection.css for field in fields] == [("#z",), ("[id=a]",), ("b, i",)]
    assert before == SITE


def test_texts_stay_texts_as_keys_and_as_values():
    chance = random.Random(1)
    texts = TEXTS + ["".join(chance.choices("a1 .:#-?'\"\\\n\t\x85[]{},&*!|>%@", k=4)) for _ in range(500)]
    values = {text: [text, {text: text}] for text in [*texts, "k" * 2000]}
    assert written_vars(values) == values


def test_other_values_that_python_users_have():
    colour = Enum("colour", {"RED": "red"}, type=str)
    given = [PurePosixPath("a/b"), (1, [2], {}), date(2026, 1, 2), 1e-7, Decimal("2.5"), None, True, colour.RED, {1: 2}]
    assert written_vars(given) == ["a/b", [1, [2], {}], "2026-01-02", 1e-7, 2.5, None, True, "red", {"1": 2}]


@pytest.mark.parametrize(
    ("value", "said"),
    [({1}, "is of type set"), (len, "of type builtin"), (float("nan"), "is nan"), ({(1, 2): 3}, "a key that is of")],
)
def test_another_object_is_refused_with_its_place(value, said):
    with pytest.raises(UsageError, match=rf"definition\['vars'\]\['a'\]\[0\] .*{said}"):
        as_yaml({"vars": {"a": [value]}})


def test_a_mapping_that_holds_itself_is_refused():
    mapping = {}
    mapping["vars"] = mapping
    with pytest.raises(UsageError, match="holds itself"):
        as_yaml(mapping)


def test_inline_quotes_keys_and_keeps_a_number_as_typed():
    assert inline({"*": Number("1.10"), "a, b": "c"}) == "{'*': 1.10, 'a, b': c}"
