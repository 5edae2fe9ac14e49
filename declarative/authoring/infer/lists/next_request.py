"""How to ask an API for the next page: by a link, a cursor, or a parameter that counts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from declarative.authoring.infer.data import json_of, path_to
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.definition.model import Field, LinkRule, Next, Selection
from rubberneck.web import urls

PAGE = re.compile(
    r"_?(?:current_?)?(?:paged?|pg|p)(?:_?(?:number|num|no|index))?|\w+\[(?:page|number)\]", re.IGNORECASE
)
OFFSET = re.compile(r"[_$]?(?:offset|skip|start|from|start_?(?:index|at))|page\[offset\]", re.IGNORECASE)
_LINK = re.compile(r"(?:https?://|[/?])\S+")
_CURSOR = {"cursor", "token", "after", "continuation", "continue", "bookmark", "marker"}
_BACK = {"prev", "previous", "before", "start", "current"}
_DEEPEST = 6


def next_requests(page: Region, count: int) -> Iterator[Next]:
    """Give the rules that an answer with `count` items has signs of, the surest first."""
    values = envelope(page)
    query = query_of(page.response.url)
    more = next((path for path, value in values.items() if value is True and words(path) & {"more", "next"}), None)
    condition = Field(name="while", selection=Selection(json=more)) if more else None
    yield from by_header(page)
    yield from _by_link(page, values)
    for rule in (*_by_cursor(values, query), *_by_counting(values, query, count)):
        yield replace(rule, condition=condition)


def by_header(page: Region) -> Iterator[Next]:
    if urls.link_header(page.response.headers.get("link", ""), "next"):
        yield Next(rule=LinkRule(selection=Selection(response_header="Link")))


def usual_parameters(count: int) -> Iterator[Next]:
    """Give rules for the parameters that most sites count with, to be tried where a page names none."""
    # From 0 first: counting from 1 would also find new items there, but pass over a page.
    yield Next(rule=LinkRule(), param="page", start=0)
    yield Next(rule=LinkRule(), param="page")
    for name in ("offset", "skip", "start"):
        yield Next(rule=LinkRule(), param=name, start=0, step=count)


def envelope(page: Region) -> dict[str, Any]:
    """Give the values that an answer has outside its arrays, by their paths."""
    return dict(_scalars(json_of(page), "", 0))


def query_of(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))


def _scalars(data: Any, path: str, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(data, dict) and depth < _DEEPEST:
        for key, inner in data.items():
            yield from _scalars(inner, path_to(path, key), depth + 1)
    elif isinstance(data, str | int | float) and data != "":
        yield path, data


def _onward(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        path: value
        for path, value in values.items()
        if (words(path) & {"next", *_CURSOR} or (_key(path) == "offset" and not str(value).isdecimal()))
        and not words(path) & _BACK
        and not isinstance(value, bool)
    }


def _key(path: str) -> str:
    return path.rpartition(".")[2].strip('"')


def _by_link(page: Region, values: Mapping[str, Any]) -> Iterator[Next]:
    paths = [path for path, value in _onward(values).items() if _LINK.fullmatch(str(value))]
    data = json_of(page)
    if isinstance(data, dict):
        for key, links in data.items():
            if "link" in key.lower() and isinstance(links, list):
                for kind, address in (("rel", "href"), ("relation", "url")):
                    if any(isinstance(link, dict) and link.get(kind) == "next" for link in links):
                        paths.append(f"{path_to('', key)}[?{kind}=='next'].{address}")
    for path in paths:
        yield Next(rule=LinkRule(selection=Selection(json=path)))


def _by_cursor(values: Mapping[str, Any], query: Mapping[str, str]) -> Iterator[Next]:
    cursors = {path: value for path, value in _onward(values).items() if not _LINK.fullmatch(str(value))}
    # In a continuation object, the key that repeats the object's name says only how to go on, and not from where.
    for path in sorted(cursors, key=lambda path: path.startswith(f"{_key(path)}.")):
        for name in dict.fromkeys(_parameters_for(path, cursors[path], query)):
            yield Next(rule=LinkRule(selection=Selection(json=path)), param=name)


def _parameters_for(path: str, value: Any, query: Mapping[str, str]) -> Iterator[str]:
    """Name those that may take a cursor: `next_cursor` is for `cursor`, and GraphQL's `endCursor` for `after`."""
    key = _key(path)
    if "next" not in words(path) and not words(path) & (_CURSOR - {"token"}) and key != "offset":
        return
    hints = words(key) - {"next"} or _CURSOR | {"page", "offset"}
    yield from (name for name in query if words(name) & hints)
    name = re.sub(r"(?i)^next[_-]?(.?)", lambda found: found[1].lower(), key)
    if "end" in words(key):
        yield "after"
    elif name:
        yield name
    elif isinstance(value, int):
        yield "page" if value == 2 else "offset"
    yield from ("cursor", key)


def _by_counting(values: Mapping[str, Any], query: Mapping[str, str], count: int) -> Iterator[Next]:
    said = {_key(path): str(value) for path, value in values.items()}
    # Some take it as they give it, inside an object.
    for path, value in values.items():
        *outer, key = path.split(".")
        if outer and PAGE.fullmatch(key) and isinstance(value, int):
            said[f"{outer[-1]}[{key}]"] = str(value)
    for name, text in (*query.items(), *said.items()):
        if not text.isdecimal():
            continue
        if PAGE.fullmatch(name) and name in query:
            yield Next(rule=LinkRule(), param=name)
        elif PAGE.fullmatch(name):
            yield Next(rule=LinkRule(), param=re.sub(r"(?i)current_?p", "p", name), start=int(text))
        elif OFFSET.fullmatch(name):
            # A server may give fewer than its `limit` asks for, and a step of that would pass over items.
            yield Next(rule=LinkRule(), param=name, start=0 if name in query else int(text), step=count)
