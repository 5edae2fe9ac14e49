"""Mistakes as data, and how they read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from rubberneck.errors import UsageError
from rubberneck.model import Secrets

Severity: TypeAlias = Literal["error", "warning"]
# The keys and list positions that lead to a value in the YAML text.
KeyPath: TypeAlias = tuple[str | int, ...]

MAX_DIAGNOSTICS = 500
_WIDTH = 160
_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# These say that something is not there, which is no news once lines had to be left unread.
_ABSENCES = ("missing-key", "empty-value", "unreachable-page", "no-fields")
# One value can have several of these.
_REPEATABLE = ("missing-key", "unknown-placeholder")


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagnostic:
    """An error or a warning, with a stable `id`. `line` and `column` count from 1, or are 0 if there is no text."""

    file: str
    line: int
    column: int
    severity: Severity
    id: str
    message: str
    hint: str
    source: str = ""
    at: KeyPath = ()

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}" if self.line else self.file
        lines = [f"{place}: {self.severity}: {self.message} [{self.id}]"]
        if self.source.strip():
            start = max(0, self.column - _WIDTH * 3 // 4)
            margin = " " * len(str(self.line))
            lines.append(f"  {self.line} | {self.source[start : start + _WIDTH]}".replace("\t", "→"))
            lines.append(f"  {margin} | {'^':>{self.column - start}}")
        lines.append(f"  hint: {self.hint}")
        return "\n".join(_UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line) for line in lines)


class DefinitionError(UsageError):
    """The definition has errors. `diagnostics` has its warnings too."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__("\n".join(map(str, self.diagnostics)))


class StopChecking(Exception):
    """Checking cannot go on. The report says why."""


class Report:
    """Collects one file's diagnostics. Positions are given as YAML counts them, from 0."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.lines: list[str] = []
        self.shifts: dict[int, int] = {}  # how many columns mending added to a line's indentation
        self.unread: list[str] = []  # the lines that were left out, after a syntax error
        self._found: dict[tuple[int, int, str, str], Diagnostic] = {}

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return sorted(self._found.values(), key=lambda found: (found.line, found.column))

    def may_have(self, name: str) -> bool:
        """Whether this name may be defined on a line that was left unread."""
        return any(name in line for line in self.unread)

    def add(
        self, line: int, column: int, id: str, message: str, hint: str, severity: Severity = "error", at: KeyPath = ()
    ) -> None:
        if self.unread and id in _ABSENCES:
            return
        # A mistake under an anchor is met once for each alias.
        key = (line, column, id, message if id in _REPEATABLE else "")
        if key in self._found:
            return
        is_last = len(self._found) == MAX_DIAGNOSTICS
        if is_last and severity == "warning":
            return
        if is_last:
            id = "limit"
            message = f"more than {MAX_DIAGNOSTICS} problems"
            hint = "mend these, then check again"
        line = min(line, len(self.lines) - 1)
        mask = Secrets().mask
        self._found[key] = Diagnostic(
            file=self.file,
            line=line + 1,
            column=max(column - self.shifts.get(line, 0), 0) + 1 if line >= 0 else 0,
            severity=severity,
            id=id,
            message=mask(message),
            hint=mask(hint),
            source=mask(self.lines[line]) if line >= 0 else "",
            at=at,
        )
        if is_last:
            raise StopChecking

    def fatal(self, line: int, column: int, id: str, message: str, hint: str) -> StopChecking:
        """Add an error, and give the exception to raise."""
        self.add(line, column, id, message, hint)
        return StopChecking()


def split_lines(text: str) -> list[str]:
    """The lines as YAML counts them."""
    return _LINE_BREAK.split(text)


def quoted(text: str) -> str:
    """The text as YAML's single quotes hold it."""
    return "'" + text.replace("'", "''") + "'"


def shown(text: str) -> str:
    """A value as a message quotes it, shortened if it is long."""
    if len(text) > _WIDTH:
        text = text[:_WIDTH] + "..."
    return f'"{text}"' if "'" in text else f"'{text}'"
