"""Changes in words, for people."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from textwrap import shorten
from typing import Any, Self

from declarative.definition.model import CHANGES
from declarative.definition.template import as_text
from declarative.watch.store import Change
from rubberneck.logger import printable

LISTED = 25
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


@dataclass(frozen=True)
class Digest:
    """A message for people. `total` counts the changes, of which `lines` has the first; it is None for other text."""

    head: str
    lines: Sequence[str] = ()
    total: int | None = None

    @classmethod
    def of_text(cls, text: str) -> Self:
        head, *lines = text.split("\n")
        return cls(head, lines)

    @classmethod
    def of_changes(cls, name: str, counts: Mapping[str, int], changes: Iterable[Change]) -> Self:
        lines = [f"{headline(change)} {link(change) or ''}".rstrip() for change in islice(changes, LISTED)]
        return cls(f"{name}: {totals(counts)}", lines, sum(counts.values()))

    @property
    def text(self) -> str:
        return self._with(self.lines)

    def shrinking(self) -> Iterator[str]:
        """The text, and then ever shorter ones. No line is cut inside a word or a link."""
        for count in range(len(self.lines), 0, -1):
            yield self._with(self.lines[:count])
        for width in (400, 200, 100, 50):
            yield self._with([shorten(line, width, placeholder="…") for line in self.lines[:1]])
        yield self._with([])

    def _with(self, lines: Sequence[str]) -> str:
        shown = [self.head, *lines]
        if self.total is None and len(lines) < len(self.lines):
            shown.append("and more")
        elif self.total and len(lines) < self.total:
            shown.append(f"and {self.total - len(lines):,} more")
        return "\n".join(map(printable, shown))


def short(value: Any, most: int = 80) -> str:
    text = "nothing" if value is None else " ".join(as_text(value).split())
    return printable(text if len(text) <= most else text[:most] + "…")


def _preferring(change: Change, *names: str) -> list[Any]:
    """The item's values, with those of such fields first, and then its key's."""
    named = [value for name in names for field, value in change["item"].items() if field.lower() == name]
    return [*named, *change["key"].values(), *change["item"].values()]
