"""JSON-LD, microdata and OpenGraph, as JSON objects."""

import html
import re
from collections.abc import Iterator
from typing import Any

from declarative.extract.document import Document
from declarative.extract.select import jsontext
from declarative.extract.select.microdata import add_property, microdata
from rubberneck.web.elements import Element

# Only with its semicolon: `&copy=1` in a URL is no entity.
_ENTITY = re.compile(r"&#?\w{1,32};")
_OPEN_GRAPH = ("og:", "article:", "book:", "music:", "product:", "profile:", "video:")
_MAX_DEPTH = 50
# References can multiply. Past this many values for one object, they stay as references.
_MAX_FILLED = 20_000


def objects(document: Document, scope: Element, types: tuple[str, ...]) -> list[dict[str, Any]]:
    """The objects of these types: those at the top, in page order, then those inside others."""
    key = ("structured", scope)
    if key not in document.memo:
        linked, unread = _json_ld(scope)
        document.memo[key] = [*linked, *microdata(document, scope), *_open_graph(scope)], unread
    everything: list[dict[str, Any]] = document.memo[key][0]
    broken: list[str] = document.memo[key][1]
    if broken:
        document.note("unreadable", "a block of JSON-LD is not readable as JSON", broken[0])
    wanted = {_type_key(name) for name in types}
    if "all" in wanted:
        return everything
    found = [one for one in everything if _is_of(one, wanted)]
    others = [one for one in everything if not _is_of(one, wanted)]
    known = {_identity(one) for one in found}
    for one in _inside(others, wanted):
        if (identity := _identity(one)) is None or identity not in known:
            known.add(identity)
            found.append(one)
    return found


def _type_key(name: str) -> str:
    return re.split("[/#:]", name.strip())[-1].lower()


def _is_of(one: dict[str, Any], wanted: set[str]) -> bool:
    names = one.get("@type")
    return any(isinstance(n, str) and _type_key(n) in wanted for n in (names if isinstance(names, list) else [names]))


def _identity(one: dict[str, Any]) -> str | None:
    identity = one.get("@id")
    return identity if isinstance(identity, str) else None


def _inside(value: Any, wanted: set[str]) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and _is_of(value, wanted):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _inside(inner, wanted)


def _json_ld(scope: Element) -> tuple[list[dict[str, Any]], list[str]]:
    """The objects, and the blocks that could not be read."""
    broken = []
    tops: list[dict[str, Any]] = []
    for script in scope.iter("script"):
        if "ld+json" in script.get("type", "").lower() and (source := (script.text or "").strip()):
            try:
                tops += _tops(_decoded(jsontext.parse_blocks(source)))
            except jsontext.BadJson:
                broken.append(source)
    references = _References(tops)
    return [references.filled(top) for top in tops], broken


def _decoded(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value) if "&" in value else value
    if depth > _MAX_DEPTH:
        raise jsontext.BadJson("it is nested too deeply")
    if isinstance(value, list):
        return [_decoded(inner, depth + 1) for inner in value]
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


class _References:
    """Fills in `{"@id": ...}` from the object that has that id."""

    def __init__(self, tops: list[dict[str, Any]]) -> None:
        self._defined: dict[str, dict[str, Any]] = {}
        self._page_room = 50 * _MAX_FILLED
        self._room = 0
        waiting: list[Any] = list(tops)
        for value in waiting:
            if isinstance(value, dict):
                if (identity := _identity(value)) is not None:
                    self._defined[identity] = value | self._defined.get(identity, {})
                waiting += value.values()
            elif isinstance(value, list):
                waiting += value

    def filled(self, top: dict[str, Any]) -> dict[str, Any]:
        self._room = granted = min(_MAX_FILLED, self._page_room)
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
            is_reference = depth > 0 and value.keys() <= {"@id", "@type"}
            if is_reference and identity not in within and self._room > 0 and depth < _MAX_DEPTH:
                value = self._defined[identity] | value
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
