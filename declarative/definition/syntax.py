"""Reads YAML past its syntax errors: each is reported and mended in a copy, so that it hides no other mistake."""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from declarative.definition.composer import Composer, PastLimit
from declarative.definition.diagnostics import Report, Unreadable, quoted, shown
from declarative.definition.spans import misread

# Stands in for a value that has been reported.
MASK = "\ue000"
# Each mend reads the file again. This bounds the characters read in all.
_BUDGET = 1_500_000
_ODD_INDENT = re.compile(r" *+[\t\xa0\u2000-\u200a\u202f\u3000]\s*+(?=[^#])")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_NO_SPACE = re.compile(r"\s*(?:- +)?([\w-]+):(?=[^\s/:])")
_CLOSERS = {"{": "}", "[": "]"}


@dataclass
class _Fault:
    error: Any
    last_line: int
    anchors: set[str]

    @property
    def place(self) -> tuple[int, int]:
        return self.error.problem_mark.line, self.error.problem_mark.column


def compose(report: Report) -> tuple[yaml.Node | None, list[str]]:
    """The top node of the report's lines, and the lines as mended."""
    mender = _Mender(report)
    return mender.compose(), mender.lines


class _Mender:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.lines = list(report.lines)
        self.budget = _BUDGET

    def compose(self) -> yaml.Node | None:
        self._mend_characters()
        result = self._mend_indentation()
        while isinstance(result, _Fault):
            if isinstance(result.error, PastLimit):
                raise self.report.fatal(*result.place, "limit", result.error.message, result.error.hint)
            mended = self._mend_values(result) or self._mend_bracket(result) or self._leave_out(result)
            result = mended[0]
            if self.budget < 0 and isinstance(result, _Fault):
                raise self.report.fatal(*result.place, "syntax", *_explain(result.error))
        return result

    def _read(self, lines: list[str]) -> yaml.Node | _Fault | None:
        composer = Composer("\n".join(lines))
        try:
            return composer.get_single_node()
        except yaml.MarkedYAMLError as error:
            return _Fault(error, composer.last_line, set(composer.anchors))
        except (ValueError, OverflowError):
            beyond = yaml.MarkedYAMLError(problem="found unknown escape character", problem_mark=composer.get_mark())
            return _Fault(beyond, composer.last_line, set(composer.anchors))
        finally:
            self.budget -= composer.index + 100

    def _attempt(self, fault: _Fault, number: int, line: str) -> tuple[yaml.Node | _Fault | None] | None:
        """Take a changed line if it gets the reading further."""
        lines = [*self.lines[:number], line, *self.lines[number + 1 :]]
        result = self._read(lines)
        if isinstance(result, _Fault) and result.place <= fault.place and not _is_at_end(fault):
            return None
        self.lines = lines
        return (result,)

    def _mend_characters(self) -> None:
        for number, line in enumerate(self.lines):
            if found := _FORBIDDEN.search(line):
                message = f"the invisible character U+{ord(found[0]):04X} is not allowed"
                self.report.add(number, found.start(), "syntax", message, "delete it, or type the line again")
                self.lines[number] = _FORBIDDEN.sub("", line)

    def _mend_indentation(self) -> yaml.Node | _Fault | None:
        odd = {number: found[0] for number, line in enumerate(self.lines) if (found := _ODD_INDENT.match(line))}
        result = self._read(self.lines)
        if odd and not isinstance(result, _Fault):
            for first, last in _free_lines(result, set()):
                odd = {number: indent for number, indent in odd.items() if not first < number <= last}
        if not odd:
            return result
        number, indent = next(iter(odd.items()))
        column = len(indent) - len(indent.lstrip(" "))
        what = "a tab" if indent[column] == "\t" else "a no-break or other special space"
        others = f", as are {len(odd) - 1} more" if len(odd) > 1 else ""
        self.report.add(number, column, "indentation", f"this line is indented with {what}{others}", "use plain spaces")
        # A tab's width is unknown: take the one that reads furthest.
        best: tuple[int, list[str]] = (-1, self.lines)
        for width in (2, 4, 8, 0):
            lines = list(self.lines)
            for number, indent in odd.items():
                lines[number] = " " * len(indent.expandtabs(width)) + lines[number][len(indent) :]
            attempt = self._read(lines)
            reach = attempt.place[0] if isinstance(attempt, _Fault) else len(lines)
            if reach > best[0]:
                best, result = (reach, lines), attempt
            if reach == len(lines):
                break
        self.report.shifts = {number: len(best[1][number]) - len(self.lines[number]) for number in odd}
        self.lines = best[1]
        return result

    def _mend_values(self, fault: _Fault) -> tuple[yaml.Node | _Fault | None] | None:
        opener, opened = self._open_bracket(fault)
        context = fault.error.context_mark.line if fault.error.context_mark else fault.last_line
        for number in sorted({fault.last_line, context, fault.place[0]}):
            line = masked = self.lines[number]
            spans = misread(line, opener if opened < number else "", fault.anchors)
            for start, end, _ in spans:
                masked = masked[:start] + MASK * (end - start) + masked[end:]
            if spans and (mended := self._attempt(fault, number, masked)):
                for start, end, _ in spans:
                    self.report.add(number, start, "needs-quotes", *_needs_quotes(line[start:end]))
                return mended
        return None

    def _mend_bracket(self, fault: _Fault) -> tuple[yaml.Node | _Fault | None] | None:
        opener, number = self._open_bracket(fault)
        if not opener or (number == fault.place[0] and not _is_at_end(fault)):
            return None
        line = re.sub(r"\s+#\s.*", "", self.lines[number])
        if self.budget < 0 or not (mended := self._attempt(fault, number, line + _CLOSERS[opener])):
            return None
        hint = f"add the {_CLOSERS[opener]} that ends it"
        self.report.add(number, fault.error.context_mark.column, "syntax", f"this {opener} is never closed", hint)
        return mended

    def _open_bracket(self, fault: _Fault) -> tuple[str, int]:
        opener = {"while parsing a flow mapping": "{", "while parsing a flow sequence": "["}.get(fault.error.context)
        return (opener, fault.error.context_mark.line) if opener else ("", 0)

    def _leave_out(self, fault: _Fault) -> tuple[yaml.Node | _Fault | None]:
        """Blank the line that cannot be read, with what is indented under it."""
        number, column = fault.place
        message, hint = _explain(fault.error)
        before = next((n for n in range(number - 1, -1, -1) if _has_content(self.lines[n])), number)
        lacks_colon = "expected ':'" in fault.error.problem
        if lacks_colon or self._open_bracket(fault)[0] or "quoted scalar" in (fault.error.context or ""):
            number, column = fault.error.context_mark.line, fault.error.context_mark.column
        elif "mapping values" in fault.error.problem and not re.search(r":(\s|$)|^\s*-", self.lines[before]):
            number, lacks_colon = before, True
        if lacks_colon or "indented" in message:
            column = _indent(self.lines[number])
        if lacks_colon:
            message, hint = "this line is not of the form 'key: value'", "put a colon and a space after the key"
            if found := _NO_SPACE.match(self.lines[number]):
                hint = f"put a space after '{found[1]}:'"
        self.report.add(number, column, "syntax", message, hint)
        if "single document" in (fault.error.context or ""):
            del self.lines[number:]
        elif _has_content(self.lines[number]):
            # Lines that follow with the same wrong indentation are the same mistake.
            least = _indent(self.lines[number]) + ("indented" not in message)
            self.lines[number] = ""
            for later in range(number + 1, len(self.lines)):
                if _has_content(self.lines[later]) and _indent(self.lines[later]) < max(least, 1):
                    break
                self.lines[later] = ""
        else:
            raise Unreadable
        self.report.has_gaps = True
        return (self._read(self.lines),)


