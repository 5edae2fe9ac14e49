"""JSON values as the text that flat formats hold."""

import json
import re
from datetime import date, datetime
from typing import Any

from rubberneck.export.dataset import DATES
from rubberneck.export.notes import Notes

json_text = json.JSONEncoder(ensure_ascii=False).encode

# Half of a surrogate pair can come out of JSON, but UTF-8 has no form for it.
_HALF_PAIR = re.compile(r"[\ud800-\udfff]")


def as_text(value: Any, column: str, notes: Notes) -> str:
    """Text as it is and anything else as JSON, ready for UTF-8."""
    text = value if type(value) is str else json_text(value)
    if text.isascii() or not _HALF_PAIR.search(text):
        return text
    notes.count(column, r"a broken character is written as its code, such as \ud83d")
    return text.encode("utf-8", "backslashreplace").decode()


def as_date(text: str) -> date | datetime:
    """The value of text that `Table` found to be one of `DATES`."""
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)


def json_bytes(item: dict[str, Any]) -> bytes:
    # Python's escape for half a pair is also JSON's.
    return json_text(item).encode("utf-8", "backslashreplace")


def with_type(item_type: str, item: dict[str, Any], notes: Notes) -> dict[str, Any]:
    """The item with `_type` first. A field of that name moves aside."""
    if "_type" in item:
        aside = "_type_2"
        while aside in item:
            aside += "_"
        notes.add(f"the field '_type' is named {aside!r}, as '_type' holds the item type")
        item = {aside if name == "_type" else name: value for name, value in item.items()}
    return {"_type": item_type, **item}


def note_mixture(column: str, kinds: set[str], notes: Notes) -> None:
    """Say why a text column has numbers, dates or truth values in it, if it does."""
    if kinds & {"int", "bigint", "float", "bool"} or (len(kinds) > 1 and kinds.intersection(DATES)):
        notes.add(f"the column {column!r} is text, as it holds values of several kinds")
