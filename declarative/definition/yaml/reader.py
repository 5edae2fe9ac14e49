"""Nodes to plain values, led by the schemas: only they tell whether `1.10` is text, or `[a]` a list."""

import re
from contextlib import suppress
from typing import Any

import yaml

from declarative.definition.diagnostics import Report, Severity, StopChecking, quoted, shown
from declarative.definition.model import PAGE, PLAIN_TRANSFORMS, SITE, TRANSFORM_KEYS, KeyPath, value_types
from declarative.definition.model.value_types import ANYTHING, Schema
from declarative.definition.template import Number
from declarative.definition.yaml import traps
from declarative.definition.yaml.composer import MASK, ODD_INDENT, Composer, entries, is_merge
from declarative.definition.yaml.located import BROKEN, Located, SourceMap
from rubberneck.registry import nearest, suggest

_WORDS = {"true": True, "false": False, "null": None, "": None}
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,99}|-?(?:0|[1-9][0-9]{0,99})(\.[0-9]+)")


def scalar(text: str) -> Any:
    """What text without quotes stands for."""
    if number := _NUMBER.fullmatch(text):
        return Number(text) if number[1] else int(text)
    return _WORDS.get(text, text)


def fitted(text: str, schema: Schema) -> Any:
    """What text without quotes stands for, or the text itself where the schema has no use for a number or a truth."""
    value = scalar(text)
    is_text = value is not None and not value_types.pick(schema, value) and value_types.pick(schema, text)
    return text if is_text else value


def read(report: Report, schema: Schema) -> Located:
    """The value of the report's lines."""
    node, lines = _compose(report)
    if node is None and report.unread:
        raise StopChecking
    if node is None:
        raise report.fatal(0, 0, "empty-value", "the definition is empty", "it needs start_urls and pages")
    source_map = SourceMap(report)
    return Located(source_map, (), _Reader(source_map, lines).value(node, schema, ()))


def _compose(report: Report) -> tuple[yaml.Node | None, list[str]]:
    text = "\n".join(report.lines)
    if not ODD_INDENT.search(text):
        with suppress(yaml.YAMLError, ValueError, OverflowError):
            return Composer(text).compose(report), report.lines
    from declarative.definition.yaml.syntax import recover

    return recover(report)


