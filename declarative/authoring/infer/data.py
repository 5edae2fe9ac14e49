"""Values in a page's structured data, and in JSON that its scripts hold."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import steps
from declarative.definition.model import Field, Selection

_PLAIN_KEY = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_ASSIGNED = re.compile(r"""\b([A-Za-z_]\w{2,40})\s*=\s*(?=\[\s*\{|\{\s*["']|JSON\.parse\()""", re.ASCII)
_ALL = Field(name="", selection=Selection(json="@"))
_MOST_ASSIGNED = 4
_MAX_DEPTH = 12


def data_candidates(region: Region) -> Iterator[tuple[Selection, float, Any]]:
    """Each value, or list of values, with a selection for it and that one's cost."""
    if not region.is_markup:
        yield from _candidates(Selection(), json_of(region), 0.0)
        return
    for name, found in structured(region):
        # OpenGraph's texts are written for previews, and are often cut short.
        yield from _candidates(Selection(structured=(name,)), found, 1.8 if name == "OpenGraph" else 0.9)
    for outer, found in scripts_json(region):
        yield from _candidates(outer, found, 3.0)


def structured(region: Region) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of its structured data, with the name of its type."""
    for found in region.select(Selection(structured=("all",))):
        kind = found.get("@type")
        kind = kind[0] if isinstance(kind, list) and kind else kind
        if isinstance(kind, str) and (name := re.split("[/#:]", kind)[-1]):
            yield name, found


def json_of(region: Region) -> Any:
    return region.read(_ALL) if region.node is None else region.node


def scripts_json(region: Region) -> Iterator[tuple[Selection, Any]]:
    """What scripts hold as JSON, or assign to a name, each with a selection to which only a path has to be added."""
    for script in region.root.iter("script"):
        if script.get("type", "").lower() == "application/json":
            named = steps(script)[0].css
            options = [Selection(css=('script[type="application/json"]' if named == "script" else named,))]
        else:
            names = dict.fromkeys(_ASSIGNED.findall(script.text or ""))
            options = [
                Selection(css=("script",), regex=re.compile(rf"\b{name}\s*=\s*(.+)", re.DOTALL)) for name in names
            ]
        for outer in options[:_MOST_ASSIGNED]:
            if found := region.read(replace(_ALL, selection=replace(outer, json="@"))):
                yield outer, found


def path_to(path: str, key: str) -> str:
    name = key if _PLAIN_KEY.fullmatch(key) else json.dumps(key, ensure_ascii=False)
    return f"{path}.{name}" if path else name


def _candidates(outer: Selection, data: Any, cost: float) -> Iterator[tuple[Selection, float, Any]]:
    for path, value in leaves(data):
        yield replace(outer, json=path), cost + 0.1 * path.count(".") + 1.5 * len(re.findall(r"\[\d", path)), value


def leaves(data: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each value by its JMESPath. One in an array is given by its place, and as a list for all its like."""
    if depth > _MAX_DEPTH:
        return
    if isinstance(data, dict):
        for key, inner in data.items():
            if not key.startswith("@"):
                yield from leaves(inner, path_to(path, key), depth + 1)
    elif isinstance(data, list):
        for index, inner in enumerate(data):
            for rest, value in leaves(inner, "_", depth + 1):
                yield f"{path}[{index}]{rest[1:]}", value
                yield f"{path}[]{rest[1:]}", [value]
    elif data is not None:
        yield path, data
