"""Nuxt 3's `__NUXT_DATA__`: one flat list of values, in which objects and lists hold the places of their members."""

from typing import Any

# Places may be shared, so a short list can stand for a huge value.
MAX_VALUES = 2_000_000
# Of the negative places, which stand for undefined, NaN and the like, this is the only one that JSON has.
_MINUS_ZERO = -6


def unpack(flat: list[Any]) -> Any:
    """The value that the list stands for, with null where one is inside itself. Other lists raise ValueError."""
    room = MAX_VALUES
    open_places = set()

    def value(place: Any) -> Any:
        nonlocal room
        room -= 1
        if type(place) is not int or place >= len(flat) or room < 0:
            raise ValueError("not Nuxt's data")
        if place < 0 or place in open_places:
            return 0 if place == _MINUS_ZERO else None
        open_places.add(place)
        found = built(flat[place])
        open_places.remove(place)
        return found

    def built(entry: Any) -> Any:
        match entry:
            case dict():
                return {key: value(place) for key, place in entry.items()}
            case ["Date" | "RegExp" | "Object" | "URL", plain, *_]:
                return plain
            case ["BigInt", digits]:
                return int(digits)
            case ["Set", *places]:
                return [value(place) for place in places]
            case ["Map" | "null" as kind, *pairs]:
                keys = [str(value(key)) if kind == "Map" else key for key in pairs[::2]]
                return dict(zip(keys, map(value, pairs[1::2]), strict=True))
            case ["EmptyRef" | "EmptyShallowRef", place]:
                return {"0": 0, "false": False, '""': ""}.get(value(place))
            case [str(), place]:  # Ref, Reactive and their kin
                return value(place)
            case list():
                return [value(place) for place in entry]
        return entry

    return value(0)
