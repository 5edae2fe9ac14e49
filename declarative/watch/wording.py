"""Changes in words, for people."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from declarative.definition.model import CHANGES
from declarative.definition.template import as_text
from declarative.watch.store import Change
from rubberneck.logger import printable

_LISTED = 25
_URL = re.compile(r"https?://[^\s\x00-\x1f]{1,2000}", re.IGNORECASE)


def totals(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in CHANGES if counts.get(kind)) or "none"


def title(change: Change) -> str:
    """What the item is called: its title or name, or else its first text, or its key."""
    texts = (one for one in _preferring(change, "title", "name") if isinstance(one, str) and not _URL.match(one))
    return short(next(filter(None, texts), "") or ", ".join(map(short, change["key"].values())) or change["type"])


def link(change: Change) -> str | None:
    return next((one for one in _preferring(change, "url", "link") if _URL.fullmatch(str(one))), None)


def differences(change: Change) -> str:
    item = change["item"]
    return "; ".join(f"{short(name)}: {short(was)} → {short(item[name])}" for name, was in change["before"].items())


def headline(change: Change) -> str:
    what = short(differences(change), 200)
    return f"{change['change'].capitalize()}: {title(change)}" + (f" ({what})" if what else "")


def digest(name: str, counts: Mapping[str, int], changes: Iterable[Change]) -> str:
    """The totals, and a line for each of the first changes."""
    lines = [f"{headline(change)} {link(change) or ''}".rstrip() for change in islice(changes, _LISTED)]
    more = [f"and {left:,} more"] if (left := sum(counts.values()) - len(lines)) else []
    return "\n".join(map(printable, [f"{name}: {totals(counts)}", *lines, *more]))


def short(value: Any, most: int = 80) -> str:
    text = "nothing" if value is None else " ".join(as_text(value).split())
    return printable(text if len(text) <= most else text[:most] + "…")


def _preferring(change: Change, *names: str) -> list[Any]:
    """The item's values, with those of such fields first, and then its key's."""
    named = [value for name in names for field, value in change["item"].items() if field.lower() == name]
    return [*named, *change["key"].values(), *change["item"].values()]
