"""Selections and fields."""

import re
from dataclasses import replace
from typing import Any

from declarative.definition.checks import expressions
from declarative.definition.checks.references import Bare, Scope
from declarative.definition.diagnostics import quoted, shown
from declarative.definition.keys.building import build
from declarative.definition.keys.calc import read_calc
from declarative.definition.keys.conditions import read_when
from declarative.definition.keys.lookups import read_lookup
from declarative.definition.model import Field, Selection, Transform
from declarative.definition.model.declaration import walk
from declarative.definition.template import Template, as_text, plain
from declarative.definition.yaml.located import Located
from rubberneck.web.tree.selectors import is_xpath

_SOURCES = ("label", "column", "structured", "response_header", "value", "first", "calc", "article")
# What these parts of an article are converted to, unless the field says otherwise.
_ARTICLE_TYPES = {"markdown": "markdown", "date": "date"}


def read_selection(node: Located, scope: Scope) -> Selection:
    if isinstance(node.value, str):
        return _bare(node, scope)
    node.only_one_of(*_SOURCES, hint="keep one of them; to read one inside the other, move the outer under 'from'")
    node.only_one_of("attr", "lines", hint="to split an attribute, use the transform split")
    node.only_one_of("css", "xpath", hint="keep one of them; for fallbacks, give it a list")
    for name in ("label", "column", "response_header", "attr"):
        _not_blank(node[name])
    for name in ("label", "column", "default"):
        expressions.warn_of_placeholder(node[name])
    if (attr := node["attr"].value) and re.search(r"^@|[\s\[\]()]", attr):
        node["attr"].error("bad-value", f"{shown(attr)} is not an attribute's name", "write only the name, as in href")
    starts_elsewhere = any(name in node for name in ("from", *_SOURCES))
    inner = replace(scope, in_item=False, format=None) if starts_elsewhere else scope
    return build(
        Selection,
        node,
        at=node.at,
        source=read_selection(node["from"], scope) if "from" in node else None,
        source_transforms=_transforms(node["from"], scope),
        first=tuple(_alternative(entry, scope) for entry in node["first"].entries()),
        calc=read_calc(node["calc"], scope),
        value=scope.templated(node["value"]),
        has_value="value" in node,
        css=tuple(expressions.check_css(entry, inner.format) for entry in node["css"].texts()),
        xpath=tuple(_xpath(entry, inner) for entry in node["xpath"].texts()),
        remove=expressions.optional_css(node["remove"], inner.format),
        regex=expressions.compile_regex(node["regex"], re.NOFLAG if scope.format == "text" else re.DOTALL),
        json=None if node["json"].value is None else expressions.check_jmespath(node["json"]),
    )


def _alternative(node: Located, scope: Scope) -> Field:
    """Read an entry of `first`, which takes the name of the field that it is in."""
    name = next((step for step in reversed(node.at[:-2]) if isinstance(step, str)), "")
    field = read_field(name, node, scope)
    if any(inner.type in ("file", "image") for inner in walk(field, Field)):
        node.error("conflict", "a file cannot be saved inside 'first'", "give the type to the field that has 'first'")
    return field


def _bare(node: Located, scope: Scope) -> Selection:
    if scope.bare is None:
        return Selection(at=node.at)
    if node.value.startswith("${"):
        key = "value" if "fields" in node.at or "page_fields" in node.at or "carry" in node.at else "url"
        hint = f"write {{{key}: {quoted(node.value)}}}"
        node.error("bad-placeholder", "a bare value is a selector, and has no placeholders", hint)
        return Selection(at=node.at)
    if scope.bare == "row":
        _not_blank(node)
        return Selection(at=node.at, column=node.value)
    if scope.bare == "json":
        return Selection(at=node.at, json=expressions.check_jmespath(node))
    if is_xpath(node.value):
        return Selection(at=node.at, xpath=(_xpath(node, scope),))
    return Selection(at=node.at, css=(expressions.check_css(node, scope.format),))


def _xpath(node: Located, scope: Scope) -> str:
    found = re.match(r"[\s(]*(?=//)", node.value)
    if scope.in_item and found:
        hint = f"to search inside the item, write {quoted(found[0] + '.' + node.value[found.end() :])}"
        node.warn("absolute-xpath", "an XPath that starts with // searches the whole page, not this item", hint)
    return expressions.check_xpath(node, scope.format)


def _not_blank(node: Located) -> None:
    if isinstance(node.value, str) and not node.value.strip():
        node.error("empty-value", f"{node.subject} is empty", "give it a value, or remove it")


