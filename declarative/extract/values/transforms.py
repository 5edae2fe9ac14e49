"""Step 7: the transforms. A new one is a function and an entry in TRANSFORMS."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias
from urllib.parse import unquote

from declarative.definition.model import Transform
from declarative.definition.template import Template, as_text, plain
from declarative.extract.select.jsontext import json_safe
from declarative.extract.select.nodes import is_blank
from rubberneck.errors import UsageError
from rubberneck.web import regexes, urls

Functions: TypeAlias = Mapping[str, Callable[[Any], Any]]
# From a value, and a way to get the placeholders, to the values that it becomes.
Change: TypeAlias = Callable[[Any, Callable[[], Mapping[str, Any]]], list[Any]]

_WORD = re.compile(r"\w++(?:['’]\w++)*+")


def compile_transform(transform: Transform, functions: Functions) -> Change:
    if transform.name == "python":
        return _python(transform.argument, functions)
    change = TRANSFORMS[transform.name](transform.argument)

    def over_arrays(value: Any, placeholders: Callable[[], Mapping[str, Any]]) -> list[Any]:
        if not isinstance(value, list):
            return change(value, placeholders)
        return [[new for old in value if not is_blank(old) for new in change(old, placeholders) if not is_blank(new)]]

    return over_arrays


def _python(name: str, functions: Functions) -> Change:
    if name not in functions:
        raise UsageError(f"a transform calls the Python function '{name}', which the file under 'python' does not have")
    function = functions[name]
    return lambda value, placeholders: [json_safe(function(json_safe(value)))]


def _on_text(function: Callable[[str], str | None]) -> Change:
    return lambda value, placeholders: [function(as_text(value))]


def _title_case(text: str) -> str:
    return _WORD.sub(lambda word: word[0].capitalize(), text)


def _url_decode(text: str) -> str:
    try:
        return unquote(text, errors="strict")
    except UnicodeError:
        return unquote(text, "windows-1252")


def _strip(characters: Any) -> Change:
    return _on_text(lambda text: text.strip(None if characters is None else as_text(characters)))


def _replace(changes: Mapping[Any, Any]) -> Change:
    pairs = [(as_text(old), _replacement(new)) for old, new in changes.items()]

    def replace(text: str) -> str:
        for old, new in pairs:
            text = text.replace(old, new)
        return text

    return _on_text(replace)


def _regex_replace(changes: Mapping[Any, Any]) -> Change:
    pairs = [(re.compile(as_text(old), re.DOTALL), _replacement(new)) for old, new in changes.items()]

    def replace(text: str) -> str:
        for pattern, new in pairs:
            text = regexes.sub(pattern, new, text)
        return text

    return _on_text(replace)


def _replacement(new: Any) -> str:
    return "" if new is None else as_text(new)


def _split(separator: Any) -> Change:
    return lambda value, placeholders: [part.strip() for part in as_text(value).split(as_text(separator) or None)]


def _map(changes: Mapping[Any, Any]) -> Change:
    table = {as_text(old): plain(new) for old, new in changes.items()}
    return lambda value, placeholders: [table.get(as_text(value), table.get("*", value))]


def _query_param(name: Any) -> Change:
    return _on_text(lambda url: urls.query_value(url, as_text(name)))


def _template(template: Template) -> Change:
    return lambda value, placeholders: [template.render({**placeholders(), "value": value})]


TRANSFORMS: dict[str, Callable[[Any], Change]] = {
    "lower": lambda _: _on_text(str.lower),
    "upper": lambda _: _on_text(str.upper),
    "title_case": lambda _: _on_text(_title_case),
    "url_decode": lambda _: _on_text(_url_decode),
    "strip": _strip,
    "replace": _replace,
    "regex_replace": _regex_replace,
    "split": _split,
    "map": _map,
    "query_param": _query_param,
    "template": _template,
}
