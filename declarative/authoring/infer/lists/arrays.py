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
from declarative.definition.model import Each, Field, Selection, Transform

_DEEPEST = 10
_MOST_FIELDS = 40
_ADDRESS = re.compile(r"/\S+")
_NOT_DATA = {"menu", "nav", "navigation", "footer", "filters", "facets", "breadcrumbs", "links", "locales", "languages"}
# These only wrap a value, and say nothing of it.
_WRAPPERS = {"node", "attributes", "fields", "data", "item", "source", "offers", "value", "rendered"}
# Where else the API has this record and those related to it.
_LINK_OBJECT = re.compile(r"(?:^|\.)(?:_links\b|links(?:\[\])?\.(?:self|related|rel)\b|links\b.*\.href$)")
_MARKUP = re.compile(r"</[a-z][a-z\d]*>|<(?:br|img|hr)\b[^<>]*>|&(?:#\d+|#x[\da-f]+|amp|lt|gt|quot|nbsp|hellip);")
_HEADER_KEYS = {"columns", "cols", "fields", "headers", "header", "names", "keys", "schema"}


class Array(NamedTuple):
    """`share` is how much of its JSON it is. Where its rows are arrays, `names` has a name for each place in them."""

    each: Each
    items: list[dict[str, Any]]
    score: float
    share: float
    names: Sequence[str] = ()


class _Rows(NamedTuple):
    path: str
    objects: list[dict[str, Any]]
    size: int
    names: Sequence[str] = ()


def arrays(page: Region) -> list[Array]:
    """The arrays of objects or of named rows, with the likeliest to be the main list first."""
    if page.is_markup:
        listed = Selection(structured=("ItemList",))
        sources = [*scripts_json(page), *((listed, found) for found in page.select(listed)[:1])]
    else:
        sources = [(Selection(), json_of(page))]
    found = []
    for outer, data in sources:
        size = len(json.dumps(data))
        for rows in _arrays(data, "", [data]):
            varied = sum(len(set(map(str, values))) > 1 for values in _columns(rows.objects[:20]).values())
            score = len(rows.objects) ** 0.6 * math.log1p(varied)
            if words(rows.path) & _NOT_DATA or rows.path.rpartition(".")[2] in ("columns", "cols"):
                score *= 0.2
            each = Each(selection=replace(outer, json=rows.path or "@"))
            found.append(Array(each, rows.objects, score + 0.1, rows.size / size, rows.names))
    return sorted(found, key=lambda array: -array.score * (0.5 + array.share))


def json_fields(items: Sequence[Region], *, keep_keys: bool = False) -> list[Field]:
    """Give one for each value of these objects, but for those that are the same in all.

    With `keep_keys`, each of their own keys is kept, as a table's columns are: it may differ or be filled later.
    """
    fields: dict[str, Field] = {}
    objects = [json_of(item) for item in items]
    columns = _columns(objects)
    kept = _plain_keys(objects) if keep_keys else {}
    for path in kept:
        columns.setdefault(path, [None])
    for path, values in sorted(columns.items(), key=lambda column: column[0].count(".") > 1):
        is_constant = len(items) > 2 and len(values) == len(items) and len(set(map(str, values))) == 1
        is_noise = "__typename" in path or _LINK_OBJECT.search(path)
        if not is_noise and (path in kept or (not is_constant and len(values) >= len(items) / 10)):
            field = json_field(unused(name_for(path), fields), Selection(json=path), values[0], items)
            fields[field.name] = field
    return list(fields.values())[:_MOST_FIELDS]


def row_fields(names: Sequence[str], rows: Sequence[Region]) -> list[Field]:
    """Give a field for each name of rows that are arrays."""
    fields: dict[str, Field] = {}
    for place, written in enumerate(names):
        name = unused(plain_name(written) or f"column_{place + 1}", fields)
        values = (row.node[place] for row in rows if place < len(row.node))
        first = next((value for value in values if value is not None), None)
        fields[name] = json_field(name, Selection(json=f"[{place}]"), first, rows)
    return list(fields.values())