class _Reader:
    def __init__(self, source_map: SourceMap, lines: list[str]) -> None:
        self.source_map = source_map
        self.lines = lines

    def value(self, node: yaml.Node, schema: Schema, at: KeyPath) -> Any:
        self.source_map.values[at] = node
        if isinstance(node, yaml.ScalarNode) and node.value.startswith(MASK):
            return BROKEN
        if found := traps.find(node, schema, self.lines):
            line = node.start_mark.line
            column = node.start_mark.column + found.skip
            severity: Severity = "error" if found.certain else "warning"
            self.source_map.report.add(line, column, "needs-quotes", found.message, found.hint, severity, at)
            if found.certain:
                return BROKEN
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, value_types.pick(schema, {}) or ANYTHING, at)
        if isinstance(node, yaml.SequenceNode):
            inner = (value_types.pick(schema, []) or ANYTHING).get("items", ANYTHING)
            return [self.value(entry, inner, (*at, index)) for index, entry in enumerate(node.value)]
        if getattr(node, "style", None) or node.tag:
            return _whole_characters(node.value)
        return fitted(node.value, schema)

    def _mapping(self, node: yaml.MappingNode, schema: Schema, at: KeyPath) -> dict[str, Any]:
        known = schema.get("properties")
        pairs, cut = self._without_tails(node, known or {}, at)
        given = {key.value for key, _ in pairs if isinstance(key, yaml.ScalarNode)}
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            name = self._name(key, value, at)
            if name is not None and known is not None and name not in known:
                if schema is SITE and name.startswith("x-"):
                    continue
                name = self._meant(key, value, schema, given | mapping.keys(), at)
            if name is None:
                self.source_map.unsure.add(at)
                continue
            inner = known[name] if known else schema.get("additionalProperties", ANYTHING)
            if name in mapping:
                first = self.source_map.keys[*at, name].start_mark.line + 1
                message = f"{shown(name)} is given twice; the first is on line {first}"
                self._error(key, "duplicate-key", message, "rename or remove one of them", at)
                if known:
                    self.source_map.unsure.add(at)
                continue
            self.source_map.keys[*at, name] = key
            self.source_map.values[*at, name] = value
            mapping[name] = BROKEN if id(value) in cut else self.value(value, inner, (*at, name))
        return mapping

    def _without_tails(
        self, node: yaml.MappingNode, known: dict[str, Schema], at: KeyPath
    ) -> tuple[list[tuple[yaml.Node, yaml.Node]], set[int]]:
        """The entries without those that a comma cut off a value, and the ids of the values that were cut."""
        pairs: list[tuple[yaml.Node, yaml.Node]] = []
        tails: dict[int, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in entries(node):
            before = pairs[-1][1] if pairs else None
            if (
                isinstance(before, yaml.ScalarNode)
                and isinstance(key, yaml.ScalarNode)
                and before.value
                and before.end_mark.index < key.start_mark.index
                and not (before.style or key.style or key.value.partition(":")[0] in known)
                and traps.has_no_colon(key, value)
            ):
                tails[id(before)] = (before, key)
            else:
                pairs.append((key, value))
        for first, last in tails.values():
            if not first.value.startswith(MASK):
                hint = f"put it in single quotes: {quoted(traps.written(first, last, self.lines))}"
                self._error(first, "needs-quotes", "inside { }, YAML ends a value at its first comma", hint, at)
        return pairs, set(tails)

    def _name(self, key: yaml.Node, value: yaml.Node, at: KeyPath) -> str | None:
        if not isinstance(key, yaml.ScalarNode) or key.tag:
            hint = f"put it in single quotes: {quoted(traps.written(key, key, self.lines))}"
            self._error(key, "needs-quotes", "YAML does not read this key as text", hint, at)
        elif is_merge(key):
            if MASK not in traps.written(value, value, self.lines):
                hint = "write <<: *NAME, for an anchor &NAME"
                self._error(key, "wrong-type", "<< can only merge mappings", hint, at)
        elif not key.value.startswith(MASK):
            return _whole_characters(key.value)
        return None

    def _meant(self, key: yaml.Node, value: yaml.Node, schema: Schema, taken: set[str], at: KeyPath) -> str | None:
        """Report an unknown key. If it is clear which was meant, its value is checked as that one's."""
        name = key.value
        known = schema["properties"]
        homes = _homes(name)
        # A key that exists elsewhere is more likely misplaced than misspelt.
        near = nearest(name, known, 0.85 if homes else 0.75)
        hint = suggest(name, known)
        if name.partition(":")[0] in known and not name.endswith(":"):
            near = None
            hint = f"put a space after '{name.partition(':')[0]}:'"
        elif known is TRANSFORM_KEYS and name in PLAIN_TRANSFORMS:
            hint = f"write just {name}, without a value"
        elif homes and not near:
            hint = (
                f"it is one of {' or '.join(homes[:3])}; check its indentation. Here, choose from: {', '.join(known)}"
            )
        elif schema is PAGE and not near:
            hint = f"if it is a field, indent it under 'fields'; else {hint}"
        self._error(key, "unknown-key", f"unknown key {shown(name)}", hint, at)
        if near is None or near in taken:
            return None
        sample: Any = {} if isinstance(value, yaml.MappingNode) else []
        if isinstance(value, yaml.ScalarNode):
            sample = fitted(value.value, known[near])
        return near if value_types.pick(known[near], sample) else None

    def _error(self, node: yaml.Node, id: str, message: str, hint: str, at: KeyPath) -> None:
        self.source_map.report.add(node.start_mark.line, node.start_mark.column, id, message, hint, at=at)


def _whole_characters(text: str) -> str:
    """Join the two halves that PyYAML makes of an emoji which JSON wrote as two escapes."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _homes(name: str) -> list[str]:
    """The titles of the mappings that have this key, outermost first."""
    return [schema["title"] for schema in _MAPPINGS if name in schema["properties"]]


_MAPPINGS = value_types.mappings(SITE)
