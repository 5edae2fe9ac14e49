"""An item as a Markdown file, with YAML front matter."""

import sys
from collections.abc import Mapping
from typing import Any

import yaml

from declarative.definition.template import as_text


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # PyYAML quotes what it would misread itself. Other readers also misread `1e3`, `089` and `y`.
        is_words = len(data) > 1 and data[0].isalpha() and data.isprintable()
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_words else '"')


_Dumper.add_representer(str, _Dumper.represent_str)


def document(item: Mapping[str, Any], body: str | None) -> bytes:
    """The field `body` is the text, and the others are the front matter."""
    others = {name: value for name, value in item.items() if name != body}
    front = yaml.dump(others, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize)
    value = None if body is None else item.get(body)
    text = "" if value is None else as_text(value)
    if text and not text.endswith("\n"):
        text += "\n"
    return f"---\n{front}---\n{text}".encode(errors="backslashreplace")
