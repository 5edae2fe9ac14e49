"""YAML text to nodes with positions, within limits. Every scalar is still text."""

import re
from copy import copy
from typing import Any, NamedTuple

import yaml

from declarative.definition.diagnostics import Report

# Stands in for a value that has been reported as a syntax error.
MASK = "\ue000"
# White space other than plain spaces, before a line's content.
ODD_INDENT = re.compile(r"^ *+[\t\xa0\u2000-\u200a\u202f\u3000][^\S\n]*+(?=[^#\n])", re.MULTILINE)
MAX_DEPTH = 64
MAX_VALUES = 100_000
MAX_CHARACTERS = 10_000_000


class _PastLimit(Exception):
    """The text goes past a limit at this event."""

    def __init__(self, event: Any, message: str, hint: str) -> None:
        super().__init__(message)
        self.place: tuple[int, int] = (event.start_mark.line, event.start_mark.column)
        self.message = message
        self.hint = hint


class _Size(NamedTuple):
    values: int
    characters: int
    depth: int


class Composer(yaml.BaseLoader):
    """Makes nodes of a text, and counts what its aliases would expand to, without expanding them."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.last_line = 0  # where the latest value began
        self._depth = 0
        self._deepest = 0
        self._values = 0
        self._characters = 0
        self._anchored: dict[str, _Size] = {}

    def compose(self, report: Report) -> yaml.Node | None:
        try:
            return self.get_single_node()
        except _PastLimit as error:
            raise report.fatal(*error.place, "limit", error.message, error.hint) from None

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        self.last_line = event.start_mark.line
        if isinstance(event, yaml.AliasEvent):
            assert event.end_mark
            node = super().compose_node(parent, index)
            if event.anchor not in self._anchored:
                message = f"the alias *{event.anchor} is inside the value that it stands for"
                raise _PastLimit(event, message, "move it out of that value")
            self._count(self._anchored[event.anchor], event)
            # The node's marks are at the anchor, and an edit needs to know where the alias is too.
            alias: Any = copy(node)
            alias.alias_end = event.end_mark.index
            return alias
        before = _Size(self._values, self._characters, self._deepest)
        self._deepest = 0
        self._count(_Size(1, len(getattr(event, "value", "")), 1), event)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if event.anchor:
            self._anchored[event.anchor] = _Size(
                self._values - before.values, self._characters - before.characters, self._deepest - self._depth
            )
        self._deepest = max(self._deepest, before.depth)
        return node

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        """Only a node that was written with a tag has one."""
        return ""

    def scan_to_next_token(self) -> None:
        """PyYAML refuses every tab, where YAML forbids only those that indent."""
        super().scan_to_next_token()
        while self.peek() == "\t":
            self.forward()
            super().scan_to_next_token()

    def _count(self, size: _Size, event: Any) -> None:
        self._values += size.values
        self._characters += size.characters
        self._deepest = max(self._deepest, self._depth + size.depth)
        if self._deepest > MAX_DEPTH:
            message = f"values are nested too deeply: the limit is {MAX_DEPTH} levels"
            raise _PastLimit(event, message, "look for brackets that are opened by mistake")
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            message = (
                "the definition is too large with its aliases written out: "
                f"the limit is {MAX_VALUES:,} values and {MAX_CHARACTERS:,} characters"
            )
            raise _PastLimit(event, message, "use fewer aliases, and from_file for long lists")


def entries(node: yaml.MappingNode) -> list[tuple[yaml.Node, yaml.Node]]:
    """A mapping's keys and values, with what `<<` merges standing in its place."""
    taken = {key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode)}
    found = []
    for key, value in node.value:
        sources = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if not (is_merge(key) and all(isinstance(source, yaml.MappingNode) for source in sources)):
            found.append((key, value))
            continue
        for source in sources:
            merged = [pair for pair in entries(source) if isinstance(pair[0], yaml.ScalarNode)]
            found += [pair for pair in merged if pair[0].value not in taken]
            taken.update(pair[0].value for pair in merged)
    return found


def is_merge(key: yaml.Node) -> bool:
    return isinstance(key, yaml.ScalarNode) and key.value == "<<" and not key.style


def node_at(text: str, at: tuple[str | int, ...]) -> yaml.Node:
    """The node at a model value's `at`, in the text of a valid definition. Its marks index that text."""
    node = Composer(text).get_single_node()
    for step in at:
        if isinstance(node, yaml.MappingNode):
            node = next((value for key, value in entries(node) if key.value == step), None)
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
        else:
            node = None
    if node is None:
        raise KeyError(at)
    return node
