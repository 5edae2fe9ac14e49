"""The path that an item's values ask for, made safe."""

import os
import re
from collections.abc import Mapping
from typing import Any

from declarative.definition.item_paths import ITEM, ItemPath
from declarative.definition.template import Template
from rubberneck.system import legal_path

NAMELESS = "untitled"
# The limit of most file systems.
_MAX_BYTES = 255
_SEPARATOR = re.compile(f"[/{re.escape(os.sep)}]")
# What some system forbids, and what would steer a terminal or turn the text around.
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff/\\:*?"<>|]')


class Namer:
    """`folder` is the path up to the first name that has a placeholder, and `inside` is the rest."""

    def __init__(self, path: ItemPath) -> None:
        names: list[list[str | Template]] = [[]]
        for part in path.parts:
            if isinstance(part, Template):
                names[-1].append(part)
            else:
                first, *others = _SEPARATOR.split(part)
                names[-1].append(first)
                names += [[other] for other in others]
        fixed = next(place for place, name in enumerate(names) if any(isinstance(part, Template) for part in name))
        self.folder = legal_path("".join("".join(map(str, name)) + "/" for name in names[:fixed]))
        self._names = [name for name in names[fixed:] if name != [""]]
        self.inside = tuple(part for name in self._names for part in ("/", *name))[1:]
        self._ending = path.text[-len(path.ending or "") :]

    def names(self, item: Mapping[str, Any]) -> tuple[list[str], bool]:
        """The names of an item's folders and of its file, and whether any is not as its values spell it."""
        names: list[str] = []
        is_changed = False
        for parts in self._names:
            spelled = ""
            safe = ""
            for part in parts:
                if isinstance(part, str):
                    spelled += part
                    safe += part
                else:
                    value = part.render_text({ITEM: item}) or ""
                    spelled += value
                    safe += _safe(value, is_first=not safe)
            name = self.numbered(safe, 1, is_file=len(names) == len(self._names) - 1)
            is_changed |= name != spelled
            names.append(name)
        return names, is_changed

    def numbered(self, name: str, number: int, *, is_file: bool) -> str:
        """The name with a number, if that is above 1, and short enough."""
        ending = self._ending if is_file else ""
        stem = name.removesuffix(ending)
        if number > 1:
            ending = f"_{number}{ending}"
        stem = stem.encode(errors="replace")[: _MAX_BYTES - len(ending)].decode(errors="ignore")
        # Windows drops dots and spaces at the end, and `..` is the folder above.
        return legal_path((stem + ending).rstrip(". ") or NAMELESS)


def _safe(value: str, *, is_first: bool) -> str:
    safe = _FORBIDDEN.sub("_", value.strip()) or NAMELESS
    # A name that starts with a dot is hidden, and may be one that a program obeys, such as `.git`.
    return "_" + safe[1:] if is_first and safe.startswith(".") else safe
