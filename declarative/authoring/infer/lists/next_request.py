"""How to ask an API for the next page: by a link, a cursor, or a parameter that counts."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from declarative.authoring.infer.data import json_of, leaves
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.definition.model import Field, LinkRule, Next, Selection
from rubberneck.web import urls

_LINK = re.compile(r"(?:https?://|[/?])\S+")
_PAGE = re.compile(r"_?(?:current_?)?(?:page|pg|p)(?:_?(?:number|num|no|index))?|page\[number\]", re.IGNORECASE)
_OFFSET = re.compile(r"_?(?:offset|skip|start|from|start_?(?:index|at))|page\[offset\]", re.IGNORECASE)
_CURSOR = {"cursor", "token", "after", "continuation"}
_BACK = {"prev", "previous", "before", "start", "current"}


def next_request(page: Region, count: int) -> Next | None:
    """`count` is the number of items on this page."""
    # What is in an array belongs to an item.
    values = {path: value for path, value in leaves(json_of(page)) if "[" not in path and value != ""}
    query = dict(parse_qsl(urlsplit(page.response.url).query))
    more = next((path for path, value in values.items() if value is True and words(path) & {"more", "next"}), None)
    condition = Field(name="while", selection=Selection(json=more)) if more else None
    for selection, keys in _ways(page, values, query, count):
        return Next(rule=LinkRule(selection=selection), condition=condition if "param" in keys else None, **keys)
    return None


def _ways(
    page: Region, values: dict[str, Any], query: dict[str, str], count: int
) -> Iterator[tuple[Selection | None, dict[str, Any]]]:
    """The surest first."""
    if urls.link_header(page.response.headers.get("link", ""), "next"):
        yield Selection(response_header="Link"), {}
    onward = {
        path: value
        for path, value in values.items()
        if words(path) & {"next", *_CURSOR} and not words(path) & _BACK and not isinstance(value, bool)
    }
    yield from ((Selection(json=path), {}) for path, value in onward.items() if _LINK.fullmatch(str(value)))
    for path, value in onward.items():
        if name := _parameter_for(path, value, query):
            yield Selection(json=path), {"param": name}
    said = {path.rpartition(".")[2]: str(value) for path, value in values.items()}
    for name, text in (*query.items(), *said.items()):
        if text.isdecimal() and _PAGE.fullmatch(name):
            name = name if name in query else re.sub(r"(?i)current_?p", "p", name)
            yield None, {"param": name, "start": 1 if name in query else int(text)}
        elif text.isdecimal() and _OFFSET.fullmatch(name):
            # A server may give fewer than its `limit` asks for, and a step of that would pass over items.
            yield None, {"param": name, "start": 0, "step": count}


def _parameter_for(path: str, value: Any, query: dict[str, str]) -> str | None:
    """The one that takes this cursor: `next_cursor` is for `cursor`, and GraphQL's `endCursor` for `after`."""
    key = path.rpartition(".")[2]
    if "next" not in words(path) and not words(key) & {"cursor", "after", "continuation"}:
        return None
    given = [name for name in query if words(name) & (words(key) - {"next"} or _CURSOR | {"page", "offset"})]
    name = re.sub(r"(?i)^next[_-]?(.?)", lambda found: found[1].lower(), key)
    if given or name:
        return given[0] if given else "after" if "end" in words(key) else name
    return "page" if value == 2 else "offset" if isinstance(value, int) else "cursor"
