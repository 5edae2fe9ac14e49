"""A run's items as the comparison needs them: each with its key, and with the fields that could not be read."""

from collections.abc import Container, Iterator, Mapping
from typing import Any, NamedTuple

from declarative.definition import Definition
from declarative.watch.rules import WatchedType, fields_of, with_details
from rubberneck.store import StoreReader


class Sighting(NamedTuple):
    """`key` is None if it has none. An item `is_doubtful` if what is `unsure` might have kept it from being told."""

    type: str
    key: dict[str, Any] | None
    item: dict[str, Any]
    unsure: set[str]
    is_doubtful: bool


def sightings(
    definition: Definition, types: Mapping[str, WatchedType], default: str, reader: StoreReader, blank: Container[int]
) -> Iterator[Sighting]:
    """`blank` has the requests for detail pages that came, but are as good as lost."""
    ruled = {field.name for field in fields_of(definition.pages.values())}
    for item_type, whole in reader.assembled_items():
        watched = types[item_type or default]
        item = dict.fromkeys(watched.columns) | whole.data
        unsure, may_be_dropped = set(), False
        for request_id, place, has_come in whole.parts:
            if place and not has_come:
                unsure.add(str(place[0]))
            elif not has_come or request_id in blank:
                outcome = reader.outcomes.get(request_id)
                page = outcome and definition.pages.get(outcome.request.meta.get("page", ""))
                lost = with_details(definition, page) if page else []
                # A detail page overrides the list's value, so even one that is there may not be the right one.
                unsure |= {field.name for field in fields_of(lost)}
                unsure |= {name for name, value in item.items() if value is None and (name not in ruled or not lost)}
                may_be_dropped |= any(one.where for one in lost) or any(field.required for field in fields_of(lost))
        key = {name: _plain(item.get(name, whole.identity.get(name))) for name in watched.key or ()}
        lacks_key = watched.key is None or unsure & key.keys() or (key and all(one is None for one in key.values()))
        is_doubtful = may_be_dropped or any(condition.field in unsure for condition in watched.watch.where)
        yield Sighting(watched.name, None if lacks_key else key, item, unsure & item.keys(), is_doubtful)


def _plain(value: Any) -> Any:
    """7.0 is the key 7, and an empty value is none."""
    return int(value) if isinstance(value, float) and value.is_integer() else None if value in ("", []) else value
