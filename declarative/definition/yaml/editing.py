"""Changes keys in a definition's text, and leaves its comments, layout and line ends as they are.

Each function takes the text and a path of keys, and gives the new text. It raises `KeyError` if the path leads nowhere,
or to a key that is only merged in with `<<`, and `yaml.YAMLError` if the text is not YAML.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from declarative.definition.diagnostics import KeyPath, quoted
from declarative.definition.yaml.composer import node_at
from declarative.definition.yaml.writing import inline

_ANCHOR = re.compile(r"(?:[&!]\S+\s+)*")
_LINE_END = re.compile(r"\r\n|\r|\n")
_COMMA = re.compile(r"[ \t]*,[ \t]*")
_COMMENT = re.compile(r"#[^\r\n]*")


def has(text: str, at: KeyPath) -> bool:
    """Whether this key is written in its mapping."""
    try:
        _pair(text, at)
    except KeyError:
        return False
    return True


def put(text: str, at: KeyPath, value: Any) -> str:
    """Set a value. A new key goes last, and the mappings on the way to it are added if they are missing."""
    if isinstance(at[-1], int) or has(text, at):
        return _replace_value(text, at, value)
    parent = at[:-1]
    if parent and isinstance(parent[-1], str) and not has(text, parent):
        text = put(text, parent, {})
    mapping = node_at(text, parent)
    if not mapping.value and has(text, parent) and not _is_flow(text, parent[:-1]):
        return _open_block(text, at, value)
    return _add_key(text, at, value, after=_names(mapping))


def drop(text: str, at: KeyPath, *, keep_comments: bool = False) -> str:
    """Remove a key. A mapping that loses its last key becomes `{}`."""
    key, value = _pair(text, at)
    start, end = key.start_mark.index, _entry_end(text, value)
    if _is_flow(text, at[:-1]):
        if comma := _COMMA.match(text, end):
            end = comma.end()
        elif text[:start].rstrip(" \t").endswith(","):
            start = text.rindex(",", 0, start)
        return _splice(text, start, end, "", value)

    end = _line_end(text, end)
    before = text[:start].rstrip()
    is_last = len(node_at(text, at[:-1]).value) == 1
    if text[_line_start(text, start) : start].strip() or not before:
        # It opens the text or an entry of a list, so what follows takes its place.
        return text[:start] + ("{}" + text[end:] if is_last else text[end:].lstrip())
    if is_last:
        colon = text.index(":", _pair(text, at[:-1])[0].end_mark.index) + 1
        before = f"{before[:colon]} {{}}{before[colon:]}"
    if keep_comments:
        for comment in _comments(text, start, end, value):
            before += _newline(text) + _indent(text, start) + comment
    return before + text[end:]


def rename(text: str, at: KeyPath, name: str) -> str:
    """Give a key another name."""
    key, _ = _pair(text, at)
    return text[: key.start_mark.index] + inline(name, in_flow=True) + text[key.end_mark.index :]


def swap(text: str, first: KeyPath, second: KeyPath) -> str:
    """Exchange two keys of one mapping, each with the comments on its line and right above it."""
    (upper_start, upper_end), (lower_start, lower_end) = sorted(_entry_span(text, at) for at in (first, second))
    upper, between, lower = text[upper_start:upper_end], text[upper_end:lower_start], text[lower_start:lower_end]
    return text[:upper_start] + lower + between + upper + text[lower_end:]


def replace_keys(text: str, at: KeyPath, old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """Put the `new` keys of a mapping in the place of the `old`. Its other keys stay."""
    gone = [name for name in old if name not in new]
    names = list(new)
    for name, value in new.items():
        if name in old:
            if old[name] != value:
                text = _replace_value(text, (*at, name), value)
        elif gone:
            text = rename(text, (*at, gone.pop(0)), name)
            text = _replace_value(text, (*at, name), value)
        else:
            text = _add_key(text, (*at, name), value, after=names[: names.index(name)])
    for name in gone:
        text = drop(text, (*at, name), keep_comments=True)
    return text


def _replace_value(text: str, at: KeyPath, value: Any) -> str:
    node = node_at(text, at)
    written = inline(value, in_flow=_is_flow(text, at[:-1]))
    if isinstance(value, str) and isinstance(node, yaml.ScalarNode) and value.isprintable():
        if node.style == "'":
            written = quoted(value)
        elif node.style == '"':
            written = json.dumps(value, ensure_ascii=False)
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        # Its entries may be indented no further than its key, which one line may not be.
        key, _ = _pair(text, at)
        return _splice(text, key.end_mark.index, _end(text, node), f": {written}", node)
    start = _start(text, node)
    if text[start - 1] == ":":  # the key had no value
        written = f" {written}"
    return _splice(text, start, _end(text, node), written, node)


def _add_key(text: str, at: KeyPath, value: Any, after: list[str]) -> str:
    """Add a key behind the last of the keys `after`, or first if the mapping has none of them."""
    mapping = node_at(text, at[:-1])
    if not isinstance(mapping, yaml.MappingNode):
        raise KeyError(at)
    entry = _entry(at, value, in_flow=bool(mapping.flow_style))
    if not mapping.value:
        return _splice(text, _start(text, mapping), mapping.end_mark.index, f"{{{entry}}}", mapping)
    first = mapping.value[0][0].start_mark
    separator = ", " if mapping.flow_style else _newline(text) + " " * first.column
    earlier = [node for key, node in mapping.value if key.value in after]
    if not earlier:
        return text[: first.index] + entry + separator + text[first.index :]
    offset = _entry_end(text, earlier[-1])
    if not mapping.flow_style:
        offset = _line_end(text, offset)
    return text[:offset] + separator + entry + text[offset:]


def _open_block(text: str, at: KeyPath, value: Any) -> str:
    """Give an empty mapping its first key, on a line of its own."""
    key, mapping = _pair(text, at[:-1])
    end = _line_end(text, mapping.end_mark.index)
    heading = text[: _start(text, mapping)].rstrip() + text[mapping.end_mark.index : end]
    step = re.search(r"^\w[^\r\n]*[\r\n]+( +)[^\s#-]", text, re.MULTILINE)
    indent = _indent(text, key.start_mark.index) + (step[1] if step else "  ")
    return f"{heading}{_newline(text)}{indent}{_entry(at, value)}{text[end:]}"


def _entry(at: KeyPath, value: Any, *, in_flow: bool = False) -> str:
    return f"{inline(at[-1], in_flow=True)}: {inline(value, in_flow=in_flow)}"


def _splice(text: str, start: int, end: int, written: str, node: yaml.Node) -> str:
    """Replace a stretch of the text. Its comments move to lines of their own, above it."""
    line_start = _line_start(text, start)
    indent = re.split(r"[^ ]", text[line_start:], maxsplit=1)[0]
    kept = "".join(indent + comment + _newline(text) for comment in _comments(text, start, end, node))
    return text[:line_start] + kept + text[line_start:start] + written + text[end:]


def _comments(text: str, start: int, end: int, node: yaml.Node) -> list[str]:
    """The comments in a stretch of the text. A `#` inside one of the node's scalars begins none."""
    characters = list(text[start:end])
    for scalar in _scalars(node):
        if start <= scalar.start_mark.index < end:
            first = scalar.start_mark.index - start
            last = min(scalar.end_mark.index, end) - start
            characters[first:last] = " " * (last - first)
    return _COMMENT.findall("".join(characters))


