"""Adds, removes and swaps keys in a definition's text, and leaves the rest as it is written."""

import re
from typing import Any

from declarative.authoring.infer.yaml_text import inline
from declarative.authoring.repair.edit import entry_span, with_value_at, without_key
from declarative.definition import node_at
from declarative.definition.model import KeyPath


def has(text: str, at: KeyPath) -> bool:
    try:
        return bool(entry_span(text, at))
    except KeyError:
        return False


def put(text: str, at: KeyPath, value: Any) -> str:
    """The mappings on the way are added if they are missing. One that was empty becomes a block."""
    if at[1:] and not has(text, at[:-1]):
        text = put(text, at[:-1], {})
    holder = node_at(text, at[:-1])
    if holder.value or _is_flow(text, at[:-2]):
        return with_value_at(text, at, value)
    start, end = entry_span(text, at[:-1])
    key, comment = text[start : holder.start_mark.index].rstrip(), text[holder.end_mark.index : end]
    return f"{text[:start]}{key}{comment}\n{_indent(text, start)}  {at[-1]}: {inline(value)}{text[end:]}"


def drop(text: str, at: KeyPath) -> str:
    """With the comment on its line. A mapping that loses its last key becomes `{}`."""
    if _is_flow(text, at[:-1]):
        return without_key(text, at[:-1], str(at[-1]))
    start, end = entry_span(text, at)
    before = text[:start].rstrip()
    if len(node_at(text, at[:-1]).value) == 1:
        colon = text.index(":", entry_span(text, at[:-1])[0]) + 1
        before = f"{before[:colon]} {{}}{before[colon:]}"
    return before + text[end:]


def swap(text: str, *places: KeyPath) -> str:
    """Two keys of one mapping, each with the comments on its line and right above it."""
    spans = []
    for start, end in sorted(entry_span(text, at) for at in places):
        above = re.search(rf"(?<=\n{_indent(text, start)})(?:#.*\n *)+\Z", text[:start])
        spans += [above.start() if above and not _is_flow(text, places[0][:-1]) else start, end]
    first, gap, second, end = spans
    return text[:first] + text[second:end] + text[gap:second] + text[first:gap] + text[end:]


def _is_flow(text: str, at: KeyPath) -> bool:
    return bool(getattr(node_at(text, at), "flow_style", False))


def _indent(text: str, offset: int) -> str:
    return " " * (offset - text.rfind("\n", 0, offset) - 1)
