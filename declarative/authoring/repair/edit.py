"""Changes one selection's keys in a definition's text, and no other character."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import yaml

from declarative.authoring.infer.yaml_text import inline, shortest
from declarative.definition import node_at
from declarative.definition.diagnostics import quoted
from declarative.definition.model import KeyPath

_ANCHOR = re.compile(r"(?:[&!]\S+\s+)*")
_LINE_END = re.compile(r"\r\n|\r|\n")


def edits(text: str, at: KeyPath, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    """The text as it may be with the new keys, the neatest first. Which of them means that is for the loader to say."""
    with suppress(KeyError, yaml.YAMLError):
        node = node_at(text, at)
        if isinstance(node, yaml.MappingNode):
            yield _with_keys(text, at, old, new)
            return
        for value in (new["column"] if list(new) == ["column"] else shortest(new), shortest(new), new):
            yield _with_value(text, at, value)


def with_value_at(text: str, at: KeyPath, value: Any) -> str:
    """The mappings on the way are added if they are missing."""
    for depth in range(len(at)):
        keys = [key.value for key, _ in node_at(text, at[:depth]).value]
        if at[depth] not in keys:
            for step in reversed(at[depth + 1 :]):
                value = {step: value}
            return _with_key_added(text, at[:depth], str(at[depth]), value, [*keys, str(at[depth])])
    return _with_value(text, at, value)


def entry_span(text: str, at: KeyPath) -> tuple[int, int]:
    """From its key to the end of its value; in a block, to the end of that line."""
    key, value = _pair(text, at[:-1], str(at[-1]))
    is_flow, end = getattr(node_at(text, at[:-1]), "flow_style", False), _end(text, value)
    return key.start_mark.index, end if is_flow else _line_around(text, end)[1]


def _with_keys(text: str, at: KeyPath, old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    gone = [key for key in old if key not in new]
    for key, value in new.items():
        if key in old:
            text = text if old[key] == value else _with_value(text, (*at, key), value)
        elif gone:
            text = _with_value(renamed(text, at, gone.pop(0), key), (*at, key), value)
        else:
            text = _with_key_added(text, at, key, value, list(new))
    for key in gone:
        text = without_key(text, at, key)
    return text


def _with_value(text: str, at: KeyPath, value: Any) -> str:
    node, parent = node_at(text, at), node_at(text, at[:-1])
    written = inline(value, in_flow=bool(getattr(parent, "flow_style", False)))
    if isinstance(value, str) and isinstance(node, yaml.ScalarNode) and value.isprintable():
        written = {"'": quoted(value), '"': json.dumps(value, ensure_ascii=False)}.get(node.style or "", written)
    start, end = _start(text, node), _end(text, node)
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        # Its entries may be indented no further than its key, which one line may not be.
        return _spliced(text, _pair(text, at[:-1], str(at[-1]))[0].end_mark.index, end, f": {written}", node)
    return _spliced(text, start, end, written, node)


def renamed(text: str, at: KeyPath, old: str, new: str) -> str:
    key, _ = _pair(text, at, old)
    return text[: key.start_mark.index] + new + text[key.end_mark.index :]


def _with_key_added(text: str, at: KeyPath, key: str, value: Any, order: list[str]) -> str:
    mapping = node_at(text, at)
    assert isinstance(mapping, yaml.MappingNode)
    entry = f"{key}: {inline(value, in_flow=bool(mapping.flow_style))}"
    if not mapping.value:
        return _spliced(text, _start(text, mapping), mapping.end_mark.index, f"{{{entry}}}", mapping)
    first = mapping.value[0][0].start_mark
    gap = ", " if mapping.flow_style else _line_end(text) + " " * first.column
    earlier = [node for name, node in mapping.value if name.value in order[: order.index(key)]]
    if not earlier:
        return text[: first.index] + entry + gap + text[first.index :]
    offset = _end(text, earlier[-1])
    offset = offset if mapping.flow_style else _line_around(text, offset)[1]
    return text[:offset] + gap + entry + text[offset:]


def without_key(text: str, at: KeyPath, name: str) -> str:
    mapping = node_at(text, at)
    assert isinstance(mapping, yaml.MappingNode)
    key, value = _pair(text, at, name)
    start, end = key.start_mark.index, _end(text, value)
    if mapping.flow_style:
        if comma := re.compile(r"[ \t]*,[ \t]*").match(text, end):
            end = comma.end()
        elif text[:start].rstrip(" \t").endswith(","):
            start = text.rindex(",", 0, start)
        return _spliced(text, start, end, "", value)
    line_start, line_end = _line_around(text, start)[0], _line_around(text, end)[1]
    if text[line_start:start].strip() or text[end:line_end].strip():
        return _spliced(text, start, line_end - len(text[end:line_end].lstrip()), "", value)
    return _spliced(text, line_start - len(_line_end(text)), line_end, "", value)


def _pair(text: str, at: KeyPath, name: str) -> tuple[yaml.Node, yaml.Node]:
    """Raises KeyError if the mapping has that key only from a merge."""
    pairs: dict[str, tuple[yaml.Node, yaml.Node]] = {pair[0].value: pair for pair in node_at(text, at).value}
    return pairs[name]


def _start(text: str, node: yaml.Node) -> int:
    found = _ANCHOR.match(text, node.start_mark.index)
    assert found
    return found.end()


def _end(text: str, node: yaml.Node) -> int:
    """A block's own end mark is at whatever comes next, past any comments."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end(text, last[1] if isinstance(node, yaml.MappingNode) else last)
    return len(text[: node.end_mark.index].rstrip())


def _spliced(text: str, start: int, end: int, written: str, node: yaml.Node) -> str:
    """Comments in what is replaced move to lines of their own, above it."""
    between = list(text[start:end])
    for scalar in _scalars(node):
        if start <= scalar.start_mark.index < end:
            first, last = scalar.start_mark.index - start, min(scalar.end_mark.index, end) - start
            between[first:last] = " " * (last - first)
    line_start = _line_around(text, start)[0]
    indent = re.split(r"[^ ]", text[line_start:], maxsplit=1)[0]
    kept = "".join(indent + one + _line_end(text) for one in re.findall(r"#[^\r\n]*", "".join(between)))
    return text[:line_start] + kept + text[line_start:start] + written + text[end:]


def _scalars(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    else:
        for entry in node.value:
            yield from (
                scalar for inner in (entry if isinstance(entry, tuple) else [entry]) for scalar in _scalars(inner)
            )


def _line_around(text: str, offset: int) -> tuple[int, int]:
    following = _LINE_END.search(text, offset)
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1, following.start() if following else len(
        text
    )


def _line_end(text: str) -> str:
    found = _LINE_END.search(text)
    return found[0] if found else "\n"
