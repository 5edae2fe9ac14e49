"""Reads YAML past its syntax errors: each is reported and corrected in a copy, so that it hides no other mistake."""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from declarative.definition.diagnostics import Report, StopChecking, quoted, shown
from declarative.definition.yaml.composer import MASK, ODD_INDENT, Composer
from declarative.definition.yaml.spans import misread

# Each correction reads the file again. This bounds the characters read in all.
_BUDGET = 500_000
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_NO_SPACE = re.compile(r"\s*(-|[\w-]+:)(?=[^ /:])")
_WHOLE_ENTRY = re.compile(r"\s*[^\s:-][^:]*: +[^\s#|>&](?!.*[,{\[]\s*$)")
_HOLDS_KEY = re.compile(r"\s[a-z_]+:\s")
_CLOSERS = {"{": "}", "[": "]"}


@dataclass
class _Failure:
    error: Any
    last_line: int
    anchors: set[str]

    @property
    def place(self) -> tuple[int, int]:
        return self.error.problem_mark.line, self.error.problem_mark.column

    @property
    def context(self) -> tuple[int, int]:
        """Where what YAML was reading began."""
        mark = self.error.context_mark
        return (mark.line, mark.column) if mark else self.place

    @property
    def opener(self) -> str:
        """The bracket at `context`, if it is one."""
        return {"while parsing a flow mapping": "{", "while parsing a flow sequence": "["}.get(self.error.context, "")

    @property
    def is_at_end(self) -> bool:
        return "stream" in self.error.problem


def recover(report: Report) -> tuple[yaml.Node | None, list[str]]:
    """The top node of the report's lines, and the lines as corrected."""
    recovery = _Recovery(report)
    return recovery.compose(), recovery.lines