def _is_at_end(fault: _Fault) -> bool:
    return "stream" in fault.error.problem


def _free_lines(node: yaml.Node | None, seen: set[int]) -> list[tuple[int, int]]:
    """The first and last lines of values in brackets, quotes or blocks, inside which a tab is no indentation."""
    if node is None or id(node) in seen:
        return []
    seen.add(id(node))
    if getattr(node, "style", None) or getattr(node, "flow_style", None):
        first, last = node.start_mark.line, node.end_mark.line - (node.end_mark.column == 0)
        return [(first, last)] if last > first else []
    if isinstance(node, yaml.ScalarNode):
        return []
    children = [value for _, value in node.value] if isinstance(node, yaml.MappingNode) else node.value
    return [lines for child in children for lines in _free_lines(child, seen)]


def _has_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _needs_quotes(text: str) -> tuple[str, str]:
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
    if re.search(r":(\s|$)", text):
        hint += "; or if it holds another key, give that a line of its own"
    return f"YAML gives the punctuation in {shown(text)} a meaning of its own", hint


def _explain(error: Any) -> tuple[str, str]:
    if "single document" in (error.context or ""):
        return "a second document begins here", "keep one definition in a file, and remove this line"
    if "duplicate anchor" in (error.context or ""):
        return "this anchor's name is already taken", "give each anchor a name of its own"
    if re.search("mapping values|sequence entries|<block|<document start>", error.problem):
        hint = "keys that belong together begin in the same column, further in than the key above them"
        return "this line is not indented like those that it belongs with", hint
    return (
        f"YAML cannot read this: {error.problem}",
        "check the brackets, and put text with punctuation in single quotes",
    )
