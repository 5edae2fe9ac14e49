"""The transforms. A new one is a function and an entry in TRANSFORMS."""

import re
from base64 import b64decode
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias
from urllib.parse import unquote

from declarative.definition.model import Lookup, Transform
from declarative.definition.template import Template, as_text, plain
from declarative.extract.document import Document
from declarative.extract.select.jsontext import json_safe
from declarative.extract.select.nodes import from_json, is_blank
from declarative.extract.select.text import text_of
from declarative.extract.values.lookups import Finder
from rubberneck.errors import UsageError
from rubberneck.web import regexes, urls
from rubberneck.web.tree import html

Functions: TypeAlias = Mapping[str, Callable[[Any], Any]]
# From a value, its page and the fields so far, to the values that it becomes.
Change: TypeAlias = Callable[[Any, Document, Mapping[str, Any]], list[Any]]

_WORD = re.compile(r"\w++(?>(?:['’]\w++)*)")


def compile_transform(transform: Transform, functions: Functions) -> Change:
    if transform.name == "python":
        return _python(transform.argument, functions)
    change = TRANSFORMS[transform.name](transform.argument)

    def over_arrays(value: Any, document: Document, values: Mapping[str, Any]) -> list[Any]:
        if not isinstance(value, list):
            return change(value, document, values)
        changed = (new for old in value if not is_blank(old) for new in change(old, document, values))
        return [[new for new in changed if not is_blank(new)]]

    return over_arrays


def _python(name: str, functions: Functions) -> Change:
    if name not in functions:
        raise UsageError(f"a transform calls the Python function '{name}', which the file under 'python' does not have")
    function = functions[name]
    return lambda value, document, values: [json_safe(function(json_safe(value)))]


def _on_text(function: Callable[[str], str | None]) -> Change:
    return lambda value, document, values: [function(as_text(value))]


def _title_case(text: str) -> str:
    return _WORD.sub(lambda word: word[0].capitalize(), text)


def _url_decode(text: str) -> str:
    try:
        return unquote(text, errors="strict")
    except UnicodeError:
        return unquote(text, "windows-1252")


def _strip_html(text: str) -> str:
    return text_of(html.parse_fragment(text))


def _base64(value: Any, document: Document, values: Mapping[str, Any]) -> list[Any]:
    """Decode base64, with or without its padding, and in the spelling for URLs too."""
    text = "".join(as_text(value).split()).rstrip("=")
    try:
        return [b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True).decode()]
    except ValueError:
        document.note("unreadable", "a value is not UTF-8 text in base64", value, id="unreadable-base64")
        return []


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
    return lambda value, document, values: [part.strip() for part in as_text(value).split(as_text(separator) or None)]


def _map(changes: Mapping[Any, Any]) -> Change:
    table = {as_text(old): plain(new) for old, new in changes.items()}
    return lambda value, document, values: [table.get(as_text(value), table.get("*", value))]


def _query_param(name: Any) -> Change:
    return _on_text(lambda url: urls.query_value(url, as_text(name)))


def _lookup(lookup: Lookup) -> Change:
    finder = Finder(lookup)

    def look_up(value: Any, document: Document, values: Mapping[str, Any]) -> list[Any]:
        return [from_json(row) for row in finder.find(value, document, document.placeholders(values))]

    return look_up


def _template(template: Template) -> Change:
    return lambda value, document, values: [template.render(document.placeholders({**values, "value": value}))]


TRANSFORMS: dict[str, Callable[[Any], Change]] = {
    "lower": lambda _: _on_text(str.lower),
    "upper": lambda _: _on_text(str.upper),
    "title_case": lambda _: _on_text(_title_case),
    "url_decode": lambda _: _on_text(_url_decode),
    "strip_html": lambda _: _on_text(_strip_html),
    "base64": lambda _: _base64,
    "strip": _strip,
    "replace": _replace,
    "regex_replace": _regex_replace,
    "split": _split,
    "map": _map,
    "query_param": _query_param,
    "lookup": _lookup,
    "template": _template,
}
