"""Checks values against the schema, and puts what jsonschema finds into plain words."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any

from jsonschema import Draft7Validator, ValidationError, validators

from declarative.definition.diagnostics import shown
from declarative.definition.model import PLAIN_TRANSFORMS, TRANSFORM_KEYS, value_types
from declarative.definition.model.value_types import SELECTOR, Schema
from declarative.definition.template import as_text
from declarative.definition.yaml.located import BROKEN, Located
from declarative.definition.yaml.reader import scalar
from rubberneck.registry import suggest

_OF_CONTENT = ("required", "minItems", "minProperties")
_COLLECTIONS: dict[type, str] = {dict: "a mapping", list: "a list"}
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), "true"),
    **dict.fromkeys(("false", "no", "n", "off", "0"), "false"),
}


def _alternatives(validator: Any, _: Any, value: Any, schema: Schema) -> Iterator[ValidationError]:
    """Stands in for `anyOf` and `$ref`: checks only the alternative that the value's type picks."""
    branch = value_types.pick(schema, value)
    if branch is None:
        yield ValidationError("")
        return
    for error in validator.descend(value, branch):
        if error.path or error.validator in _OF_CONTENT:
            yield error
        else:
            yield ValidationError("")


def _scalar(_validator: Any, _: Any, value: Any, schema: Schema) -> Iterator[ValidationError]:
    """Stands in for `not`, with which the schema says "text" in a way that other YAML readers pass."""
    if not isinstance(value, str):
        yield ValidationError("")


_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft7Validator, {"anyOf": _alternatives, "$ref": _alternatives, "not": _scalar}
)


def checked(top: Located, schema: Schema, written: str | None = None) -> Located:
    """The node with each wrong value reported and marked as broken.

    `written` is what the file has in place of the value. Messages show that, since the value may be a secret.
    """
    holder = [top.raw]
    for error in list(_Validator(schema).iter_errors(top.raw)):
        node = Located(top.source_map, (*top.at, *error.path), error.instance)
        if node.is_broken:
            continue
        _report(node, error, written)
        if error.validator != "required":
            steps: list[Any] = [0, *error.path]
            reduce(getitem, steps[:-1], holder)[steps[-1]] = BROKEN
    return top.holding(holder[0])


def _report(node: Located, error: Any, written: str | None) -> None:
    value = node.value
    schema = error.schema
    if error.validator == "required":
        for name in error.validator_value:
            if name not in value and not (node.at and node.is_unsure):
                hint = f"add it. {schema['properties'][name]['description']}"
                node.error("missing-key", f"{node.subject} needs '{name}'", hint, on_key=True)
    elif error.validator in _OF_CONTENT:
        if not node.is_unsure:
            node.error("empty-value", f"{node.subject} is empty", "give it at least one entry")
    elif value is None:
        hint = f"give it {value_types.phrase(schema)}"
        if value_types.allows(schema, value_types.TEXT):
            hint += "; empty text is '', and punctuation needs single quotes"
        node.error("empty-value", f"{node.subject} has no value", hint, on_key=True)
    else:
        branch = value_types.pick(schema, value)
        found = _COLLECTIONS.get(type(value)) or shown(written or as_text(value))
        if branch and "enum" in branch and len(branch["enum"]) > 1:
            node.error("unknown-choice", f"{node.subject} cannot be {found}", _choices(value, branch["enum"]))
        else:
            message = f"{node.subject} must be {value_types.phrase(schema)}, not {found}"
            fix = None if written else _fix(value, schema)
            node.error("bad-value" if branch else "wrong-type", message, fix or _purpose(schema))


def _choices(value: str, names: list[str]) -> str:
    if tuple(names) != PLAIN_TRANSFORMS:
        return suggest(value, names)
    if value in TRANSFORM_KEYS:
        return f"it needs a value, as in {{{value}: ...}}. {TRANSFORM_KEYS[value]['description']}"
    return suggest(value, [*names, *TRANSFORM_KEYS])


def _fix(value: Any, schema: Schema) -> str | None:
    """How to write what was probably meant."""
    wanted_list = value_types.pick(schema, [])
    if isinstance(value, list):
        takes_selection = value_types.allows(schema, SELECTOR) and value_types.pick(schema, {})
        if takes_selection and all(isinstance(entry, str) for entry in value):
            return "for fallbacks, write {css: [FIRST, SECOND]}"
        return "remove the dashes or the brackets" if not wanted_list else None
    if wanted_list and str(value).startswith("-"):
        return "put a space after the dash"
    if wanted_list and value_types.pick(wanted_list["items"], value):
        return "make it a list: put a dash and a space before each entry, or [ ] around them"
    if isinstance(value, dict):
        return "if it is text, put it in single quotes" if value_types.pick(schema, "") else None
    text = as_text(value)
    switch = value_types.pick(schema, True)
    if switch and text.lower() in _TRUTHS:
        if switch.get("const") is False and _TRUTHS[text.lower()] == "true":
            return None
        return f"write {_TRUTHS[text.lower()]}, in small letters and without quotes"
    if value_types.pick(schema, {}):
        found = re.match(r"[\w-]+:(?=[^\s/])", text)
        return f"put a space after '{found[0]}'" if found else "put each 'key: value' on a line below it, indented"
    if any("%" in branch["title"] for branch in value_types.branches(schema)):
        return "write it with a percent sign, as in 5%"
    if "${" in text:
        return "a placeholder does not work here; write the value itself"
    if isinstance(value, str) and value_types.pick(schema, 1) and re.fullmatch(r"\+?\d[\d,._ ]*", text):
        if scalar(text) != text:
            return "write the number without quotes"
        return "write the number with only digits and a decimal point, and no 0 in front"
    return None


def _purpose(schema: Schema) -> str:
    description: str = schema.get("description", "")
    return f"about this key: {description}" if description else f"write {value_types.phrase(schema)}"
