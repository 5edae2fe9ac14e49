"""No change to a valid definition makes `check` raise, and what it lets through passes the published schema."""

import copy
import random
import re

import pytest
import yaml
from jsonschema import Draft7Validator

from declarative.definition import check, schema
from declarative.definition.model import SITE, value_types
from tests.support.command import PROJECT

VALID = re.findall(r"```yaml\n(.*?)```", (PROJECT / "docs/language.md").read_text(encoding="utf-8"), re.DOTALL)
KEYS = sorted({name for mapping in value_types.mappings(SITE) for name in mapping["properties"]})
PIECES = [
    *"[]{}#&*!|>'\"%@`,:-?\\\t\n\r \x00\x85\xa0\ufeff\ud800é",
    *(
        ": ",
        "- ",
        " #",
        "${",
        "${env.X}",
        "<<: ",
        "&a ",
        "*a",
        "---\n",
        "...\n",
        "\n  ",
        "? ",
        "!!set ",
        '"\\U99999999"',
    ),
]
VALUES = [
    *(None, True, False, 0, -1, 1.5, 2.0, 10**40, "", " ", "a", "${", "${a.b}", "${env.X}", "${run.date}", "${}"),
    *("1..3", "5%", "2h", "\0", "(", "//a", "tea", "json", "retry", "x" * 300, [], {}, [None], [[]], ["a", 1]),
    *({"a": None}, {"a": "b"}, {"css": "a"}, {"": ""}, {"sqlite": {"path": []}}, [{"a": {"b": 1}}]),
]
VALIDATOR = Draft7Validator(schema())


def with_changed_text(text, chance):
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(text))
        text = text[:place] + chance.choice([*PIECES, ""]) + text[place + chance.choice([0, 0, 1, 5]) :]
    return text


def with_changed_values(text, chance):
    top = yaml.safe_load(text)
    for _ in range(chance.randint(1, 4)):
        holders = [top]
        for holder in holders:
            inner = holder.values() if isinstance(holder, dict) else holder
            holders += [one for one in inner if isinstance(one, dict | list)]
        holder, value = chance.choice(holders), copy.deepcopy(chance.choice([*VALUES, chance.choice(holders)]))
        if isinstance(holder, list):
            holder.append(value)
        elif holder and chance.random() < 0.4:
            holder[chance.choice(list(holder))] = value
        else:
            siblings = [
                one["properties"] for one in value_types.mappings(SITE) if holder.keys() <= one["properties"].keys()
            ]
            holder[chance.choice(list(chance.choice(siblings or [KEYS])))] = value
    return yaml.safe_dump(top, sort_keys=False, default_flow_style=chance.choice([None, False]))


@pytest.mark.parametrize("change", [with_changed_text, with_changed_values])
def test_no_mutation_makes_check_raise(change, seeds=range(400)):
    refused = 0
    for seed in seeds:
        chance = random.Random(seed)
        text = change(chance.choice(VALID), chance)
        found = check("site.yaml", text=text)
        assert all(one.line >= 1 and one.hint and str(one).encode() for one in found), text
        if any(one.severity == "error" for one in found):
            refused += 1
        elif change is with_changed_values:
            assert VALIDATOR.is_valid(yaml.safe_load(text)), text
    assert len(seeds) / 2 < refused < len(seeds)
