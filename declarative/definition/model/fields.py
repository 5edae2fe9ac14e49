"""Selections, and the fields that give them a name and a type."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from re import Pattern
from typing import Any, Literal

from declarative.definition.diagnostics import KeyPath
from declarative.definition.model.conditions import CONDITIONS, Condition
from declarative.definition.model.declaration import declared, key
from declarative.definition.model.transforms import TRANSFORMS, Transform
from declarative.definition.model.value_types import (
    ANYTHING,
    EXPRESSION,
    HEADING,
    REGEX,
    SELECTOR,
    SELECTORS,
    SWITCH,
    TEXT,
    TEXTS,
    Schema,
    choice,
    either,
    keys,
    list_of,
    named,
    names_to,
    one_or_list,
    ref,
    whole,
)
from declarative.definition.template import Template, Templated

TYPES = (
    *("text", "int", "float", "price", "bool", "exists", "date", "datetime", "duration"),
    *("currency", "url", "html", "markdown", "file", "image"),
)
ARTICLE_PARTS = ("text", "markdown", "title", "author", "date")
FIELD = ref("field")
FIELDS = named("fields", names_to(FIELD, "{title: h1}"))
_COLUMN = named("column", either(whole(1), HEADING))
_XPATHS = named("expressions", one_or_list(EXPRESSION))


@dataclass(frozen=True, slots=True)
class Calc:
    """An arithmetic expression. `operands` give the value of each name in it."""

    text: str
    tree: ast.expr = field(compare=False)
    operands: Mapping[str, Template]


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """How to find something on a page. A bare selector is already under the key that its context gives it."""

    at: KeyPath = ()
    source: "Selection | None" = key(
        None, ref("selection"), "Start from the result of another selection. Text is parsed as HTML.", name="from"
    )
    source_transforms: "tuple[Transform, ...]" = ()
    label: str | None = key(
        None, HEADING, "Read the value beside this label. Letter case and a final colon don't count."
    )
    column: str | int | None = key(None, _COLUMN, "Read a cell of the current row, by its header or its number from 1.")
    structured: tuple[str, ...] = key(
        (), TEXTS, "Read JSON-LD and microdata of a schema.org type, or OpenGraph, or all."
    )
    response_header: str | None = key(None, TEXT, "Read this header of the response.")
    value: Templated = key(None, ANYTHING, "A constant, or text with ${placeholders}.")
    first: "tuple[Field, ...]" = key((), list_of(FIELD, 1), "Fields of any kind. The first that has a value wins.")
    calc: Calc | None = key(None, EXPRESSION, "Arithmetic on the fields above and on vars, such as price * 1.25.")
    article: str | None = key(None, choice(*ARTICLE_PARTS), "Read this part of an article, with no selector.")
    has_value: bool = False  # `value: null` is a value
    css: tuple[str, ...] = key((), SELECTORS, "A CSS selector. Of a list, the first that gives a value wins.")
    xpath: tuple[str, ...] = key((), _XPATHS, "An XPath. Of a list, the first that gives a value wins.")
    visible: bool = key(False, SWITCH, "Leave out the matches and the descendants that the markup hides.")
    remove: str | None = key(None, SELECTOR, "Leave out the descendants that match this CSS.")
    attr: str | None = key(None, TEXT, "Read this attribute in place of the text.")
    lines: bool = key(False, SWITCH, "Make a value of each line, split at <br> and at blocks.")
    regex: Pattern[str] | None = key(None, REGEX, "Keep group 1 of this regex, or its whole match.")
    json: str | None = key(None, EXPRESSION, "A JMESPath expression. Text is parsed as JSON first.")


def selector_or(title: str, *kinds: type, without: tuple[str, ...] = ()) -> Schema:
    """The schema of a bare selector, or of a selection's keys together with those of these classes."""
    return either(SELECTOR, keys(title, declared(Selection, *kinds, without=without)))


@dataclass(frozen=True, slots=True, kw_only=True)
class Field:
    name: str
    selection: Selection
    transforms: tuple[Transform, ...] = key((), TRANSFORMS, "Steps that change the value, in order.", name="transform")
    type: str | None = key(None, choice(*TYPES), "What to convert the value to.")
    fields: "tuple[Field, ...]" = key((), FIELDS, "Build a nested object from each match.")
    many: bool = key(False, SWITCH, "Give all values as a list, not just the first.")
    join: str | None = key(None, TEXT, "Give all values, joined by this text.")
    default: Any = key(None, ANYTHING, "What a missing value becomes, in place of null.")
    when: "tuple[Condition, ...]" = key(
        (), CONDITIONS, "It has a value only if all of these hold for the fields above."
    )
    required: bool = key(False, SWITCH, "Drop the item if this field has no value.")
    date_format: tuple[str, ...] = key((), TEXTS, "How the page writes dates, such as '%d/%m/%Y'.")
    locale: str | None = key(None, TEXT, "The language and region of its numbers and dates, such as de or en-GB.")
    timezone: str | None = key(None, TEXT, "The zone of times that name none, such as Europe/Oslo.")
    year: Literal["nearest", "next", "previous"] = key(
        "nearest", choice("nearest", "next", "previous"), "Which year a date without one is in, seen from the fetch."
    )

    @property
    def hidden(self) -> bool:
        return is_hidden_name(self.name)

    @property
    def may_be_objects(self) -> bool:
        """Whether its values may be objects, as JSON gives them, with keys that only the run knows."""
        selection = self.selection
        is_json = selection.json is not None or selection.structured or selection.has_value or selection.first
        return bool(self.fields) or (self.type is None and bool(is_json or self.transforms))


_SOURCE_KEYS = declared(Selection) | {"transform": declared(Field)["transform"]}
named("selection", either(SELECTOR, keys("a selection's keys", _SOURCE_KEYS)))
named("field", selector_or("a field's keys", Field))


def is_hidden_name(name: str) -> bool:
    """Whether items leave out a field of this name."""
    return name.startswith("_")
