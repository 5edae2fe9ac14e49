"""JSON-LD, microdata and OpenGraph, as JSON objects."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from declarative.extract.document import Document
from declarative.extract.select import jsontext
from declarative.extract.select.microdata import add_property, microdata
from declarative.extract.select.nodes import as_list
from rubberneck.web.tree.elements import Element

# Only with its semicolon: `&copy=1` in a URL is no entity.
_ENTITY = re.compile(r"&#?\w{1,32};")
_ESCAPED_START = re.compile(r"""[^"'&]*+&(?:quot|#0*34|#x0*22);""", re.IGNORECASE)
_OPEN_GRAPH = ("og:", "article:", "book:", "music:", "product:", "profile:", "video:")
_PRICE_NAME = "(?:low|high|min|max)?price(?::amount)?"
_DOUBTFUL = r"[0-9]{1,3}\.[0-9]{3}"
_JSON_PRICE = re.compile(rf'\b{_PRICE_NAME}"\s*+:\s*+(?:\[|\{{[^{{}}]*?"@value"\s*+:)?\s*+"\s*+({_DOUBTFUL})', re.I)
_MAX_DEPTH = 50
# References can multiply. Past this many values for one object, they stay as references.
_MAX_FILLED = 20_000
# But an object of so few values is still filled in, if it is within so many others, as an offer's seller is.
_SMALL = 50
_NEAR = 2


def objects(document: Document, scope: Element, types: tuple[str, ...]) -> list[dict[str, Any]]:
    """The objects of these types: those at the top, in page order, then those inside others."""
    key = ("structured", scope)
    if key not in document.memo:
        document.memo[key] = *_json_ld(scope), [*microdata(document, scope), *_open_graph(scope)]
    linked, broken, rest = document.memo[key]
    if broken:
        document.note("unreadable", "a block of JSON-LD is not readable as JSON", broken[0], id="unreadable-json-ld")
    wanted = {_type_key(name) for name in types}
    if "all" in wanted:
        return [*_distinct(linked), *rest]
    found = _distinct(thing for thing in linked if _is_of(thing, wanted))
    found += [thing for thing in rest if _is_of(thing, wanted)]
    others = [thing for thing in (*linked, *rest) if not _is_of(thing, wanted)]
    known = {_identity(thing) for thing in found}
    for thing in _inside(others, wanted):
        identity = _identity(thing)
        if identity is None or identity not in known:
            known.add(identity)
            found.append(thing)
    return found


def is_stated_price(document: Document, text: str) -> bool:
    """Whether the text is a price such as `1.659` that the page gives to search engines, with a decimal point."""
    if not re.fullmatch(_DOUBTFUL, text):
        return False
    if "prices" not in document.memo:
        document.memo["prices"] = set(_stated_prices(document))
    return text in document.memo["prices"]


def _stated_prices(document: Document) -> Iterator[str]:
    source = document.response.text
    if document.format.name != "html" or jsontext.starts_as_json(source):
        if "schema.org" in source:
            yield from _JSON_PRICE.findall(source)
        return
    for element in document.tree().iter("*"):
        if _is_json_ld(element):
            yield from _JSON_PRICE.findall(element.text or "")
        elif re.search(rf"\b{_PRICE_NAME}\b", element.get("itemprop") or element.get("property") or "", re.I):
            yield element.get("content", "").strip()


def _is_json_ld(element: Element) -> bool:
    return element.tag == "script" and "ld+json" in element.get("type", "").lower()


def _type_key(name: str) -> str:
    return re.split("[/#:]", name.strip())[-1].lower()


def _is_of(thing: dict[str, Any], wanted: set[str]) -> bool:
    return any(isinstance(name, str) and _type_key(name) in wanted for name in as_list(thing.get("@type")))


def _identity(thing: dict[str, Any]) -> str | None:
    identity = thing.get("@id")
    return identity if identity and isinstance(identity, str) else None


def _inside(value: Any, wanted: set[str]) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and _is_of(value, wanted):
        yield value
    elif isinstance(value, dict):
        for inner in value.values():
            yield from _inside(inner, wanted)
    elif isinstance(value, list):
        for inner in value:
            yield from _inside(inner, wanted)