class _Recovery:
    """Corrects a copy of the lines. `result` is what they read as, and each `_fix` says whether it changed them."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.budget = _BUDGET
        self.lines = [self._printable(number, line) for number, line in enumerate(report.lines)]
        self.result = self._read(self.lines)
        self.budget = _BUDGET  # a large file still gets its first failure corrected

    def compose(self) -> yaml.Node | None:
        self._fix_indentation()
        while isinstance(self.result, _Failure):
            failure = self.result
            if self.budget < 0:
                raise self.report.fatal(*failure.place, "syntax", *self._explain(failure))
            if not (self._fix_values(failure) or self._fix_bracket(failure) or self._fix_colon(failure)):
                self._leave_out(failure)
        return self.result

    def _printable(self, number: int, line: str) -> str:
        if found := _FORBIDDEN.search(line):
            message = f"the invisible character U+{ord(found[0]):04X} is not allowed"
            self.report.add(number, found.start(), "syntax", message, "delete it, or type the line again")
        return _FORBIDDEN.sub("", line)

    def _read(self, lines: list[str]) -> yaml.Node | _Failure | None:
        composer = Composer("\n".join(lines))
        try:
            return composer.compose(self.report)
        except yaml.MarkedYAMLError as error:
            return _Failure(error, composer.last_line, set(composer.anchors))
        except (ValueError, OverflowError):
            beyond = yaml.MarkedYAMLError(problem="found unknown escape character", problem_mark=composer.get_mark())
            return _Failure(beyond, composer.last_line, set(composer.anchors))
        finally:
            self.budget -= composer.index + len(composer.buffer) // 50

    def _attempt(self, failure: _Failure, number: int, line: str) -> bool:
        """Take a changed line if it gets the reading further."""
        lines = [*self.lines[:number], line, *self.lines[number + 1 :]]
        result = self._read(lines)
        if isinstance(result, _Failure) and result.place <= failure.place and not failure.is_at_end:
            return False
        self.lines = lines
        self.result = result
        return True

    def _fix_indentation(self) -> None:
        odd: dict[int, str] = {}
        for number, line in enumerate(self.lines):
            if found := ODD_INDENT.match(line):
                odd[number] = found[0]
        if odd and not isinstance(self.result, _Failure):
            for first, last in _free_lines(self.result, set()):
                for number in range(first + 1, last + 1):
                    odd.pop(number, None)
        if not odd:
            return
        number, indent = next(iter(odd.items()))
        column = len(indent) - len(indent.lstrip(" "))
        what = "a tab" if indent[column] == "\t" else "a no-break or other special space"
        others = f", and so are {len(odd) - 1} more" if len(odd) > 1 else ""
        self.report.add(number, column, "indentation", f"this line is indented with {what}{others}", "use plain spaces")
        self._indent_with_spaces(odd)

    def _indent_with_spaces(self, odd: dict[int, str]) -> None:
        """Replace the indentation of these lines. A tab gets the width with which the most can be read."""
        written = self.lines
        furthest = -1
        for width in (2, 4, 8, 0):
            lines = list(written)
            for number, indent in odd.items():
                lines[number] = " " * len(indent.expandtabs(width)) + lines[number][len(indent) :]
            result = self._read(lines)
            reach = result.place[0] if isinstance(result, _Failure) else len(lines)
            if reach > furthest:
                self.lines = lines
                self.result = result
                furthest = reach
            if reach == len(lines) or self.budget < 0:
                break
        self.report.shifts = {number: len(self.lines[number]) - len(written[number]) for number in odd}

    def _fix_values(self, failure: _Failure) -> bool:
        for number in sorted({failure.last_line, failure.context[0], failure.place[0]}):
            line = masked = self.lines[number]
            spans = misread(line, failure.opener if failure.context[0] < number else "", failure.anchors)
            for start, end, _ in spans:
                masked = masked[:start] + MASK * (end - start) + masked[end:]
            if spans and self._attempt(failure, number, masked):
                for start, end, in_flow in spans:
                    self.report.add(number, start, "needs-quotes", *_needs_quotes(line[start:end], in_flow))
                    if _HOLDS_KEY.search(line, start, end):
                        self.report.unread.append(line[start:end])
                return True
        return False

    def _fix_bracket(self, failure: _Failure) -> bool:
        number = failure.context[0]
        if not failure.opener or (number == failure.place[0] and not failure.is_at_end):
            return False
        closer = _CLOSERS[failure.opener]
        if not self._attempt(failure, number, self.lines[number].partition(" #")[0] + closer):
            return False
        message = f"this {failure.opener} is never closed"
        self.report.add(*failure.context, "syntax", message, f"add the {closer} that ends it")
        return True

    def _fix_colon(self, failure: _Failure) -> bool:
        number = failure.context[0]
        if "expected ':'" not in failure.error.problem:
            # YAML takes the next line for more of the same text, and stumbles only there.
            number = failure.place[0] - 1
            while number >= 0 and not _has_content(self.lines[number]):
                number -= 1
            if "mapping values" not in failure.error.problem or number < 0:
                return False
            if re.search(r":([ \t]|$)|^\s*- ", self.lines[number]):
                return False
        line = self.lines[number]
        hint = "put a colon and a space after the key"
        if found := _NO_SPACE.match(line):
            hint = f"put a plain space after '{found[1]}'"
        self.report.add(number, _indent(line), "syntax", "this line is not of the form 'key: value'", hint)
        if not (re.fullmatch(r"\s*[\w-]+\s*", line) and self._attempt(failure, number, line + ":")):
            self._blank(number, with_siblings=False)
        elif number + 1 == len(self.lines) or _indent(self.lines[number + 1]) <= _indent(line):
            self.report.unread.append(line)
        return True

    def _leave_out(self, failure: _Failure) -> None:
        message, hint = self._explain(failure)
        is_misplaced = self._is_misplaced(failure)
        number, column = failure.context if "quoted scalar" in (failure.error.context or "") else failure.place
        if failure.opener and failure.context[0] < number:
            number, column = failure.context
        if is_misplaced:
            column = _indent(self.lines[number])
        self.report.add(number, column, "syntax", message, hint)
        if "single document" in (failure.error.context or ""):
            self.report.unread += self.lines[number:]
            self.lines[number:] = [""]
            self.result = self._read(self.lines)
        else:
            self._blank(number, with_siblings=is_misplaced)

    def _blank(self, first: int, *, with_siblings: bool) -> None:
        """Leave a line unread, with the block that it opens. Siblings with its wrong indentation are one mistake."""
        if not _has_content(self.lines[first]):
            raise StopChecking
        indent = _indent(self.lines[first])
        opens_block = False
        for number in range(first, len(self.lines)):
            line = self.lines[number]
            if not _has_content(line):
                continue
            if number == first or (with_siblings and _indent(line) == indent):
                opens_block = not _WHOLE_ENTRY.match(line)
            elif not (opens_block and _indent(line) > indent):
                break
            self.report.unread.append(line)
            self.lines[number] = ""
        self.result = self._read(self.lines)

    def _is_misplaced(self, failure: _Failure) -> bool:
        """Whether the failure comes from its line's indentation."""
        if self._explain_stray_line(failure):
            return False
        number, column = failure.place
        problem = failure.error.problem
        if "mapping values" in problem:
            return True
        begins_line = column == _indent(self.lines[number]) and not failure.opener
        return begins_line and re.search("sequence entries|<block|<document", problem) is not None

    def _explain_stray_line(self, failure: _Failure) -> tuple[str, str] | None:
        """The message and the hint for a line that is wrong however it is indented."""
        context = failure.error.context or ""
        if "single document" in context:
            return "a second document begins here", "keep one definition in a file, and remove this line"
        if self.lines[failure.place[0]].startswith("```"):
            return "``` marks an example in a text, and is not YAML", "remove this line"
        if "duplicate anchor" in context:
            return "this anchor's name is already taken", "give each anchor a name of its own"
        return None

    def _explain(self, failure: _Failure) -> tuple[str, str]:
        """The message and the hint for a failure."""
        if explanation := self._explain_stray_line(failure):
            return explanation
        if self._is_misplaced(failure):
            hint = "keys that belong together begin in one column, further in than the key above them"
            return "this line is not indented like those that it belongs with", hint
        problem = failure.error.problem
        if re.search(r"found '[\]}]'", problem):
            return "this bracket closes nothing", "remove it, or put the whole value in single quotes"
        return f"YAML cannot read this: {problem}", "check the brackets, and put punctuation in single quotes"