def _scalars(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from _scalars(key)
            yield from _scalars(value)
    elif isinstance(node, yaml.SequenceNode):
        for entry in node.value:
            yield from _scalars(entry)
    else:
        yield node


def _pair(text: str, at: KeyPath) -> tuple[yaml.Node, yaml.Node]:
    """The nodes of a key and of its value."""
    mapping = node_at(text, at[:-1])
    if at and isinstance(mapping, yaml.MappingNode):
        for key, value in mapping.value:
            if key.value == at[-1]:
                return key, value
    raise KeyError(at)


def _names(mapping: yaml.Node) -> list[str]:
    return [key.value for key, _ in mapping.value] if isinstance(mapping, yaml.MappingNode) else []


def _entry_span(text: str, at: KeyPath) -> tuple[int, int]:
    """Where a key and its value begin and end. In a block, that takes in the comments above and beside them."""
    key, value = _pair(text, at)
    start, end = key.start_mark.index, _entry_end(text, value)
    if _is_flow(text, at[:-1]):
        return start, end
    above = re.search(rf"(?<=\n{_indent(text, start)})(?:#.*\n *)+\Z", text[:start])
    return above.start() if above else start, _line_end(text, end)


def _is_flow(text: str, at: KeyPath) -> bool:
    return bool(getattr(node_at(text, at), "flow_style", False))


def _start(text: str, node: yaml.Node) -> int:
    """Where a value begins, after its anchor or tag."""
    if node.start_mark.index == node.end_mark.index:
        return node.start_mark.index
    found = _ANCHOR.match(text, node.start_mark.index)
    assert found
    return found.end()


def _end(text: str, node: yaml.Node) -> int:
    # A block's own end mark is at whatever comes next, past any comments.
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _entry_end(text, last[1] if isinstance(node, yaml.MappingNode) else last)
    return len(text[: node.end_mark.index].rstrip())


def _entry_end(text: str, value: yaml.Node) -> int:
    """Where the entry with this value ends. For an alias, that is not where the value is written."""
    return getattr(value, "alias_end", None) or _end(text, value)


def _line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1


def _line_end(text: str, offset: int) -> int:
    found = _LINE_END.search(text, offset)
    return found.start() if found else len(text)


def _indent(text: str, offset: int) -> str:
    """The spaces that lead to the column of this offset."""
    return " " * (offset - _line_start(text, offset))


def _newline(text: str) -> str:
    found = _LINE_END.search(text)
    return found[0] if found else "\n"
