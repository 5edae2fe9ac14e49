"""Keeps a secret in a page's address out of the items that `${page.url}` would carry it into."""

import json
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from declarative.definition import walk
from declarative.definition.model import Definition, Field
from declarative.definition.template import Template, placeholders
from rubberneck.model import Secrets

# A shorter value that the definition puts into no address would be found in one only by chance.
_UNMISTAKABLE = 8


class AddressMask:
    """Masks the fields of whole items only, since a link rule may need the real value of such a field."""

    def __init__(self, definition: Definition) -> None:
        rules = json.dumps([definition.written.get("start_urls"), definition.written.get("pages"), definition.vars])
        used = placeholders(rules)
        self._values = tuple(
            value
            for name, value in definition.environment.items()
            if value and (f"env.{name}" in used or len(value) >= _UNMISTAKABLE)
        )
        self._fields = _from_the_address(definition) if self._values else set()

    def apply(self, item: dict[str, Any], url: str) -> None:
        for name in self._fields & item.keys():
            host = urlsplit(url).netloc.rpartition("@")[2]
            item[name] = _secrets(self._values, host).mask_all(item[name])


def _from_the_address(definition: Definition) -> set[str]:
    """The fields that use `${page.url}`, or a field that does."""
    uses = [
        (field.name, {name for template in walk(field, Template) for name in template.names})
        for field in walk(definition.pages, Field)
    ]
    found: set[str] = set()
    while more := {
        field
        for field, names in uses
        if field not in found and ("page.url" in names or any(name.partition(".")[0] in found for name in names))
    }:
        found |= more
    return found


@lru_cache(maxsize=256)
def _secrets(values: tuple[str, ...], host: str) -> Secrets:
    """The values to mask on one host. The site's own address is no secret."""
    host = host.lower()
    return Secrets(
        value
        for value in values
        if not (value.lower() in host or value.lower().startswith(("http://", "https://", host)))
    )
