"""When a list's items are all new, proposes the list and columns of today's page that look like the known ones."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from declarative.authoring.infer.examples.listing import sample
from declarative.authoring.infer.lists.columns import fields_of
from declarative.authoring.infer.lists.each import each_for
from declarative.authoring.infer.lists.finder import repeats
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import words
from declarative.authoring.repair.diagnosis import Diagnosis, each_keys
from declarative.authoring.repair.lists import Values
from declarative.authoring.repair.targets import FieldTarget, Target, key_of
from declarative.definition.diagnostics import shown
from declarative.definition.model import Each, Field, Selection
from declarative.definition.yaml.selections import keys_of
from declarative.runs.wording.numbers import counted

_LISTS = 3
_LEAST_FIT = 0.6


def guessed(each: Each, targets: Mapping[str, Target], region: Region, pool: Sequence[Values]) -> list[Diagnosis]:
    """Nothing, unless one list has a likely column for each value that the known items had."""
    if region.node is not None or not region.is_markup or each.table:
        return []
    known = {name: [target.expected(item.get(name)) for item in pool] for name, target in targets.items()}
    known = {name: values for name, values in known.items() if any(one is not None for one in values)}
    for way in _ways(each, Outline(region.response, region.page)):
        items = [item for item in region.items(way) if item.texts]
        if known and len(items) > 1 and (chosen := _columns(targets, known, sample(items))):
            message = f"is a guess: the known items are gone, but it finds {counted(len(items), 'item')} like them"
            first = Diagnosis(
                at=each.selection.at, old=each_keys(each), new=each_keys(way), message=message, is_guess=True
            )
            found = [first] if way is not each else []
            return found + [
                _diagnosis(targets[name], selection, items, first if found else None)
                for name, selection in chosen.items()
                if selection is not targets[name].selection
            ]
    return []


def _ways(each: Each, page: Outline) -> Iterator[Each]:
    yield each
    for one in [one for one in repeats(page) if not one.is_aside][:_LISTS]:
        if best := each_for(page, [one.typical, *one.items], siblings=one.siblings):
            yield best[0]


def _columns(
    targets: Mapping[str, Target], known: Mapping[str, list[Any]], items: Sequence[Region]
) -> dict[str, Selection]:
    """A selection for each name, or none at all."""
    columns = fields_of(items)
    fits = [
        (fit + _hint(targets[name], column), name, selection, column)
        for name, values in known.items()
        for selection, column in ((targets[name].selection, None), *((one.selection, one) for one in columns))
        if (fit := _fit(targets[name], selection, values, items)) >= _LEAST_FIT
    ]
    chosen: dict[str, Selection] = {}
    taken: set[str] = set()
    for _, name, selection, _ in sorted(fits, key=lambda one: -one[0]):
        target = targets[name]
        values = key_of([target.read(item, selection) for item in items])
        if name not in chosen and (target.is_link or values not in taken):
            chosen[name] = selection
            taken |= set() if target.is_link else {values}
    return {name: chosen[name] for name in known} if len(chosen) == len(known) else {}


def _fit(target: Target, selection: Selection, known: Sequence[Any], items: Sequence[Region]) -> float:
    """From 0 to 1, by the values' shape and length, and by how many items have one."""
    found = [target.read(item, selection) for item in items]
    values = [one for one in found if one is not None]
    if not values or any(target.is_odd(item, one, known) for item, one in zip(items, found, strict=True)):
        return 0.0
    had = [one for one in known if one is not None]
    lengths = sorted(fmean(len(key_of(one)) for one in some) + 4 for some in (values, had))
    shape = fmean(target.likeness(one, had) for one in values)
    return shape * (0.6 + 0.4 * lengths[0] / lengths[1]) * (1 - abs(len(values) / len(found) - len(had) / len(known)))


def _hint(target: Target, column: Field | None) -> float:
    """What speaks for a column besides its values. None is the old selector, which speaks most."""
    if column is None:
        return 1.0
    kind = target.field.type if isinstance(target, FieldTarget) else "url"
    return (
        0.15 * (kind == column.type)
        + 0.2 * bool(words(target.name) & words(column.name))
        + 0.05 * ("_" not in column.name)
    )


def _diagnosis(target: Target, selection: Selection, items: Sequence[Region], each: Diagnosis | None) -> Diagnosis:
    value = next(key_of(found) for item in items if (found := target.read(item, selection)) is not None)
    return Diagnosis(
        at=target.selection.at,
        old=keys_of(target.selection),
        new=keys_of(selection),
        message=f"is a guess: it gives values like the known ones, such as {shown(value)}",
        is_guess=True,
        needs=each.at if each else None,
    )