def _free_lines(node: yaml.Node | None, seen: set[int]) -> list[tuple[int, int]]:
    """The first and last lines of values in brackets, quotes or blocks, inside which a tab is no indentation."""
    if node is None or id(node) in seen:
        return []
    seen.add(id(node))
    if getattr(node, "style", None) or getattr(node, "flow_style", None):
        first = node.start_mark.line
        last = node.end_mark.line
        if node.end_mark.column == 0:
            last -= 1
        return [(first, last)] if last > first else []
    if isinstance(node, yaml.ScalarNode):
        return []
    children = [value for _, value in node.value] if isinstance(node, yaml.MappingNode) else node.value
    return [lines for child in children for lines in _free_lines(child, seen)]


def _has_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _needs_quotes(text: str, in_flow: bool) -> tuple[str, str]:
    if len(text) > 1 and text[0] == text[-1] == '"':
        cause = "a backslash inside double quotes" if "\\" in text else "double quotes inside double quotes"
        return f"YAML cannot read {cause}", f"use single quotes: {quoted(text[1:-1])}"
    if len(text) > 1 and text[0] == text[-1] == "'":
        return "a single quote inside single quotes ends the text", f"write each one twice: {quoted(text[1:-1])}"
    if text[0] in "'\"" and text.count(text[0]) == 1:
        return "this quote is never closed", f"write {quoted(text[1:])}"
    hint = f"put it in single quotes: {quoted(text)}"
    if re.fullmatch(r"\*[\w-]+", text):
        return f"there is no anchor &{text[1:]} above this alias", f"define it first; or if this is text, {hint}"
    if _HOLDS_KEY.search(text):
        hint += f"; or if it holds another key, put a {'comma' if in_flow else 'line break'} before that"
    return f"YAML gives the punctuation in {shown(text)} a meaning of its own", hint
