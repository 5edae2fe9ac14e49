"""The selection that gives each item's own value, where it is known which those are."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from declarative.authoring.infer.candidates import candidates
from declarative.authoring.infer.locations import Location
from declarative.authoring.infer.prices import text_at
from declarative.authoring.infer.region import Region
from declarative.definition.model import Field, Selection

# For each item. A selector that misses some can be given a fallback; one that is wrong for some cannot.
_MISSING, _WRONG, _STRAY = 3.0, 9.0, 2.0
_TURNS = 3
_JUDGED = 40


def value_at(region: Region, location: Location, field: Field) -> Any:
    """What the field would give, if its selector led there."""
    return region.at(text_at(region, location)).read(replace(field, selection=location.reading))


def fitted(
    field: Field, cells: Mapping[Region, Location], wanted: Mapping[Region, Any], *, is_new: bool
) -> Field | None:
    """The field with a selection that gives what is `wanted` in each item. `cells` say where some of that is.

    Unless it `is_new`, the selection that it has is one to improve on.
    """
    best, lowest = (None, math.inf) if is_new else (field, 2.0 + _penalty(field, wanted, math.inf))
    tried: set[Region] = set()
    for _ in range(_TURNS):
        unmet = [one for one in cells if one not in tried and (best is None or one.read(best) != wanted[one])]
        if not unmet:
            break
        tried.add(item := unmet[len(unmet) // 2])
        before, judged = best, 0
        base = 0.0 if before is None else lowest - _penalty(before, wanted, math.inf)
        for selection, cost in candidates(item, cells[item], field.name):
            if cost >= lowest or judged >= _JUDGED + 20 * (":" in "".join(selection.css)):
                continue
            if item.read(alone := replace(field, selection=selection)) != wanted[item]:
                continue
            judged += 1
            joined = [replace(field, selection=one) for one in _joined(before.selection, selection)] if before else []
            for option, own in ((alone, cost), *((one, base + 0.5 + cost * 0.2) for one in joined)):
                if (total := own + _penalty(option, wanted, lowest - own)) < lowest:
                    best, lowest = option, total
    return best


def _penalty(field: Field, wanted: Mapping[Region, Any], most: float) -> float:
    total = 0.0
    for item, value in wanted.items():
        if (found := item.read(field)) != value:
            total += _MISSING if found in (None, []) else _STRAY if value is None else _WRONG
            if total >= most:
                break
    return total


def _joined(first: Selection, second: Selection) -> Iterator[Selection]:
    """Each as the other's fallback, if both are plain CSS."""
    first = replace(first, at=second.at)
    if replace(first, css=second.css) == second and first.css and second.css:
        parts: Sequence[tuple[str, ...]] = first.css, second.css
    elif all(one.css and one == Selection(css=one.css, attr=one.attr) for one in (first, second)):
        parts = [tuple(f"{css}::attr({one.attr})" if one.attr else css for css in one.css) for one in (first, second)]
        first = Selection()
    else:
        return
    yield replace(first, css=parts[0] + parts[1])
    yield replace(first, css=parts[1] + parts[0])
