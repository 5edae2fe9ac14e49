"""Fits the names of item types and fields to what a format allows."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from itertools import count

from rubberneck.export.notes import Notes


@dataclass(frozen=True)
class Naming:
    """A format's rules for one kind of name. Names that `fold` makes equal collide; `max_size` is in `encoding`."""

    what: str
    forbidden: str = r"[\x00\ud800-\udfff]"
    fold: Callable[[str], str] = str
    reserved: Collection[str] = ()
    max_size: int | None = None
    encoding: str = "utf-8"

    def besides(self, taken: Iterable[str]) -> "Naming":
        """The same rules, with these names no longer free."""
        return replace(self, reserved=(*self.reserved, *taken))

    def assign(
        self, wanted: Iterable[str], notes: Notes, existing: Collection[str] = (), ending: str = ""
    ) -> dict[str, str]:
        """Give each wanted name a distinct, allowed one. A name in `existing` is reused only if spelled the same."""
        names = dict.fromkeys(wanted, "")
        taken = {self.fold(name) for name in self.reserved}
        spellings = {self.fold(name): name for name in existing}

        def take(name: str, choice: str) -> bool:
            folded = self.fold(choice)
            if folded in taken or spellings.get(folded, choice) != choice:
                return False
            taken.add(folded)
            names[name] = choice
            return True

        # Names that need no change go first, so that a changed one never takes their place.
        left = []
        for name in names:
            is_allowed = self._fit(name, ending) == name + ending
            if not (is_allowed and take(name, name + ending)):
                left.append(name)
        for name in left:
            for number in count(1):
                if take(name, self._fit(name, ending if number == 1 else f"_{number}{ending}")):
                    break
            notes.add(f"the {self.what} for {name!r} is named {names[name]!r}, as its own name is taken or not allowed")
        return names

    def _fit(self, name: str, ending: str) -> str:
        name = re.sub(self.forbidden, "_", name) or "_"
        if self.max_size:
            room = self.max_size - len(ending.encode(self.encoding))
            name = re.sub(self.forbidden, "_", name.encode(self.encoding)[:room].decode(self.encoding, "ignore"))
        return name + ending


def caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


# Safe on Windows and macOS too. out.partial.csv is an unhealthy run's.
FILE_NAMES = Naming("file", r'[\x00-\x1f\x7f\ud800-\udfff/\\:*?"<>|]|^\.', caseless, ("partial",), 100)
