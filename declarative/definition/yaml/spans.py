"""Finds the values on one line as its writer meant them, where YAML's own rules give up."""

import re
from typing import NamedTuple

import yaml

_NAME = r"""(?:'[^']*'|"[^"]*"|[^\s'"\[\]{},#:][^\[\]{},#:]*)"""
_KEY = re.compile(rf"{_NAME}:(?:[ \t]+|$)")
_LEAD = re.compile(r"[ \t]*(?:-[ \t]+)*")
_ANCHOR = re.compile(r"&[\w-]+[ \t]+(?=\S)")
_MAPPING = re.compile(rf"\{{\s*(?:{_NAME}:(?:\s|$)|\}}|$)")
_NEXT_ENTRY = re.compile(rf",\s*(?:{_NAME}:(?:\s|$)|\}}|$)")
_QUOTED = re.compile(r"""'(?>(?:[^']++|'')*)'|"(?>(?:[^"\\]++|\\.)*)\"""")
_COMMENT = re.compile(r"\s++#(?:\s.*)?$")
_BLOCK_END = re.compile(r"\s*$|\s+#")
_FLOW_END = re.compile(r"\s*(?:$|[,\]}])|\s+#")
_BLOCK_SCALAR = re.compile(r"[|>][-+\d]*")
_MAX_LINE = 5000
_MAX_DEPTH = 20


class Span(NamedTuple):
    start: int
    end: int
    in_flow: bool


def misread(line: str, opener: str, anchors: set[str]) -> list[Span]:
    """The values that YAML cannot read as one piece. `opener` is the bracket that is open before the line, if any."""
    if len(line) > _MAX_LINE or line.lstrip().startswith("#"):
        return []
    scanner = _Scanner(line)
    start = _skip(_LEAD, line, 0)
    if opener:
        scanner.entries(start, opener, 0)
    else:
        after_key = scanner.key(start, "")
        if after_key > start or "-" in line[:start] or line.startswith(("{", "["), start):
            scanner.value(after_key, "", 0)
    return [span for span in scanner.spans if not _is_one_value(line[span.start : span.end], span.in_flow, anchors)]


def _skip(pattern: re.Pattern[str], line: str, place: int) -> int:
    found = pattern.match(line, place)
    return found.end() if found else place


def _is_one_value(text: str, in_flow: bool, anchors: set[str]) -> bool:
    if text.startswith("*"):
        return text[1:] in anchors
    if not in_flow and (_BLOCK_SCALAR.fullmatch(text) or text.startswith("#")):
        return True
    try:
        events = list(yaml.parse(f"[{text}]" if in_flow else f"- {text}", yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, OverflowError):
        return False
    return [type(event) for event in events[3:-3]] == [yaml.ScalarEvent]


class _Scanner:
    def __init__(self, line: str) -> None:
        self.line = line
        self.spans: list[Span] = []

    def key(self, start: int, opener: str) -> int:
        """Pass over the key that begins here, if one does."""
        end = _skip(_KEY, self.line, start)
        if end > start and self.line[start] in '*@%`"':
            self.spans.append(Span(start, self.line.rindex(":", start, end), bool(opener)))
        return end

    def value(self, start: int, opener: str, depth: int) -> int:
        """Note the scalars of the value that begins here, and give its end."""
        line = self.line
        start = _skip(_ANCHOR, line, start)
        ending = _FLOW_END if opener else _BLOCK_END
        if depth < _MAX_DEPTH and (_MAPPING.match(line, start) or line.startswith("[", start)):
            known = len(self.spans)
            end = self.entries(start + 1, line[start], depth + 1)
            if ending.match(line, end) or line[start] == "{":
                return end
            del self.spans[known:]  # `[a=b] span` is no list
        quoted = _QUOTED.match(line, start)
        if quoted and ending.match(line, quoted.end()):
            end = quoted.end()
        else:
            end = self._flow_end(start, opener) if opener else len(line)
            end = start + len(_COMMENT.sub("", line[start:end]).rstrip())
        if end > start:
            self.spans.append(Span(start, end, bool(opener)))
        return end

    def entries(self, place: int, opener: str, depth: int) -> int:
        line = self.line
        while place < len(line) and not _COMMENT.match(line, place):
            if line[place] in "]}":
                return place + 1
            if line[place] in ", \t":
                place += 1
            else:
                place = max(self.value(self.key(place, opener), opener, depth), place + 1)
        return len(line)

    def _flow_end(self, start: int, opener: str) -> int:
        depth = 0
        escaped = False
        for place in range(start, len(self.line)):
            character = self.line[place]
            if escaped or character == "\\":
                escaped = not escaped
            elif character in "([{":
                depth += 1
            elif character in ")]}" and depth:
                depth -= 1
            elif character in "]}" or (
                character == "," and not depth and (opener == "[" or _NEXT_ENTRY.match(self.line, place))
            ):
                return place
        return len(self.line)
