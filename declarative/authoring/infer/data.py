"""Values in a page's structured data, and in JSON that its scripts hold."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import steps
from declarative.definition.model import Selection

_PLAIN_KEY = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_MAX_DEPTH = 12


def data_candidates(region: Region) -> Iterator[tuple[Selection, float, Any]]:
    """Each value, or list of values, with a selection for it and that one's cost."""
    for found in region.select(Selection(structured=("all",))):
        kind = found.get("@type")
        kind = kind[0] if isinstance(kind, list) and kind else kind
        if isinstance(kind, str) and (name := re.split("[/#:]", kind)[-1]):
            # OpenGraph's texts are written for previews, and are often cut short.
            yield from _candidates(Selection(structured=(name,)), found, 1.8 if name == "OpenGraph" else 0.9)
    for script in region.root.iter("script"):
        if script.get("type", "").lower() == "application/json":
            named = steps(script)[0].css
            outer = Selection(css=('script[type="application/json"]' if named == "script" else named,))
            for found in region.select(replace(outer, json="@"))[:1]:
                yield from _candidates(outer, found, 3.0)


def _candidates(outer: Selection, data: Any, cost: float) -> Iterator[tuple[Selection, float, Any]]:
    for path, value in _leaves(data, "", 0):
        yield replace(outer, json=path), cost + 0.1 * path.count(".") + 1.5 * len(re.findall(r"\[\d", path)), value


def _leaves(data: Any, path: str, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > _MAX_DEPTH:
        return
    if isinstance(data, dict):
        for key, inner in data.items():
            if not key.startswith("@"):
                name = key if _PLAIN_KEY.fullmatch(key) else json.dumps(key, ensure_ascii=False)
                yield from _leaves(inner, f"{path}.{name}" if path else name, depth + 1)
    elif isinstance(data, list):
        for index, inner in enumerate(data):
            for rest, value in _leaves(inner, "_", depth + 1):
                yield f"{path}[{index}]{rest[1:]}", value
                yield f"{path}[]{rest[1:]}", [value]
    elif data is not None:
        yield path, data
