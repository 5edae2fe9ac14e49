"""Fields for the values that share one short text, as in "Posted by Ada on 3 May 2025" or "4 min · Ada"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from declarative.authoring.infer.naming import unused
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.types import date_within, is_date, typed
from declarative.definition.model import Field

_DIVIDER = re.compile(r"([·•|]|\b(?:[Bb]y|on|in)\b)")
_LONGEST = 120
_FEWEST_ITEMS = 4


def with_parts(fields: Sequence[Field], items: Sequence[Region]) -> list[Field]:
    """Give the fields, and after them one for each value that is only a part of another's text."""
    found = _with_a_date(list(fields), items)
    columns = [[item.read(field) for item in items] for field in found]
    for field in fields:
        for part in _parts(field, items):
            values = [item.read(part) for item in items]
            if values not in columns:
                columns.append(values)
                found.append(replace(part, name=unused(part.name, [other.name for other in found])))
    return found


def _with_a_date(fields: list[Field], items: Sequence[Region]) -> list[Field]:
    if any(field.type in ("date", "datetime") for field in fields):
        return fields
    names = [field.name for field in fields]
    for place, field in enumerate(fields):
        if field.name != "title" and (date := date_within(field, items)):
            if field.name == "date":
                return [*fields[:place], date, replace(field, name=unused("text", names)), *fields[place + 1 :]]
            return [*fields, replace(date, name=unused("date", names))]
    return fields


def _parts(field: Field, items: Sequence[Region]) -> Iterator[Field]:
    """Give a field for each part that differs from item to item, if all have the same dividers."""
    selection = field.selection
    if field.name == "title" or field.type or field.join or selection.regex or selection.column:
        return
    texts = [text for item in items if (text := item.read(field))]
    if len(texts) < _FEWEST_ITEMS or max(map(len, texts)) > _LONGEST:
        return
    pieces = [_DIVIDER.split(text) for text in texts]
    dividers = pieces[0][1::2]
    if not dividers or any(own[1::2] != dividers for own in pieces):
        return
    # A word such as "by" divides only after words that are the same in all, or it may be part of a name.
    if dividers[0].isalpha() and len({own[0] for own in pieces}) > 1 and not is_date(pieces[0][0]):
        return
    for place in range(len(dividers) + 1):
        values = {own[2 * place].strip() for own in pieces}
        if len(values) > 1 and not all(map(is_date, values)):
            name = "author" if place and dividers[place - 1].lower() == "by" else field.name
            yield typed(Field(name=name, selection=replace(selection, regex=_pattern(dividers, place))), items)


def _pattern(dividers: Sequence[str], place: int) -> re.Pattern[str]:
    written = [rf"\b{divider}\b" if divider.isalpha() else re.escape(divider) for divider in dividers]
    before = ".*?".join(written[:place]) or "^"
    after = written[place] if place < len(written) else "$"
    return re.compile(rf"{before}\s*(.*?)[\s,]*{after}")
