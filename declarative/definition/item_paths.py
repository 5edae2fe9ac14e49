"""The path of an output that has a file for each item, such as `docs/${item.title}.md`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from declarative.definition.dates import DateChange
from declarative.definition.template import Template

ITEM = "item"
MARKDOWN = ".md"
ENDINGS = (MARKDOWN, ".json")


@dataclass(frozen=True)
class ItemPath:
    """Its `parts` are plain text, and templates that each hold one placeholder of the item."""

    parts: tuple[str | Template, ...]

    @classmethod
    def of(cls, template: Template, values: Mapping[str, str]) -> Self | None:
        """The path with the run's `values` filled in, or None if it names no field of an item."""
        parts: list[str | Template] = []
        for part in template.split():
            if any(name.startswith(f"{ITEM}.") for name in part.names):
                parts.append(part)
            else:
                parts.append(part.render_text(values) or "")
        if all(isinstance(part, str) for part in parts):
            return None
        return cls(tuple(parts))

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)

    @property
    def shape(self) -> str:
        """The text with `*` for each placeholder, so that it stays the same when another field names the files."""
        return "".join(part if isinstance(part, str) else "*" for part in self.parts)

    @property
    def ending(self) -> str | None:
        """The one of `ENDINGS` that it has."""
        return next((ending for ending in ENDINGS if self.text.lower().endswith(ending)), None)

    def fault(self) -> tuple[str, str] | None:
        """The cause and the fix, if it can never be written."""
        if re.match(r"\w{2,}://", self.text):
            return "a file for each item can only be on this machine", "write to a folder, and copy that afterwards"
        if "\0" in self.text:
            return "the path has a NUL character", "remove it"
        if self.ending is None:
            return "a file for each item is Markdown or JSON", f"end the path in {' or '.join(ENDINGS)}"
        return None

    @property
    def placeholders(self) -> list[str]:
        """What follows `item.` in each placeholder, without a date's shift and format."""
        names = []
        for part in self.parts:
            if isinstance(part, Template):
                change = DateChange.of(part.names[0])
                names.append((change.name if change else part.names[0]).removeprefix(f"{ITEM}."))
        return names
