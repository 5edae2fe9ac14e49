"""Selections and fields."""

import re
from dataclasses import replace
from typing import Any

from declarative.definition.checks import expressions
from declarative.definition.checks.references import Bare, Scope
from declarative.definition.diagnostics import quoted, shown
from declarative.definition.model import Field, Selection, Transform
from declarative.definition.template import Template, as_text, plain
from declarative.definition.yaml.located import Located
from rubberneck.web.selectors import is_xpath

_SOURCES = ("label", "column", "structured", "response_header", "value")


def read_selection(spot: Located, scope: Scope) -> Selection:
    if isinstance(spot.value, str):
        return _bare(spot, scope)
    spot.only_one_of(*_SOURCES, hint="keep one of them; to read one inside the other, move the outer under 'from'")
    spot.only_one_of("css", "xpath", hint="keep one of them; for fallbacks, give it a list")
    for name in ("label", "column", "response_header", "attr"):
        _not_blank(spot[name])
    for name in ("label", "column", "default"):
        expressions.warn_of_placeholder(spot[name])
    if (attr := spot["attr"].value) and re.search(r"^@|[\s\[\]()]", attr):
        spot["attr"].error("bad-value", f"{shown(attr)} is not an attribute's name", "write only the name, as in href")
    starts_elsewhere = any(name in spot for name in ("from", *_SOURCES))
    inner = replace(scope, in_item=False, format=None) if starts_elsewhere else scope
    column = spot["column"].value
    return Selection(
        at=spot.at,
        source=read_selection(spot["from"], scope) if "from" in spot else None,
        label=spot["label"].value,
        column=int(column) if isinstance(column, float) else column,
        structured=tuple(entry.value for entry in spot["structured"].texts()),
        response_header=spot["response_header"].value,
        value=scope.templated(spot["value"]),
        has_value="value" in spot,
        css=tuple(expressions.check_css(entry, inner.format) for entry in spot["css"].texts()),
        xpath=tuple(_xpath(entry, inner) for entry in spot["xpath"].texts()),
        remove=next((expressions.check_css(entry, inner.format) for entry in spot["remove"].texts()), None),
        attr=attr,
        regex=expressions.compile_regex(spot["regex"], re.DOTALL),
        json=next(map(expressions.check_jmespath, spot["json"].texts()), None),
    )


def _bare(spot: Located, scope: Scope) -> Selection:
    if scope.bare is None:
        return Selection(at=spot.at)
    if spot.value.startswith("${"):
        key = "value" if "fields" in spot.at or "page_fields" in spot.at or "carry" in spot.at else "url"
        hint = f"write {{{key}: {quoted(spot.value)}}}"
        spot.error("bad-placeholder", "a bare value is a selector, and has no placeholders", hint)
        return Selection(at=spot.at)
    if scope.bare == "row":
        _not_blank(spot)
        return Selection(at=spot.at, column=spot.value)
    if scope.bare == "json":
        return Selection(at=spot.at, json=expressions.check_jmespath(spot))
    if is_xpath(spot.value):
        return Selection(at=spot.at, xpath=(_xpath(spot, scope),))
    return Selection(at=spot.at, css=(expressions.check_css(spot, scope.format),))


def _xpath(spot: Located, scope: Scope) -> str:
    if scope.in_item and (found := re.match(r"[\s(]*(?=//)", spot.value)):
        hint = f"to search inside the item, write {quoted(found[0] + '.' + spot.value[found.end() :])}"
        spot.warn("absolute-xpath", "an XPath that starts with // searches the whole page, not this item", hint)
    return expressions.check_xpath(spot, scope.format)


def _not_blank(spot: Located) -> None:
    if isinstance(spot.value, str) and not spot.value.strip():
        spot.error("empty-value", f"{spot.subject} is empty", "give it a value, or remove it")