def bare_inside(node: Located, outer: Bare) -> Bare:
    """The language of bare selectors that are read in what this selection finds."""
    if "table" in node:
        return "row"
    if "json" in node:
        return "json"
    if node.is_unsure:
        return None
    if isinstance(node.value, str):
        return "html" if outer == "row" else outer
    if any(name in node for name in ("css", "xpath", "label", "column", "article")):
        return "html"
    if alternatives := node["first"].entries():
        return bare_inside(alternatives[0], outer)
    if "structured" in node or isinstance(node["value"].value, dict | list):
        return "json"
    return bare_inside(node["from"], outer) if "from" in node else outer


def read_fields(node: Located, scope: Scope) -> tuple[Field, ...]:
    """Read fields in order, since each may use those before it."""
    fields = []
    scope = scope.barring(node.names(), "a field can only use the fields above it; move that one up")
    for name, entry in node.items():
        if not name.strip():
            entry.error("empty-value", "this field has no name", "give it one", on_key=True)
        # A field may be named after the seed file's column that it copies.
        fields.append(read_field(name, entry, scope.knowing([name]) if scope.is_open else scope))
        scope = scope.with_fields([(name, entry)])
    return tuple(fields)


def read_field(name: str, node: Located, scope: Scope) -> Field:
    _check_options(node)
    selection = read_selection(node, scope)
    default = node["default"].value
    if node["type"].value == "text":
        default = _as_typed(default)
        constant = node["value"].value
        if isinstance(constant, float):
            selection = replace(selection, value=Template.literal(_as_typed(constant)))
    selects = any(key in node for key in ("from", "css", "xpath", *_SOURCES))
    inside = replace(scope, bare=bare_inside(node, scope.bare), in_item=scope.in_item or selects)
    return build(
        Field,
        node,
        name=name,
        selection=selection,
        transforms=_transforms(node, scope),
        type=type_of(node),
        when=read_when(node["when"], scope),
        fields=read_fields(node["fields"], inside),
        default=plain(default),
        date_format=tuple(map(expressions.check_date_format, node["date_format"].texts())),
    )


def type_of(node: Located) -> str | None:
    implied = None if "fields" in node else _ARTICLE_TYPES.get(node["article"].value)
    type: str | None = node["type"].get(implied)
    return type


def read_test(parent: Located, name: str, scope: Scope) -> Field | None:
    """Read a key whose value is one field, such as `blocked`."""
    return read_field(name, parent[name], scope) if name in parent else None


def _as_typed(value: Any) -> Any:
    return as_text(value) if isinstance(value, int | float) else value


def _check_options(node: Located) -> None:
    node.only_one_of("many", "join", hint="keep 'many' for a list, or 'join' for one text")
    node.only_one_of("type", "fields", hint="give the type to the fields inside")
    node.only_one_of("join", "fields", hint="objects cannot be joined; write many: true for a list of them")
    if node["type"].value in ("file", "image"):
        node.only_one_of("join", "type", hint="saved files cannot be joined; write many: true for a list of them")
    if node["fields"].value == {} and not node["fields"].is_unsure:
        node["fields"].error("empty-value", "'fields' is empty", "give it at least one field")
    if type_of(node) not in ("date", "datetime") and not (node["type"].is_broken or node.is_unsure):
        for option in ("date_format", "timezone", "year"):
            if option in node:
                hint = "add type: date or type: datetime"
                node[option].error("missing-key", f"'{option}' only applies to dates", hint, on_key=True)
    for entry in node["locale"].texts():
        expressions.check_locale(entry, entry.value)
    for entry in node["timezone"].texts():
        expressions.check_timezone(entry, entry.value)


def _transforms(node: Located, scope: Scope) -> tuple[Transform, ...]:
    return tuple(step for entry in node["transform"].entries() for step in _transform(entry, scope))


def _transform(node: Located, scope: Scope) -> list[Transform]:
    if isinstance(node.value, str):
        return [Transform(node.value)]
    node.only_one_of(*node.names(), hint="each step is an entry of its own in the list")
    return [Transform(name, _argument(name, argument, scope)) for name, argument in node.items()]


def _argument(name: str, node: Located, scope: Scope) -> Any:
    if name == "template":
        return scope.knowing(["value"]).template(node)
    if name == "lookup":
        return read_lookup(node, scope)
    if name == "python":
        return scope.function(node)
    if name == "regex_replace":
        for _, replacement in node.items():
            expressions.check_replacement(replacement)
    if node.value == "" or (name == "replace" and "" in node):
        node.error("empty-value", f"'{name}' is given empty text", "put the characters in single quotes: ' '")
    return plain(node.value)
