"""Text that YAML reads without complaint, but not as it was meant."""

import re
from typing import NamedTuple

import yaml
from lxml.html.defs import tags

from declarative.definition.diagnostics import quoted
from declarative.definition.model import value_types
from declarative.definition.model.value_types import EXPRESSION, HEADING, REGEX, SELECTOR, Schema, allows

_ELEMENTS = tags | {"main", "picture", "template", "dialog", "search", "data", "bdi", "slot"}
_HASH = re.compile(r"[ \t]+#")
_NOTE = re.compile(r"(?<!\s)\s++#(?:\s.*)?$")
_ATTRIBUTE_TEST = re.compile(r"[\w:-]++\s*+[~|^$*]?=.*|(?:data|aria)-[\w-]+|href")
_CHARACTER_CLASS = re.compile(r"\^?(?:\w-\w)+")
# In double quotes these are control characters, where a regex or a Windows path means something else by them.
_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*\\[abe0NLP_]")
_ID = re.compile(r"[^\W\d]|[-\\]\S|\d\S*$")
_CURLY = re.compile("[‘’“”„](.*)[‘’“”]")


class Trap(NamedTuple):
    message: str
    hint: str
    certain: bool = True
    skip: int = 0  # columns from the node's start to the text


def is_html_element(name: str) -> bool:
    return name.lower() in _ELEMENTS


def _quote(cause: str, meant: str, otherwise: str = "") -> Trap:
    return Trap(cause, f"put it in single quotes: {quoted(meant)}{otherwise}")


def written(first: yaml.Node, last: yaml.Node, lines: list[str]) -> str:
    """The source from one node to another."""
    start = first.start_mark
    end = last.end_mark
    part = lines[start.line : end.line + 1]
    part[-1] = part[-1][: end.column]
    part[0] = part[0][start.column :]
    return " ".join(line.strip() for line in part)


def find(node: yaml.Node, schema: Schema, lines: list[str]) -> Trap | None:
    """What YAML has made of a value that should have this schema."""
    if node.tag and not (node.tag.endswith(":str") and isinstance(node, yaml.ScalarNode)):
        return _quote("YAML takes a word that begins with ! for a tag", written(node, node, lines))
    if not isinstance(node, yaml.ScalarNode):
        return _brackets(node, schema, lines) if getattr(node, "flow_style", False) else None
    source = written(node, node, lines)
    if node.style == '"' and _ESCAPE.search(source):
        message = "inside double quotes, YAML turns this backslash and its letter into a control character"
        return Trap(message, f"use single quotes: {quoted(source[1:-1])}")
    if node.style in ("|", ">") and not node.value.strip():
        return _quote(f"YAML takes {node.style} for the start of text on the lines below", node.style)
    if node.style or value_types.pick(schema, "") is None:
        return None
    if not node.value and source.startswith("&"):
        return _quote("YAML takes a word that begins with & for an anchor", source)
    rest = lines[node.end_mark.line][node.end_mark.column :]
    if curly := _CURLY.match(node.value + rest):
        found = Trap("curly quotes are not quotes to YAML", f"use straight ones: {quoted(curly[1])}")
        return found if allows(schema, SELECTOR) or allows(schema, EXPRESSION) else found._replace(certain=False)
    return _comment(node, schema, rest)


def _comment(node: yaml.ScalarNode, schema: Schema, rest: str) -> Trap | None:
    if not (gap := _HASH.match(rest)):
        return None
    value = node.value
    after = rest[gap.end() :].rstrip()
    meant = (value + rest[: gap.end()] + _NOTE.sub("", after)).strip()
    found = _quote("YAML takes the # and all after it for a comment", meant, "; or put a space after a comment's #")
    if (
        value.count("[") > value.count("]")
        and "]" in after
        and (allows(schema, SELECTOR) or allows(schema, EXPRESSION))
    ):
        return _quote(found.message, (value + rest).strip())
    if after[:1].isspace():
        return None
    if not value:
        return found._replace(skip=gap.end() - 1)
    if allows(schema, SELECTOR):
        may_be_css = not (value.isdecimal() or value.startswith(("/", "./")))
        return found if may_be_css and _ID.match(after) else None
    if gap.end() > 2 or allows(schema, EXPRESSION):
        return None
    if allows(schema, REGEX) or allows(schema, HEADING):
        return found
    if after and not after[0].isalpha() and after[0] != "#":
        return found._replace(certain=False)
    return None


def _brackets(node: yaml.Node, schema: Schema, lines: list[str]) -> Trap | None:
    is_list = isinstance(node, yaml.SequenceNode)
    source = written(node, node, lines)
    found = _quote(f"YAML takes {'[ ] for a list' if is_list else '{ } for a mapping'}", source)
    only = node.value[0] if is_list and len(node.value) == 1 else None
    word = only.value if isinstance(only, yaml.ScalarNode) and not only.style else None
    wanted = value_types.pick(schema, [] if is_list else {})
    if wanted is None:
        if allows(schema, EXPRESSION) or allows(schema, REGEX):
            return found
        return found if allows(schema, SELECTOR) and word is not None else None
    if word is None or "items" not in wanted:
        return None
    if allows(schema, REGEX) and _CHARACTER_CLASS.fullmatch(word):
        return found
    if allows(wanted["items"], SELECTOR) and _ATTRIBUTE_TEST.fullmatch(word):
        return found if allows(schema, SELECTOR) else Trap(found.message, f"write [{quoted(source)}]")
    if allows(schema, SELECTOR) and re.fullmatch(r"[\w-]+", word) and not is_html_element(word):
        return _quote(found.message, source, f"; or for an element named {word}, leave the brackets out")
    return None


def has_no_colon(key: yaml.Node, value: yaml.Node) -> bool:
    """Whether this entry of a mapping in braces is only a key, as the `h2` of `{css: h1, h2}` is."""
    if not isinstance(value, yaml.ScalarNode) or value.value or value.style:
        return False
    mark = value.start_mark
    return ":" not in (mark.buffer or "")[key.end_mark.index : mark.index]