def bare_inside(spot: Located, outer: Bare) -> Bare:
    """The language of bare selectors that are read in what this selection finds."""
    if "table" in spot:
        return "row"
    if "json" in spot:
        return "json"
    if spot.is_unsure:
        return None
    if isinstance(spot.value, str):
        return "html" if outer == "row" else outer
    if any(name in spot for name in ("css", "xpath", "label", "column")):
        return "html"
    if "structured" in spot or isinstance(spot["value"].value, dict | list):
        return "json"
    return bare_inside(spot["from"], outer) if "from" in spot else outer


def read_fields(spot: Located, scope: Scope) -> tuple[Field, ...]:
    """Each field may use those before it."""
    fields = []
    scope = scope.barring(spot.names(), "a field can only use the fields above it; move that one up")
    for name, entry in spot.items():
        if not name.strip():
            entry.error("empty-value", "this field has no name", "give it one", on_key=True)
        # A field may be named after the seed file's column that it copies.
        fields.append(read_field(name, entry, scope.knowing([name]) if scope.is_open else scope))
        scope = scope.knowing([name])
    return tuple(fields)


def read_field(name: str, spot: Located, scope: Scope) -> Field:
    _check_options(spot)
    selection, default = read_selection(spot, scope), spot["default"].value
    if spot["type"].value == "text":
        default = _as_typed(default)
        if isinstance(constant := spot["value"].value, float):
            selection = replace(selection, value=Template.literal(_as_typed(constant)))
    selects = any(key in spot for key in ("from", "css", "xpath", *_SOURCES))
    inside = replace(scope, bare=bare_inside(spot, scope.bare), in_item=scope.in_item or selects)
    return Field(
        name=name,
        selection=selection,
        transforms=tuple(step for entry in spot["transform"].entries() for step in _transform(entry, scope)),
        type=spot["type"].value,
        fields=read_fields(spot["fields"], inside),
        many=spot["many"].get(False),
        join=spot["join"].value,
        default=plain(default),
        required=spot["required"].get(False),
        date_format=tuple(map(expressions.check_date_format, spot["date_format"].texts())),
        locale=spot["locale"].value,
        timezone=spot["timezone"].value,
        year=spot["year"].get("nearest"),
    )


def _as_typed(value: Any) -> Any:
    return as_text(value) if isinstance(value, int | float) else value


def _check_options(spot: Located) -> None:
    spot.only_one_of("many", "join", hint="keep 'many' for a list, or 'join' for one text")
    spot.only_one_of("type", "fields", hint="give the type to the fields inside")
    spot.only_one_of("join", "fields", hint="objects cannot be joined; write many: true for a list of them")
    if spot["type"].value in ("file", "image"):
        spot.only_one_of("join", "type", hint="saved files cannot be joined; write many: true for a list of them")
    if spot["fields"].value == {} and not spot["fields"].is_unsure:
        spot["fields"].error("empty-value", "'fields' is empty", "give it at least one field")
    if spot["type"].value not in ("date", "datetime") and not (spot["type"].is_broken or spot.is_unsure):
        for option in ("date_format", "timezone", "year"):
            if option in spot:
                hint = "add type: date or type: datetime"
                spot[option].error("missing-key", f"'{option}' only applies to dates", hint, on_key=True)
    for entry in spot["locale"].texts():
        expressions.check_locale(entry, entry.value)
    for entry in spot["timezone"].texts():
        expressions.check_timezone(entry, entry.value)


def _transform(spot: Located, scope: Scope) -> list[Transform]:
    if isinstance(spot.value, str):
        return [Transform(spot.value)]
    spot.only_one_of(*spot.names(), hint="each step is an entry of its own in the list")
    return [Transform(name, _argument(name, argument, scope)) for name, argument in spot.items()]


def _argument(name: str, spot: Located, scope: Scope) -> Any:
    if name == "template":
        return scope.knowing(["value"]).template(spot)
    if name == "python":
        return scope.function(spot)
    if name == "regex_replace":
        for _, replacement in spot.items():
            expressions.check_replacement(replacement)
    if spot.value == "" or (name == "replace" and "" in spot):
        spot.error("empty-value", f"'{name}' is given empty text", "put the characters in single quotes: ' '")
    return plain(spot.value)