def _json_ld(scope: Element) -> tuple[list[dict[str, Any]], list[str]]:
    """The objects, and the blocks that could not be read."""
    broken = []
    tops: list[dict[str, Any]] = []
    for script in scope.iter("script"):
        if _is_json_ld(script) and (source := (script.text or "").strip()):
            try:
                tops += _tops(
                    _decoded(jsontext.parse_blocks(_unescaped(source) if _ESCAPED_START.match(source) else source))
                )
            except jsontext.BadJson:
                broken.append(source)
    references = _References(tops)
    return [references.filled(top) for top in tops], broken


def _distinct(linked: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """The first object of each id, which has been filled in from the others."""
    first: dict[object, dict[str, Any]] = {}
    for thing in linked:
        first.setdefault(_identity(thing) or id(thing), thing)
    return list(first.values())


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _decoded(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return _unescaped(value)
    if depth > _MAX_DEPTH:
        raise jsontext.BadJson("it is nested too deeply")
    if isinstance(value, list):
        return [_decoded(inner, depth + 1) for inner in value]
    if isinstance(value, dict) and "@value" in value:
        return _decoded(value["@value"], depth + 1)
    if isinstance(value, dict):
        return {key: _decoded(inner, depth + 1) for key, inner in value.items()}
    return value


def _tops(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for inner in value:
            yield from _tops(inner)
    elif isinstance(value, dict):
        if "@type" in value or "@graph" not in value:
            yield {key: inner for key, inner in value.items() if key != "@graph"}
        yield from _tops(value.get("@graph"))


def _merged(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """Two objects as one. Where they differ, the first is right unless its value is empty."""
    return first | {key: value for key, value in second.items() if first.get(key) in (None, "", [], {})}


def _is_small(thing: dict[str, Any]) -> bool:
    values: list[Any] = [thing]
    for value in values:
        if isinstance(value, dict | list):
            values += islice(value.values() if isinstance(value, dict) else value, _SMALL)
        if len(values) > _SMALL:
            return False
    return True


class _References:
    """Makes one object of all that have the same `@id`, and fills it in wherever that id stands."""

    def __init__(self, tops: list[dict[str, Any]]) -> None:
        self._defined: dict[str, dict[str, Any]] = {}
        self._page_room = 50 * _MAX_FILLED
        self._room = 0
        waiting: list[Any] = list(tops)
        for value in waiting:
            if isinstance(value, dict):
                if (identity := _identity(value)) is not None:
                    self._defined[identity] = _merged(self._defined.get(identity, {}), value)
                waiting += value.values()
            elif isinstance(value, list):
                waiting += value

    @cached_property
    def _small(self) -> set[str]:
        return {identity for identity, thing in self._defined.items() if _is_small(thing)}

    def filled(self, top: dict[str, Any]) -> dict[str, Any]:
        granted = min(_MAX_FILLED, self._page_room)
        self._room = granted
        filled: dict[str, Any] = self._fill(top, (), 0)
        self._page_room -= granted - self._room
        return filled

    def _fill(self, value: Any, within: tuple[str, ...], depth: int) -> Any:
        self._room -= 1
        if isinstance(value, list):
            return [self._fill(inner, within, depth + 1) for inner in value]
        if not isinstance(value, dict):
            return value
        if (identity := _identity(value)) is not None:
            has_room = self._room > 0 or (len(within) <= _NEAR and identity in self._small)
            if depth == 0 or (identity not in within and has_room and depth < _MAX_DEPTH):
                value = _merged(value, self._defined[identity])
            within += (identity,)
        return {key: self._fill(inner, within, depth + 1) for key, inner in value.items()}


def _open_graph(scope: Element) -> list[dict[str, Any]]:
    """One object, whose keys are the properties without `og:`."""
    found: dict[str, Any] = {}
    for meta in scope.iter("meta"):
        name = (meta.get("property") or meta.get("name") or "").strip().lower()
        if name.startswith(_OPEN_GRAPH) and (content := meta.get("content", "").strip()):
            name = name.removeprefix("og:")
            if found.get(name) != content:
                add_property(found, name, content)
    return [{"@type": "OpenGraph", **found}] if found else []