def json_field(name: str, selection: Selection, value: Any, regions: Sequence[Region]) -> Field:
    field = Field(name=name, selection=selection, many=isinstance(value, list))
    if not isinstance(value, str):
        return field
    if _ADDRESS.fullmatch(value) and words(name) & {"url", "link", "href", "image", "src"}:
        return replace(field, type="url")
    if holds_html(field, regions):
        return replace(field, transforms=(Transform("strip_html"),))
    # Digits that JSON keeps as text are a code, unless they are a price.
    return typed(field, regions) if not value.isdecimal() or "price" in name else field


def name_for(path: str) -> str:
    keys = [plain_name(key) for key in path.split(".")]
    return "_".join([key for key in keys if key and key not in _WRAPPERS][-2:]) or keys[-1] or "value"


def holds_html(field: Field, regions: Sequence[Region]) -> bool:
    """Tell whether some values have tags or entities. Under a key such as `rendered`, later ones will."""
    if (field.selection.json or "").endswith(".rendered"):
        return True
    return any(isinstance(text := region.read(field), str) and _MARKUP.search(text) for region in regions)


def _plain_keys(objects: Sequence[Any]) -> dict[str, None]:
    """Give the paths of the objects' own keys that hold no object or array."""
    entries = [entry for record in objects if isinstance(record, dict) for entry in record.items()]
    nested = {key for key, value in entries if isinstance(value, dict | list)}
    return {path_to("", key): None for key, _ in entries if key not in nested and not key.startswith("@")}


def _columns(objects: Sequence[Any]) -> dict[str, list[Any]]:
    columns = defaultdict(list)
    for record in objects:
        for path, value in dict(leaves(record)).items():
            if value != "" and not re.search(r"\[\d|\[\].*\[\]", path) and path.count(".") < 4:
                columns[path].append(value)
    return columns


def _arrays(data: Any, path: str, around: Sequence[Any]) -> Iterator[_Rows]:
    """Find the arrays in a value. `around` are the values that it is in, the nearest first."""
    if len(around) > _DEEPEST:
        return
    if isinstance(data, dict):
        values = list(data.values())
        if len(values) > 2 and all(_has_the_keys_of(values[0], value) for value in values):
            yield _Rows(f"{path}.*" if path else "*", values, len(json.dumps(values)))  # objects by their ids
            return
        for key, inner in data.items():
            yield from _arrays(inner, path_to(path, key), [data, *around])
    elif not isinstance(data, list) or not data:
        return
    elif objects := [entry for entry in data if isinstance(entry, dict)]:
        yield _Rows(path, objects, len(json.dumps(objects)))
        # A few objects may be sections, or the answers to a page's queries, with the list inside one.
        if len(data) < 4:
            for index, inner in enumerate(data):
                nested = _arrays(inner, f"{path}[{index}]", [data, *around])
                yield from (rows for rows in nested if len(rows.objects) > 3)
    elif all(isinstance(row, list) for row in data):
        yield from _named_rows(data, path, around)


def _has_the_keys_of(first: Any, other: Any) -> bool:
    return isinstance(first, dict) and isinstance(other, dict) and bool(other) and other.keys() == first.keys()


def _named_rows(rows: list[list[Any]], path: str, around: Sequence[Any]) -> Iterator[_Rows]:
    """Give rows that are arrays, if their names are beside them or in the first row."""
    size = len(json.dumps(rows))
    names = next((found for outer in around for found in _headers(outer, len(rows[0]), 0)), None)
    if names is None and len(rows) > 2 and _are_names(rows[0]) and not re.search(r"\b\d", " ".join(rows[0])):
        names = rows[0]
        rows = rows[1:]
        path += "[1:]"
    if names:
        yield _Rows(path, [dict(zip(names, row, strict=False)) for row in rows], size, names)


def _headers(data: Any, width: int, depth: int) -> Iterator[list[str]]:
    if not isinstance(data, dict) or depth > 3:
        return
    # The key's name decides only between several arrays of that length.
    for _, inner in sorted(data.items(), key=lambda entry: not words(entry[0]) & _HEADER_KEYS):
        if isinstance(inner, list) and len(inner) == width:
            names = list(map(_column_name, inner))
            if _are_names(names):
                yield names
        yield from _headers(inner, width, depth + 1)


def _column_name(column: Any) -> Any:
    if isinstance(column, dict):
        return next((column[key] for key in ("name", "label", "title", "text", "id") if column.get(key)), None)
    return column


def _are_names(values: Sequence[Any]) -> bool:
    return bool(values) and all(isinstance(value, str) for value in values) and len(set(values)) == len(values)
