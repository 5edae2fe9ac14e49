"""The steps of a field's `transform`."""

from dataclasses import dataclass
from typing import Any

from declarative.definition.model.declaration import declared, key
from declarative.definition.model.value_types import (
    ANYTHING,
    SWITCH,
    TEXT,
    choice,
    described,
    either,
    keys,
    list_of,
    names_to,
)
from declarative.definition.template import Template

PLAIN_TRANSFORMS = ("lower", "upper", "title_case", "url_decode", "strip_html", "base64")


@dataclass(frozen=True, slots=True, kw_only=True)
class Lookup:
    """The argument of the transform `lookup`. `held` gives the rows, unless they are those of an entry of `lookups`."""

    name: str = key("", TEXT, "An entry of lookups, or a field, carried value or var that holds the rows.", name="in")
    by: str | None = key(None, TEXT, "The field of a row that the value must equal. Leave it out for an object's keys.")
    get: str | None = key(None, TEXT, "The field of that row to give. Default: the whole row.")
    all: bool = key(False, SWITCH, "Give every row that has the value, as several values. Default: the first.")
    held: Template | None = None


@dataclass(frozen=True, slots=True)
class Transform:
    """One step. `argument` is as written, but a `Template` for `template` and a `Lookup` for `lookup`."""

    name: str
    argument: Any = None


TRANSFORM_KEYS = {
    "strip": described(TEXT, "Take these characters off both ends."),
    "replace": described(names_to(TEXT, "{OLD: NEW}", 1), "Replace each old text with the new."),
    "regex_replace": described(names_to(TEXT, "{PATTERN: NEW}", 1), "Replace each match. \\1 is the first group."),
    "split": described(TEXT, "Make several trimmed values of one, at this separator."),
    "map": described(names_to(ANYTHING, "{OLD: NEW}", 1), "Exchange whole values. Others pass, unless '*' is a key."),
    "query_param": described(TEXT, "Read this parameter of a URL."),
    "lookup": described(
        keys("the keys of lookup", declared(Lookup), "in"), "Exchange the value for a row that has it."
    ),
    "template": described(TEXT, "Text in which ${value} is the value so far."),
    "python": described(TEXT, "Call this function of the Python file with the value."),
}
_TRANSFORM = either(choice(*PLAIN_TRANSFORMS), keys("a transform's keys", TRANSFORM_KEYS) | {"minProperties": 1})
TRANSFORMS = list_of(_TRANSFORM)
