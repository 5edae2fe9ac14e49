"""Lists in JSON: an answer of an API, or what a page's scripts hold."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from declarative.authoring.infer.data import json_of, leaves, path_to, scripts_json
from declarative.authoring.infer.naming import plain_name, unused
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.authoring.infer.types import typed
from declarative.definition.model import Each, Field, Selection

_DEEPEST = 10
_MOST_FIELDS = 40
_ADDRESS = re.compile(r"/\S+")
_NOT_DATA = {"menu", "nav", "navigation", "footer", "filters", "facets", "breadcrumbs", "links", "locales", "languages"}
# These only wrap a value, and say nothing of it.
_WRAPPERS = {"node", "attributes", "fields", "data", "item", "source", "offers", "value", "rendered"}


class Array(NamedTuple):
    """`share` is how much of its JSON it is."""

    each: Each
    items: list[dict[str, Any]]
    score: float
    share: float


def arrays(page: Region) -> list[Array]:
    """The arrays of objects, with the likeliest to be the main list first."""
    if page.is_markup:
        listed = Selection(structured=("ItemList",))
        sources = [*scripts_json(page), *((listed, one) for one in page.select(listed)[:1])]
    else:
        sources = [(Selection(), json_of(page))]
    found = []
    for outer, data in sources:
        size = len(json.dumps(data))
        for path, objects in _arrays(data, "", 0):
            varied = sum(len(set(map(str, values))) > 1 for values in _columns(objects[:20]).values())
            score = len(objects) ** 0.6 * math.log1p(varied) * (0.2 if words(path) & _NOT_DATA else 1)
            each = Each(selection=replace(outer, json=path or "@"))
            found.append(Array(each, objects, score + 0.1, len(json.dumps(objects)) / size))
    return sorted(found, key=lambda one: -one.score * (0.5 + one.share))


def json_fields(items: Sequence[Region]) -> list[Field]:
    """One for each value of these objects, but for those that are the same in all."""
    fields: dict[str, Field] = {}
    columns = _columns([json_of(item) for item in items])
    for path, values in sorted(columns.items(), key=lambda column: column[0].count(".") > 1):
        is_constant = len(items) > 2 and len(values) == len(items) and len(set(map(str, values))) == 1
        if not is_constant and len(values) >= len(items) / 10 and "__typename" not in path:
            field = json_field(unused(name_for(path), fields), Selection(json=path), values[0], items)
            fields[field.name] = field
    return list(fields.values())[:_MOST_FIELDS]


def json_field(name: str, selection: Selection, value: Any, regions: Sequence[Region]) -> Field:
    field = Field(name=name, selection=selection, many=isinstance(value, list))
    if isinstance(value, str) and _ADDRESS.fullmatch(value) and words(name) & {"url", "link", "href", "image", "src"}:
        return replace(field, type="url")
    # Digits that JSON keeps as text are a code, unless they are a price.
    return typed(field, regions) if isinstance(value, str) and (not value.isdecimal() or "price" in name) else field


def name_for(path: str) -> str:
    keys = [plain_name(key) for key in path.split(".")]
    return "_".join([key for key in keys if key and key not in _WRAPPERS][-2:]) or keys[-1] or "value"


def _columns(objects: Sequence[Any]) -> dict[str, list[Any]]:
    columns = defaultdict(list)
    for one in objects:
        for path, value in dict(leaves(one)).items():
            if value != "" and not re.search(r"\[\d|\[\].*\[\]", path) and path.count(".") < 4:
                columns[path].append(value)
    return columns


def _arrays(data: Any, path: str, depth: int) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    if depth > _DEEPEST:
        return
    if isinstance(data, dict):
        values = list(data.values())
        if len(values) > 2 and all(isinstance(one, dict) and one and one.keys() == values[0].keys() for one in values):
            yield f"{path}.*" if path else "*", values  # objects by their ids
            return
        for key, inner in data.items():
            yield from _arrays(inner, path_to(path, key), depth + 1)
    elif isinstance(data, list) and (objects := [one for one in data if isinstance(one, dict)]):
        yield path, objects
        # A few objects may be sections, or the answers to a page's queries, with the list inside one.
        for index, inner in enumerate(data if len(data) < 4 else ()):
            yield from (one for one in _arrays(inner, f"{path}[{index}]", depth + 1) if len(one[1]) > 3)
